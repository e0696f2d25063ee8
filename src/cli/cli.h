/* What the program's commands share. */
#ifndef FM_CLI_CLI_H
#define FM_CLI_CLI_H

#include "core/open.h"
#include "io/json_text.h"
#include "io/stop.h"

/* The values of an option that may be repeated. */
typedef struct cli_list {
    int count;
    char *items[64];
} cli_list;

/* An option of a command. Exactly one of `flag`, `value` and `list` is set. */
typedef struct cli_option {
    const char *name; /* NULL ends a list */
    char letter;
    bool *flag;
    const char **value;
    cli_list *list;
} cli_option;

/* One run of the program. */
typedef struct cli {
    const struct cli_command *command;
    char **arguments; /* after parsing, those that are not options */
    int argument_count;

    const char *device_name, *profile_name;
    bool json, quiet, retune, help;
    bool live, paused; /* options of the commands that have a window */

    fm_device *device;
    json_t *report; /* what --json prints */
    bool delivered;
    fm_error error;

    struct {
        const char *task;
        double started, last_shown, last_done;
        bool on_screen, may_end_early;
    } progress;
} cli;

typedef struct cli_command {
    const char *name, *summary, *help;
    fm_status (*run)(cli *run);
} cli_command;

extern const cli_command cli_info, cli_selftest, cli_bench, cli_matmul, cli_run, cli_reduce,
    cli_scan, cli_sort, cli_blur, cli_lbm, cli_nbody, cli_pic, cli_tf, cli_prp, cli_ll, cli_pm1,
    cli_work;

void cli_guard_memory(const cli *run);

/* Reads the common options and the command's own. With --help, it prints that and ends the run. */
fm_status cli_parse(cli *run, const cli_option *options);

/* The same, with options that a family of commands shares. */
fm_status cli_parse_both(cli *run, const cli_option *shared, const cli_option *options);

/* The index of `value` among the NULL-ended `choices`, or -1 if it is NULL. */
fm_status cli_choose(cli *run, const char *option, const char *value, const char *const *choices,
                     int *index);

/* These leave *number alone if `value` is NULL. A whole number may be written as 1e6. */
fm_status cli_real(cli *run, const char *option, const char *value, double least, double most,
                   double *number);
fm_status cli_whole(cli *run, const char *option, const char *value, int64_t least, int64_t most,
                    int64_t *number);

fm_status cli_open_options(cli *run, fm_open_options *options);

/* Opens run->device, and tells the user what is worth knowing about it. */
fm_status cli_open(cli *run, bool compile_only);

/* Passes on the status of a call on run->device, with its message. */
fm_status cli_from_device(cli *run, fm_status status);

/* A result for people: to stdout, unless that is kept for --json. */
void cli_print(cli *run, const char *format, ...) FM_PRINTF(2);

/* Prints the report if --json asks, once, and makes sure that stdout took everything. */
fm_status cli_deliver_report(cli *run);

/* To stderr, whatever the options. */
void cli_note(cli *run, const char *format, ...) FM_PRINTF(2);

/* For a job that words its own progress. With no `rate`, there is no time left either. */
bool cli_progress_is_due(cli *run);
void cli_draw_progress(cli *run, const char *task, double share, const char *rate,
                       double seconds_left);

/* The device's progress callback. */
int cli_show_progress(void *user, const char *task, double done, double total);
void cli_clear_progress(cli *run);

#endif
