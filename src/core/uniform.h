/* GLSL's types of uniform, and setting one from numbers. */
#ifndef FM_CORE_UNIFORM_H
#define FM_CORE_UNIFORM_H

#include <stdbool.h>

#include "core/program.h"

enum {
    FM_LONGEST_UNIFORM = 1024 /* numbers */
};

typedef struct fm_uniform_type {
    const char *name; /* NULL ends the list */
    unsigned gl;
    char kind; /* 'f', 'i', 'u', 'b', or 'm' for a matrix */
    int numbers;
} fm_uniform_type;

extern const fm_uniform_type fm_uniform_types[];

/* For the bound program. False if the type is not in the list, or the numbers are too few. */
bool fm_set_uniform(const fm_slot *slot, const double *numbers, int count);

#endif
