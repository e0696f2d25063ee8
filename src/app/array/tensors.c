#include "app/array/tensors.h"

#include <fragmill/tensor.h>
#include <string.h>

/* The tensors of one command, to be destroyed together. */
typedef struct tensors {
    fm_tensor *values, *weights, *edges;
} tensors;

static fm_status finish(tensors *t, fm_status status)
{
    fm_tensor_destroy(&t->values);
    fm_tensor_destroy(&t->weights);
    fm_tensor_destroy(&t->edges);
    return status;
}

static fm_span span_of(const fm_host_array *host)
{
    return fm_span_of(host->values, host->count * fm_element_bytes(host));
}

static fm_status load(cli *run, const char *path, int input, array_request *r, fm_tensor **tensor)
{
    fm_host_array host = { 0 };
    fm_status status = cli_load(run, path, &r->text, input, r->working, &host);
    if (status == FM_OK && !run->device)
        status = cli_open(run, false);
    if (status == FM_OK)
        status = array_keep_integers_exact(run, path, r, &host);
    if (status == FM_OK)
        status =
            fm_tensor_new(tensor, run->device, host.type, host.ndim, host.shape, span_of(&host));
    json_object_set_new(run->report, "count", json_integer((json_int_t)host.count));
    fm_host_array_free(&host);
    return status;
}

static fm_status save(cli *run, const char *path, const fm_tensor *tensor, bool only_integers)
{
    fm_host_array host = { fm_tensor_ndim(tensor), .type = fm_tensor_type(tensor),
                           .only_integers = only_integers };
    memcpy(host.shape, fm_tensor_shape(tensor), (size_t)host.ndim * sizeof *host.shape);
    fm_status status = fm_host_array_allocate(&host);
    if (status == FM_OK)
        status = fm_tensor_read(tensor, span_of(&host));
    cli_clear_progress(run);
    if (status == FM_OK)
        status = fm_save_array(path, &host);
    fm_host_array_free(&host);
    return status;
}

static fm_status reduce_along(cli *run, array_request *r, fm_reduction reduction,
                              const char *axis_text, fm_tensor **a)
{
    FM_TRY(load(run, run->arguments[1], 0, r, a));
    int ndim = fm_tensor_ndim(*a), kept = 0;
    int64_t axis = 0;
    FM_TRY(cli_whole("--axis", axis_text, -ndim, ndim - 1, &axis));
    axis += axis < 0 ? ndim : 0;
    size_t shape[FM_MAX_FILE_AXES] = { 1 };
    for (int i = 0; i < ndim; i++)
        if (i != axis)
            shape[kept++] = fm_tensor_shape(*a)[i];
    FM_TRY(fm_tensor_reduce(a, *a, reduction, 1 << axis));
    FM_TRY(fm_tensor_reshape(a, *a, FM_MAX(kept, 1), shape));
    return save(run, r->output, *a, r->has_integers && reduction != FM_REDUCE_MEAN);
}

fm_status cli_reduce_along(cli *run, array_request *r, fm_reduction reduction, const char *axis)
{
    tensors t = { 0 };
    return finish(&t, reduce_along(run, r, reduction, axis, &t.values));
}

static fm_status parse_range(const char *text, double range[2])
{
    char low[64];
    size_t length = strcspn(text, ",");
    if (!text[length] || length >= sizeof low || strchr(text + length + 1, ','))
        return FM_FAIL(FM_E_ARGUMENT, "--range takes two numbers, such as 0,2.5, not '%s'", text);
    snprintf(low, sizeof low, "%.*s", (int)length, text);
    FM_TRY(cli_real("--range", low, -3e38, 3e38, &range[0]));
    return cli_real("--range", text + length + 1, range[0], 3e38, &range[1]);
}

static fm_status report_edges(cli *run, const fm_tensor *edges)
{
    fm_host_array host = { 1, { fm_tensor_shape(edges)[0] } };
    FM_TRY(fm_host_array_allocate(&host));
    fm_status status = fm_tensor_read(edges, span_of(&host));
    if (status == FM_OK) {
        const float *numbers = host.values;
        float low = numbers[0], high = numbers[host.count - 1];
        json_object_set_new(run->report, "range", json_pack("[ff]", (double)low, (double)high));
        fm_note("the bins reach from %s to %s", fm_format_real(low).text,
                fm_format_real(high).text);
    }
    fm_host_array_free(&host);
    return status;
}

static fm_status histogram(cli *run, tensors *t)
{
    array_request r = { 0 };
    const char *bins_text = NULL, *range_text = NULL, *weights = NULL;
    FM_TRY(array_parse(run,
                       (cli_option[]){ { "bins", .value = &bins_text },
                                       { "range", .value = &range_text },
                                       { "weights", .value = &weights },
                                       { 0 } },
                       1, &r));
    int64_t bins = 0;
    double range[2];
    FM_TRY(cli_whole("--bins", bins_text, 1, 1 << 24, &bins));
    if (!bins)
        return FM_FAIL(FM_E_ARGUMENT, "give the number of bins, as in --bins 10");
    FM_TRY(range_text ? parse_range(range_text, range) : FM_OK);

    FM_TRY(load(run, run->arguments[0], 0, &r, &t->values));
    r.adds = true;
    FM_TRY(weights ? load(run, weights, 1, &r, &t->weights) : FM_OK);
    FM_TRY(fm_tensor_bin_edges(&t->edges, t->values, (size_t)bins, range_text ? range : NULL));
    FM_TRY(fm_tensor_histogram(&t->values, t->values, t->weights, t->edges));
    FM_TRY(report_edges(run, t->edges));
    return save(run, r.output, t->values, weights && r.has_integers);
}

fm_status cli_run_histogram(cli *run)
{
    tensors t = { 0 };
    return finish(&t, histogram(run, &t));
}

static fm_status transform(cli *run, fm_tensor **a)
{
    array_request r = { 0 };
    bool inverse = false;
    FM_TRY(array_parse(run, (cli_option[]){ { "inverse", .flag = &inverse }, { 0 } }, 1, &r));
    if (fm_is_text_file(r.output))
        return FM_FAIL(FM_E_ARGUMENT, "%s: complex numbers cannot be saved as text; use .npy",
                       r.output);
    r.working.may_be_complex = r.working.type == FM_FLOAT32;
    r.working.was_asked_for = true; /* since a transform rounds in any case */
    FM_TRY(load(run, run->arguments[0], 0, &r, a));
    for (int axis = fm_tensor_ndim(*a) - 1; axis >= 0; axis--)
        FM_TRY(fm_tensor_fft(a, *a, inverse ? FM_IFFT : FM_FFT, axis, fm_tensor_shape(*a)[axis]));
    FM_TRY(fm_tensor_cast(a, *a, FM_COMPLEX64));
    return save(run, r.output, *a, false);
}

fm_status cli_run_fft(cli *run)
{
    tensors t = { 0 };
    return finish(&t, transform(run, &t.values));
}
