/* Array files on their way to and from the device. */
#ifndef FM_CLI_ARRAYS_H
#define FM_CLI_ARRAYS_H

#include "cli/cli.h"
#include "core/array.h"
#include "io/array_file.h"

#define CLI_TEXT_HELP                                                              \
    "  --header yes|no         whether a doubtful first row of text is a header\n" \
    "  --row-names yes|no      whether a doubtful first column holds names\n"      \
    "  --decimal point|comma   the decimal mark, where the text leaves it in doubt\n"

/* cli_parse, with those three options too. */
fm_status cli_parse_with_text(cli *run, const cli_option *options, fm_text_options *text);

fm_status cli_choose_answer(cli *run, const char *option, const char *value, const char *yes,
                            const char *no, fm_answer *answer);
fm_status cli_choose_type(cli *run, const char *value, fm_type *type);
fm_status cli_choose_precision(cli *run, const char *value, bool *extended);

/* Finds out now whether the result could be saved. */
fm_status cli_check_output(cli *run, const char *path, int ndim);

/* Shows any warning. The caller frees the array, also after a failure. */
fm_status cli_load(cli *run, const char *path, fm_text_options options, fm_host_array *array);

/* With `values` NULL, zeros. */
fm_status cli_upload(cli *run, const fm_host_array *host, fm_array **array);
fm_status cli_save(cli *run, const char *path, const fm_array *array);

/* Refuses a job whose arrays could not all be on the device. */
fm_status cli_check_memory(cli *run, double bytes);

#endif
