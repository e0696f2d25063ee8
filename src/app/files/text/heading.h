/* Finds where a text array's numbers begin: below any titles and header, beside any row names. */
#ifndef FM_APP_FILES_TEXT_HEADING_H
#define FM_APP_FILES_TEXT_HEADING_H

#include "app/files/text/cell.h"
#include "app/files/text/options.h"
#include "app/files/text/rows.h"

/* A row at the top of the file, in outline. */
typedef struct fm_outline {
    size_t line, count, width;
    fm_excerpt first_text;
    fm_cell_kind first_kind;
    size_t numbers; /* its cells that hold a number, or were meant to */
    size_t indexes; /* its first cells that head an index of pandas' */
    bool counts_up; /* 0, 1, 2, ... after any empty first cell, as pandas names its columns */
} fm_outline;

typedef struct fm_heading {
    int skipped;

    bool header_taken;
    fm_outline above, first; /* the last row skipped, and the first of data */
    bool has_header;
    size_t names; /* the first columns, which hold no data */
    bool names_are_words;
} fm_heading;

/* Give it each row in turn, until it says that this one is data. */
fm_status fm_heading_take(fm_heading *heading, fm_text_options options, const fm_text_row *row,
                          bool *is_data);

/* For a file that ended with no data. */
fm_status fm_heading_explain_empty(const fm_heading *heading);

#endif
