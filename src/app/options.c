#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/cli.h"

static const char common_help[] =
    "Options of every command:\n"
    "  --device N|TEXT   a number from `fragmill info`, part of a name, hardware or software\n"
    "  --api NAME        gl, core, es3 or es2: the kind of context, if not the first that works\n"
    "  --profile NAME    gl3, gl2, sm2 or rgba8: use no more than a device of that age has\n"
    "  --duty PERCENT    let the device work for at most this share of the time, to keep it cool\n"
    "  --retune          time the shader variants again, whatever the cache holds\n"
    "  --json            print one JSON object and nothing else on stdout\n"
    "  --quiet           show no progress\n";

enum {
    MOST_OPTIONS = 40,
    FIRST_LONG_CODE = 256
};

typedef struct option_table {
    cli_option ours[MOST_OPTIONS];
    struct option long_options[MOST_OPTIONS + 1];
    char letters[2 * MOST_OPTIONS + 3];
    int count;
} option_table;

static void add_options(option_table *table, const cli_option *options)
{
    for (; options && options->name; options++, table->count++) {
        table->ours[table->count] = *options;
        table->long_options[table->count] =
            (struct option){ options->name, options->flag ? no_argument : required_argument, NULL,
                             options->letter ? options->letter : FIRST_LONG_CODE + table->count };
        char *end = table->letters + strlen(table->letters);
        if (options->letter)
            *end++ = options->letter;
        if (options->letter && !options->flag)
            *end = ':';
    }
}

static fm_status apply(const option_table *table, int code)
{
    const cli_option *option = table->ours;
    while (table->long_options[option - table->ours].val != code)
        option++;
    if (option->list && option->list->count == FM_COUNT(option->list->items))
        return FM_FAIL(FM_E_ARGUMENT, "--%s is given too often", option->name);
    if (option->list)
        option->list->items[option->list->count++] = optarg;
    else if (option->value)
        *option->value = optarg;
    else
        *option->flag = true;
    return FM_OK;
}

fm_status cli_parse(cli *run, const cli_option *options)
{
    return cli_parse_both(run, NULL, options);
}

fm_status cli_parse_both(cli *run, const cli_option *shared, const cli_option *options)
{
    enum {
        NOT_AN_OPTION = 1
    };
    const char *duty = NULL;
    const cli_option common[] = { { "device", .value = &run->device_name },
                                  { "api", .value = &run->api_name },
                                  { "profile", .value = &run->profile_name },
                                  { "duty", .value = &duty },
                                  { "retune", .flag = &run->retune },
                                  { "json", .flag = &run->json },
                                  { "quiet", 'q', .flag = &run->quiet },
                                  { "help", 'h', .flag = &run->help },
                                  { 0 } };
    /* The minus keeps options and files in any order, even under POSIXLY_CORRECT. */
    option_table table = { .letters = "-:" };
    add_options(&table, common);
    add_options(&table, shared);
    add_options(&table, options);

    char **words = run->arguments;
    int word_count = run->argument_count, code;
    fm_status status = FM_OK;
    run->argument_count = 0;
    while ((code = getopt_long(word_count, words, table.letters, table.long_options, NULL)) != -1) {
        char letter[] = { '-', (char)optopt, '\0' };
        if (code == NOT_AN_OPTION)
            words[run->argument_count++] = optarg;
        else if (code != '?' && code != ':')
            status = apply(&table, code) == FM_OK ? status : FM_E_ARGUMENT;
        else if (status == FM_OK) /* read on, so that --json and --help still count */
            status = FM_FAIL(FM_E_ARGUMENT, "'%s' %s; see `fragmill %s --help`",
                             optopt > 0 && optopt < FIRST_LONG_CODE ? letter : words[optind - 1],
                             code == ':' ? "needs a value" : "is not an option here",
                             run->command->name);
    }
    while (optind < word_count)
        words[run->argument_count++] = words[optind++];

    if (run->help)
        printf("%s\n%s", run->command->help, common_help);
    FM_TRY(run->help ? FM_E_CANCELLED : status);
    return duty ? fm_duty_parse("--duty", duty, &run->duty) : FM_OK;
}

fm_status cli_choose(const char *option, const char *value, const char *const *choices, int *index)
{
    *index = -1;
    if (!value)
        return FM_OK;
    for (*index = 0; choices[*index]; ++*index)
        if (strcmp(value, choices[*index]) == 0)
            return FM_OK;
    fm_error_set("%s takes", option);
    for (int i = 0; choices[i]; i++)
        fm_error_append("%s %s", i == 0 ? "" : choices[i + 1] ? "," : " or", choices[i]);
    fm_error_append(", not '%s'", value);
    return FM_E_ARGUMENT;
}

fm_status cli_real(const char *option, const char *value, double least, double most, double *number)
{
    if (!value)
        return FM_OK;
    char *end;
    *number = strtod(value, &end);
    if (end == value || *end || !(*number >= least && *number <= most))
        return FM_FAIL(FM_E_ARGUMENT, "%s takes a number from %g to %g, not '%s'", option, least,
                       most, value);
    return FM_OK;
}

fm_status cli_whole(const char *option, const char *value, int64_t least, int64_t most,
                    int64_t *number)
{
    double real = (double)*number;
    if (cli_real(option, value, (double)least, (double)most, &real) != FM_OK || real != floor(real))
        return FM_FAIL(FM_E_ARGUMENT,
                       "%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'", option,
                       least, most, value);
    *number = (int64_t)real;
    return FM_OK;
}

int cli_read_numbers(const char *text, const char *separators, int most, double *numbers)
{
    for (int count = 0; count < most;) {
        char *end;
        numbers[count] = strtod(text, &end);
        if (end == text || !isfinite(numbers[count++]) || !strchr(separators, *end))
            return 0;
        if (!*end)
            return count;
        text = end + 1;
    }
    return 0;
}

int cli_read_size(const char *text, long size[3])
{
    size[1] = size[2] = 0;
    for (int count = 0; count < 3;) {
        char *end;
        size[count] = strtol(text, &end, 10);
        if (size[count++] < 1 || !strchr("xX", *end))
            return 0;
        if (!*end)
            return count;
        text = end + 1;
    }
    return 0;
}

const cli_command *cli_next_command(const cli *run, const cli_command *command)
{
    if (command && command[1].name)
        return command + 1;
    const cli_command *const *job = run->jobs;
    for (bool has_passed = !command; !has_passed; job++)
        for (const cli_command *each = *job; each->name; each++)
            has_passed |= each == command;
    return *job;
}
