/* The mistakes that show only while a kernel runs. */
#ifndef FM_LANG_FAULT_H
#define FM_LANG_FAULT_H

#include "lang/target.h"

enum {
    FM_FAULT_VALUES = 3
};

typedef enum fm_fault_kind {
    FM_READS_OUTSIDE,     /* the indices, x first */
    FM_NEIGHBOUR_OUTSIDE, /* the offsets, x first */
    FM_TILE_NOT_BOUND,    /* none */
    FM_INDEX_OUTSIDE,     /* the index and the length */
    FM_OVERFLOWS,         /* the operands */
    FM_INEXACT_CONSTANT,  /* it */
    FM_DIVIDES_BY_ZERO,   /* the dividend */
    FM_SHIFTS_TOO_FAR,    /* the count */
    FM_NO_SUCH_WHOLE,     /* the float */
    FM_OUTPUT_ROUNDS,     /* the int */
    FM_OUTSIDE_DOMAIN,    /* the argument */
    FM_ASSERTION_FAILS,   /* those that it shows */
    FM_LOOP_TOO_LONG,     /* in a shader; the limit */
    FM_LOOPS_TOO_LONG,    /* likewise, for all of them together */
    FM_LOOP_NEVER_ENDS    /* over many passes */
} fm_fault_kind;

/* One place where it may happen. */
typedef struct fm_fault {
    fm_fault_kind kind;
    int offset;
    char subject[FM_LONGEST_NAME + 1]; /* the array, operator, function or type */
    int input;                         /* that it reads */
    int value_count;
    fm_kind value_kinds[FM_FAULT_VALUES];
} fm_fault;

/* Says what `who` did, which is a thread. `launch` is NULL while there is none. */
fm_status fm_report_fault(const fm_source *source, const fm_target *target, const fm_launch *launch,
                          const fm_fault *fault, const double *values, const char *who);

#endif
