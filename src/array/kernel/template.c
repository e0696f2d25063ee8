#include "array/kernel/template.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/glsl.h"

void fm_template_add(fm_template *out, const char *text, size_t length)
{
    out->is_short |= fm_bytes_add(&out->bytes, text, length) != FM_OK;
}

char *fm_template_finish(fm_template *out)
{
    if (out->is_short)
        free(out->bytes.text);
    return out->is_short ? NULL : out->bytes.text;
}

void fm_template_print(fm_template *out, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fm_template_add(out, text, strlen(text));
}

void fm_template_open(fm_template *out, const char *file)
{
    out->file = fm_glsl_text(file);
    fm_template_add(out, out->file, (size_t)(strstr(out->file, "\n//@ ") + 1 - out->file));
}

/* The blank of this name, or else an unused one. */
static size_t find_blank(const fm_template *out, const char *name, size_t length)
{
    size_t i = 0;
    while (i + 1 < FM_COUNT(out->blanks) && out->blanks[i].name &&
           (strncmp(out->blanks[i].name, name, length) != 0 || out->blanks[i].name[length]))
        i++;
    return i;
}

void fm_template_fill(fm_template *out, const char *blank, const char *format, ...)
{
    size_t i = find_blank(out, blank, strlen(blank));
    out->blanks[i].name = blank;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out->blanks[i].value, sizeof out->blanks[i].value, format, arguments);
    va_end(arguments);
}

void fm_template_section(fm_template *out, const char *section)
{
    char heading[80];
    snprintf(heading, sizeof heading, "\n//@ %s\n", section);
    const char *at = strstr(out->file, heading);
    at = at ? at + strlen(heading) : "#error no such section\n";
    const char *end = strstr(at, "\n//@ ");
    for (end = end ? end + 1 : at + strlen(at); at < end;) {
        size_t plain = FM_MIN(strcspn(at, "$"), (size_t)(end - at));
        fm_template_add(out, at, plain);
        at += plain;
        if (at == end)
            break;
        size_t length = strcspn(at + 2, "}");
        const char *value = out->blanks[find_blank(out, at + 2, length)].value;
        fm_template_add(out, value, strlen(value));
        at += length + 3;
    }
}
