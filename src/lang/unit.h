/* One compilation: what every stage shares. All its memory comes from an arena, so a stage that
 * meets a mistake simply jumps out. */
#ifndef FM_LANG_UNIT_H
#define FM_LANG_UNIT_H

#include <setjmp.h>

#include "lang/arena.h"
#include "lang/target.h"

enum {
    FM_DEEPEST_NESTING = 64 /* of brackets, of #if, and of macros */
};

/* Each spelling exists once, so two names are equal if their addresses are. */
typedef struct fm_name {
    struct fm_name *next;
    bool is_keyword;
    struct fm_macro *macro;
    struct fm_symbol *symbol; /* the innermost that is in scope */
    char text[];
} fm_name;

/* A list of pointers. It starts zeroed. */
typedef struct fm_list {
    void **items;
    int count, room;
} fm_list;

typedef struct fm_unit {
    const fm_source *source;
    const fm_target *target;
    const fm_launch *launch; /* NULL in a survey, which knows no shapes */
    fm_strategy strategy;
    int version;
    bool wraps_ints; /* where they overflow, and does not fault */
    int extended_at; /* the first use of extended precision, or FM_NOWHERE */

    /* A compilation that cannot go on as it is changes one of these, and starts again. */
    int most_unrolled;      /* iterations of a long loop, side by side in one shader */
    int most_scalarised;    /* a larger array with a variable index is a real array */
    bool keeps_loops_whole; /* within one pass */
    bool parts_loops;       /* so that a cut can come between any two of a great many */
    bool wants_another_try;

    int warnings_left;
    fm_arena arena;
    fm_name **names;
    size_t name_count, name_room;
    int depth, work;
    jmp_buf escape;
    fm_status status;
} fm_unit;

/* NOLINTNEXTLINE(bugprone-sizeof-expression): it makes arrays of pointers too */
#define FM_NEW(unit, pointer, count) fm_allocate(unit, (size_t)(count) * sizeof *(pointer))
void *fm_allocate(fm_unit *unit, size_t bytes);
void fm_append(fm_unit *unit, fm_list *list, const void *item);
fm_name *fm_intern(fm_unit *unit, const char *text, size_t length);
fm_name *fm_name_of(fm_unit *unit, const char *format, ...) FM_PRINTF(2);

void fm_warn_at(fm_unit *unit, int offset, const char *message);

/* These end the compilation. */
_Noreturn void fm_refuse(fm_unit *unit, int offset, fm_status status, const char *format, ...)
    FM_PRINTF(4);
_Noreturn void fm_abandon(fm_unit *unit, fm_status status); /* whose message is set */
_Noreturn void fm_try_again(fm_unit *unit);
#define FM_MISTAKE(unit, token, ...) fm_refuse(unit, (token)->offset, FM_E_KERNEL, __VA_ARGS__)

/* Around each step of a recursion, so that no text can exhaust the stack. */
void fm_descend(fm_unit *unit, int offset);
static inline void fm_ascend(fm_unit *unit)
{
    unit->depth--;
}

/* Functions and loops can multiply a short text without bound, so work is counted. */
void fm_spend(fm_unit *unit, int work);

#endif
