/* What a kernel declares: its functions, structs, constants and variables. */
#include "lang/source.h"

#define MISTAKE(token, ...) fm_source_fail(source, (token)->line, FM_E_KERNEL, __VA_ARGS__)

typedef struct survey {
    const fm_token *type; /* of the declaration that a comma would continue */
    const fm_token *mutable_global;
    const fm_token *structs[64];
    size_t struct_count;
    bool overloads_min_or_max;
} survey;

/* GLSL 1.20 turns their int arguments into floats. Mesa does not, and NVIDIA refuses them. */
static const char only_for_floats[] = "min max abs clamp sign ";

static const fm_token *find(const fm_token *const *names, size_t count, const fm_token *word)
{
    while (count-- > 0)
        if (fm_tokens_match(names[count], word))
            return names[count];
    return NULL;
}

const fm_token *fm_source_find_constant(const fm_source *source, const fm_token *word)
{
    return find(source->constants, source->constant_count, word);
}

static int first_use_of_parameter(const fm_token *opening)
{
    const fm_token *parameter = opening + FM_MAX(1, opening->partner) - 1;
    for (const fm_token *t = parameter + 1;
         t->kind != FM_TOKEN_END && (t->braces || !fm_token_is(t, "}")); t++)
        if (fm_tokens_match(t, parameter))
            return t->line;
    return 0;
}

static fm_status declare_function(fm_source *source, const fm_token *name)
{
    if (fm_token_is(name, "main"))
        return MISTAKE(name, "the library supplies main. Name this function `void kernel()`");
    if (fm_source_find_input(source, name, "") >= 0)
        return MISTAKE(name, "this function has the name of an input; rename one of them");
    for (int stage = 0; stage < FM_STAGE_COUNT; stage++) {
        if (!fm_token_is(name, fm_stage_names[stage]))
            continue;
        bool counts =
            fm_token_is(name + 2, "int") || (name[1].partner > 3 && fm_token_is(name + 3, "int"));
        bool fits = stage == FM_FOLD ? counts && name[1].commas == 0
                                     : name[1].partner <= 1 || fm_token_is(name + 2, "void");
        if (!fits || !fm_token_is(name - 1, "void"))
            return MISTAKE(name,
                           "write this as `void %s(%s)`, and assign its results to the outputs",
                           fm_stage_names[stage], stage == FM_FOLD ? "int k" : "");
        if (stage == FM_FOLD && !source->fold_counter)
            source->fold_counter =
                source->stages[stage] ? name->line : first_use_of_parameter(name + 1);
        source->stages[stage] = name->line;
    }
    return FM_OK;
}

static fm_status declare(fm_source *source, survey *s, fm_token *name)
{
    const fm_token *before = s->type - 1 - fm_token_is_among(s->type - 1, "highp mediump lowp ");
    if (fm_source_find_output(source, name) >= 0)
        return MISTAKE(
            name,
            "this declares a new '%.*s', which hides the output. The library declares outputs, "
            "so assign to it without a type",
            name->length, name->text);
    if (fm_token_is(name + 1, "(")) {
        s->overloads_min_or_max |= fm_token_is_among(name, only_for_floats);
        return declare_function(source, name);
    }
    if (fm_token_is(before, "uniform"))
        return fm_source_add_uniform(source, s->type, name);

    bool is_constant = fm_token_is(before, "const"),
         counts = fm_token_is(before, "(") && fm_token_is(before - 1, "for");
    if ((is_constant || counts) && source->constant_count < FM_COUNT(source->constants))
        source->constants[source->constant_count++] = name;
    if (!is_constant && !name->braces && !name->brackets)
        s->mutable_global = name;
    /* GLSL would leave it undefined, and outputs teach users to expect zero. */
    if ((!name->brackets || counts) && fm_is_type(s->type) && !fm_token_is(s->type + 1, "[") &&
        fm_token_is_among(name + 1, "; , "))
        name->zeroed_as = s->type;
    return FM_OK;
}

/* The name, if a declaration starts here. */
static fm_token *first_declared(const survey *s, fm_token *type)
{
    if (!fm_is_type(type) && !find(s->structs, s->struct_count, type) &&
        (!fm_token_is(type - 1, "uniform") || fm_token_is_among(type, "highp mediump lowp ")))
        return NULL;
    fm_token *name =
        fm_token_is(type + 1, "[") && type[1].partner ? type + 2 + type[1].partner : type + 1;
    return name->kind == FM_TOKEN_WORD ? name : NULL;
}

static fm_status read_declarations(fm_source *source, survey *s)
{
    for (fm_token *t = source->tokens + 1, *name; t->kind != FM_TOKEN_END; t++) {
        if (fm_token_is(t, "struct")) { /* its members hide nothing */
            if (t[1].kind == FM_TOKEN_WORD && s->struct_count < FM_COUNT(s->structs))
                s->structs[s->struct_count++] = t + 1;
            s->type = t;
            while (t[1].kind != FM_TOKEN_END && !fm_token_is(t, "}"))
                t++;
            name = t[1].kind == FM_TOKEN_WORD ? t + 1 : NULL;
        } else if ((name = first_declared(s, t)) != NULL) {
            s->type = t;
        } else if (s->type && (fm_token_is_among(t, "; { ") || t->brackets < s->type->brackets)) {
            s->type = NULL;
        } else if (s->type && fm_token_is(t, ",") && t->brackets == s->type->brackets &&
                   t[1].kind == FM_TOKEN_WORD && t[2].kind != FM_TOKEN_WORD && !fm_is_type(t + 1)) {
            name = t + 1;
        }
        if (name)
            FM_TRY(declare(source, s, name));
    }
    return FM_OK;
}

static void make_arguments_floats(fm_token *opening)
{
    fm_token *closing = opening + opening->partner;
    opening->opens_float = closing->closes_float = true;
    for (fm_token *t = opening + 1; t < closing; t += t->partner + 1)
        if (fm_token_is(t, ","))
            t->opens_float = t->closes_float = true;
}

static bool needs_a_thread(const fm_source *source, const survey *s, const fm_token *word)
{
    if (word->kind != FM_TOKEN_WORD || fm_token_is(word - 1, "."))
        return false;
    if (fm_token_is(word + 1, "("))
        return !fm_is_type(word) && !fm_is_built_in(word) &&
               !find(s->structs, s->struct_count, word) && !fm_token_starts(word, "fm_");
    return fm_token_is_among(word, "thread thread_index ") ||
           fm_source_find_output(source, word) >= 0;
}

fm_status fm_source_read_declarations(fm_source *source)
{
    survey s = { NULL };
    FM_TRY(read_declarations(source, &s));
    if (s.mutable_global && source->stages[FM_FOLD])
        return MISTAKE(s.mutable_global,
                       "'%.*s' would be lost between the passes of the fold. Make it const, or an "
                       "output: only outputs carry state, and one need not be saved",
                       s.mutable_global->length, s.mutable_global->text);
    bool initialises_a_global = false;
    for (fm_token *t = source->tokens + 1; t->kind != FM_TOKEN_END; t++) {
        initialises_a_global =
            !t->braces && !fm_token_is(t, ";") && (initialises_a_global || fm_token_is(t, "="));
        if (initialises_a_global && needs_a_thread(source, &s, t))
            return MISTAKE(t,
                           "a global is set before its thread starts, so it cannot use %.*s. Move "
                           "it into a function",
                           t->length, t->text);
        if (source->version < 130 && !s.overloads_min_or_max &&
            fm_token_is_among(t, only_for_floats) && fm_token_is(t + 1, "(") && t[1].partner)
            make_arguments_floats(t + 1);
    }
    return FM_OK;
}
