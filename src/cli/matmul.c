#include <fragmill/matmul.h>

#include "cli/arrays.h"
#include "compat/process.h"
#include "ops/matmul/job.h"

static const char help[] =
    "usage: fragmill matmul A B -o C\n\n"
    "Multiplies two matrices. Files are .npy, .csv, .tsv or .txt.\n\n"
    "  -o, --output FILE       the product; - prints it as CSV\n" CLI_TEXT_HELP
    "  --precision KIND        single (the default), or extended: about 14 digits, saved as "
    "float64\n"
    "  --variant NAME          strip, quad, tile, row or simple (extended: 4x4 or 2x4), in place "
    "of\n"
    "                          the tuner's choice\n\n"
    "Example:\n"
    "  printf '1,2\\n3,4\\n' > a.csv && fragmill matmul a.csv a.csv -o -\n";

typedef struct request {
    const char *output, *variant;
    fm_text_options text;
} request;

static fm_status parse(cli *run, request *wanted)
{
    const char *precision = NULL;
    const cli_option options[] = { { "output", 'o', .value = &wanted->output },
                                   { "precision", .value = &precision },
                                   { "variant", .value = &wanted->variant },
                                   { 0 } };
    FM_TRY(cli_parse_with_text(run, options, &wanted->text));
    FM_TRY(cli_choose_precision(run, precision, &wanted->text.working.extended));
    if (run->argument_count != 2 || !wanted->output)
        return FM_FAIL(
            &run->error, FM_E_ARGUMENT,
            "matmul needs two files and a place for the product: fragmill matmul A B -o C");
    return cli_check_output(run, wanted->output, 2);
}

static fm_status load(cli *run, const char *path, fm_text_options options, fm_host_array *matrix)
{
    FM_TRY(cli_load(run, path, options, matrix));
    if (matrix->ndim != 1 && matrix->ndim != 2)
        return FM_FAIL(&run->error, FM_E_ARGUMENT,
                       "%s: it has %d axes; matmul needs a matrix or a vector", path, matrix->ndim);
    return FM_OK;
}

/* As in NumPy, a vector is a row on the left and a column on the right, and leaves no axis in C. */
static fm_status shape_product(cli *run, const fm_host_array *a, const fm_host_array *b,
                               fm_host_array *c, fm_gemm *sizes)
{
    *sizes = (fm_gemm){ .rows = a->ndim == 2 ? a->shape[0] : 1,
                        .columns = b->ndim == 2 ? b->shape[1] : 1,
                        .terms = a->shape[a->ndim - 1],
                        .extended = a->extended };
    c->extended = a->extended;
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
    /* Ahead of the product, so that the time reported leaves out compiling and tuning. */
    FM_TRY(cli_from_device(run, fm_matmul_prepare(run->device, wanted->variant, &sizes, &variant)));

    int m = (int)sizes.rows, n = (int)sizes.columns, k = (int)sizes.terms;
    double start = fm_os_seconds();
    FM_TRY(cli_from_device(
        run, sizes.extended ? fm_dgemm(run->device, FM_ROW_MAJOR, FM_NO_TRANS, FM_NO_TRANS, m, n, k,
                                       1, a->values, k, b->values, n, 0, c->values, n)
                            : fm_sgemm(run->device, FM_ROW_MAJOR, FM_NO_TRANS, FM_NO_TRANS, m, n, k,
                                       1, a->values, k, b->values, n, 0, c->values, n)));
    double seconds = fm_os_seconds() - start;
    cli_clear_progress(run);
    FM_TRY(fm_save_array(wanted->output, c, &run->error));

    json_object_update_new(
        run->report,
        json_pack("{so si si si ss sf sf sI sI}", "output", fm_json_text(wanted->output), "m", m,
                  "n", n, "k", k, "variant", fm_gemm_job(&sizes)->variant_name(variant), "seconds",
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
