/* Macros and #if are carried out here, not by the driver, so that the checks see the code that
 * runs. */
#include <stdlib.h>

#include "base/buffer.h"
#include "lang/source.h"

#define MISTAKE(token, ...) fm_source_fail(p->source, (token)->line, FM_E_KERNEL, __VA_ARGS__)

enum {
    MOST_MACROS = 512,
    MOST_PARAMETERS = 16,
    MOST_TOKENS = 1 << 19 /* that macros may make */
};

typedef struct token_list {
    fm_token *items;
    int count;
    size_t room;
} token_list;

typedef struct macro {
    const fm_token *name, *body, *end;
    int parameters; /* -1 without parentheses */
} macro;

typedef struct preprocessor {
    fm_source *source;
    const fm_token *next; /* as typed */
    token_list pending;   /* what comes before that, last first */
    token_list output, arguments;
    token_list calls; /* of macros; a token's `expansion` is its place here, from 1 */
    int made;
    macro macros[MOST_MACROS];
    int macro_count;
    struct {
        const fm_token *start;
        bool taken, active;
    } ifs[FM_DEEPEST_NESTING + 1];
    int depth;
} preprocessor;

static fm_status push(token_list *list, fm_token token)
{
    fm_token *items = fm_grow(list->items, (size_t)list->count + 1, &list->room, sizeof token);
    if (!items)
        return FM_OUT_OF_MEMORY();
    list->items = items;
    list->items[list->count++] = token;
    return FM_OK;
}

static macro *find_macro(preprocessor *p, const fm_token *name)
{
    for (int i = 0; name->kind == FM_TOKEN_WORD && i < p->macro_count; i++)
        if (fm_tokens_match(name, p->macros[i].name))
            return &p->macros[i];
    return NULL;
}

static const fm_token *peek(const preprocessor *p)
{
    return p->pending.count ? &p->pending.items[p->pending.count - 1] : p->next;
}

static fm_token take(preprocessor *p)
{
    return p->pending.count ? p->pending.items[--p->pending.count] : *p->next++;
}

/* starts[i] is where argument i begins in p->arguments. */
static fm_status take_arguments(preprocessor *p, const fm_token *call, const macro *m, int *starts)
{
    int count = 0;
    p->arguments.count = starts[0] = 0;
    take(p);
    for (int depth = 1; depth > 0 && count <= m->parameters;) {
        if (peek(p)->kind == FM_TOKEN_END || fm_token_is(peek(p), "#"))
            return MISTAKE(call, "this macro's ) is missing");
        fm_token token = take(p);
        depth += fm_token_is(&token, "(") - fm_token_is(&token, ")");
        if (depth == 0 || (depth == 1 && fm_token_is(&token, ",")))
            starts[++count] = p->arguments.count;
        else
            FM_TRY(push(&p->arguments, token));
        if (depth == 0 &&
            (count == m->parameters || (count == 1 && !m->parameters && !p->arguments.count)))
            return FM_OK;
    }
    return MISTAKE(call, "the macro %.*s takes %d argument(s)", call->length, call->text,
                   m->parameters);
}

static fm_status substitute(preprocessor *p, fm_token call, const macro *m)
{
    int starts[MOST_PARAMETERS + 2] = { 0 };
    if (m->parameters >= 0)
        FM_TRY(take_arguments(p, &call, m, starts));
    FM_TRY(push(&p->calls, call));
    for (const fm_token *t = m->end - 1; t >= m->body; t--) {
        int parameter = FM_MIN(m->parameters, MOST_PARAMETERS) - 1;
        while (parameter >= 0 && !fm_tokens_match(t, &m->name[2 + 2 * parameter]))
            parameter--;
        int count = parameter < 0 ? 1 : starts[parameter + 1] - starts[parameter];
        if ((p->made += count + 1) > MOST_TOKENS)
            return MISTAKE(&call, "its macros grow without end, or past half a million tokens");
        while (count-- > 0) {
            fm_token token = parameter < 0 ? *t : p->arguments.items[starts[parameter] + count];
            token.expansion = parameter < 0 ? p->calls.count : token.expansion;
            token.line = call.line;
            token.origin = call.origin;
            FM_TRY(push(&p->pending, token));
        }
    }
    return FM_OK;
}

/* Moves one token to the output, or else replaces it. A macro is not replaced within itself. */
static fm_status advance(preprocessor *p)
{
    fm_token token = take(p);
    const macro *m = find_macro(p, &token);
    int depth = 0;
    for (int at = token.expansion; m && at; at = p->calls.items[at - 1].expansion)
        m = fm_tokens_match(&token, &p->calls.items[at - 1]) || ++depth > FM_DEEPEST_NESTING ? NULL
                                                                                             : m;
    if (m && (m->parameters < 0 || fm_token_is(peek(p), "(")))
        return substitute(p, token, m);
    return push(&p->output, token);
}

static fm_status evaluate(preprocessor *p, const fm_token *keyword, const fm_token *end,
                          bool *holds)
{
    if (fm_token_is_among(keyword, "ifdef ifndef ")) {
        *holds = fm_token_is(keyword, "ifdef") == (keyword + 1 < end && find_macro(p, keyword + 1));
        return FM_OK;
    }
    FM_TRY(push(&p->pending, (fm_token){ "" }));
    for (const fm_token *t = end - 1; t > keyword; t--) {
        bool enclosed = t - 3 > keyword && fm_token_is(t, ")") && fm_token_is(t - 2, "(") &&
                        fm_token_is(t - 3, "defined");
        bool tested = enclosed || fm_token_is(t - 1, "defined");
        FM_TRY(push(&p->pending, tested ? (fm_token){ find_macro(p, t - enclosed) ? "1" : "0", 1,
                                                      t->line, FM_TOKEN_NUMBER }
                                        : *t));
        t -= enclosed ? 3 : tested;
    }
    int start = p->output.count;
    while (p->pending.count)
        FM_TRY(advance(p));
    p->output.count = start;
    return fm_evaluate_condition(&p->output.items[start], p->source->version, holds)
               ? FM_OK
               : MISTAKE(keyword, "this condition is not arithmetic on whole numbers");
}

static fm_status branch(preprocessor *p, const fm_token *keyword, const fm_token *end)
{
    if (fm_token_starts(keyword, "if")) {
        if (p->depth == FM_DEEPEST_NESTING)
            return MISTAKE(keyword, "#if may be nested %d deep", FM_DEEPEST_NESTING);
        p->ifs[p->depth + 1].taken = !p->ifs[p->depth].active;
        p->ifs[++p->depth].start = keyword;
    } else if (p->depth == 0) {
        return MISTAKE(keyword, "there is no #if for this");
    } else if (fm_token_is(keyword, "endif")) {
        p->depth--;
        return FM_OK;
    }
    bool holds = !p->ifs[p->depth].taken;
    if (holds && !fm_token_is(keyword, "else"))
        FM_TRY(evaluate(p, keyword, end, &holds));
    p->ifs[p->depth].active = holds;
    p->ifs[p->depth].taken |= holds;
    return FM_OK;
}

static fm_status define(preprocessor *p, const fm_token *name, const fm_token *end)
{
    macro m = { name, name + 1, end, -1 }, *place = find_macro(p, name);
    bool is_sound =
        name < end && name->kind == FM_TOKEN_WORD && (place || p->macro_count < MOST_MACROS);
    if (is_sound && name->text[name->length] == '(') {
        const fm_token *t = name + 2;
        for (m.parameters = 0; t + 1 < end && t->kind == FM_TOKEN_WORD; m.parameters++)
            t += fm_token_is(t + 1, ",") ? 2 : fm_token_is(t + 1, ")") ? 1 : end - t;
        is_sound = t < end && fm_token_is(t, ")") && m.parameters <= MOST_PARAMETERS;
        m.body = t + 1;
    }
    if (!is_sound)
        return MISTAKE(
            name - 1,
            "#define takes a name and up to %d parameters, and a kernel may have %d macros",
            MOST_PARAMETERS, MOST_MACROS);
    *(place ? place : &p->macros[p->macro_count++]) = m;
    return FM_OK;
}

static fm_status read_version(preprocessor *p, const fm_token *keyword, const fm_token *end)
{
    if (keyword->origin != 2)
        return MISTAKE(keyword, "#version must come first; only comments may precede it");
    if (end != keyword + 2 || !fm_token_is_among(keyword + 1, "110 120 130 "))
        return MISTAKE(keyword, "a kernel is GLSL 1.20, or with `#version 130` has integer "
                                "operators; no other version is known");
    p->source->version = fm_token_is(keyword + 1, "130") ? 130 : 120;
    return FM_OK;
}

static fm_status read_directive(preprocessor *p)
{
    const fm_token *keyword = p->next + 1, *end = keyword;
    while (end->kind != FM_TOKEN_END && !end->starts_line)
        end++;
    p->next = end;
    if (keyword < end && fm_token_is_among(keyword, "if ifdef ifndef elif else endif "))
        return branch(p, keyword, end);
    if (keyword == end || !p->ifs[p->depth].active || fm_token_is(keyword, "pragma"))
        return FM_OK;
    if (fm_token_is(keyword, "define"))
        return define(p, keyword + 1, end);
    if (fm_token_is(keyword, "version"))
        return read_version(p, keyword, end);
    if (fm_token_is(keyword, "error"))
        return MISTAKE(keyword, "the kernel stops itself here");
    if (!fm_token_is(keyword, "undef"))
        return MISTAKE(
            keyword, "#%.*s is not part of the kernel language, which is the same on every device",
            keyword->length, keyword->text);
    macro *known = keyword + 1 < end ? find_macro(p, keyword + 1) : NULL;
    if (known)
        *known = p->macros[--p->macro_count];
    return FM_OK;
}

static fm_status run(preprocessor *p)
{
    FM_TRY(push(&p->output, *p->next++));
    while (peek(p)->kind != FM_TOKEN_END) {
        if (!p->pending.count && p->next->starts_line && fm_token_is(p->next, "#"))
            FM_TRY(read_directive(p));
        else if (p->ifs[p->depth].active)
            FM_TRY(advance(p));
        else
            p->next++;
    }
    if (p->depth > 0)
        return MISTAKE(p->ifs[p->depth].start, "this has no #endif");
    for (int i = 0; i < FM_LOOK_AHEAD; i++)
        FM_TRY(push(&p->output, *p->next));
    fm_match_brackets(p->output.items);
    return FM_OK;
}

fm_status fm_source_preprocess(fm_source *source)
{
    preprocessor p = { source, source->typed_tokens, .ifs[0].active = true };
    fm_status status = run(&p);
    source->tokens = p.output.items;
    source->token_count = p.output.count - 1 - FM_LOOK_AHEAD;
    free(p.pending.items);
    free(p.arguments.items);
    free(p.calls.items);
    return status;
}
