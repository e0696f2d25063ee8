/* Opening devices, with the choices that only the fragmill program needs. */
#ifndef FM_CORE_OPEN_H
#define FM_CORE_OPEN_H

#include "core/device.h"

typedef struct fm_open_options {
    fm_device_desc desc;
    bool compile_only;
    const fm_adapter *window; /* optional: the only route to try */
} fm_open_options;

/* On success, `error` lists the better devices that had to be passed over, if any. */
fm_status fm_open_with(fm_device **device, const fm_open_options *options, fm_error *error);

/* The device's name on failure too, so far as it came to be known. */
typedef struct fm_attempt {
    char name[256];
    fm_error error;
} fm_attempt;

fm_status fm_open_adapter(fm_device **device, const fm_adapter *adapter, int number,
                          const fm_open_options *options, fm_attempt *attempt);

#endif
