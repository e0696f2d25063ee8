#include "lang/text/macros.h"

enum {
    MOST_MACROS = 512,
    MOST_PARAMETERS = 16,
    MOST_TOKENS = 1 << 19 /* that macros may make */
};

typedef struct fm_macro {
    const fm_token *body;
    const fm_name *parameters[MOST_PARAMETERS];
    int parameter_count; /* -1 without parentheses */
} fm_macro;

void fm_chain_copy(fm_unit *unit, fm_token_chain *chain, const fm_token *token)
{
    fm_token *copy = FM_NEW(unit, copy, 1);
    *copy = *token;
    copy->next = copy;
    *(chain->last ? &chain->last->next : &chain->first) = copy;
    chain->last = copy;
}

void fm_chain_number(fm_unit *unit, fm_token_chain *chain, const fm_token *place, int number)
{
    fm_chain_copy(unit, chain, place);
    chain->last->kind = FM_TOKEN_NUMBER;
    chain->last->name = fm_name_of(unit, "%d", number);
}

fm_token *fm_chain_finish(fm_unit *unit, fm_token_chain *chain, const fm_token *place)
{
    fm_chain_copy(unit, chain,
                  &(fm_token){ .name = fm_intern(unit, "", 0), .offset = place->offset });
    return chain->first;
}

/* Gives the closing parenthesis, if the list is sound. */
static const fm_token *read_parameters(fm_macro *macro, const fm_token *token)
{
    macro->parameter_count = 0;
    if (fm_token_is(token->next, ")"))
        return token->next;
    do {
        token = token->next;
        if (token->kind != FM_TOKEN_WORD || macro->parameter_count == MOST_PARAMETERS)
            return NULL;
        macro->parameters[macro->parameter_count++] = token->name;
        token = token->next;
    } while (fm_token_is(token, ","));
    return fm_token_is(token, ")") ? token : NULL;
}

static bool are_alike(const fm_macro *one, const fm_macro *other)
{
    const fm_token *a = one->body, *b = other->body;
    while (a->name == b->name && a->kind != FM_TOKEN_END)
        a = a->next, b = b->next;
    return a->name == b->name && one->parameter_count == other->parameter_count;
}

void fm_define_macro(fm_macros *macros, const fm_token *name)
{
    fm_unit *unit = macros->unit;
    fm_macro *macro = FM_NEW(unit, macro, 1), *earlier = name->name->macro;
    const fm_token *last = name;
    macro->parameter_count = -1;
    if (name->kind == FM_TOKEN_WORD &&
        unit->source->text[(size_t)name->offset + strlen(fm_spelling(name))] == '(')
        last = read_parameters(macro, name->next);
    macros->count += !earlier;
    if (name->kind != FM_TOKEN_WORD || !last || macros->count > MOST_MACROS)
        FM_MISTAKE(unit, name,
                   "#define takes a name and up to %d parameters, and a kernel may have %d macros",
                   MOST_PARAMETERS, MOST_MACROS);
    macro->body = last->next;
    if (earlier && !are_alike(macro, earlier))
        fm_warn_at(unit, name->offset, "this replaces an earlier macro of the same name");
    name->name->macro = macro;
}

/* Each argument lies between two of the marks, which are "(", "," and ")". Gives the last. */
static const fm_token *find_arguments(fm_unit *unit, const fm_token *call, const fm_token **marks)
{
    int count = 0, wanted = call->name->macro->parameter_count;
    const fm_token *token = marks[0] = call->next;
    for (int depth = 1; depth > 0;) {
        token = token->next;
        fm_spend(unit, 1);
        if (token->kind == FM_TOKEN_END || fm_token_is(token, "#"))
            FM_MISTAKE(unit, call, "this macro's ) is missing");
        depth += fm_token_is(token, "(") - fm_token_is(token, ")");
        if ((depth == 0 || (depth == 1 && fm_token_is(token, ","))) && ++count <= wanted)
            marks[count] = token;
    }
    if (count != wanted && !(wanted == 0 && token == marks[0]->next))
        FM_MISTAKE(unit, call, "the macro %s takes %d argument(s)", fm_spelling(call), wanted);
    return token;
}

static void make(fm_macros *macros, fm_token_chain *chain, const fm_token *token,
                 const fm_token *call)
{
    if (++macros->tokens_made > MOST_TOKENS)
        FM_MISTAKE(macros->unit, call,
                   "its macros grow without end, or past half a million tokens");
    fm_chain_copy(macros->unit, chain, token);
    chain->last->starts_line = false;
}

/* An argument keeps its own place in the text, and the body takes that of the call. */
static const fm_token *substitute(fm_macros *macros, const fm_token *call)
{
    const fm_macro *macro = call->name->macro;
    const fm_token *marks[MOST_PARAMETERS + 1] = { NULL };
    const fm_token *last =
        macro->parameter_count < 0 ? call : find_arguments(macros->unit, call, marks);
    fm_token_chain made = { NULL };
    for (const fm_token *token = macro->body; token->kind != FM_TOKEN_END; token = token->next) {
        int i = macro->parameter_count - 1;
        while (i >= 0 && macro->parameters[i] != token->name)
            i--;
        fm_spend(macros->unit, 1);
        if (i < 0 || !marks[i])
            make(macros, &made,
                 &(fm_token){ NULL, token->name, call, call->offset, call->line, token->kind },
                 call);
        else
            for (const fm_token *part = marks[i]->next; part != marks[i + 1]; part = part->next)
                make(macros, &made, part, call);
    }
    if (!made.last)
        return last->next;
    made.last->next = last->next;
    return made.first;
}

/* A macro is not replaced within itself. */
static bool is_a_call(fm_unit *unit, const fm_token *token)
{
    const fm_macro *macro = token->name->macro;
    if (!macro || (macro->parameter_count >= 0 && !fm_token_is(token->next, "(")))
        return false;
    int depth = 0;
    for (const fm_token *call = token->made_by; call; call = call->made_by) {
        if (call->name == token->name)
            return false;
        if (++depth == FM_DEEPEST_NESTING)
            FM_MISTAKE(unit, token, "macros may be nested %d deep", FM_DEEPEST_NESTING);
    }
    return true;
}

const fm_token *fm_expand_token(fm_macros *macros, const fm_token *token, fm_token_chain *output)
{
    fm_unit *unit = macros->unit;
    if (is_a_call(unit, token))
        return substitute(macros, token);
    if (fm_token_is(token, "__VERSION__"))
        fm_chain_number(unit, output, token, unit->version);
    else if (fm_token_is(token, "__LINE__"))
        fm_chain_number(unit, output, token, token->line);
    else if (fm_token_is(token, "__FILE__"))
        fm_chain_number(unit, output, token, 0);
    else
        fm_chain_copy(unit, output, token);
    return token->next;
}
