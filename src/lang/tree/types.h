/* The types of the language. A value of any type is a flat row of numbers: a matrix column by
 * column, an array element by element, and a struct member by member. */
#ifndef FM_LANG_TREE_TYPES_H
#define FM_LANG_TREE_TYPES_H

#include "lang/unit.h"

enum {
    FM_LARGEST_VALUE = 1 << 16 /* numbers */
};

typedef enum fm_family {
    FM_VOID,
    FM_SCALAR,
    FM_VECTOR,
    FM_MATRIX,
    FM_ARRAY_OF,
    FM_STRUCT
} fm_family;

typedef struct fm_member {
    struct fm_member *next;
    const fm_name *name;
    const struct fm_value_type *type;
    int first; /* its first number's place among the struct's */
} fm_member;

typedef struct fm_value_type {
    const char *name;
    fm_family family;
    fm_kind kind;                        /* of a scalar, a vector or a matrix */
    int size;                            /* in numbers */
    int length;                          /* what an index counts to; 0 for an array with no size */
    const struct fm_value_type *element; /* what an index gives */
    const fm_member *members;
    int depth;    /* of structs within structs */
    bool is_open; /* declared with [], so that it grows to hold its indices */
} fm_value_type;

extern const fm_value_type fm_void;

/* With a length of 1, the scalar. */
const fm_value_type *fm_vector_type(fm_kind kind, int length);
const fm_value_type *fm_matrix_type(int columns, int rows);
const fm_value_type *fm_array_of(fm_unit *unit, const fm_value_type *element, int length);

static inline const fm_value_type *fm_scalar_type(fm_kind kind)
{
    return fm_vector_type(kind, 1);
}

/* A scalar, a vector or a matrix. */
static inline bool fm_is_basic(const fm_value_type *type)
{
    return type->family >= FM_SCALAR && type->family <= FM_MATRIX;
}

bool fm_same_type(const fm_value_type *one, const fm_value_type *other);

/* Whether a value may stand where the other type is wanted: an int becomes a float by itself. */
bool fm_converts_to(const fm_value_type *given, const fm_value_type *wanted);

#endif
