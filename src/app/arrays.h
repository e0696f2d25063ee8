/* Array files on their way to and from the device. */
#ifndef FM_APP_ARRAYS_H
#define FM_APP_ARRAYS_H

#include "app/cli.h"
#include "app/files/array_file.h"
#include "array/unstable.h"

#define CLI_MARKS_HELP                                                                             \
    "  --delimiter KIND        comma, semicolon, tab or blanks, in place of what the text shows\n" \
    "  --decimal point|comma   the decimal mark, where the text leaves it in doubt\n"
#define CLI_TEXT_HELP                                                                             \
    CLI_MARKS_HELP                                                                                \
    "  --header yes|no         whether a doubtful first row of text is a header; yes,no for two " \
    "inputs\n"                                                                                    \
    "  --row-names yes|no      whether a doubtful first column holds names; likewise\n"           \
    "  --missing skip|NUMBER   leave out empty rows, or fill empty cells with a number such as "  \
    "nan\n"

/* Those options as given. Each is one value, or a list with one for each input. */
typedef struct cli_text {
    const char *delimiter, *decimal, *header, *row_names, *missing;
} cli_text;

/* cli_parse, with those options too. */
fm_status cli_parse_with_text(cli *run, const cli_option *options, cli_text *text);
/* What they say of the input with this number, from 0. */
fm_status cli_text_options(const cli_text *text, int input, fm_text_options *options);

fm_status cli_choose_type(const char *value, fm_type *type);
fm_status cli_choose_precision(const char *value, fm_precision *precision);

/* Finds out now whether the result could be saved. */
fm_status cli_check_output(cli *run, const char *path, int ndim);

/* The caller frees the array, also after a failure. */
fm_status cli_load(cli *run, const char *path, const cli_text *text, int input,
                   fm_working_type working, fm_host_array *array);

/* With `values` NULL, zeros. */
fm_status cli_upload(cli *run, const fm_host_array *host, fm_array **array);
/* The caller frees `host`, also after a failure. */
fm_status cli_download(const fm_array *array, fm_host_array *host);
fm_status cli_save(cli *run, const char *path, const fm_array *array, bool only_integers);

/* The size up to which every whole number is exact on the device. */
double cli_exact_integers(const cli *run);

#endif
