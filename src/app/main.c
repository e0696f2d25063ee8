/* Finds the command, runs it, and turns its status into messages and an exit code. */
#include <string.h>

#include "app/cli.h"
#include "compat/process.h"

/* The one list of jobs. Each is a folder here with a list of its commands. */
#define JOBS(X) \
    X(kernel)   \
    X(matmul) X(array) X(lbm) X(nbody) X(pic) X(tf) X(prime) X(work) X(info) X(selftest) X(bench)

#define DECLARE(job) extern const cli_command cli_##job[];
JOBS(DECLARE)
#define LIST(job) cli_##job,
static const cli_command *const jobs[] = { JOBS(LIST) NULL };

enum {
    EXIT_DONE,
    EXIT_FAILED,
    EXIT_USAGE,
    EXIT_STOPPED = 130
};

static void print_overview(const cli *run, FILE *stream)
{
    fputs("usage: fragmill COMMAND [OPTION...]\n\nComputes with OpenGL fragment shaders.\n\n",
          stream);
    for (const cli_command *command = NULL; (command = cli_next_command(run, command)) != NULL;)
        fprintf(stream, "  %-10s %s\n", command->name, command->summary);
    fputs("\n`fragmill COMMAND --help` has the options. For example:\n  fragmill info\n", stream);
}

static int run_without_command(const cli *run, const char *word)
{
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_overview(run, stdout);
        return EXIT_DONE;
    }
    if (strcmp(word, "--version") == 0) {
        puts("fragmill " FM_VERSION);
        return EXIT_DONE;
    }
    if (*word == '-')
        fprintf(stderr, "fragmill: options follow the command's name, so '%s' is too early\n\n",
                word);
    else if (*word)
        fprintf(stderr, "fragmill: there is no command '%s'\n\n", word);
    print_overview(run, stderr);
    return EXIT_USAGE;
}

static int finish(cli *run, fm_status status)
{
    if (run->help)
        return EXIT_DONE;
    if (status != FM_OK) {
        cli_complain(run, fm_error()->text);
        json_object_set_new(run->report, "error", fm_json_text(fm_error()->text));
        json_object_set_new(run->report, "status", json_string(fm_status_name(status)));
    }
    if (cli_deliver_report(run) != FM_OK && status == FM_OK) {
        cli_complain(run, fm_error()->text);
        return EXIT_FAILED;
    }
    return status == FM_OK                                    ? EXIT_DONE
           : status == FM_E_ARGUMENT || status == FM_E_KERNEL ? EXIT_USAGE
           : status == FM_E_CANCELLED                         ? EXIT_STOPPED
                                                              : EXIT_FAILED;
}

int main(int argc, char **argv)
{
    const char *word = argc > 1 ? argv[1] : "";
    cli run = { jobs, .arguments = argv + 1, .argument_count = argc - 1 };
    do
        run.command = cli_next_command(&run, run.command);
    while (run.command && strcmp(run.command->name, word) != 0);
    if (!run.command)
        return run_without_command(&run, word);

    fm_process_start();
    cli_guard_memory(&run);
    run.report = json_pack("{s[]}", "warnings");
    run.inputs = json_array();
    run.outputs = json_array();
    fm_set_log(cli_log, &run);
    int code = finish(&run, run.command->run(&run));
    json_decref(run.report);
    json_decref(run.inputs);
    json_decref(run.outputs);
    fm_close(&run.device);
    return code;
}
