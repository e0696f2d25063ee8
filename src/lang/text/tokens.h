/* From text to tokens: tokens.c cuts it up, and preprocess.c carries out macros and #if. */
#ifndef FM_LANG_TEXT_TOKENS_H
#define FM_LANG_TEXT_TOKENS_H

#include <string.h>

#include "lang/unit.h"
#include "lang/words.h"

typedef enum fm_token_kind {
    FM_TOKEN_END,
    FM_TOKEN_WORD,
    FM_TOKEN_NUMBER,
    FM_TOKEN_SYMBOL,
    FM_TOKEN_STRAY /* no part of GLSL */
} fm_token_kind;

typedef struct fm_token {
    struct fm_token *next; /* FM_TOKEN_END's is itself */
    fm_name *name;
    const struct fm_token *made_by; /* the call of a macro; NULL if it was typed */
    int offset, line;               /* of what was typed */
    fm_token_kind kind;
    bool starts_line;
} fm_token;

static inline const char *fm_spelling(const fm_token *token)
{
    return token->name->text;
}

static inline bool fm_token_is(const fm_token *token, const char *text)
{
    return *fm_spelling(token) == *text && strcmp(fm_spelling(token), text) == 0;
}

static inline bool fm_token_is_among(const fm_token *token, const char *list)
{
    return fm_is_among(fm_spelling(token), list);
}

fm_token *fm_tokenise(fm_unit *unit);

/* It sets the unit's version. */
fm_token *fm_preprocess(fm_unit *unit, fm_token *typed);

/* condition.c: the arithmetic of #if, on the tokens up to an end. */
bool fm_condition_holds(fm_unit *unit, const fm_token *directive, const fm_token *first);

/* How tightly a binary operator binds, from 1; or 0 for another token. */
int fm_precedence(const fm_token *token);

#endif
