/* Saving a kernel's outputs. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "app/files/picture_array.h"
#include "app/kernel/request.h"

/* A kernel computes in floats, which round a large integer without a word. */
static fm_status refuse_rounded_integers(const cli *run, const char *name,
                                         const fm_host_array *host)
{
    double largest = 0;
    for (size_t i = 0; i < host->count; i++)
        if (isfinite(fm_load_element(host, i)))
            largest = fmax(largest, fabs(fm_load_element(host, i)));
    if (largest < cli_exact_integers(run))
        return FM_OK;
    return FM_FAIL(FM_E_RANGE,
                   "the inputs hold only integers, and '%s' reaches %.9g, where floats round them. "
                   "Give --type %s=float32 to accept that, or with #version 130, --type %s=int32",
                   name, largest, name, name);
}

static fm_status check_outputs(const cli *run, const run_request *r)
{
    for (int i = 0; i < r->output_count && r->only_integers; i++) {
        if (r->outputs[i].has_type || !r->outputs[i].file)
            continue;
        fm_host_array host;
        fm_status status = cli_download(r->run.outputs[i], &host);
        if (status == FM_OK)
            status = refuse_rounded_integers(run, r->outputs[i].name, &host);
        fm_host_array_free(&host);
        FM_TRY(status);
    }
    return FM_OK;
}

static fm_status save(cli *run, run_request *r, int output, const char *path)
{
    if (!fm_is_picture_file(path))
        return cli_save(run, path, r->run.outputs[output], false);
    fm_host_array host;
    size_t clipped = 0;
    fm_status status = cli_download(r->run.outputs[output], &host);
    if (status == FM_OK)
        status = fm_save_picture(path, &host, r->has_deep_picture, &clipped);
    if (clipped > 0 && !r->outputs[output].was_clipped)
        fm_warn("%s: %zu of its %zu numbers are NaN or outside 0 to 1, and are saved as black or "
                "white. Scale '%s' in the kernel, or save it as .npy",
                path, clipped, host.count, r->outputs[output].name);
    r->outputs[output].was_clipped |= clipped > 0;
    fm_host_array_free(&host);
    return status;
}

fm_status run_save_outputs(cli *run, run_request *r)
{
    FM_TRY(check_outputs(run, r));
    for (int i = 0; i < r->output_count; i++) {
        fm_status status = r->outputs[i].file ? save(run, r, i, r->outputs[i].file) : FM_OK;
        for (int saved = 0; saved < i && status != FM_OK; saved++)
            if (r->outputs[saved].file)
                fm_error_append("; %s is already saved", r->outputs[saved].file);
        FM_TRY(status);
    }
    return FM_OK;
}

fm_status run_save_frame(cli *run, run_request *r, int64_t step)
{
    FM_TRY(check_outputs(run, r));
    for (int i = 0; i < r->output_count; i++) {
        const char *file = r->outputs[i].file, *suffix = file ? strrchr(file, '.') : NULL;
        if (!suffix)
            continue;
        char path[FM_PATH_MAX + 32];
        snprintf(path, sizeof path, "%.*s_%06" PRId64 "%s", (int)(suffix - file), file, step,
                 suffix);
        FM_TRY(cli_check_unclaimed(run, path));
        FM_TRY(save(run, r, i, path));
    }
    return FM_OK;
}
