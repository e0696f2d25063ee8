/* The kernel compiler: text in, GLSL out. It knows no OpenGL.
 *
 *   text/    tokens, macros and #if
 *   tree/    the grammar
 *   check/   names and types
 *   graph/   operations on single numbers, and their ranges
 *   lower/   from the tree to one thread's graph, with its checks
 *   expand/  from that to one fragment's: lanes, fetches and loops
 *   emit/    passes, and their text */
#ifndef FM_LANG_COMPILER_H
#define FM_LANG_COMPILER_H

#include "lang/schedule.h"

/* Checks all that does not depend on the arrays, and fills in the source's version and uniforms. */
fm_status fm_survey(fm_source *source, const fm_target *target);

/* FM_E_NO_FIT means that a smaller budget may help. The caller frees the schedule, also after a
 * failure. */
fm_status fm_compile(const fm_source *source, const fm_target *target, const fm_launch *launch,
                     fm_strategy strategy, bool warns, fm_schedule *schedule);
void fm_schedule_free(fm_schedule *schedule);

#endif
