#include "ops/fft/plan.h"

#include <math.h>
#include <stdlib.h>

/* 0 if it has none of these factors. */
static int radix_of(int length)
{
    static const int radices[] = { 4, 2, 3, 5, 7, 11, 13 };
    for (size_t i = 0; i < FM_COUNT(radices); i++)
        if (length % radices[i] == 0)
            return radices[i];
    return 0;
}

int fm_fft_next_length(int length)
{
    for (;; length++) {
        int left = length;
        while (left > 1 && radix_of(left))
            left /= radix_of(left);
        if (left == 1)
            return length;
    }
}

fm_status fm_fft_compile(fm_device *device, int radix, fm_program **program)
{
    return fm_program_get(device, "fft/stage.glsl",
                          (fm_define[]){ { "RADIX", radix }, { "FM_NUMBERS", 2 }, { 0 } }, program);
}

static fm_status make_roots(fm_fft_plan *plan, int axis)
{
    int length = plan->lengths[axis];
    int rows = FM_MAX(FM_MIN(length, plan->width), FM_DIVIDE_UP(length, plan->width));
    FM_TRY(fm_texture_new(plan->device, &plan->roots[axis], 2, rows, 4));
    float(*table)[4] = calloc(2 * (size_t)rows, sizeof *table);
    if (!table)
        return FM_OUT_OF_MEMORY(&plan->device->error);
    for (int i = 0; i < 2 * rows; i++) {
        int row = i / 2;
        double angle = -2 * M_PI * row * (i % 2 ? plan->width : 1) / length;
        /* A quarter turn's cosine should be 0, and not 6e-17. */
        table[i][0] = fabs(cos(angle)) < 1e-12 ? 0 : (float)cos(angle);
        table[i][1] = fabs(sin(angle)) < 1e-12 ? 0 : (float)sin(angle);
    }
    fm_status status =
        fm_texture_write(plan->device, &plan->roots[axis], fm_whole(&plan->roots[axis]), table, 2);
    free(table);
    return status;
}

fm_status fm_fft_start(fm_fft_plan *plan, fm_device *device, const int lengths[3], int width)
{
    *plan = (fm_fft_plan){ device,
                           { lengths[0], lengths[1], lengths[2] },
                           width,
                           FM_DIVIDE_UP(lengths[0] * lengths[1] * lengths[2], width) };
    for (int axis = 0; axis < 3; axis++)
        if (lengths[axis] > 1)
            FM_TRY(make_roots(plan, axis));
    return fm_texture_new(device, &plan->spare, width, plan->height, 4);
}

void fm_fft_free(fm_fft_plan *plan)
{
    for (int axis = 0; axis < 3; axis++)
        fm_texture_free(plan->device, &plan->roots[axis]);
    fm_texture_free(plan->device, &plan->spare);
}

fm_status fm_fft_run(fm_fft_plan *plan, fm_texture *numbers, bool inverse)
{
    for (int axis = 0, step = 1; axis < 3; step *= plan->lengths[axis++]) {
        int length = plan->lengths[axis];
        for (int done = 1, radix; done < length; done *= radix) {
            radix = radix_of(length / done);
            int joined = done * radix, how_many = length / joined, apart = length / radix * step;
            int rows_apart = apart / plan->width;
            fm_pass pass = {
                .inputs = { { "source", numbers }, { "roots", &plan->roots[axis] } },
                .uniforms = { { "width", { (float)plan->width } },
                              { "spans",
                                { (float)step, (float)(step * done), (float)(step * joined),
                                  (float)(step * length) } },
                              { "counts", { (float)joined, (float)how_many, inverse ? -1 : 1 } },
                              { "to_next", { (float)(apart % plan->width), (float)rows_apart } } },
                .targets = &plan->spare,
                .target_count = 1,
                .area = fm_whole(numbers),
                .cost = (radix + 6.0) * FM_FETCH_COST
            };
            FM_TRY(fm_fft_compile(plan->device, radix, &pass.program));
            FM_TRY(fm_pass_run(plan->device, &pass));
            fm_texture_swap(numbers, &plan->spare);
        }
    }
    return FM_OK;
}
