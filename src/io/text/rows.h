/* Cuts a text file into rows of cells: line ends, comments, the delimiter and quotes. */
#ifndef FM_IO_TEXT_ROWS_H
#define FM_IO_TEXT_ROWS_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "core/error.h"

enum {
    FM_LONGEST_LINE = 256 << 20
};

typedef struct fm_text_row {
    size_t line;       /* from 1 */
    const char *cells; /* one string after another */
    size_t count;
    size_t width; /* the count, less empty cells at the end */
    bool first_is_quoted;
    bool only_first_quoted;   /* as R writes a row's name */
    size_t empty_cells_above; /* a line of only delimiters since the last row, or 0 */
} fm_text_row;

static inline const char *fm_next_cell(const char *cell)
{
    return cell + strlen(cell) + 1;
}

/* ',', ';', a tab, or ' ' for any run of blanks. Leaves the file at its start again. */
fm_status fm_find_delimiter(FILE *file, bool decimal_comma, char *delimiter, fm_error *error);

/* Empty rows and comments do not reach `take`. */
typedef fm_status (*fm_row_fn)(void *user, const fm_text_row *row);
fm_status fm_read_rows(FILE *file, char delimiter, fm_row_fn take, void *user, fm_error *error);

#endif
