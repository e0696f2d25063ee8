/* Text that grows in a compilation's arena. It starts zeroed. */
#ifndef FM_LANG_EMIT_TEXT_H
#define FM_LANG_EMIT_TEXT_H

#include "lang/unit.h"

typedef struct fm_text {
    char *letters;
    size_t length, room;
} fm_text;

void fm_text_add(fm_unit *unit, fm_text *text, const char *more, size_t length);
void fm_text_print(fm_unit *unit, fm_text *text, const char *format, ...) FM_PRINTF(3);

#endif
