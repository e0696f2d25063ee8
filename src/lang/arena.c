#include "lang/arena.h"

#include <string.h>

#include "base/util.h"

typedef struct fm_arena_block {
    struct fm_arena_block *next;
    double contents[]; /* nothing here needs more alignment */
} fm_arena_block;

void *fm_arena_take(fm_arena *arena, size_t bytes)
{
    enum {
        BLOCK_BYTES = 32 << 10
    };
    bytes = FM_ROUND_UP(FM_MAX(bytes, 1), sizeof(double));
    if (bytes > arena->left) {
        size_t room = FM_MAX(bytes, BLOCK_BYTES);
        fm_arena_block *block = malloc(sizeof *block + room);
        if (!block)
            return NULL;
        block->next = arena->blocks;
        *arena = (fm_arena){ block, (char *)block->contents, room };
    }
    arena->left -= bytes;
    arena->unused += bytes;
    return memset(arena->unused - bytes, 0, bytes);
}

void fm_arena_free(fm_arena *arena)
{
    for (fm_arena_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (fm_arena){ 0 };
}
