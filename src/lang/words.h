/* The words that GLSL and the kernel language keep for themselves. */
#ifndef FM_LANG_WORDS_H
#define FM_LANG_WORDS_H

#include <stdbool.h>

/* A list has a blank after each word. */
bool fm_is_among(const char *word, const char *list);

/* Keywords and reserved words, less the names of types. */
extern const char fm_keywords[], fm_keywords_since_130[];

/* Why an input or an output cannot have this name; or NULL. */
const char *fm_objection_to_array_name(const char *name);

#endif
