/* reduce, scan and sort; blur.c has the fourth command. */
#include <fragmill/primitives.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "app/array/blur.h"
#include "app/arrays.h"

#define OPTIONS_HELP                                                                              \
    "  --type TYPE             float32, int32 or uint32. Otherwise float32, or int32 where that " \
    "would round integers\n" CLI_TEXT_HELP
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

static const char blur_help[] =
    "usage: fragmill blur IN.png --sigma S -o OUT.png\n\n"
    "A Gaussian blur, clamped at the edges. Colours are weighted by their alpha.\n\n"
    "  --sigma S           the standard deviation, in pixels\n"
    "  -o, --output FILE   the result, with the same channels and depth\n\n"
    "Example:\n"
    "  fragmill lbm cavity --size 32x32 -o box && fragmill blur box/speed.png --sigma 2 -o "
    "soft.png\n";

typedef struct request {
    const char *output;
    cli_text text;
    fm_working_type working;
    bool adds;         /* so its results may be larger than its elements */
    bool has_integers; /* which stay exact */
} request;

static fm_status parse(cli *run, bool has_output, request *r)
{
    const char *type = NULL;
    FM_TRY(cli_parse_with_text(
        run,
        (cli_option[]){ { "type", .value = &type },
                        { has_output ? "output" : NULL, 'o', .value = &r->output },
                        { 0 } },
        &r->text));
    if (run->argument_count != (has_output ? 1 : 2) || (has_output && !r->output))
        return FM_FAIL(FM_E_ARGUMENT, "%.*s", (int)strcspn(run->command->help, "\n"),
                       run->command->help);
    r->working = (fm_working_type){ .option = "--type ", .was_asked_for = type != NULL };
    FM_TRY(cli_choose_type(type, &r->working.type));
    return has_output ? cli_check_output(run, r->output, 1) : FM_OK;
}

/* Integers must come out exact, so they become int32 where floats might round. */
static fm_status keep_integers_exact(const cli *run, const char *path, request *r,
                                     fm_host_array *host)
{
    r->has_integers = host->only_integers && !r->working.was_asked_for;
    if (!r->has_integers)
        return FM_OK;
    double largest = 0, sums[2] = { 0 }; /* of the negative elements, and of the others */
    for (size_t i = 0; i < host->count; i++) {
        double element = fm_load_element(host, i);
        largest = FM_MAX(largest, fabs(element));
        sums[element >= 0] += fabs(element);
    }
    double reach = r->adds ? fmax(sums[0], sums[1]) : largest;
    if (reach <= cli_exact_integers(run) || (!r->adds && run->info.mantissa_bits >= 24))
        return FM_OK;
    if (run->info.profile != FM_PROFILE_GL3 || largest > INT32_MAX)
        return FM_FAIL(FM_E_RANGE,
                       "%s holds only integers, and the result may pass %.0f, where floats start "
                       "to round them. %s. Give --type float32 to accept rounding",
                       path, cli_exact_integers(run),
                       largest > INT32_MAX ? "They are too large for int32"
                                           : "Exact integers need profile gl3");
    for (size_t i = 0; i < host->count; i++) {
        int32_t element = (int32_t)fm_load_element(host, i);
        memcpy((int32_t *)host->values + i, &element, sizeof element);
    }
    host->type = FM_INT32;
    return FM_OK;
}

/* `copies` is the device memory that the job takes, in multiples of the array. */
static fm_status load_flat(cli *run, const char *path, request *r, double copies, fm_array **array)
{
    fm_host_array host = { 0 };
    fm_status status = cli_load(run, path, &r->text, 0, r->working, &host);
    host.ndim = 1;
    host.shape[0] = host.count;
    if (status == FM_OK)
        status = cli_open(run, false);
    if (status == FM_OK)
        status = keep_integers_exact(run, path, r, &host);
    if (status == FM_OK)
        status = fm_check_room(run->device, copies * fm_array_bytes(run->device, 1, host.shape));
    if (status == FM_OK)
        status = cli_upload(run, &host, array);
    json_object_set_new(run->report, "count", json_integer((json_int_t)host.count));
    fm_host_array_free(&host);
    return status;
}

/* JSON has no NaN or infinity, so those go as text. */
static void report(cli *run, const request *r, fm_type type, fm_reduced result,
                   fm_reduction reduction, bool wants_index)
{
    fm_number_text number = fm_format_real((float)result.value);
    if (type != FM_FLOAT32)
        snprintf(number.text, sizeof number.text, "%" PRId64, result.integer);
    else if (r->has_integers)
        snprintf(number.text, sizeof number.text, "%.0f", result.value);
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
    request r = { 0 };
    fm_array *array = NULL;
    fm_reduced result;
    int kind;
    FM_TRY(parse(run, false, &r));
    FM_TRY(cli_choose("reduce", run->arguments[0], names, &kind));
    r.adds = kind == FM_REDUCE_SUM;
    FM_TRY(load_flat(run, run->arguments[1], &r, 1.3, &array));
    fm_reduction reduction = (fm_reduction)(kind > FM_REDUCE_MAX ? kind - 2 : kind);
    fm_status status = fm_reduce(array, reduction, &result);
    if (status == FM_OK)
        report(run, &r, fm_array_type(array), result, reduction, kind > FM_REDUCE_MAX);
    fm_array_destroy(&array);
    return status;
}

static fm_status transform(cli *run, fm_status (*primitive)(const fm_array *, fm_array *),
                           double copies)
{
    request r = { .adds = primitive == fm_scan };
    fm_array *array = NULL, *result = NULL;
    FM_TRY(parse(run, true, &r));
    fm_status status = load_flat(run, run->arguments[0], &r, copies, &array);
    if (status == FM_OK)
        status = cli_upload(
            run, &(fm_host_array){ 1, { fm_array_count(array) }, .type = fm_array_type(array) },
            &result);
    if (status == FM_OK)
        status = primitive(array, result);
    if (status == FM_E_RANGE && array && fm_array_type(array) != r.working.type)
        fm_error_append(". Give --type uint32, or --type float32 to accept rounding");
    fm_array_destroy(&array);
    if (status == FM_OK)
        status = cli_save(run, r.output, result, r.has_integers);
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

const cli_command cli_array[] = {
    { "reduce", "an array's sum, least or greatest element", reduce_help, run_reduce,
      &fm_reduce_job, .bench = fm_bench_reduce },
    { "scan", "prefix sums", scan_help, run_scan, &fm_scan_job, .bench = fm_bench_scan },
    { "sort", "sort an array", sort_help, run_sort, &fm_sort_job, .bench = fm_bench_sort },
    { "blur", "a Gaussian blur of a PNG image", blur_help, cli_run_blur, &fm_blur_job,
      .bench = fm_bench_blur },
    { 0 }
};
