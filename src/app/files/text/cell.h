/* What one cell of a text array holds. */
#ifndef FM_APP_FILES_TEXT_CELL_H
#define FM_APP_FILES_TEXT_CELL_H

#include <stdbool.h>
#include <stddef.h>

typedef enum fm_cell_kind {
    FM_CELL_EMPTY,
    FM_CELL_NUMBER,
    FM_CELL_MISSING, /* R's NA, or a spreadsheet's #DIV/0! */
    FM_CELL_GARBLED, /* meant as a number: 1.2.3, 5%, 1O */
    FM_CELL_WORDS
} fm_cell_kind;

typedef struct fm_cell {
    fm_cell_kind kind;
    double value;
    bool overflows;        /* a double */
    bool integer, inexact; /* written as an integer; and then, changed by rounding to a double */
    bool has_exponent;
    char mark;            /* the decimal mark: '.', ',' or none */
    bool maybe_thousands; /* the mark could equally group digits, as in 1,234 */
} fm_cell;

fm_cell fm_parse_cell(const char *text);

/* Whether `text` starts with the likes of #N/A, which is no comment. */
bool fm_is_spreadsheet_error(const char *text);

/* The start of a cell, safe to show in a message. */
typedef struct fm_excerpt {
    char text[48];
} fm_excerpt;

fm_excerpt fm_excerpt_of(const char *text);

/* Whether a row of this name would hold the sums of the others. */
bool fm_is_name_of_total(const char *text);

#endif
