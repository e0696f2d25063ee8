/* What the expansion's files share. */
#ifndef FM_LANG_EXPAND_EXPANSION_H
#define FM_LANG_EXPAND_EXPANSION_H

#include "lang/expand/expand.h"
#include "lang/expand/measures.h"

/* One of the fragment's threads. Lane 1 lies beside lane 0, and lanes 2 and 3 in the next row. */
typedef struct fm_lane {
    fm_node *mask; /* whether the thread exists, and has come this way */
    fm_node *thread[3];
    fm_position places[3]; /* in the layout's own runs */
    fm_node *has_faulted, *findings[FM_FINDINGS];
} fm_lane;

typedef struct fm_expansion {
    fm_unit *unit;
    fm_graph *g;
    fm_results *results;
    fm_schedule *schedule;
    int lane_count;
    fm_lane lanes[FM_MOST_LANES];
    fm_node *(*copies)[FM_MOST_LANES]; /* of each of the thread's nodes, by its index */
    fm_measures output, inputs[FM_MAX_ARRAYS];
    fm_texture_use *samplers[FM_MAX_ARRAYS];

    /* Of the loops that run within a shader. */
    int depth, bounds_made;
    double most_turns;   /* that those so far may have made */
    fm_node *turns_made; /* in this nest; NULL if it cannot reach the chip's limit */
} fm_expansion;

/* expand.c */
fm_node *fm_copy_of(fm_expansion *x, const fm_node *node, int lane);
/* The nodes after `before`, up to `last`. */
void fm_expand_nodes(fm_expansion *x, const fm_node *before, const fm_node *last);
void fm_note_fault(fm_expansion *x, int lane, fm_node *wrong, const fm_fault *fault,
                   fm_node *const *values);
fm_node *fm_status_of(fm_expansion *x, fm_node *is_running);
/* The places that hold what a branch or a loop must pass on, besides the thread's own values. */
void fm_list_state(fm_expansion *x, fm_list *places);

/* loops.c */
void fm_expand_loop(fm_expansion *x, const fm_region *loop);
/* The most iterations of an outermost loop that stays within one pass. */
int fm_longest_in_one_pass(const fm_unit *unit);

/* sums.c: the values that the loop carries and only adds to. */
fm_list fm_find_sums(fm_unit *unit, const fm_region *loop);

/* threads.c */
void fm_find_threads(fm_expansion *x);
/* Where a read lies among the cells of its input. `is_outside` is set under the rule `zero`. */
typedef struct fm_cell_address {
    fm_node *x, *y, *is_outside;
} fm_cell_address;
fm_cell_address fm_find_cell(fm_expansion *x, const fm_node *read, int lane);

/* edges.c. Where the rule finds no element, *is_outside comes to hold. */
fm_position fm_find_index(fm_graph *g, const fm_axis_measures *axis, fm_edge edge, fm_node *index,
                          fm_node **is_outside);
fm_position fm_find_neighbour(fm_expansion *x, int lane, int along, fm_edge edge, fm_node *offset,
                              fm_node **is_outside);

/* halves.c: floored. The parts of 2x + 1 are x and 1, so that lanes come to share their fetches. */
fm_division fm_halve(fm_graph *g, fm_node *number);
fm_division fm_divide_keeping_parity(fm_graph *g, fm_node *a, fm_node *b);

/* fetches.c */
void fm_share_texture_units(fm_expansion *x, const fm_graph *thread);
fm_node *fm_expand_read(fm_expansion *x, const fm_node *read, int lane);

#endif
