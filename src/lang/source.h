/* A kernel's text, checked for the mistakes that GLSL would let pass, and what it asks for. */
#ifndef FM_LANG_SOURCE_H
#define FM_LANG_SOURCE_H

#include <fragmill/kernel.h>

#include "base/glsl.h"
#include "lang/tokens.h"

enum {
    FM_LONGEST_NAME = 40,
    FM_LONGEST_SOURCE = 1 << 20,
    FM_DEEPEST_NESTING = 64,
    FM_LOOK_AHEAD = 4, /* tokens that end the list */
    FM_MOST_USER_UNIFORMS = 64
};

/* The functions that a kernel may have, in the order of their calls. */
typedef enum fm_stage {
    FM_START,
    FM_FOLD,
    FM_FINISH,
    FM_STAGE_COUNT
} fm_stage;
extern const char *const fm_stage_names[FM_STAGE_COUNT];

/* In these structs, a use is the first line that has one, or 0. */
typedef struct fm_source_input {
    char name[FM_LONGEST_NAME + 1];
    fm_edge edge;
    int fed_by;                   /* an output, or -1 */
    int reads[5], nears[5], size; /* by the number of arguments; the last is for too many */
} fm_source_input;

typedef struct fm_uniform_type {
    const char *name; /* NULL ends the list */
    char kind;        /* 'f', 'i', 'u', 'b', or 'm' for a matrix */
    int numbers;
} fm_uniform_type;
extern const fm_uniform_type fm_uniform_types[];

typedef struct fm_source_uniform {
    char name[FM_LONGEST_NAME + 1];
    const fm_uniform_type *type;
    int line, length; /* of an array; 0 if that is not a plain number */
    bool has_initialiser;
    double *numbers;
    int count;
} fm_source_uniform;

typedef struct fm_source {
    char name[256];
    char *typed, *text;              /* for messages, and for the driver */
    fm_token *typed_tokens, *tokens; /* before and after preprocessing */
    int token_count, version;

    int input_count, output_count, uniform_count;
    fm_source_input inputs[FM_MAX_ARRAYS];
    char outputs[FM_MAX_ARRAYS][FM_LONGEST_NAME + 1];
    fm_source_uniform uniforms[FM_MOST_USER_UNIFORMS];

    int stages[FM_STAGE_COUNT];
    int thread, thread_index, step, fold_counter, division, min_or_max, extended;
    int loop_count, open_ended_loop;
    const fm_token *constants[256]; /* the names of those, and of `for` loops' counters */
    size_t constant_count;
} fm_source;

/* The caller frees the source, also after a failure. */
fm_status fm_source_read(fm_source *source, const fm_kernel_desc *desc);
void fm_source_free(fm_source *source);

/* Puts the file and line before the message, and shows that line below it. */
fm_status fm_source_fail(const fm_source *source, int line, fm_status status, const char *format,
                         ...) FM_PRINTF(4);

/* The number of the input whose name and `suffix` make up this word, or -1. */
int fm_source_find_input(const fm_source *source, const fm_token *word, const char *suffix);
int fm_source_find_output(const fm_source *source, const fm_token *word);

/* names.c */
fm_status fm_source_take_names(fm_source *source, const fm_kernel_desc *desc);
bool fm_is_type(const fm_token *word);
bool fm_is_built_in(const fm_token *word);
bool fm_came_with_130(const fm_token *word);

/* preprocess.c makes `tokens`; condition.c is false if the tokens up to an end are no expression.
 */
fm_status fm_source_preprocess(fm_source *source);
bool fm_evaluate_condition(const fm_token *first, int version, bool *holds);

/* loops.c */
void fm_source_mark_loops(fm_source *source);

/* declarations.c */
const fm_token *fm_source_find_constant(const fm_source *source, const fm_token *word);
fm_status fm_source_read_declarations(fm_source *source);

/* uniforms.c. `name` is the token that declares it. */
fm_status fm_source_add_uniform(fm_source *source, const fm_token *type, const fm_token *name);
fm_status fm_source_set(fm_source *source, const char *name, const double *numbers, int count);

#endif
