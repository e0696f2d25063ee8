/* The lines of a worktodo.txt. */
#ifndef FM_APP_WORK_WORKTODO_H
#define FM_APP_WORK_WORKTODO_H

#include "jobs/prime/unstable.h"
#include "jobs/tf/unstable.h"

typedef enum fm_line_kind {
    FM_LINE_OTHER,
    FM_LINE_FACTOR,
    FM_LINE_TEST,
    FM_LINE_FOREIGN, /* work that is not ours to do */
    FM_LINE_FAULTY
} fm_line_kind;

typedef struct fm_assignment {
    fm_line_kind kind;
    uint32_t p;
    int low_bit, high_bit;
    fm_test_request test;
    fm_test_request owed; /* the P-1 that should come before its primality test, unless b1 is 0 */
    char aid[33];         /* empty unless the line has 32 hex digits there */

    /* Byte offsets: the line with its end, and its lower bit level's digits. */
    size_t start, end, low_bit_start, low_bit_end;
} fm_assignment;

/* Reads the line at `start` of zero-terminated `text`. For a foreign or faulty one, `problem` says
 * why. */
fm_assignment fm_parse_assignment(const char *text, size_t length, size_t start);

/* The line's quoted list of known factors, if it has one. */
void fm_list_known_factors(const char *text, const fm_assignment *line, fm_factors *known);

/* Between worktodo.c and worktodo_tests.c. Fields end at a comment, a quoted list of known factors,
 * or the line's end. */
const char *fm_end_of_fields(const char *text);
const char *fm_skip_blanks(const char *text);
void fm_read_aid(const char *slot, fm_assignment *line);
fm_line_kind fm_parse_test_line(const char *at, fm_assignment *line);

#endif
