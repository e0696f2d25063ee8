/* What lasts of a kernel between compilations: its text, its arrays' names and its uniforms. */
#ifndef FM_LANG_SOURCE_H
#define FM_LANG_SOURCE_H

#include <fragmill/kernel.h>

#include "base/error.h"

enum {
    FM_LONGEST_NAME = 40,
    FM_LONGEST_SOURCE = 1 << 20,
    FM_MOST_USER_UNIFORMS = 64,
    FM_NOWHERE = -1 /* in place of an offset into the text */
};

/* What one number is. */
typedef enum fm_kind {
    FM_BOOLEAN,
    FM_SIGNED,
    FM_UNSIGNED,
    FM_REAL
} fm_kind;

static inline bool fm_is_whole(fm_kind kind)
{
    return kind == FM_SIGNED || kind == FM_UNSIGNED;
}

static inline fm_kind fm_kind_of_element(fm_type type)
{
    return type == FM_INT32 ? FM_SIGNED : type == FM_UINT32 ? FM_UNSIGNED : FM_REAL;
}

typedef struct fm_source_input {
    char name[FM_LONGEST_NAME + 1];
    fm_edge edge;
    int fed_by; /* an output, or -1 */
} fm_source_input;

typedef struct fm_source_uniform {
    char name[FM_LONGEST_NAME + 1], type[8];
    fm_kind kind;
    int offset;
    int each;   /* the numbers in one element */
    int length; /* 1 unless it is an array; 0 if that depends on a shape */
    bool is_array, has_initialiser;
    bool is_a_shape;  /* so it becomes a constant when the shapes are fixed */
    double *defaults; /* NULL if there are none, or they depend on a shape */
    double *numbers;  /* NULL until it is set */
    int count;
} fm_source_uniform;

typedef struct fm_source {
    char name[256];
    char *text;
    int input_count, output_count;
    fm_source_input inputs[FM_MAX_ARRAYS];
    char outputs[FM_MAX_ARRAYS][FM_LONGEST_NAME + 1];

    /* The library wrote it: its indices, divisors and casts are sound, and messages omit its text.
     */
    bool is_generated;

    /* From fm_survey. */
    int version, uniform_count;
    unsigned generation; /* changes whenever a uniform does so in a way that the compiler sees */
    fm_source_uniform uniforms[FM_MOST_USER_UNIFORMS];
} fm_source;

/* Copies the description. The caller frees the source, also after a failure. */
fm_status fm_source_new(fm_source *source, const fm_kernel_desc *desc);
void fm_source_free(fm_source *source);

fm_status fm_source_set(fm_source *source, const char *name, const double *numbers, int count);

/* -1 if there is none. */
int fm_source_find_output(const fm_source *source, const char *name);

/* From 1. */
int fm_source_line(const fm_source *source, int offset);

/* The message after the file, line and column, and then that line with a mark under the place. */
fm_message fm_source_quote(const fm_source *source, int offset, const char *message);
fm_status fm_source_fail(const fm_source *source, int offset, fm_status status, const char *format,
                         ...) FM_PRINTF(4);

#endif
