#include "jobs/fft/plan.h"

#include <math.h>

enum {
    LARGEST_RADIX = 13
};

/* 0 if it has none of these factors. */
static int radix_of(size_t length)
{
    static const int radices[] = { 4, 2, 3, 5, 7, 11, LARGEST_RADIX };
    for (size_t i = 0; i < FM_COUNT(radices); i++)
        if (length % (size_t)radices[i] == 0)
            return radices[i];
    return 0;
}

size_t fm_fft_next_length(size_t length)
{
    for (;; length++) {
        size_t left = length;
        while (left > 1 && radix_of(left))
            left /= (size_t)radix_of(left);
        if (left == 1)
            return length;
    }
}

fm_status fm_fft_compile(fm_device *device, int radix, bool across_tiles, fm_program **program)
{
    return fm_program_get(
        device, "fft/stage.glsl",
        (fm_define[]){
            { "RADIX", radix }, { "ACROSS_TILES", across_tiles }, { "FM_NUMBERS", 2 }, { 0 } },
        program);
}

static fm_status make_roots(fm_device *device, const fm_fft_plan *plan, fm_fft_stage *stage)
{
    int width = (int)plan->numbers.desc.size[0];
    int powers = (int)FM_MIN(stage->joined, FM_DIVIDE_UP(plan->in_a_tile, stage->step));
    int rows = FM_MAX(FM_MIN(powers, width), FM_DIVIDE_UP(powers, width));
    FM_TRY(fm_texture_new(device, &stage->roots, 2, rows, 4));
    float(*table)[4] = calloc(2 * (size_t)rows, sizeof *table);
    if (!table)
        return FM_OUT_OF_MEMORY();
    for (int i = 0; i < 2 * rows; i++) {
        int row = i / 2;
        double angle = -2 * M_PI * row * (i % 2 ? width : 1) / (double)stage->joined;
        /* A quarter turn's cosine should be 0, and not 6e-17. */
        table[i][0] = fabs(cos(angle)) < 1e-12 ? 0 : (float)cos(angle);
        table[i][1] = fabs(sin(angle)) < 1e-12 ? 0 : (float)sin(angle);
    }
    fm_status status = fm_texture_write(device, &stage->roots, fm_whole(&stage->roots), table, 2);
    free(table);
    return status;
}

fm_status fm_fft_start(fm_device *device, fm_fft_plan *plan, const size_t lengths[3], size_t batch)
{
    int widest = fm_power_of_two_within(FM_MIN(4096, fm_widest_of_four(device)));
    size_t most = (size_t)FM_MIN(FM_MIN(1 << 24, fm_exact_range(&device->caps, device->profile)),
                                 widest * device->caps.max_texture);
    size_t count = 1;
    *plan = (fm_fft_plan){ .in_a_tile = 1 };
    for (int axis = 0; axis < 3; axis++) {
        for (size_t step = count, done = 1; done < lengths[axis];) {
            int radix = radix_of(lengths[axis] / done);
            done *= (size_t)radix;
            count *= (size_t)radix;
            plan->stages[plan->stage_count++] =
                (fm_fft_stage){ radix, step, step * lengths[axis], done };
            plan->in_a_tile = count <= most ? count : plan->in_a_tile;
        }
    }
    size_t together = FM_MAX(1, FM_MIN(batch, most / count));
    while (batch % together)
        together--;
    plan->in_a_tile *= together;
    count *= batch;
    int width =
        fm_power_of_two_within(FM_MIN(widest, (int)(2 * sqrt((double)plan->in_a_tile - 0.5))));
    while ((size_t)width * (size_t)device->caps.max_texture < plan->in_a_tile)
        width *= 2;
    int rows = FM_DIVIDE_UP((int)plan->in_a_tile, width);
    const fm_grid_desc desc = { { (size_t)width, count / plan->in_a_tile * (size_t)rows },
                                .channels = 4,
                                .largest = { width, rows },
                                .period = (size_t)rows,
                                .gap = width * rows - (int)plan->in_a_tile };
    FM_TRY(fm_grid_new(device, &plan->numbers, desc));
    for (int i = 0; i < plan->stage_count; i++)
        FM_TRY(make_roots(device, plan, &plan->stages[i]));
    return fm_grid_new(device, &plan->spare, desc);
}

void fm_fft_free(fm_device *device, fm_fft_plan *plan)
{
    for (int i = 0; device && i < plan->stage_count; i++)
        fm_texture_free(device, &plan->stages[i].roots);
    fm_grid_free(device, &plan->numbers);
    fm_grid_free(device, &plan->spare);
}

static fm_status run_on_tile(fm_device *device, const fm_fft_plan *plan, const fm_fft_stage *stage,
                             size_t tile, bool inverse)
{
    size_t most = plan->in_a_tile, width = plan->numbers.desc.size[0], radix = (size_t)stage->radix;
    size_t long_span = stage->step * stage->joined, short_span = long_span / radix,
           apart = stage->axis / radix;
    size_t first = tile * most, along = first % stage->axis;
    fm_texture sources[LARGEST_RADIX];
    double starts[LARGEST_RADIX];
    for (size_t term = 0; term < radix; term++) {
        size_t from =
            first - along + term * apart + along / long_span * short_span + along % short_span;
        sources[term] = plan->numbers.textures[from / most];
        starts[term] = (double)(from % most);
    }
    size_t first_power = along % long_span / stage->step, rows_apart = apart / width;
    size_t longs_in_axis = FM_MIN(stage->axis, most) / FM_MIN(long_span, most);
    double angle = -2 * M_PI * (double)first_power / (double)stage->joined;
    fm_pass pass = {
        .inputs = { { "source", sources }, { "roots", &stage->roots } },
        .uniforms = { { "width", { (float)width } },
                      { "spans",
                        { (float)FM_MIN(stage->step, most), (float)FM_MIN(short_span, most),
                          (float)FM_MIN(long_span, most), (float)FM_MIN(stage->axis, most) } },
                      { "long_length", { (float)stage->joined } },
                      { "longs_in_axis", { (float)longs_in_axis } },
                      { "direction", { inverse ? -1 : 1 } },
                      { "to_next", { (float)(apart % width), (float)rows_apart } },
                      { "first_twiddle", { (float)cos(angle), (float)sin(angle) } } },
        .settings = &(fm_setting){ "starts", starts, stage->radix },
        .setting_count = 1,
        .targets = &plan->spare.textures[tile],
        .target_count = 1,
        .area = fm_whole(sources),
        .cost = (stage->radix + 6.0) * FM_FETCH_COST
    };
    FM_TRY(fm_fft_compile(device, stage->radix, stage->axis > most, &pass.program));
    return fm_pass_run(device, &pass);
}

fm_status fm_fft_run(fm_device *device, fm_fft_plan *plan, bool inverse)
{
    for (int i = 0; i < plan->stage_count; i++) {
        for (size_t tile = 0; tile < plan->numbers.tile_count; tile++)
            FM_TRY(run_on_tile(device, plan, &plan->stages[i], tile, inverse));
        fm_grid_swap(&plan->numbers, &plan->spare);
    }
    return FM_OK;
}
