/* What the command line says of a text file, where the file itself leaves a doubt. */
#ifndef FM_APP_FILES_TEXT_OPTIONS_H
#define FM_APP_FILES_TEXT_OPTIONS_H

#include "app/files/host_array.h"

typedef enum fm_answer {
    FM_UNSAID,
    FM_YES,
    FM_NO
} fm_answer;

typedef struct fm_text_options {
    fm_answer header, row_names, decimal_comma;
    char delimiter;   /* ' ' for any run of blanks; 0 leaves it to the file */
    bool skips_empty; /* rows and last columns that hold nothing */
    const char *fill; /* the number for a missing value, or NULL */
    fm_working_type working;
} fm_text_options;

#endif
