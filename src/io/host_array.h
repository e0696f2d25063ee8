/* An array as files hold it, converted to float32 in C order. */
#ifndef FM_IO_HOST_ARRAY_H
#define FM_IO_HOST_ARRAY_H

#include <stdbool.h>

#include "core/error.h"

enum {
    FM_MAX_AXES = 3,
    FM_MAX_ELEMENTS = INT32_MAX
};

typedef struct fm_host_array {
    int ndim;
    size_t shape[FM_MAX_AXES];
    size_t count;
    float *values;
} fm_host_array;

/* Sets `count` from the shape and allocates `values`, within the limits. */
fm_status fm_host_array_allocate(fm_host_array *array, fm_error *error);
void fm_host_array_free(fm_host_array *array);

/* The ends of the messages for the two kinds of number that float32 must refuse. */
extern const char fm_overflow_advice[], fm_inexact_advice[];

#endif
