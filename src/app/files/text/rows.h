/* Cuts a text file into rows of cells: line ends, comments, the delimiter and quotes. */
#ifndef FM_APP_FILES_TEXT_ROWS_H
#define FM_APP_FILES_TEXT_ROWS_H

#include <stdio.h>
#include <string.h>

#include "app/files/text/options.h"

typedef struct fm_text_row {
    size_t line; /* from 1 */
    char delimiter;
    const char *cells; /* one string after another */
    size_t count;
    size_t width; /* the count, less empty cells at the end */
    bool first_is_quoted;
    bool only_first_quoted; /* as R writes a row's name */
    bool is_comment; /* it starts with #. That is left out, unless the cell is a name such as #3 */
} fm_text_row;

static inline const char *fm_next_cell(const char *cell)
{
    return cell + strlen(cell) + 1;
}

/* Reads the file once, so it may be a pipe. Empty lines do not reach `take`. */
typedef fm_status (*fm_row_fn)(void *user, const fm_text_row *row);
fm_status fm_read_rows(FILE *file, fm_text_options options, fm_row_fn take, void *user);

#endif
