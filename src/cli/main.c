/* Finds the command, runs it, and turns its status into messages and an exit code. */
#include <string.h>

#include "cli/cli.h"
#include "compat/process.h"

static const cli_command *const commands[] = { &cli_run,  &cli_matmul, &cli_reduce, &cli_scan,
                                               &cli_sort, &cli_blur,   &cli_lbm,    &cli_nbody,
                                               &cli_pic,  &cli_tf,     &cli_prp,    &cli_ll,
                                               &cli_pm1,  &cli_work,   &cli_info,   &cli_selftest,
                                               &cli_bench };

enum {
    EXIT_DONE,
    EXIT_FAILED,
    EXIT_USAGE,
    EXIT_STOPPED = 130
};

static void print_overview(FILE *stream)
{
    fputs("usage: fragmill COMMAND [OPTION...]\n\nComputes with OpenGL fragment shaders.\n\n",
          stream);
    for (size_t i = 0; i < FM_COUNT(commands); i++)
        fprintf(stream, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`fragmill COMMAND --help` has the options. For example:\n  fragmill info\n", stream);
}

static const cli_command *find_command(const char *name)
{
    for (size_t i = 0; i < FM_COUNT(commands); i++)
        if (strcmp(name, commands[i]->name) == 0)
            return commands[i];
    return NULL;
}

static int run_without_command(const char *word)
{
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_overview(stdout);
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
    print_overview(stderr);
    return EXIT_USAGE;
}

static int finish(cli *run, fm_status status)
{
    if (run->help)
        return EXIT_DONE;
    if (status != FM_OK) {
        cli_note(run, "%s", run->error.text);
        json_object_set_new(run->report, "error", fm_json_text(run->error.text));
        json_object_set_new(run->report, "status", json_string(fm_status_name(status)));
    }
    if (cli_deliver_report(run) != FM_OK && status == FM_OK) {
        cli_note(run, "%s", run->error.text);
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
    cli run = { .command = find_command(word), .arguments = argv + 1, .argument_count = argc - 1 };
    if (!run.command)
        return run_without_command(word);

    fm_process_catch_stop();
    cli_guard_memory(&run);
    run.report = json_object();
    int code = finish(&run, run.command->run(&run));
    json_decref(run.report);
    fm_close(&run.device);
    return code;
}
