#include "app/work/worktodo.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "app/gimps/number.h"
#include "base/buffer.h"

const char *fm_skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

const char *fm_end_of_fields(const char *text)
{
    while (*text && !strchr("\r\n#\"", *text) && strncmp(text, "//", 2) != 0 &&
           strncmp(text, "\\\\", 2) != 0)
        text++;
    return text;
}

void fm_read_aid(const char *slot, fm_assignment *line)
{
    slot = fm_skip_blanks(slot);
    if (strspn(slot, "0123456789abcdefABCDEF") == 32 && *fm_skip_blanks(slot + 32) == ',')
        memcpy(line->aid, slot, 32);
}

static bool parse_fields(const char *text, const char *at, fm_assignment *line, uint64_t numbers[3])
{
    const char *end = fm_end_of_fields(at);
    int commas = 0;
    for (const char *each = at; each < end; each++)
        commas += *each == ',';
    if (commas - (*end == '"') == 3) {
        fm_read_aid(at, line);
        at = strchr(at, ',') + 1;
    }
    for (int field = 0; field < 3; field++) {
        at = fm_skip_blanks(at);
        at += field == 0 && (*at == 'M' || *at == 'm');
        const char *after = fm_parse_u64(at, &numbers[field]);
        if (!after)
            return false;
        if (field == 1) {
            line->low_bit_start = (size_t)(at - text);
            line->low_bit_end = (size_t)(after - text);
        }
        at = fm_skip_blanks(after);
        if ((field < 2 || *end == '"') && *at++ != ',')
            return false;
    }
    return fm_skip_blanks(at) == end;
}

fm_assignment fm_parse_assignment(const char *text, size_t length, size_t start)
{
    static const char keyword[] = "Factor";
    start = (size_t)(fm_skip_byte_order_mark(text + start) - text);
    fm_assignment line = { .start = start, .end = start };
    while (line.end < length && text[line.end] != '\n' && text[line.end] != '\r')
        line.end++;
    line.end += strncmp(text + line.end, "\r\n", 2) == 0 ? 2 : line.end < length;

    const char *at = fm_skip_blanks(text + start);
    if (strncasecmp(at, keyword, strlen(keyword)) != 0) {
        line.kind = fm_parse_test_line(at, &line);
        return line;
    }
    at = fm_skip_blanks(at + strlen(keyword));

    uint64_t numbers[3];
    fm_tf_range range;
    line.kind = FM_LINE_FAULTY;
    if (*at != '=' || !parse_fields(text, at + 1, &line, numbers)) {
        fm_error_set("it should read Factor=[AID,]exponent,low bit,high bit");
    } else if (fm_tf_bit_range(numbers[0], numbers[1], numbers[2], &range) == FM_OK) {
        line.kind = FM_LINE_FACTOR;
        line.p = range.p;
        line.low_bit = (int)numbers[1];
        line.high_bit = (int)numbers[2];
    }
    return line;
}

void fm_list_known_factors(const char *text, const fm_assignment *line, fm_factors *known)
{
    known->count = 0;
    const char *at = fm_end_of_fields(text + line->low_bit_end);
    for (char separator = '"'; *at == separator; separator = ',') {
        char digits[FM_FACTOR_DIGITS];
        at = fm_skip_blanks(at + 1);
        size_t length = strspn(at, "0123456789");
        if (length < sizeof digits) { /* a longer one is beyond any search */
            snprintf(digits, sizeof digits, "%.*s", (int)length, at);
            fm_factors_add(known, fm_tf_k_of(line->p, digits));
        }
        at = fm_skip_blanks(at + length);
    }
}
