#include "app/files/text/delimiter.h"

#include <stdio.h>
#include <string.h>

#include "app/files/text/cell.h"

/* A line, as one delimiter would cut it. */
typedef struct cut {
    int cells, filled;
    bool has_number, has_words;
    bool has_several; /* some cell is numbers with blanks between, and not thousands as in 1 234 */
} cut;

static void look_at_cell(const char *start, size_t length, cut *line)
{
    char text[200];
    int words = 0, numbers = 0, thousands = 0;
    snprintf(text, sizeof text, "%.*s", (int)(length < sizeof text ? length : sizeof text), start);
    for (char *word = text; *(word += strspn(word, " \t\""));) {
        char *end = word + strcspn(word, " \t\""), *next = end + (*end != '\0');
        *end = '\0';
        fm_cell_kind kind = fm_parse_cell(word).kind;
        numbers += kind == FM_CELL_NUMBER || kind == FM_CELL_MISSING;
        thousands += words++ > 0 && strspn(word, "0123456789") == 3;
        line->has_words |= kind == FM_CELL_WORDS;
        word = next;
    }
    line->cells++;
    line->filled += words > 0;
    line->has_number |= words == 1 && numbers == 1;
    line->has_several |= numbers == words && thousands < words - 1 && !memchr(start, '"', length);
}

static cut cut_line(const char *line, char delimiter)
{
    cut found = { 0 };
    bool quoted = false;
    for (const char *start = line, *at = line;; at++) {
        quoted ^= *at == '"';
        bool pads_a_comma = *at == '\t' && at > line && at[-1] == ',';
        if (*at && (*at != delimiter || quoted || pads_a_comma))
            continue;
        look_at_cell(start, (size_t)(at - start), &found);
        if (!*at)
            return found;
        start = at + 1;
    }
}

/* Titles may hold anything, so it is the rows of data that tell: those with no words, and the last
 * with a number. A header of as many cells settles any doubt. */
static bool gives_table(const char *lines, size_t bytes, char delimiter)
{
    cut header = { 0 }, last = { 0 };
    bool splits = false, has_several = false;
    for (const char *line = lines; line < lines + bytes; line += strlen(line) + 1) {
        cut row = cut_line(line, delimiter);
        bool is_data = !row.has_words && row.cells > 1;
        splits |= is_data && row.has_number && (row.filled > 1 || delimiter != '\t');
        has_several |= is_data && row.has_several;
        header = row.has_words && !row.has_number && !last.has_number ? row : header;
        last = row.filled && (strpbrk(line, "0123456789") || !last.has_number) ? row : last;
    }
    if (last.cells > 1 && last.cells == header.cells && (last.has_number || last.has_words))
        return true;
    splits |= last.filled > 1 && last.has_number;
    return splits && (delimiter == ';' || !(has_several || last.has_several));
}

char fm_find_delimiter(const char *lines, size_t bytes, bool has_decimal_commas)
{
    for (const char *each = has_decimal_commas ? ";\t" : ";\t,"; *each; each++)
        if (gives_table(lines, bytes, *each))
            return *each;
    return ' ';
}
