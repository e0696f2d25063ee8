#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>

#include "lang/tree/parser.h"

static _Noreturn void unexpected(fm_parser *p, const char *wanted)
{
    const fm_token *token = p->at;
    const char *text = fm_spelling(token);
    if (token->kind == FM_TOKEN_END)
        FM_MISTAKE(p->unit, token, "%s is missing before the end", wanted);
    if (fm_token_is(token, "discard"))
        FM_MISTAKE(p->unit, token, "discard would leave this element unwritten; use return");
    if (fm_token_is_among(token, "varying attribute centroid invariant "))
        FM_MISTAKE(p->unit, token,
                   "%s is not for kernels. Inputs are read as a(), and results are assigned to "
                   "outputs",
                   text);
    if (strncmp(text, "sampler", 7) == 0 && token->name->is_keyword)
        FM_MISTAKE(p->unit, token, "a kernel has no samplers. Pass the data as an input");
    if (p->unit->version < 130 && fm_token_is_among(token, "switch highp mediump lowp precision "))
        FM_MISTAKE(p->unit, token, "%s needs #version 130 at the top", text);
    if (fm_token_is(token, "{") && p->before && fm_token_is(p->before, "="))
        FM_MISTAKE(p->unit, token,
                   "GLSL has no lists in braces. Write float[](1.0, 2.0) or vec2(1.0, 2.0)");
    if (fm_token_is_among(token, "double half long short unsigned static input output "))
        FM_MISTAKE(p->unit, token,
                   "'%s' is a reserved word of GLSL, and can be neither a type nor a name", text);
    /* What is missing at the end of a line belongs to that line. */
    if (token->starts_line && strlen(wanted) == 1 && p->before && !p->before->made_by)
        fm_refuse(p->unit, p->before->offset + (int)strlen(fm_spelling(p->before)), FM_E_KERNEL,
                  "syntax error: %s is missing here", wanted);
    FM_MISTAKE(p->unit, token, "syntax error: %s should come before %s'%.80s'", wanted,
               token->name->is_keyword ? "the reserved word " : "", text);
}

const fm_token *fm_expect(fm_parser *p, const char *text)
{
    if (!fm_token_is(p->at, text))
        unexpected(p, text);
    return fm_take(p);
}

const fm_token *fm_expect_identifier(fm_parser *p, const char *what)
{
    if (!fm_is_identifier(p->at))
        unexpected(p, what);
    return fm_take(p);
}

static fm_expression *new_expression(fm_parser *p, fm_expression_form form, const fm_token *token,
                                     fm_expression *first)
{
    fm_expression *e = FM_NEW(p->unit, e, 1);
    *e = (fm_expression){ form, token, first };
    size_t length = token->kind == FM_TOKEN_SYMBOL ? strlen(fm_spelling(token)) : 0;
    memcpy(e->operation, fm_spelling(token), length - (form == FM_ASSIGN || form == FM_COUNTER));
    return e;
}

/* strtof wants the decimal mark of the caller's locale. */
static double read_real(fm_unit *unit, const char *text, const char **end)
{
    const char *mark = localeconv()->decimal_point;
    size_t before = strcspn(text, "."), size = strlen(text) + strlen(mark) + 1;
    char *local = fm_allocate(unit, size), *local_end;
    snprintf(local, size, "%.*s%s%s", (int)before, text, text[before] ? mark : "",
             text + before + (text[before] != '\0'));
    double number = (double)strtof(local, &local_end);
    *end = local_end;
    return number;
}

static void real_literal(fm_unit *unit, fm_expression *e)
{
    const char *text = fm_spelling(e->token), *end;
    e->type = fm_scalar_type(FM_REAL);
    e->number = read_real(unit, text, &end);
    if (*end && !fm_is_among(end, "f F "))
        FM_MISTAKE(unit, e->token, "%.80s is not a number", text);
    if (isinf(e->number) || (e->number == 0 && strcspn(text, "123456789") < strcspn(text, "eE")))
        FM_MISTAKE(unit, e->token, "a float cannot hold %.80s. Its sizes run from %.2g to %.2g",
                   text, (double)FLT_MIN, (double)FLT_MAX);
}

static void whole_literal(fm_unit *unit, fm_expression *e, bool is_negated)
{
    const char *text = fm_spelling(e->token);
    char *end;
    e->number = (double)strtoull(text, &end, 0);
    if (*end && !fm_is_among(end, "u U "))
        FM_MISTAKE(unit, e->token, "%.80s is not a number%s", text,
                   *text == '0' && strchr("89", *end) ? ": a leading 0 means octal"
                   : fm_is_among(end, "f F ")         ? ": a float needs a point"
                                                      : "");
    if (*end && unit->version < 130)
        FM_MISTAKE(unit, e->token, "a uint needs #version 130 at the top");
    e->type = fm_scalar_type(*end ? FM_UNSIGNED : FM_SIGNED);

    bool is_bits = *end || (*text == '0' && unit->version >= 130);
    if (e->number > (is_bits ? (double)UINT32_MAX : (double)INT32_MAX + is_negated))
        FM_MISTAKE(unit, e->token, "%s cannot hold %.80s. For a float, write it with a point",
                   *end ? "a uint" : "an int", text);
    if (is_bits && !*end)
        e->number = (int32_t)(uint32_t)e->number;
}

static fm_expression *number(fm_parser *p, bool is_negated)
{
    fm_expression *e = new_expression(p, FM_LITERAL, fm_take(p), NULL);
    const char *text = fm_spelling(e->token);
    if (strpbrk(text, ".eE") && !strpbrk(text, "xX"))
        real_literal(p->unit, e);
    else
        whole_literal(p->unit, e, is_negated);
    if (is_negated)
        e->number = -e->number;
    return e;
}

/* brackets = "[" expression? "]" */
fm_brackets *fm_parse_brackets(fm_parser *p)
{
    if (!fm_token_is(p->at, "["))
        return NULL;
    fm_brackets *brackets = FM_NEW(p->unit, brackets, 1);
    brackets->token = fm_take(p);
    if (!fm_token_is(p->at, "]"))
        brackets->length = fm_parse_expression(p);
    fm_expect(p, "]");
    return brackets;
}

/* call = name brackets? "(" ("void" | assignment ("," assignment)*)? ")" */
static fm_expression *call(fm_parser *p, const fm_token *name, fm_brackets *extent)
{
    fm_expression *e = new_expression(p, FM_CALL, name, NULL), **link = &e->first;
    e->extent = extent;
    fm_expect(p, "(");
    if (!fm_accept(p, "void") && !fm_token_is(p->at, ")")) {
        do {
            *link = fm_parse_operand(p);
            link = &(*link)->next;
        } while (fm_accept(p, ","));
    }
    fm_expect(p, ")");
    return e;
}

static fm_expression *indexed(fm_parser *p, fm_expression *whole, const fm_brackets *index)
{
    if (!index->length)
        FM_MISTAKE(p->unit, index->token, "an index belongs between these brackets");
    whole->next = index->length;
    return new_expression(p, FM_INDEX, index->token, whole);
}

/* primary = number | "true" | "false" | "(" expression ")" | call | name */
static fm_expression *primary(fm_parser *p)
{
    if (p->at->kind == FM_TOKEN_NUMBER)
        return number(p, false);
    if (fm_token_is_among(p->at, "true false ")) {
        fm_expression *e = new_expression(p, FM_LITERAL, fm_take(p), NULL);
        e->type = fm_scalar_type(FM_BOOLEAN);
        e->number = fm_token_is(e->token, "true");
        return e;
    }
    if (fm_accept(p, "(")) {
        if (fm_token_is_among(p->at, "float int uint bool ") && fm_token_is(p->at->next, ")"))
            FM_MISTAKE(p->unit, p->at, "GLSL has no casts. Write %s(value)", fm_spelling(p->at));
        fm_expression *e = fm_parse_expression(p);
        fm_expect(p, ")");
        return e;
    }
    const fm_token *name = fm_expect_identifier(p, "a value");
    fm_brackets *brackets = fm_parse_brackets(p);
    if (fm_token_is(p->at, "("))
        return call(p, name, brackets);
    fm_expression *e = new_expression(p, FM_NAME, name, NULL);
    return brackets ? indexed(p, e, brackets) : e;
}

/* postfix = primary (brackets | "." name | ".length()" | "++" | "--")* */
static fm_expression *postfix(fm_parser *p)
{
    for (fm_expression *e = primary(p);;) {
        if (fm_token_is(p->at, "[")) {
            e = indexed(p, e, fm_parse_brackets(p));
        } else if (fm_accept(p, ".")) {
            e = new_expression(p, FM_MEMBER, fm_expect_identifier(p, "a member's name"), e);
            if (fm_token_is(e->token, "length") && fm_accept(p, "(") && fm_expect(p, ")"))
                e->form = FM_LENGTH;
        } else if (fm_token_is_among(p->at, "++ -- ")) {
            e = new_expression(p, FM_COUNTER, fm_take(p), e);
            e->is_postfix = true;
        } else {
            return e;
        }
    }
}

/* unary = ("+" | "-" | "!" | "~" | "++" | "--") unary | postfix */
static fm_expression *unary(fm_parser *p)
{
    if (!fm_token_is_among(p->at, "+ - ! ~ ++ -- "))
        return postfix(p);
    const fm_token *token = fm_take(p);
    if (fm_token_is(token, "-") && fm_token_is(p->at, "2147483648")) /* the least int */
        return number(p, true);
    fm_descend(p->unit, token->offset);
    fm_expression *operand = unary(p);
    fm_ascend(p->unit);
    return new_expression(p, fm_spelling(token)[1] ? FM_COUNTER : FM_UNARY, token, operand);
}

static fm_expression *joined(fm_parser *p, fm_expression *left, const fm_token *token,
                             fm_expression *right)
{
    left->next = right;
    return left->outer = new_expression(p, FM_BINARY, token, left);
}

/* binary = unary (operator unary)* */
static fm_expression *binary(fm_parser *p, int weakest)
{
    fm_descend(p->unit, p->at->offset);
    fm_expression *e = unary(p);
    for (int precedence; (precedence = fm_precedence(p->at)) >= weakest;) {
        const fm_token *token = fm_take(p);
        e = joined(p, e, token, binary(p, precedence + 1));
    }
    fm_ascend(p->unit);
    return e;
}

/* assignment = binary ("?" expression ":" assignment | ("=" | "+=" | ...) assignment)? */
fm_expression *fm_parse_operand(fm_parser *p)
{
    fm_descend(p->unit, p->at->offset);
    fm_expression *e = binary(p, 1);
    if (fm_token_is(p->at, "?")) {
        e = new_expression(p, FM_CHOICE, fm_take(p), e);
        e->first->next = fm_parse_expression(p);
        fm_expect(p, ":");
        e->first->next->next = fm_parse_operand(p);
    } else if (fm_token_is_among(p->at, "= += -= *= /= %= <<= >>= &= |= ^= ")) {
        e = new_expression(p, FM_ASSIGN, fm_take(p), e);
        e->first->next = fm_parse_operand(p);
    }
    fm_ascend(p->unit);
    return e;
}

/* expression = assignment ("," assignment)* */
fm_expression *fm_parse_expression(fm_parser *p)
{
    fm_expression *e = fm_parse_operand(p);
    for (const fm_token *comma; (comma = fm_accept(p, ",")) != NULL;)
        e = joined(p, e, comma, fm_parse_operand(p));
    return e;
}
