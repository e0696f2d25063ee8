/* Defining macros, and replacing them. */
#ifndef FM_LANG_TEXT_MACROS_H
#define FM_LANG_TEXT_MACROS_H

#include "lang/text/tokens.h"

/* Tokens being put together. It starts zeroed. */
typedef struct fm_token_chain {
    fm_token *first, *last;
} fm_token_chain;

void fm_chain_copy(fm_unit *unit, fm_token_chain *chain, const fm_token *token);
/* The same place, with a number in it. */
void fm_chain_number(fm_unit *unit, fm_token_chain *chain, const fm_token *place, int number);
/* Gives its first token, once it has an end. */
fm_token *fm_chain_finish(fm_unit *unit, fm_token_chain *chain, const fm_token *place);

typedef struct fm_macros {
    fm_unit *unit;
    int count, tokens_made;
} fm_macros;

/* `name` and what follows it up to an end are the rest of the #define. */
void fm_define_macro(fm_macros *macros, const fm_token *name);

/* Adds the first token to the output, or else replaces it. Gives what is left to read. */
const fm_token *fm_expand_token(fm_macros *macros, const fm_token *token, fm_token_chain *output);

#endif
