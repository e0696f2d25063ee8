#include "jobs/lbm/bench/teaching.h"

#include <stdlib.h>

#include "jobs/lbm/job.h"

static fm_status fill(fm_teaching_cavity *cavity, int side, float lid_speed, float (*row)[4])
{
    static const float weights[] = { 1.0F / 9, 1.0F / 36, 4.0F / 9 };
    for (int i = 0; i < 6; i++)
        FM_TRY(fm_texture_new(cavity->device, &cavity->state[i / 3][i % 3], side, side, 4));
    for (int i = 0; i < 3 * side; i++) {
        int texture = i / side, y = i % side;
        for (int x = 0; x < side; x++) {
            bool at_side = x == 0 || x == side - 1;
            row[x][0] = row[x][1] = row[x][2] = row[x][3] = weights[texture];
            if (texture == 2) {
                row[x][1] = at_side || y == 0 || y == side - 1 ? 1 : 0;
                row[x][2] = y == side - 1 && !at_side ? lid_speed : 0;
            }
        }
        FM_TRY(fm_texture_write(cavity->device, &cavity->state[0][texture],
                                (fm_rect){ 0, y, side, 1 }, *row, 0));
    }
    return FM_OK;
}

fm_status fm_teaching_start(fm_teaching_cavity *cavity, fm_device *device, int side,
                            double viscosity, double lid_speed)
{
    *cavity = (fm_teaching_cavity){
        device, .pass = { .uniforms = { { "rate", { (float)(1 / (3 * viscosity + 0.5)) } } },
                          .target_count = 3,
                          .area = { 0, 0, side, side },
                          .cost = 20 * FM_FETCH_COST }
    };
    float(*row)[4] = malloc((size_t)side * sizeof *row);
    fm_status status =
        row ? fm_program_get(device, "lbm/teaching.glsl", NULL, &cavity->pass.program)
            : FM_OUT_OF_MEMORY();
    if (status == FM_OK)
        status = fill(cavity, side, (float)lid_speed, row);
    if (status == FM_OK)
        status = fm_teaching_step(cavity, 1);
    free(row);
    if (status != FM_OK)
        fm_teaching_end(cavity);
    return status;
}

fm_status fm_teaching_step(fm_teaching_cavity *cavity, int steps)
{
    for (; steps > 0; steps--) {
        cavity->pass.inputs[0] = (fm_input){ "state", cavity->state[cavity->steps % 2] };
        cavity->pass.targets = cavity->state[++cavity->steps % 2];
        FM_TRY(fm_pass_run(cavity->device, &cavity->pass));
    }
    return FM_OK;
}

fm_status fm_teaching_speed(fm_teaching_cavity *cavity, int x, int y, double *speed)
{
    float axes[4], diagonals[4];
    const fm_texture *state = cavity->state[cavity->steps % 2];
    FM_TRY(fm_texture_read(cavity->device, &state[0], (fm_rect){ x, y, 1, 1 }, axes, 1));
    FM_TRY(fm_texture_read(cavity->device, &state[1], (fm_rect){ x, y, 1, 1 }, diagonals, 1));
    *speed =
        (double)(axes[0] - axes[2] + diagonals[0] - diagonals[1] - diagonals[2] + diagonals[3]);
    return FM_OK;
}

void fm_teaching_end(fm_teaching_cavity *cavity)
{
    for (int i = 0; i < 6; i++)
        fm_texture_free(cavity->device, &cavity->state[i / 3][i % 3]);
    cavity->device = NULL;
}

static fm_status compile_alone(fm_device *device, int variant)
{
    (void)variant;
    return device->caps.float_textures
               ? fm_program_get(device, "lbm/teaching.glsl", NULL, &(fm_program *){ NULL })
               : FM_FAIL(FM_E_UNSUPPORTED, "the teaching shader needs float textures");
}

/* The benchmark checks its flow. */
const fm_job fm_teaching_job = { "lbm-teaching", 1, fm_only_variant, .check = compile_alone };
