#include "lang/source.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MISTAKE(token, ...) fm_source_fail(source, (token)->line, FM_E_KERNEL, __VA_ARGS__)

const char *const fm_stage_names[FM_STAGE_COUNT] = { "kernel", "fold", "finish" };

fm_status fm_source_fail(const fm_source *source, int line, fm_status status, const char *format,
                         ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (line < 1)
        return FM_FAIL(status, "%s: %s", source->name, message);
    const char *text = source->typed;
    for (int at = 1; at < line && strchr(text, '\n'); at++)
        text = strchr(text, '\n') + 1;
    return FM_FAIL(status, "%s:%d: %s\n%5d | %.*s", source->name, line, message, line,
                   (int)FM_MIN(strcspn(text, "\n"), 200), text);
}

static void note(int *use, const fm_token *token)
{
    *use = *use ? *use : token->line;
}

static fm_status check_symbol(const fm_source *source, const fm_token *symbol)
{
    if (fm_token_is(symbol, "#"))
        return MISTAKE(symbol, "# may only start a directive, which has a line of its own");
    if (symbol->braces < 0 || symbol->braces >= FM_DEEPEST_NESTING ||
        symbol->brackets >= FM_DEEPEST_NESTING)
        return MISTAKE(symbol, "%s",
                       symbol->braces < 0 ? "this } closes nothing"
                                          : "brackets may be nested 64 deep");
    if (source->version < 130 && fm_token_is_among(symbol, "% %= "))
        return MISTAKE(symbol, "GLSL 1.20 has no %%. Use fm_mod(a, b) for ints and mod(a, b) for "
                               "floats, or start the kernel with #version 130");
    if (source->version < 130 && fm_token_is_among(symbol, "& | ^ ~ << >> &= |= ^= <<= >>= "))
        return MISTAKE(
            symbol,
            "GLSL 1.20 has no %.*s. For operators on bits, start the kernel with #version 130",
            symbol->length, symbol->text);
    return FM_OK;
}

static fm_status check_word(fm_source *source, const fm_token *word)
{
    if (fm_token_is(word, "discard"))
        return MISTAKE(word, "discard would leave this element unwritten; use return");
    if (fm_token_starts(word, "gl_") ||
        fm_token_is_among(word, "dFdx dFdy fwidth varying attribute ") ||
        (fm_token_is_among(word, "in out ") && !word->brackets && !word->braces))
        return MISTAKE(word,
                       "%.*s is not for kernels. The position is `thread`, inputs are read as a(), "
                       "and results are assigned to outputs",
                       word->length, word->text);
    if (fm_token_is(word, "fm_step"))
        note(&source->step, word);
    else if (fm_token_is_among(word, "fm_mod fm_div "))
        note(&source->division, word);
    else if (fm_token_is_among(word, "fm_min fm_max fm_abs fm_clamp "))
        note(&source->min_or_max, word);
    else if (fm_token_is_among(word, "fm_ext_add fm_ext_sub fm_ext_mul fm_ext_div fm_ext_sqrt "))
        note(&source->extended, word);
    else if (fm_token_starts(word, "fm_") || fm_token_starts(word, "FM_"))
        return MISTAKE(word,
                       "there is no %.*s, and names that start so are kept for the library. It has "
                       "fm_step, fm_mod, fm_div, fm_min, fm_max, fm_abs, fm_clamp, and fm_ext_add, "
                       "_sub, _mul, _div and _sqrt",
                       word->length, word->text);
    else if (fm_token_is_among(word, "thread threads "))
        note(&source->thread, word);
    else if (fm_token_is(word, "thread_index"))
        note(&source->thread_index, word);
    return FM_OK;
}

static void note_reads(fm_source *source, fm_token *word)
{
    int input = fm_source_find_input(source, word, "_size");
    if (input >= 0)
        note(&source->inputs[input].size, word);
    if (!fm_token_is(word + 1, "(") || fm_token_is(word - 1, "."))
        return;
    int arguments = word[1].partner == 1 ? 0 : FM_MIN(4, word[1].commas + 1);
    if ((input = fm_source_find_input(source, word, "_near")) >= 0)
        note(&source->inputs[input].nears[arguments], word);
    if ((input = fm_source_find_input(source, word, "")) >= 0) {
        note(&source->inputs[input].reads[arguments], word);
        word->calls_input = true;
    }
}

static fm_status read_tokens(fm_source *source)
{
    bool mentioned[FM_MAX_ARRAYS] = { false };
    FM_TRY(fm_source_preprocess(source));
    for (fm_token *t = source->tokens + 1; t->kind != FM_TOKEN_END; t++) {
        if (t->kind == FM_TOKEN_STRAY)
            return MISTAKE(t, "%s",
                           *t->text == '/' ? "this comment is never closed"
                           : *t->text & 0x80
                               ? "this line has a character that is not ASCII, perhaps a pasted "
                                 "dash, quote or space; type it again"
                               : "this line has a quote or another character that GLSL lacks");
        FM_TRY(t->kind == FM_TOKEN_WORD ? check_word(source, t) : check_symbol(source, t));
        note_reads(source, t);
        int output = fm_token_is(t - 1, ".") ? -1 : fm_source_find_output(source, t);
        if (output >= 0)
            mentioned[output] = true;
    }
    FM_TRY(fm_source_read_declarations(source));
    if (!source->stages[FM_START] && !source->stages[FM_FOLD])
        return fm_source_fail(source, 0, FM_E_KERNEL,
                              "it needs a function `void kernel()` or `void fold(int k)`");
    for (int i = 0; i < source->output_count; i++)
        if (!mentioned[i])
            return fm_source_fail(source, 0, FM_E_KERNEL, "it never assigns to the output '%s'",
                                  source->outputs[i]);
    fm_source_mark_loops(source);
    return FM_OK;
}

/* Without a byte-order mark, and with every kind of line ending as \n. */
static char *clean_copy(const char *text, size_t length)
{
    char *copy = calloc(length + 1, 1), *end = copy;
    for (text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; copy && *text; text++)
        if (text[0] != '\r' || text[1] != '\n')
            *end++ = (char)(*text == '\r' ? '\n' : *text);
    return copy;
}

fm_status fm_source_read(fm_source *source, const fm_kernel_desc *desc)
{
    *source = (fm_source){ .version = 120 };
    snprintf(source->name, sizeof source->name, "%s", desc->name ? desc->name : "kernel");
    FM_TRY(fm_source_take_names(source, desc));
    size_t length = desc->source ? strlen(desc->source) : 0;
    if (!desc->source || length > FM_LONGEST_SOURCE)
        return FM_FAIL(FM_E_ARGUMENT, "%s: its text is missing, or over 1 MiB", source->name);
    source->typed = clean_copy(desc->source, length);
    source->text = clean_copy(desc->source, length);
    source->typed_tokens = source->typed && source->text ? fm_tokenise(source->text) : NULL;
    return source->typed_tokens ? read_tokens(source) : FM_OUT_OF_MEMORY();
}

void fm_source_free(fm_source *source)
{
    for (int i = 0; i < source->uniform_count; i++)
        free(source->uniforms[i].numbers);
    free(source->tokens);
    free(source->typed_tokens);
    free(source->text);
    free(source->typed);
}
