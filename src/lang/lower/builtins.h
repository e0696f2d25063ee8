/* The built-in functions: what each takes, and what it means. */
#ifndef FM_LANG_LOWER_BUILTINS_H
#define FM_LANG_LOWER_BUILTINS_H

#include "lang/lower/lower.h"

/* A call, with its arguments lowered and converted. */
typedef struct fm_builtin_call {
    fm_lowering *l;
    fm_graph *g;
    const fm_expression *e;
    fm_value arguments[4];
    int size; /* of the first */
} fm_builtin_call;

typedef struct fm_builtin {
    const char *name; /* NULL ends a list */

    /* Each is a letter for the result and one for each argument, and then a blank.
     *   f i u b   float, int, uint, bool
     *   F I U B   the same, or vectors of one length; after +, only vectors
     *   2 3       vec2, vec3
     *   M         matrices of one shape
     *   V         any vector of floats
     *   T O       the transposed matrix; the outer product
     * One that starts with * needs #version 130. */
    const char *signatures;

    /* One of these: for each component by itself, or else for the whole. */
    fm_node *(*each)(const fm_builtin_call *call, fm_node *const x[3]);
    void (*whole)(const fm_builtin_call *call, fm_value result);
} fm_builtin;

/* scalar_builtins.c, vector_builtins.c */
extern const fm_builtin fm_scalar_builtins[], fm_vector_builtins[];
fm_node *fm_call_library(const fm_builtin_call *call, const char *name, fm_node *a, fm_node *b);
fm_value fm_lower_builtin(fm_lowering *l, const fm_expression *e);

static inline bool fm_draws_random_numbers(const fm_builtin *builtin)
{
    return fm_is_among(builtin->name, "fm_random fm_normal ");
}

#endif
