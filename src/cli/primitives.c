/* reduce, scan and sort. */
#include <fragmill/primitives.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/arrays.h"

#define OPTIONS_HELP \
    "  --type TYPE             float32 (the default), int32 or uint32\n" CLI_TEXT_HELP
#define OUTPUT_HELP "  -o, --output FILE       the result; - prints it\n"
#define EXAMPLE "\nExample:\n  printf '3,1,2\\n' > a.csv && fragmill "

static const char reduce_help[] =
    "usage: fragmill reduce sum|min|max|argmin|argmax A\n\n"
    "Prints the value, or the first index from 0 in C order. Files are .npy, .csv, .tsv or "
    ".txt.\n\n" OPTIONS_HELP EXAMPLE "reduce sum a.csv\n";
static const char scan_help[] =
    "usage: fragmill scan A -o B\n\n"
    "Writes the running totals of A's elements, taken in C order.\n\n" OUTPUT_HELP OPTIONS_HELP
        EXAMPLE "scan a.csv -o -\n";
static const char sort_help[] =
    "usage: fragmill sort A -o B\n\n"
    "Writes A's elements in ascending order, with NaN last.\n\n" OUTPUT_HELP OPTIONS_HELP EXAMPLE
    "sort a.csv -o -\n";

static fm_status parse(cli *run, const char **output, fm_text_options *text)
{
    const char *type = NULL;
    *text = (fm_text_options){ .working.option = "--type " };
    FM_TRY(cli_parse_with_text(run,
                               (cli_option[]){ { "type", .value = &type },
                                               { output ? "output" : NULL, 'o', .value = output },
                                               { 0 } },
                               text));
    if (run->argument_count != (output ? 1 : 2) || (output && !*output))
        return FM_FAIL(&run->error, FM_E_ARGUMENT, "%.*s", (int)strcspn(run->command->help, "\n"),
                       run->command->help);
    FM_TRY(cli_choose_type(run, type, &text->working.type));
    return output ? cli_check_output(run, *output, 1) : FM_OK;
}

/* `copies` is the device memory that the job takes, in multiples of the array. */
static fm_status load_flat(cli *run, const char *path, fm_text_options text, double copies,
                           fm_array **array)
{
    fm_host_array host = { 0 };
    fm_status status = cli_load(run, path, text, &host);
    host = (fm_host_array){ 1, { host.count }, host.count, host.values, host.type };
    if (status == FM_OK)
        status = cli_open(run, false);
    if (status == FM_OK)
        status = cli_check_memory(run, copies * fm_array_bytes(run->device, 1, host.shape));
    if (status == FM_OK)
        status = cli_upload(run, &host, array);
    json_object_set_new(run->report, "count", json_integer((json_int_t)host.count));
    fm_host_array_free(&host);
    return status;
}

/* JSON has no NaN or infinity, so those go as text. */
static void report(cli *run, fm_type type, fm_reduced result, fm_reduction reduction,
                   bool wants_index)
{
    fm_number_text number = fm_format_real((float)result.value);
    if (type != FM_FLOAT32)
        snprintf(number.text, sizeof number.text, "%" PRId64, result.integer);
    json_object_set_new(run->report, "value",
                        type != FM_FLOAT32       ? json_integer(result.integer)
                        : isfinite(result.value) ? json_real(result.value)
                                                 : json_string(number.text));
    if (reduction != FM_REDUCE_SUM)
        json_object_set_new(run->report, "index", json_integer((json_int_t)result.index));
    if (wants_index)
        cli_print(run, "%zu\n", result.index);
    else
        cli_print(run, "%s\n", number.text);
}

static fm_status run_reduce(cli *run)
{
    static const char *const names[] = { "sum", "min", "max", "argmin", "argmax", NULL };
    fm_text_options text;
    fm_array *array = NULL;
    fm_reduced result;
    int kind;
    FM_TRY(parse(run, NULL, &text));
    FM_TRY(cli_choose(run, "reduce", run->arguments[0], names, &kind));
    FM_TRY(load_flat(run, run->arguments[1], text, 1.3, &array));
    fm_reduction reduction = (fm_reduction)(kind > FM_REDUCE_MAX ? kind - 2 : kind);
    fm_status status = cli_from_device(run, fm_reduce(array, reduction, &result));
    fm_array_destroy(&array);
    if (status == FM_OK)
        report(run, text.working.type, result, reduction, kind > FM_REDUCE_MAX);
    return status;
}

static fm_status transform(cli *run, fm_status (*primitive)(const fm_array *, fm_array *),
                           double copies)
{
    const char *output = NULL;
    fm_text_options text;
    fm_array *array = NULL, *result = NULL;
    FM_TRY(parse(run, &output, &text));
    fm_status status = load_flat(run, run->arguments[0], text, copies, &array);
    if (status == FM_OK)
        status = cli_upload(run, &(fm_host_array){ 1, { array->shape[0] }, .type = array->type },
                            &result);
    if (status == FM_OK)
        status = cli_from_device(run, primitive(array, result));
    fm_array_destroy(&array);
    if (status == FM_OK)
        status = cli_save(run, output, result);
    fm_array_destroy(&result);
    return status;
}

static fm_status run_scan(cli *run)
{
    return transform(run, fm_scan, 2.7);
}

static fm_status run_sort(cli *run)
{
    return transform(run, fm_sort, 4);
}

const cli_command cli_reduce = { "reduce", "an array's sum, least or greatest element", reduce_help,
                                 run_reduce };
const cli_command cli_scan = { "scan", "prefix sums", scan_help, run_scan };
const cli_command cli_sort = { "sort", "sort an array", sort_help, run_sort };
