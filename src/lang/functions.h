/* The functions that a shader gets from glsl/kernel, where each is called fm_NAME. */
#ifndef FM_LANG_FUNCTIONS_H
#define FM_LANG_FUNCTIONS_H

#include <stdbool.h>

enum {
    FM_MEASURED_FUNCTIONS = 11,  /* the first, which a driver has too and may get right */
    FM_EXPONENTIAL_FUNCTIONS = 6 /* the first of those, which even the oldest chips have built in */
};

typedef struct fm_function {
    const char *name; /* NULL ends the list */
    int cost;         /* in operations */
    double (*of_one)(double);
    double (*of_two)(double, double);
    double least, most; /* the domain of a function of one number */
} fm_function;

extern const fm_function fm_functions[];

/* NULL if there is none. */
const fm_function *fm_find_function(const char *name);

#endif
