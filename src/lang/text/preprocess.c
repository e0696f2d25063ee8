/* The directives. */
#include "lang/text/macros.h"

typedef struct preprocessor {
    fm_unit *unit;
    fm_macros macros;
    const fm_token *first;
    struct {
        const fm_token *start;
        bool is_active, was_taken, has_else;
    } ifs[FM_DEEPEST_NESTING + 1];
    int depth;
    bool checks_overflow;
} preprocessor;

static bool is_defined(const preprocessor *p, const fm_token *name)
{
    if (name->kind != FM_TOKEN_WORD)
        FM_MISTAKE(p->unit, name, "the name of a macro belongs here");
    return name->name->macro || fm_token_is_among(name, "__VERSION__ __LINE__ __FILE__ ");
}

static bool holds(preprocessor *p, const fm_token *keyword)
{
    if (fm_token_is_among(keyword, "ifdef ifndef "))
        return is_defined(p, keyword->next) == fm_token_is(keyword, "ifdef");
    fm_token_chain condition = { NULL };
    for (const fm_token *token = keyword->next; token->kind != FM_TOKEN_END;) {
        if (!fm_token_is(token, "defined")) {
            token = fm_expand_token(&p->macros, token, &condition);
            continue;
        }
        bool is_enclosed =
            fm_token_is(token->next, "(") && fm_token_is(token->next->next->next, ")");
        const fm_token *name = is_enclosed ? token->next->next : token->next;
        fm_chain_number(p->unit, &condition, token, is_defined(p, name));
        token = is_enclosed ? name->next->next : name->next;
    }
    return fm_condition_holds(p->unit, keyword, fm_chain_finish(p->unit, &condition, keyword));
}

static void branch(preprocessor *p, const fm_token *keyword)
{
    if (fm_token_is_among(keyword, "if ifdef ifndef ")) {
        if (p->depth == FM_DEEPEST_NESTING)
            FM_MISTAKE(p->unit, keyword, "#if may be nested %d deep", FM_DEEPEST_NESTING);
        p->depth++;
        p->ifs[p->depth].start = keyword;
        p->ifs[p->depth].was_taken = !p->ifs[p->depth - 1].is_active;
    } else if (p->depth > 0 && fm_token_is(keyword, "endif")) {
        p->depth--;
        return;
    } else if (p->depth == 0 || p->ifs[p->depth].has_else) {
        FM_MISTAKE(p->unit, keyword, "there is no #if for this");
    }
    p->ifs[p->depth].has_else = fm_token_is(keyword, "else");
    p->ifs[p->depth].is_active =
        !p->ifs[p->depth].was_taken && (p->ifs[p->depth].has_else || holds(p, keyword));
    p->ifs[p->depth].was_taken |= p->ifs[p->depth].is_active;
}

static void choose_version(preprocessor *p, const fm_token *keyword)
{
    const fm_token *number = keyword->next;
    if (keyword->offset != p->first->next->offset)
        FM_MISTAKE(p->unit, keyword, "#version must come first; only comments may precede it");
    if (number->next->kind != FM_TOKEN_END || !fm_token_is_among(number, "110 120 130 "))
        FM_MISTAKE(p->unit, keyword,
                   "a kernel is GLSL 1.20, or with `#version 130` has integer operators; no other "
                   "version is known");
    p->unit->version = fm_token_is(number, "130") ? 130 : 120;
}

static void obey(preprocessor *p, const fm_token *keyword)
{
    if (fm_token_is_among(keyword, "if ifdef ifndef elif else endif ")) {
        branch(p, keyword);
    } else if (keyword->kind == FM_TOKEN_END || !p->ifs[p->depth].is_active) {
        return;
    } else if (fm_token_is(keyword, "pragma")) {
        p->checks_overflow |= fm_token_is(keyword->next, "fm_check_overflow");
    } else if (fm_token_is(keyword, "define")) {
        fm_define_macro(&p->macros, keyword->next);
    } else if (fm_token_is(keyword, "undef")) {
        p->macros.count -= is_defined(p, keyword->next);
        keyword->next->name->macro = NULL;
    } else if (fm_token_is(keyword, "version")) {
        choose_version(p, keyword);
    } else if (fm_token_is(keyword, "error")) {
        FM_MISTAKE(p->unit, keyword, "the kernel stops itself here");
    } else {
        FM_MISTAKE(p->unit, keyword,
                   "#%s is not part of the kernel language, which is the same on every device",
                   fm_spelling(keyword));
    }
}

/* Gives the first token of the next line. */
static const fm_token *directive(preprocessor *p, const fm_token *mark)
{
    fm_token_chain line = { NULL };
    const fm_token *token = mark->next;
    for (; token->kind != FM_TOKEN_END && !token->starts_line; token = token->next)
        fm_chain_copy(p->unit, &line, token);
    obey(p, fm_chain_finish(p->unit, &line, mark));
    return token;
}

static void mark_keywords(fm_unit *unit, const char *list)
{
    for (; *list; list = strchr(list, ' ') + 1)
        fm_intern(unit, list, strcspn(list, " "))->is_keyword = true;
}

/* What is wrong with a token wherever it stands. */
static void inspect(fm_unit *unit, const fm_token *token, int *braces, int *brackets)
{
    char symbol = *fm_spelling(token);
    *braces += (symbol == '{') - (symbol == '}');
    *brackets += (symbol == '(' || symbol == '[') - (symbol == ')' || symbol == ']');
    if (*braces > FM_DEEPEST_NESTING || *brackets > FM_DEEPEST_NESTING)
        FM_MISTAKE(unit, token, "brackets may be nested %d deep", FM_DEEPEST_NESTING);
    if (symbol == '#')
        FM_MISTAKE(unit, token, "# may only start a directive, which has a line of its own");
    if (token->kind == FM_TOKEN_STRAY)
        FM_MISTAKE(unit, token, "%s",
                   symbol & 0x80 ? "this character is not ASCII. It may be a pasted dash, quote or "
                                   "space; type it again"
                                 : "GLSL has no quotes, nor any other use for this character");
}

fm_token *fm_preprocess(fm_unit *unit, fm_token *typed)
{
    preprocessor p = { unit, { unit }, typed, .ifs[0].is_active = true };
    fm_token_chain output = { NULL };
    const fm_token *token = typed;
    unit->version = 120;
    while (token->kind != FM_TOKEN_END) {
        if (token->starts_line && fm_token_is(token, "#"))
            token = directive(&p, token);
        else if (p.ifs[p.depth].is_active)
            token = fm_expand_token(&p.macros, token, &output);
        else
            token = token->next;
    }
    if (p.depth > 0)
        FM_MISTAKE(unit, p.ifs[p.depth].start, "this has no #endif");

    unit->wraps_ints = unit->version >= 130 && !p.checks_overflow;
    mark_keywords(unit, fm_keywords);
    mark_keywords(unit, unit->version >= 130 ? fm_keywords_since_130 : "");
    int braces = 0, brackets = 0;
    for (token = fm_chain_finish(unit, &output, token); token->kind; token = token->next)
        inspect(unit, token, &braces, &brackets);
    return output.first;
}
