#include "lang/emit/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void fm_text_add(fm_unit *unit, fm_text *text, const char *more, size_t length)
{
    if (text->length + length >= text->room) {
        text->room = FM_MAX(1024, 2 * (text->length + length));
        char *letters = fm_allocate(unit, text->room);
        text->letters = text->length ? memcpy(letters, text->letters, text->length) : letters;
    }
    memcpy(text->letters + text->length, more, length);
    text->length += length;
}

void fm_text_print(fm_unit *unit, fm_text *text, const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fm_text_add(unit, text, line, strlen(line));
}
