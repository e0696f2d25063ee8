#include <fragmill/matmul.h>
#include <string.h>

#include "cli/cli.h"
#include "compat/process.h"
#include "io/array_file.h"
#include "ops/matmul/job.h"

static const char help[] =
    "usage: fragmill matmul A B -o C\n\n"
    "Multiplies two matrices in float32. Files are .npy, .csv, .tsv or .txt.\n\n"
    "  -o, --output FILE       the product; - prints it as CSV\n"
    "  --header yes|no         whether a doubtful first row of text is a header\n"
    "  --row-names yes|no      whether a doubtful first column holds names\n"
    "  --decimal point|comma   the decimal mark, where the text leaves it in doubt\n"
    "  --precision single      the working type\n"
    "  --variant NAME          strip, quad, tile, row or simple, in place of the tuner's choice\n\n"
    "Example:\n"
    "  printf '1,2\\n3,4\\n' > a.csv && fragmill matmul a.csv a.csv -o -\n";

typedef struct request {
    const char *output, *variant;
    fm_text_options text;
} request;

static fm_status parse_answer(cli *run, const char *option, const char *value, const char *yes,
                              const char *no, fm_answer *answer)
{
    int index;
    FM_TRY(cli_choose(run, option, value, (const char *[]){ yes, no, NULL }, &index));
    *answer = index < 0 ? FM_GUESS : index == 0 ? FM_YES : FM_NO;
    return FM_OK;
}

static fm_status parse(cli *run, request *wanted)
{
    const char *header = NULL, *row_names = NULL, *decimal = NULL, *precision = NULL;
    const cli_option options[] = { { "output", 'o', .value = &wanted->output },
                                   { "header", .value = &header },
                                   { "row-names", .value = &row_names },
                                   { "decimal", .value = &decimal },
                                   { "precision", .value = &precision },
                                   { "variant", .value = &wanted->variant },
                                   { 0 } };
    int working_type;
    FM_TRY(cli_parse(run, options));
    FM_TRY(parse_answer(run, "--header", header, "yes", "no", &wanted->text.header));
    FM_TRY(parse_answer(run, "--row-names", row_names, "yes", "no", &wanted->text.row_names));
    FM_TRY(parse_answer(run, "--decimal", decimal, "comma", "point", &wanted->text.decimal_comma));
    FM_TRY(cli_choose(run, "--precision", precision, (const char *[]){ "single", NULL },
                      &working_type));
    if (run->argument_count != 2 || !wanted->output)
        return FM_FAIL(
            &run->error, FM_E_ARGUMENT,
            "matmul needs two files and a place for the product: fragmill matmul A B -o C");
    if (run->json && strcmp(wanted->output, "-") == 0)
        return FM_FAIL(&run->error, FM_E_ARGUMENT,
                       "--json and -o - both want stdout; give -o a file");
    return fm_check_output(wanted->output, &run->error);
}

static fm_status load(cli *run, const char *path, fm_text_options options, fm_host_array *matrix)
{
    FM_TRY(fm_load_array(path, options, matrix, &run->error));
    if (run->error.text[0])
        cli_note(run, "warning: %s", run->error.text);
    if (matrix->ndim != 1 && matrix->ndim != 2)
        return FM_FAIL(&run->error, FM_E_ARGUMENT,
                       "%s: it has %d axes; matmul needs a matrix or a vector", path, matrix->ndim);
    return cli_check_stop(run);
}

/* As in NumPy, a vector is a row on the left and a column on the right, and leaves no axis in C. */
static fm_status shape_product(cli *run, const fm_host_array *a, const fm_host_array *b,
                               fm_host_array *c, fm_gemm *sizes)
{
    *sizes = (fm_gemm){ .rows = a->ndim == 2 ? a->shape[0] : 1,
                        .columns = b->ndim == 2 ? b->shape[1] : 1,
                        .terms = a->shape[a->ndim - 1] };
    if (sizes->terms != b->shape[0])
        return FM_FAIL(&run->error, FM_E_ARGUMENT,
                       "%s is %zux%zu and %s is %zux%zu: the first needs as many columns as the "
                       "second has rows",
                       run->arguments[0], sizes->rows, sizes->terms, run->arguments[1], b->shape[0],
                       sizes->columns);
    if (a->ndim == 2)
        c->shape[c->ndim++] = sizes->rows;
    if (b->ndim == 2)
        c->shape[c->ndim++] = sizes->columns;
    fm_status status = fm_host_array_allocate(c, &run->error);
    return status == FM_OK ? FM_OK
                           : FM_FAIL(&run->error, status, "the product: %s", run->error.text);
}

static fm_status multiply(cli *run, const request *wanted, fm_host_array *a, fm_host_array *b,
                          fm_host_array *c)
{
    fm_gemm sizes;
    int variant;
    FM_TRY(load(run, run->arguments[0], wanted->text, a));
    FM_TRY(load(run, run->arguments[1], wanted->text, b));
    FM_TRY(shape_product(run, a, b, c, &sizes));
    FM_TRY(cli_open(run, false));
    /* Ahead of fm_sgemm, so that the time reported leaves out compiling and tuning. */
    FM_TRY(cli_from_device(run, fm_matmul_prepare(run->device, wanted->variant, &sizes, &variant)));

    int m = (int)sizes.rows, n = (int)sizes.columns, k = (int)sizes.terms;
    double start = fm_os_seconds();
    FM_TRY(cli_from_device(run, fm_sgemm(run->device, FM_ROW_MAJOR, FM_NO_TRANS, FM_NO_TRANS, m, n,
                                         k, 1, a->values, k, b->values, n, 0, c->values, n)));
    double seconds = fm_os_seconds() - start;
    cli_clear_progress(run);
    FM_TRY(fm_save_array(wanted->output, c, &run->error));

    json_object_update_new(
        run->report,
        json_pack("{so si si si ss sf sf sI sI}", "output", fm_json_text(wanted->output), "m", m,
                  "n", n, "k", k, "variant", fm_matmul_job.variant_name(variant), "seconds",
                  seconds, "gflops", seconds > 0 ? fm_gemm_flops(&sizes) / seconds * 1e-9 : 0,
                  "peak_memory_bytes", (json_int_t)fm_process_peak_memory(), "peak_texture_bytes",
                  (json_int_t)run->device->textures.peak_bytes));
    return FM_OK;
}

static fm_status run_matmul(cli *run)
{
    request wanted = { 0 };
    fm_host_array a = { 0 }, b = { 0 }, c = { 0 };
    FM_TRY(parse(run, &wanted));
    fm_status status = multiply(run, &wanted, &a, &b, &c);
    fm_host_array_free(&a);
    fm_host_array_free(&b);
    fm_host_array_free(&c);
    return status;
}

const cli_command cli_matmul = { "matmul", "multiply two matrices", help, run_matmul };
