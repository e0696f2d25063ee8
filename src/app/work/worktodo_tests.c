/* The lines of worktodo.txt that ask for PRP, LL or P-1. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/work/worktodo.h"

enum {
    MOST_FIELDS = 9
};

typedef struct fields {
    double numbers[MOST_FIELDS];
    int count;
    bool has_factors;
} fields;

/* A plain decimal number, or one after an M. Returns what follows, or NULL. */
static const char *read_number(const char *at, double *number)
{
    char *end;
    at = fm_skip_blanks(at);
    at += *at == 'M' || *at == 'm';
    size_t length = strspn(at, "-0123456789.eE");
    *number = strtod(at, &end);
    return length > 0 && length < 20 && end == at + length ? fm_skip_blanks(end) : NULL;
}

/* B1=n,B2=n; */
static const char *read_bounds(const char *at, double bounds[2])
{
    const char *next = at;
    while (next && (strncasecmp(next, "B1=", 3) == 0 || strncasecmp(next, "B2=", 3) == 0)) {
        next = read_number(next + 3, &bounds[next[1] - '1']);
        if (next && *next == ';')
            return fm_skip_blanks(next + 1);
        next = next && *next == ',' ? fm_skip_blanks(next + 1) : NULL;
    }
    return at;
}

static bool read_fields(const char *at, fm_assignment *line, fields *f)
{
    const char *end = fm_end_of_fields(at), *comma = memchr(at, ',', (size_t)(end - at));
    at = fm_skip_blanks(at);
    fm_read_aid(at, line);
    const char *after_slot = fm_skip_blanks(at + (strncasecmp(at, "N/A", 3) == 0 ? 3 : *at == '0'));
    if (comma && (line->aid[0] || after_slot == comma)) {
        at = comma + 1;
    }
    f->has_factors = *end == '"';
    while (f->count < MOST_FIELDS && (at = read_number(at, &f->numbers[f->count++])) != NULL) {
        if (at == end || (f->has_factors && *at == ',' && fm_skip_blanks(at + 1) == end))
            return true;
        if (*at++ != ',')
            break;
    }
    return false;
}

static bool is_whole(double number, double least, double most)
{
    return number >= least && number <= most && number == floor(number);
}

static fm_line_kind leave(fm_line_kind kind, const char *reason)
{
    fm_error_set("%s", reason);
    return kind;
}

static fm_line_kind take_bounds(fm_test_request *test, const double bounds[2])
{
    if (!is_whole(bounds[0], 2, FM_LARGEST_B1) || !is_whole(bounds[1], 0, FM_LARGEST_B2))
        return leave(FM_LINE_FAULTY, "B1 must be from 2 to 1e9, and B2 at most 1e13");
    test->b1 = (uint64_t)bounds[0];
    test->b2 = (uint64_t)fmax(bounds[0], bounds[1]);
    return FM_LINE_TEST;
}

/* Any bound that the line leaves open is set to cost a few per cent of the tests that a factor
 * would save. */
static fm_line_kind choose_bounds(fm_test_request *test, double tests_saved, const double given[2])
{
    double b1 =
        given[0] != 0 ? given[0] : 1000 * ceil(fmax(test->p * fmax(tests_saved, 0.5) / 2e5, 1));
    return take_bounds(test, (double[]){ b1, given[1] != 0 ? given[1] : 20 * b1 });
}

fm_line_kind fm_parse_test_line(const char *at, fm_assignment *line)
{
    static const struct {
        const char *word;
        fm_prime_kind kind;
    } keywords[] = { { "PRP", FM_PRP },        { "PRPDC", FM_PRP },   { "Test", FM_LL },
                     { "DoubleCheck", FM_LL }, { "Pminus1", FM_PM1 }, { "Pfactor", FM_PM1 } };
    double bounds[2] = { 0 };
    at = read_bounds(at, bounds);
    size_t length = strcspn(at, "= \t\r\n"), which = 0;
    const char *equals = fm_skip_blanks(at + length);
    while (which < FM_COUNT(keywords) && (strlen(keywords[which].word) != length ||
                                          strncasecmp(at, keywords[which].word, length) != 0))
        which++;
    if (*equals != '=' || length == 0 || fm_end_of_fields(at) < equals)
        return FM_LINE_OTHER;
    if (which == FM_COUNT(keywords))
        return leave(FM_LINE_FOREIGN, "fragmill does not do that kind of work");

    fields f = { .count = 0 };
    fm_prime_kind kind = keywords[which].kind;
    if (!read_fields(equals + 1, line, &f) || (kind != FM_LL && f.count < 4))
        return leave(FM_LINE_FAULTY,
                     kind == FM_LL ? "it should read Test=[AID,]exponent[,bits,P-1 done]"
                                   : "after any AID, it should have the numbers 1,2,exponent,-1");
    if (f.has_factors)
        return leave(FM_LINE_FOREIGN, "fragmill does not work on cofactors");
    if (kind != FM_LL && (f.numbers[0] != 1 || f.numbers[1] != 2 || f.numbers[3] != -1))
        return leave(FM_LINE_FOREIGN, "fragmill works only on 2^p-1");
    if (kind == FM_PRP && f.count > 6 && (f.numbers[6] != 3 || (f.count > 7 && f.numbers[7] != 1)))
        return leave(FM_LINE_FOREIGN, "fragmill makes only residues of base 3 and type 1");
    double p = f.numbers[kind == FM_LL ? 0 : 2];
    if (!is_whole(p, 0, 1e18))
        return leave(FM_LINE_FAULTY, "the exponent is no whole number");
    if (fm_check_exponent((uint64_t)p) != FM_OK)
        return FM_LINE_FAULTY;
    line->p = (uint32_t)p;
    line->test = (fm_test_request){ kind, line->p };
    if (kind == FM_PM1 && f.count < 6)
        return leave(FM_LINE_FAULTY, "it needs two more numbers after 1,2,exponent,-1");
    if (kind == FM_PM1)
        return which + 1 == FM_COUNT(keywords) ? choose_bounds(&line->test, f.numbers[5], bounds)
                                               : take_bounds(&line->test, &f.numbers[4]);
    double tests_saved = kind == FM_PRP ? f.numbers[5] : f.count > 2 && f.numbers[2] == 0;
    line->owed = (fm_test_request){ FM_PM1, line->p };
    return bounds[0] > 0 || tests_saved > 0 ? choose_bounds(&line->owed, tests_saved, bounds)
                                            : FM_LINE_TEST;
}
