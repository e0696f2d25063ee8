/* Reading a text a word at a time, with the number of its line at hand for messages. */
#ifndef FM_JOBS_LBM_BODY_WORDS_H
#define FM_JOBS_LBM_BODY_WORDS_H

#include "base/buffer.h"

typedef struct fm_words {
    const char *word, *after, *end; /* at the end of the text, the word is empty */
    const char *separators;         /* beside white space */
    size_t line;
} fm_words;

/* It starts at the first word. */
fm_words fm_words_start(const fm_bytes *text, const char *separators);
void fm_words_next(fm_words *words);
void fm_words_next_line(fm_words *words);

static inline bool fm_words_remain(const fm_words *words)
{
    return words->word < words->end;
}

/* In either case. */
bool fm_word_is(const fm_words *words, const char *lower_case);

/* With a decimal point, whatever the locale. It may be infinite or NaN. */
bool fm_word_as_number(const fm_words *words, double *number);

/* FM_E_ARGUMENT, with the line and the word. */
fm_status fm_words_refuse(const fm_words *words, const char *wanted);

#endif
