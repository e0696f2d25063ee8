/* From a fragment's graph to shaders: it is cut into passes, and each is written as GLSL. */
#ifndef FM_LANG_EMIT_EMIT_H
#define FM_LANG_EMIT_EMIT_H

#include "lang/expand/expand.h"

/* It fills the rest of the schedule. */
void fm_emit(const fm_graph *fragment, const fm_results *results, fm_schedule *schedule);

#endif
