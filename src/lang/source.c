#include "lang/source.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "lang/words.h"

int fm_source_line(const fm_source *source, int offset)
{
    int line = 1;
    for (int at = 0; at < offset; at++)
        line += source->text[at] == '\n';
    return line;
}

fm_message fm_source_quote(const fm_source *source, int offset, const char *message)
{
    enum {
        SHOWN_BEFORE = 100,
        SHOWN = 200
    };
    fm_message quote = { "" };
    if (offset == FM_NOWHERE || source->is_generated) {
        fm_message_add(&quote, "%s: %s", source->name, message);
        return quote;
    }
    int line = fm_source_line(source, offset), start = offset;
    while (start > 0 && source->text[start - 1] != '\n')
        start--;
    const char *shown = source->text + FM_MAX(start, offset - SHOWN_BEFORE);
    fm_message_add(&quote, "%s:%d:%d: %s\n%5d | %.*s\n      | ", source->name, line,
                   offset - start + 1, message, line, (int)FM_MIN(strcspn(shown, "\n"), SHOWN),
                   shown);
    for (; shown < source->text + offset; shown++)
        if ((*shown & 0xC0) != 0x80) /* one blank for each UTF-8 character */
            fm_message_add(&quote, "%c", *shown == '\t' ? '\t' : ' ');
    fm_message_add(&quote, "^");
    return quote;
}

fm_status fm_source_fail(const fm_source *source, int offset, fm_status status, const char *format,
                         ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    *fm_error() = fm_source_quote(source, offset, message);
    return status;
}

int fm_source_find_output(const fm_source *source, const char *name)
{
    int output = source->output_count - 1;
    while (output >= 0 && strcmp(name, source->outputs[output]) != 0)
        output--;
    return output;
}

static fm_status take_name(const fm_source *source, const char *name, char *copy)
{
    const char *problem = fm_objection_to_array_name(name);
    bool is_taken = fm_source_find_output(source, name) >= 0;
    for (int i = 0; i < source->input_count; i++)
        is_taken |= strcmp(name, source->inputs[i].name) == 0;
    if (is_taken)
        problem = "it is taken. Each input and output needs its own, and a feed can join two";
    if (problem)
        return FM_FAIL(FM_E_ARGUMENT, "'%.80s' cannot name an array: %s", name, problem);
    snprintf(copy, FM_LONGEST_NAME + 1, "%s", name);
    return FM_OK;
}

static fm_status take_input(fm_source *source, const fm_kernel_input *given, fm_source_input *input)
{
    FM_TRY(take_name(source, given->name, input->name));
    input->edge = given->edge;
    input->fed_by = given->fed_by ? fm_source_find_output(source, given->fed_by) : -1;
    if ((unsigned)given->edge > FM_EDGE_REFLECT)
        return FM_FAIL(FM_E_ARGUMENT, "the edge rule of '%s' is not one that exists", given->name);
    if (given->fed_by && input->fed_by < 0)
        return FM_FAIL(FM_E_ARGUMENT, "'%.80s' is to feed '%s', but is not an output",
                       given->fed_by, given->name);
    return FM_OK;
}

/* With every kind of line ending as \n. */
static fm_status take_text(fm_source *source, const char *text)
{
    if (!text || strlen(text) > FM_LONGEST_SOURCE)
        return FM_FAIL(FM_E_ARGUMENT, "%s: its text is missing, or over 1 MiB", source->name);
    char *end = source->text = calloc(strlen(text) + 1, 1);
    if (!end)
        return FM_OUT_OF_MEMORY();
    for (text = fm_skip_byte_order_mark(text); *text; text++)
        if (text[0] != '\r' || text[1] != '\n')
            *end++ = (char)(*text == '\r' ? '\n' : *text);
    return FM_OK;
}

fm_status fm_source_new(fm_source *source, const fm_kernel_desc *desc)
{
    *source = (fm_source){ .version = 120 };
    snprintf(source->name, sizeof source->name, "%s", desc->name ? desc->name : "kernel");
    for (int i = 0; i < FM_MAX_ARRAYS && desc->outputs[i]; i++, source->output_count++)
        FM_TRY(take_name(source, desc->outputs[i], source->outputs[i]));
    if (source->output_count == 0)
        return FM_FAIL(FM_E_ARGUMENT, "a kernel needs an output");
    for (int i = 0; i < FM_MAX_ARRAYS && desc->inputs[i].name; i++, source->input_count++)
        FM_TRY(take_input(source, &desc->inputs[i], &source->inputs[i]));
    return take_text(source, desc->source);
}

void fm_source_free(fm_source *source)
{
    for (int i = 0; i < source->uniform_count; i++) {
        free(source->uniforms[i].numbers);
        free(source->uniforms[i].defaults);
    }
    free(source->text);
}
