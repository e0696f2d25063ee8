
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/kernel/request.h"
#include "base/buffer.h"

static const char help[] =
    "usage: fragmill run KERNEL.glsl [--in NAME=FILE]... --out NAME[=FILE]...\n\n"
    "Runs your GLSL function `kernel` for each element of the outputs.\n"
    "Files are .npy, .csv, .tsv or .txt.\n\n"
    "  --in NAME=FILE          an input, read as NAME(), NAME(i), NAME(row, col) or "
    "NAME_near(...)\n"
    "  --out NAME[=FILE]       an output; - prints it, and with no file it is scratch\n"
    "  --set NAME=V[,V...]     a uniform's value\n"
    "  --edge NAME=RULE        a read outside that input: error (the default), clamp, wrap or "
    "zero\n"
    "  --type NAME=TYPE        float32 (the default), or with #version 130, int32 or uint32\n"
    "  --shape D[,D[,D]]       the outputs' shape, as in NumPy; the first input's unless given\n"
    "  --fold N                call `fold(int k)` for k = 0 .. N-1\n"
    "  --steps N               repeat the kernel on the device\n"
    "  --feed OUT=IN           after each step, that output becomes that input\n"
    "  --timeout SECONDS       give up after so long\n"
    "  --live                  watch the steps in a window; with no --steps, until you close it\n"
    "  --paused                start that window paused\n"
    "  --show-glsl             print the whole shader too\n" CLI_TEXT_HELP "\n"
    "Example:\n"
    "  echo 'void kernel() { z = thread.x * thread.y; }' > times.glsl &&\n"
    "    fragmill run times.glsl --shape 4,4 --out z=-\n";

typedef struct job {
    run_request request;
    fm_bytes text;
    bool only_integers; /* in all the inputs */
    fm_kernel *kernel;
    fm_host_array loaded[FM_MAX_ARRAYS];
    fm_array *inputs[FM_MAX_ARRAYS];
} job;

static fm_status read_kernel(cli *run, const char *path, fm_bytes *text)
{
    FM_TRY(cli_will_read(run, path));
    FM_TRY(fm_about(path, fm_bytes_load(text, path, 1)));
    return strlen(text->text) < text->length
               ? FM_FAIL(FM_E_ARGUMENT, "%s: it is not plain text; save it as UTF-8", path)
               : FM_OK;
}

static fm_status load_inputs(cli *run, job *j)
{
    run_request *r = &j->request;
    for (int i = 0; i < r->input_count; i++) {
        char option[64];
        fm_host_array *array = &j->loaded[i];
        snprintf(option, sizeof option, "--type %s=", r->inputs[i].name);
        FM_TRY(cli_load(
            run, r->inputs[i].file, &r->text, i,
            (fm_working_type){ r->inputs[i].type, option, .was_asked_for = r->inputs[i].has_type },
            array));
        j->only_integers =
            (i == 0 || j->only_integers) && array->only_integers && !r->inputs[i].has_type;
        if (array->ndim == 0 ||
            (fm_is_text_file(r->inputs[i].file) && FM_MIN(array->shape[0], array->shape[1]) == 1))
            *array =
                (fm_host_array){ 1, { array->count }, array->count, array->values, array->type };
    }
    if (r->shape.ndim == 0) {
        r->shape.ndim = j->loaded->ndim;
        memcpy(r->shape.shape, j->loaded->shape, sizeof r->shape.shape);
    }
    return FM_OK;
}

/* A fold keeps two of each output, and a feed or a window one more. */
static fm_status check_job(cli *run, const job *j)
{
    const run_request *r = &j->request;
    double each = fm_array_bytes(run->device, r->shape.ndim, r->shape.shape);
    double bytes = each * r->output_count * (1 + (r->run.fold != 0) + run->live);
    for (int i = 0; i < r->input_count; i++)
        bytes += fm_array_bytes(run->device, j->loaded[i].ndim, j->loaded[i].shape) +
                 (r->kernel.inputs[i].fed_by && (r->run.steps > 1 || run->live) ? each : 0);
    FM_TRY(fm_check_room(run->device, bytes));
    for (int i = 0; i < r->output_count; i++)
        if (r->outputs[i].file)
            FM_TRY(cli_check_output(run, r->outputs[i].file, r->shape.ndim));
    fm_host_array shape = r->shape;
    return fm_host_array_count(&shape);
}

static fm_status show_glsl(cli *run, const job *j)
{
    const run_request *r = &j->request;
    FILE *stream = stdout;
    for (int i = 0; i < r->output_count; i++)
        stream = r->outputs[i].file && strcmp(r->outputs[i].file, "-") == 0 ? stderr : stream;
    char *shaders;
    FM_TRY(fm_kernel_show(j->kernel, &r->run, &shaders));
    if (run->json)
        json_object_set_new(run->report, "glsl", fm_json_text(shaders));
    else
        fputs(shaders, stream);
    free(shaders);
    return FM_OK;
}

static fm_status make_arrays(cli *run, job *j)
{
    run_request *r = &j->request;
    for (int i = 0; i < r->input_count; i++) {
        FM_TRY(cli_upload(run, &j->loaded[i], &j->inputs[i]));
        fm_host_array_free(&j->loaded[i]);
        r->run.inputs[i] = j->inputs[i];
    }
    for (int i = 0; i < r->output_count; i++) {
        r->shape.type = r->outputs[i].type;
        FM_TRY(cli_upload(run, &r->shape, &r->run.outputs[i]));
    }
    return FM_OK;
}

/* Each term loses half of the sum's last place, and rounding toward zero never gives it back. */
static void warn_of_long_fold(cli *run, int64_t fold)
{
    const double noticeable = 5e-4;
    int bits = run->info.mantissa_bits;
    double bias = ldexp((double)fold / 2, -bits);
    if (bits < FLT_MANT_DIG && bias > noticeable)
        fm_warn("with %d significant bits, a sum over a fold of %" PRId64 " may be off by %.2g%%. "
                "Sum in blocks, with a second output as scratch, or use matmul or reduce",
                bits, fold, 100 * fmin(1, bias));
}

/* A kernel computes in floats, which round a large integer without a word. */
static fm_status refuse_rounded_integers(cli *run, const run_request *r)
{
    for (int i = 0; i < r->output_count; i++) {
        if (r->outputs[i].has_type || !r->outputs[i].file)
            continue;
        fm_host_array host;
        double largest = 0;
        fm_status status = cli_download(r->run.outputs[i], &host);
        for (size_t j = 0; status == FM_OK && j < host.count; j++)
            largest = isfinite(fm_load_element(&host, j))
                          ? fmax(largest, fabs(fm_load_element(&host, j)))
                          : largest;
        fm_host_array_free(&host);
        FM_TRY(status);
        const char *name = r->outputs[i].name;
        if (largest >= cli_exact_integers(run))
            return FM_FAIL(
                FM_E_RANGE,
                "the inputs hold only integers, and '%s' reaches %.9g, where floats round them. "
                "Give --type %s=float32 to accept that, or with #version 130, --type %s=int32",
                name, largest, name, name);
    }
    return FM_OK;
}

static fm_status save_outputs(cli *run, const run_request *r)
{
    for (int i = 0; i < r->output_count; i++) {
        const char *file = r->outputs[i].file;
        fm_status status = file ? cli_save(run, file, r->run.outputs[i], false) : FM_OK;
        for (int saved = 0; saved < i && status != FM_OK; saved++)
            if (r->outputs[saved].file)
                fm_error_append("; %s is already saved", r->outputs[saved].file);
        FM_TRY(status);
    }
    return FM_OK;
}

static fm_status work(cli *run, job *j)
{
    run_request *r = &j->request;
    FM_TRY(run_parse(run, r));
    FM_TRY(read_kernel(run, r->kernel.name, &j->text));
    r->kernel.source = j->text.text;
    FM_TRY(cli_open(run, false));
    FM_TRY(fm_kernel_new(run->device, &j->kernel, &r->kernel));
    FM_TRY(run_set_uniforms(r, j->kernel));
    FM_TRY(load_inputs(run, j));
    FM_TRY(check_job(run, j));
    FM_TRY(make_arrays(run, j));
    if (r->show_glsl)
        FM_TRY(show_glsl(run, j));

    warn_of_long_fold(run, r->run.fold);
    double start = fm_os_seconds();
    int64_t steps = run->live ? 0 : FM_MAX(1, r->run.steps);
    FM_TRY(run->live ? run_in_window(run, r, j->kernel, &steps)
                     : fm_kernel_run(j->kernel, &r->run));
    json_object_update_new(run->report, json_pack("{sf sI}", "seconds", fm_os_seconds() - start,
                                                  "steps", (json_int_t)steps));
    cli_report_memory(run);
    if (j->only_integers)
        FM_TRY(refuse_rounded_integers(run, r));
    if (!run->live)
        return save_outputs(run, r);
    fm_process_set_stop(false); /* or it would stop the saving too */
    FM_TRY(save_outputs(run, r));
    return steps == r->run.steps
               ? FM_OK
               : FM_FAIL(FM_E_CANCELLED, "stopped after step %" PRId64 ", whose outputs are saved",
                         steps);
}

static fm_status run_kernel(cli *run)
{
    job j = { 0 };
    fm_status status = work(run, &j);
    for (int i = 0; i < FM_MAX_ARRAYS; i++) {
        fm_host_array_free(&j.loaded[i]);
        fm_array_destroy(&j.inputs[i]);
        fm_array_destroy(&j.request.run.outputs[i]);
    }
    fm_kernel_destroy(&j.kernel);
    free(j.text.text);
    return status;
}

const cli_command cli_kernel[] = { { "run",
                                     "your own kernel, on arrays from files",
                                     help,
                                     run_kernel,
                                     &fm_kernel_job,
                                     { &fm_extended_job },
                                     fm_bench_kernels },
                                   { 0 } };
