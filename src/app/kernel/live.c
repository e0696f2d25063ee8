/* `fragmill run --live`: the steps in small runs, with a frame after each. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "app/kernel/request.h"
#include "app/live.h"

/* Runs write to `spares`, which then swap with the outputs. So those are always of a whole step. */
static fm_status step_on(run_request *r, fm_kernel *kernel, fm_array **spares, int64_t done,
                         int64_t steps, double seconds_left)
{
    fm_run_desc part = r->run;
    part.first_step = done;
    part.steps = steps;
    part.timeout = r->run.timeout > 0 ? fmax(1e-6, seconds_left) : 0;
    memcpy(part.outputs, spares, sizeof part.outputs);
    FM_TRY(fm_kernel_run(kernel, &part));
    memcpy(spares, r->run.outputs, sizeof part.outputs);
    memcpy(r->run.outputs, part.outputs, sizeof part.outputs);
    for (int i = 0; i < r->input_count; i++)
        for (int j = 0; r->kernel.inputs[i].fed_by && j < r->output_count; j++)
            if (strcmp(r->kernel.inputs[i].fed_by, r->outputs[j].name) == 0)
                r->run.inputs[i] = r->run.outputs[j];
    return FM_OK;
}

static int listen(void *user, const char *task, double done, double total)
{
    (void)user, (void)task, (void)done, (void)total;
    return live_should_stop();
}

static fm_status watch(cli *run, run_request *r, fm_kernel *kernel, fm_array **spares,
                       live_window *window, int64_t *done)
{
    int64_t total = r->run.steps ? r->run.steps : INT32_MAX;
    double spent = 0;
    fm_set_progress(run->device, listen, NULL);
    /* The first step comes before the window, since the outputs hold nothing until then. */
    for (int64_t steps = 1; *done < total && !fm_process_should_stop();) {
        double start = fm_os_seconds();
        steps = FM_MIN(steps, total - *done);
        fm_status status =
            steps ? step_on(r, kernel, spares, *done, steps, r->run.timeout - spent) : FM_OK;
        spent += fm_os_seconds() - start;
        bool is_late = r->run.timeout > 0 && spent > r->run.timeout && *done + steps < total;
        if (status == FM_E_TIMEOUT || (status == FM_OK && is_late))
            return FM_FAIL(FM_E_TIMEOUT, "%s reached its timeout of %g s after step %" PRId64,
                           r->kernel.name, r->run.timeout, *done);
        FM_TRY(status);
        fm_subject *subject;
        if (*done == 0) {
            FM_TRY(fm_watch_arrays(r->kernel.outputs, r->run.outputs, r->output_count, &subject));
            FM_TRY(live_start(window, run, subject));
        }
        *done += steps;
        FM_TRY(live_next(window, *done, &steps));
    }
    return FM_OK;
}

fm_status run_in_window(cli *run, run_request *r, fm_kernel *kernel, int64_t *steps_done)
{
    fm_array *spares[FM_MAX_ARRAYS] = { NULL };
    live_window window = { 0 };
    fm_status status = FM_OK;
    for (int i = 0; i < r->output_count && status == FM_OK; i++) {
        r->shape.type = r->outputs[i].type;
        status = cli_upload(run, &r->shape, &spares[i]);
    }
    if (status == FM_OK) {
        status = watch(run, r, kernel, spares, &window, steps_done);
        bool has_a_step = status == FM_OK || status == FM_E_CANCELLED;
        status = has_a_step && *steps_done > 0 ? FM_OK : status;
    }
    live_finish(&window);
    fm_set_progress(run->device, NULL, NULL);

    for (int i = 0; i < r->output_count; i++)
        fm_array_destroy(&spares[i]);
    return status;
}
