#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "app/files/picture_array.h"
#include "app/files/shared_file.h"
#include "app/kernel/request.h"
#include "base/buffer.h"

static const char help[] =
    "usage: fragmill run KERNEL.glsl [--in NAME=FILE]... --out NAME[=FILE]...\n\n"
    "Runs your GLSL function `kernel` for each element of the outputs.\n"
    "Files are .npy, .csv, .tsv, .txt, or .png with numbers from 0 to 1.\n\n"
    "  --in NAME=FILE          an input, read as NAME(), NAME(i), NAME(row, col) or "
    "NAME_near(...)\n"
    "  --in NAME               one that starts as zeros, for --feed\n"
    "  --out NAME[=FILE]       an output; - prints it, and with no file it is scratch\n"
    "  --set NAME=V[,V...]     a uniform's value\n"
    "  --edge NAME=RULE        a read outside that input: error (the default), clamp, wrap,\n"
    "                          reflect or zero\n"
    "  --type NAME=TYPE        float32 (the default), or with #version 130, int32 or uint32\n"
    "  --shape D[,D[,D]]       the outputs' shape, as in NumPy; the first input's unless given\n"
    "  --fold N                call `fold(int k)` for k = 0 .. N-1\n"
    "  --steps N               repeat the kernel on the device\n"
    "  --feed OUT=IN           after each step, that output becomes that input\n"
    "  --until OUT             end the steps once that output is zero everywhere\n"
    "  --frames EVERY          also save the outputs every so many steps, as FILE_000010.png\n"
    "  --seed N                for fm_random and fm_normal; 0 unless given\n"
    "  --max-iterations N      of a loop whose length depends on data; 1048576 unless given\n"
    "  --timeout SECONDS       give up after so long\n"
    "  --live                  watch the steps in a window; with no --steps, until you close it\n"
    "  --paused                start that window paused\n"
    "  --variant 2x2|1x1       the elements that a fragment makes, in place of the tuner's choice\n"
    "  --dialect NAME          write GLSL 110, 120, 130, 150, 330, es100 or es300\n"
    "  --show-glsl             print the shaders too\n" CLI_TEXT_HELP "\n"
    "Example:\n"
    "  echo 'void kernel() { z = thread.x * thread.y; }' > times.glsl &&\n"
    "    fragmill run times.glsl --shape 4,4 --out z=-\n";

typedef struct job {
    run_request request;
    fm_bytes text;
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

static fm_status load_picture(cli *run, run_request *r, const run_array *input,
                              fm_host_array *array)
{
    bool is_deep;
    if (input->type != FM_FLOAT32)
        return FM_FAIL(FM_E_ARGUMENT, "%s: a picture is read as float32, from 0 to 1", input->file);
    FM_TRY(cli_will_read(run, input->file));
    FM_TRY(fm_load_picture(input->file, array, &is_deep));
    r->has_deep_picture |= is_deep;
    return FM_OK;
}

static fm_status load_input(cli *run, run_request *r, int index, fm_host_array *array)
{
    const run_array *input = &r->inputs[index];
    if (fm_is_picture_file(input->file))
        return load_picture(run, r, input, array);
    char option[64];
    snprintf(option, sizeof option, "--type %s=", input->name);
    FM_TRY(cli_load(run, input->file, &r->text, index,
                    (fm_working_type){ input->type, option, .was_asked_for = input->has_type },
                    array));
    if (array->ndim == 0 ||
        (fm_is_text_file(input->file) && FM_MIN(array->shape[0], array->shape[1]) == 1))
        *array = (fm_host_array){ 1,
                                  { array->count },
                                  array->count,
                                  array->values,
                                  array->type,
                                  .only_integers = array->only_integers };
    return FM_OK;
}

static fm_status load_inputs(cli *run, job *j)
{
    run_request *r = &j->request;
    bool has_a_file = false, has_reals = false;
    for (int i = 0; i < r->input_count; i++) {
        if (!r->inputs[i].file) {
            j->loaded[i] = r->shape;
            j->loaded[i].type = r->inputs[i].type;
            continue;
        }
        FM_TRY(load_input(run, r, i, &j->loaded[i]));
        has_a_file = true;
        has_reals |= !j->loaded[i].only_integers || r->inputs[i].has_type;
        if (r->shape.ndim == 0) {
            r->shape.ndim = j->loaded->ndim;
            memcpy(r->shape.shape, j->loaded->shape, sizeof r->shape.shape);
        }
    }
    r->only_integers = has_a_file && !has_reals;
    return FM_OK;
}

static fm_status check_output(cli *run, const run_request *r, const char *path)
{
    if (!fm_is_picture_file(path))
        return cli_check_output(run, path, r->shape.ndim);
    FM_TRY(fm_check_picture_shape(path, &r->shape));
    FM_TRY(cli_will_write(run, path));
    return fm_check_writable(path);
}

static bool runs_in_slices(const cli *run, const run_request *r)
{
    return run->live || r->frame_interval > 0;
}

/* Slices keep two of each output, and a feed one more. */
static fm_status check_job(cli *run, const job *j)
{
    const run_request *r = &j->request;
    bool has_steps = r->run.steps > 1 || r->run.until || run->live, has_a_file = false;
    double each = fm_array_bytes(run->device, r->shape.ndim, r->shape.shape);
    double bytes = each * r->output_count * (1 + runs_in_slices(run, r));
    for (int i = 0; i < r->input_count; i++)
        bytes += fm_array_bytes(run->device, j->loaded[i].ndim, j->loaded[i].shape) +
                 (r->kernel.inputs[i].fed_by && has_steps ? each : 0);
    FM_TRY(fm_check_room(run->device, bytes));
    for (int i = 0; i < r->output_count; i++) {
        if (r->outputs[i].file)
            FM_TRY(check_output(run, r, r->outputs[i].file));
        has_a_file |= r->outputs[i].file && strcmp(r->outputs[i].file, "-") != 0;
    }
    if (r->frame_interval && !has_a_file)
        return FM_FAIL(FM_E_ARGUMENT, "--frames needs an --out NAME=FILE to save");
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

static fm_status compute(cli *run, job *j)
{
    run_request *r = &j->request;
    fm_run_info done = { sizeof done };
    double start = fm_os_seconds();
    r->run.info = &done;
    run->progress.may_end_early = r->run.until != NULL;
    fm_status status = runs_in_slices(run, r) ? run_in_slices(run, r, j->kernel, &done)
                                              : fm_kernel_run(j->kernel, &r->run);
    r->run.info = NULL;
    if (status != FM_OK && (status != FM_E_CANCELLED || done.steps == 0))
        return status;
    json_object_update_new(run->report, json_pack("{sf sI}", "seconds", fm_os_seconds() - start,
                                                  "steps", (json_int_t)done.steps));
    cli_report_memory(run);
    if (r->run.until) {
        json_object_set_new(run->report, "reached_until", json_boolean(done.reached_until));
        fm_log(done.reached_until ? FM_LOG_NOTE : FM_LOG_WARNING,
               "'%s' is %s everywhere after %" PRId64 " steps", r->run.until,
               done.reached_until ? "zero" : "still not zero", done.steps);
    }
    if (status == FM_OK)
        return run_save_outputs(run, r);
    fm_process_set_stop(false); /* or it would stop the saving too */
    FM_TRY(run_save_outputs(run, r));
    return FM_FAIL(FM_E_CANCELLED, "stopped after step %" PRId64 ", whose outputs are saved",
                   done.steps);
}

static fm_status work(cli *run, job *j)
{
    run_request *r = &j->request;
    FM_TRY(run_parse(run, r));
    FM_TRY(read_kernel(run, r->kernel.name, &j->text));
    r->kernel.source = j->text.text;
    FM_TRY(cli_open(run, false));
    FM_TRY(fm_kernel_new(run->device, &j->kernel, &r->kernel));
    FM_TRY(fm_want_variant(run->device, &fm_kernel_job, r->variant, true));
    if (r->dialect >= 0)
        FM_TRY(fm_kernel_use_dialect(j->kernel, (fm_dialect)r->dialect));
    FM_TRY(run_set_uniforms(r, j->kernel));
    FM_TRY(load_inputs(run, j));
    FM_TRY(check_job(run, j));
    FM_TRY(make_arrays(run, j));
    if (r->show_glsl)
        FM_TRY(show_glsl(run, j));

    return compute(run, j);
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
                                     { &fm_extended_job, &fm_maths_job },
                                     fm_bench_kernels },
                                   { 0 } };
