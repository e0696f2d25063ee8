/* Memory that is freed all at once. */
#ifndef FM_LANG_ARENA_H
#define FM_LANG_ARENA_H

#include <stddef.h>

/* It starts zeroed. */
typedef struct fm_arena {
    struct fm_arena_block *blocks;
    char *unused;
    size_t left;
} fm_arena;

/* Zeros, or NULL if there is no memory. */
void *fm_arena_take(fm_arena *arena, size_t bytes);
void fm_arena_free(fm_arena *arena);

#endif
