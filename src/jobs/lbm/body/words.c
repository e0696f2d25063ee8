#include "jobs/lbm/body/words.h"

#include <locale.h>
#include <string.h>

static bool separates(const fm_words *words, char byte)
{
    return (unsigned char)byte <= ' ' || (*words->separators && strchr(words->separators, byte));
}

fm_words fm_words_start(const fm_bytes *text, const char *separators)
{
    fm_words words = { NULL, fm_skip_byte_order_mark(text->text), text->text + text->length,
                       separators, 1 };
    fm_words_next(&words);
    return words;
}

void fm_words_next(fm_words *words)
{
    const char *at = words->after;
    size_t line = words->line;
    for (; at < words->end && separates(words, *at); at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    words->line = at < words->end ? line : words->line;
    for (words->word = at; at < words->end && !separates(words, *at);)
        at++;
    words->after = at;
}

void fm_words_next_line(fm_words *words)
{
    for (size_t line = words->line; fm_words_remain(words) && words->line == line;)
        fm_words_next(words);
}

bool fm_word_is(const fm_words *words, const char *lower_case)
{
    const char *at = words->word;
    for (; at < words->after && *lower_case && (*at | 0x20) == *lower_case; at++)
        lower_case++;
    return at == words->after && !*lower_case;
}

bool fm_word_as_number(const fm_words *words, double *number)
{
    char text[400], *end; /* %f makes that many of the largest double */
    size_t length = (size_t)(words->after - words->word);
    if (length == 0 || length >= sizeof text || memchr(words->word, ',', length))
        return false;
    memcpy(text, words->word, length);
    text[length] = '\0';
    char *point = strchr(text, '.');
    if (point)
        *point = *localeconv()->decimal_point;
    *number = strtod(text, &end);
    return !*end;
}

fm_status fm_words_refuse(const fm_words *words, const char *wanted)
{
    if (!fm_words_remain(words))
        return FM_FAIL(FM_E_ARGUMENT, "line %zu: it is cut short, where %s should follow",
                       words->line, wanted);
    char shown[32] = "";
    for (size_t i = 0; i + 1 < sizeof shown && words->word + i < words->after; i++)
        shown[i] = (char)((unsigned char)words->word[i] <= '~' ? words->word[i] : '?');
    return FM_FAIL(FM_E_ARGUMENT, "line %zu: '%s' is not %s", words->line, shown, wanted);
}
