/* An array as files hold it, converted to the working type in C order. */
#ifndef FM_APP_FILES_HOST_ARRAY_H
#define FM_APP_FILES_HOST_ARRAY_H

#include <fragmill/array.h>
#include <stdbool.h>

#include "base/error.h"

enum {
    FM_MAX_FILE_AXES = 3,
    FM_MAX_ELEMENTS = INT32_MAX
};

typedef struct fm_host_array {
    int ndim;
    size_t shape[FM_MAX_FILE_AXES + 1]; /* only a volume of vectors, being saved, has so many */
    size_t count;
    void *values; /* floats, integers of four bytes, or doubles */
    fm_type type;
    bool extended;      /* it holds doubles, whatever the type */
    bool only_integers; /* in its file, so text has all their digits */
} fm_host_array;

static inline size_t fm_element_bytes(const fm_host_array *array)
{
    return array->extended || array->type == FM_COMPLEX64 ? sizeof(double) : sizeof(float);
}

/* Of complex numbers, this and the next count the parts. */
double fm_load_element(const fm_host_array *array, size_t index);

/* False if an integer type cannot hold the number, or if it overflows a real one. */
bool fm_store_element(fm_host_array *array, size_t index, long double number);

/* Whether the array's arithmetic has this whole number exactly. */
bool fm_holds_exactly(const fm_host_array *array, double whole);

/* Both set `count` from the shape, within the limit, and the second allocates `values`. */
fm_status fm_host_array_count(fm_host_array *array);
fm_status fm_host_array_allocate(fm_host_array *array);
void fm_host_array_free(fm_host_array *array);

typedef struct fm_working_type {
    fm_type type;
    const char *option; /* that a type's name would complete: "--type a=". NULL if there is none */
    bool extended;
    bool was_asked_for;  /* and so may round an integer */
    bool may_be_complex; /* if its file is */
} fm_working_type;

/* Ends a message about a number that the working type must refuse. */
fm_status fm_advise_on_number(fm_working_type working, bool is_inexact_integer);

#endif
