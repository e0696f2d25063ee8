/* Finding out what a device really does. */
#ifndef FM_DEVICE_PROBE_H
#define FM_DEVICE_PROBE_H

#include "device/device.h"

/* Corrects the advertised capabilities by drawing; on a compile-only device, by what compiles. */
fm_status fm_measure(fm_device *device);

/* Lowers the arithmetic's figures to what comes through packing into bytes. */
fm_status fm_measure_packing(fm_device *device);

/* FM_E_UNSUPPORTED if dFdx and dFdy are the same for a whole quad. */
fm_status fm_check_derivatives(fm_device *device);

#endif
