/* Finding out what a device is, and what it really does. */
#ifndef FM_CORE_PROBE_H
#define FM_CORE_PROBE_H

#include "core/device.h"

/* A loop this long is taken to have no limit; no pass asks for more. */
enum {
    FM_LONGEST_LOOP = 70000
};

void fm_read_names(fm_device *device, const char *route);

/* Fills in the capabilities that the driver claims, or says what it lacks. */
fm_status fm_read_advertised(fm_device *device);

/* Corrects them by drawing; on a compile-only device, by what compiles. */
fm_status fm_measure(fm_device *device);

/* Lowers the arithmetic's figures to what comes through packing into bytes. */
fm_status fm_measure_packing(fm_device *device);

#endif
