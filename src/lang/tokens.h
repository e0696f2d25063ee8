/* GLSL cut into words, numbers and symbols: as much as checking and renaming need. */
#ifndef FM_LANG_TOKENS_H
#define FM_LANG_TOKENS_H

#include "base/error.h"

typedef enum fm_token_kind {
    FM_TOKEN_END,
    FM_TOKEN_WORD,
    FM_TOKEN_NUMBER,
    FM_TOKEN_SYMBOL,
    FM_TOKEN_STRAY /* no part of GLSL */
} fm_token_kind;

typedef struct fm_token {
    const char *text;
    int length, line;
    fm_token_kind kind;
    bool starts_line;
    int origin;    /* the typed token that it is, or whose macro made it */
    int expansion; /* 0 if it was typed */

    /* From fm_match_brackets. */
    int braces, brackets; /* open around it; the second counts ( and [ */
    int partner;          /* of ( or [, how many tokens on it is closed; 0 if never */
    int commas;           /* directly inside those */

    /* What the shader does with it. */
    bool calls_input, starts_loop, ends_loop_head;
    bool opens_float, closes_float; /* around an argument that must become one */
    int loop;
    const struct fm_token *zeroed_as; /* a type */
} fm_token;

/* A list of tokens starts and ends with FM_TOKEN_END. The caller frees it; NULL if out of memory.
 * Between tokens, the text is changed to what every driver reads alike. An unclosed comment is
 * stray. */
fm_token *fm_tokenise(char *text);
void fm_match_brackets(fm_token *tokens);

bool fm_tokens_match(const fm_token *one, const fm_token *other);
bool fm_token_is(const fm_token *token, const char *text);

/* `words` has a blank after each. */
bool fm_token_is_among(const fm_token *token, const char *words);

bool fm_token_starts(const fm_token *token, const char *prefix);

#endif
