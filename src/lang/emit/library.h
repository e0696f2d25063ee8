/* The paragraphs of glsl/kernel that a shader needs. */
#ifndef FM_LANG_EMIT_LIBRARY_H
#define FM_LANG_EMIT_LIBRARY_H

#include "lang/emit/text.h"
#include "lang/schedule.h"

/* Adds those that `code` calls, directly or not, and notes them in the schedule. */
void fm_link_library(fm_unit *unit, const fm_text *code, fm_text *shader, fm_schedule *schedule);

#endif
