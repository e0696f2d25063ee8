/* What the files of this folder share. */
#ifndef FM_LANG_EMIT_EMITTER_H
#define FM_LANG_EMIT_EMITTER_H

#include "lang/emit/emit.h"

/* A stretch of the graph that one pass computes. */
typedef struct fm_segment {
    int stage;
    const fm_region *loop; /* the FM_PASSES that it is part of, or NULL */
    fm_list writes;
    struct fm_write *open[2]; /* the stores that have room for a float, and for a word */
} fm_segment;

typedef struct fm_write {
    fm_texture_use target;
    const fm_node *values[4];
    int count, channels;
    bool holds_words;
} fm_write;

/* What is known of each node. */
typedef struct fm_node_notes {
    bool is_needed;
    int segment;
    int recomputing;    /* what it costs to work out from the uniforms and inputs alone */
    int store, channel; /* FM_NO_STORE unless a later pass reads it */

    /* For the shader being written. */
    int shader;
    bool is_loaded, is_written_in_place;
    int uses, nesting;
    const fm_region *escapes; /* the outermost region that it is used beyond */
    const fm_node *user, *next_escapee, *first_escapee;
    const char *label;
} fm_node_notes;

typedef struct fm_emitter {
    fm_unit *unit;
    const fm_graph *graph;
    fm_schedule *schedule;
    fm_node_notes *notes;
    fm_list segments, stores;
    int shader; /* counts them */
} fm_emitter;

static inline fm_node_notes *fm_notes(const fm_emitter *e, const fm_node *node)
{
    return &e->notes[node->index];
}

/* A value that its loop turned out not to change is just its first. */
static inline const fm_node *fm_operand(const fm_node *node, int i)
{
    const fm_node *operand = i < FM_MOST_OPERANDS ? node->in[i] : NULL;
    while (operand && operand->op == FM_OP_CARRIED && operand->in[1] == operand)
        operand = operand->in[0];
    return operand;
}

/* The region of a shader's own control flow around it; or NULL. */
static inline const fm_region *fm_block_of_code(const fm_region *region)
{
    return region && region->form != FM_PASSES ? region : NULL;
}

static inline bool fm_is_carried_across_passes(const fm_node *node)
{
    return node->op == FM_OP_CARRIED && node->region->form == FM_PASSES;
}

/* cut.c: finds what is needed, and makes the segments. */
void fm_cut(fm_emitter *e, const fm_list *roots);
/* Whether a later pass works it out again, in place of reading it. */
bool fm_is_recomputed(const fm_emitter *e, const fm_node *node);

/* print.c: `nodes` are those that the draw computes, in order. */
void fm_print_shader(fm_emitter *e, const fm_list *nodes, fm_write *const *writes, fm_draw *draw);

/* Memory that lasts as long as the schedule. */
void *fm_keep(fm_emitter *e, const void *bytes, size_t count);

#endif
