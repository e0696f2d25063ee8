/* A kernel's outputs in the live window. One axis makes a curve, and two a picture. With three, a
 * last axis of up to 4 gives a field for each channel, and otherwise the middle plane is shown. */
#ifndef FM_LIVE_ARRAYS_H
#define FM_LIVE_ARRAYS_H

#include <fragmill/kernel.h>

#include "core/kernel/plan.h"
#include "live/subject.h"

typedef struct fm_live_arrays {
    fm_subject subject;
    const char *const *names;
    fm_array *const *arrays; /* of one shape, and not empty; the caller may swap them for others */
    size_t rows, columns;
    int channels;
    fm_kernel *slicer;
    fm_array *shown;
    char title[FM_LONGEST_NAME + 32];
} fm_live_arrays;

fm_status fm_slicer_compile(fm_device *device);

/* Call `forget` outside the device. */
fm_subject *fm_watch_arrays(fm_live_arrays *watch, const char *const *names,
                            fm_array *const *arrays, int count);
void fm_forget_arrays(fm_live_arrays *watch);

#endif
