/* What the parser's two halves share. Each rule of the grammar is one function. */
#ifndef FM_LANG_TREE_PARSER_H
#define FM_LANG_TREE_PARSER_H

#include "lang/tree/tree.h"

typedef struct fm_parser {
    fm_unit *unit;
    const fm_token *at, *before;
} fm_parser;

static inline const fm_token *fm_take(fm_parser *p)
{
    p->before = p->at;
    p->at = p->at->next;
    return p->before;
}

/* NULL if something else comes next. */
static inline const fm_token *fm_accept(fm_parser *p, const char *text)
{
    return fm_token_is(p->at, text) ? fm_take(p) : NULL;
}

static inline bool fm_is_identifier(const fm_token *token)
{
    return token->kind == FM_TOKEN_WORD && !token->name->is_keyword;
}

/* parse_expression.c */
const fm_token *fm_expect(fm_parser *p, const char *text);
const fm_token *fm_expect_identifier(fm_parser *p, const char *what);
fm_expression *fm_parse_expression(fm_parser *p);
fm_expression *fm_parse_operand(fm_parser *p); /* one with no comma */
fm_brackets *fm_parse_brackets(fm_parser *p);

#endif
