/* From the graph of one thread to that of one fragment. It is built again for each lane, with
 * fetches in place of reads, a flag in place of checks, and loops that suit the chip. */
#ifndef FM_LANG_EXPAND_EXPAND_H
#define FM_LANG_EXPAND_EXPAND_H

#include "lang/graph/graph.h"
#include "lang/schedule.h"

/* What the fragment must write. */
typedef struct fm_results {
    fm_node *outputs[FM_MAX_ARRAYS][FM_MOST_LANES];
    fm_node *status; /* NULL if it is always FM_FINISHED */
    fm_node *findings[FM_FINDINGS];
    fm_list faults;
} fm_results;

/* It also notes the schedule's windows and whether it has hasty loops. */
void fm_expand(const fm_graph *thread, fm_node *const *outputs, fm_graph *fragment,
               fm_results *results, fm_schedule *schedule);

#endif
