#include "jobs/nbody/gravity.h"

#include <math.h>

const fm_nbody_variant fm_nbody_variants[FM_NBODY_SURVEY_EXTENDED + 1] = {
    { "eight", "nbody/group.glsl", 8, 4 },       { "divide", "nbody/group.glsl", 8, 4 },
    { "four", "nbody/group.glsl", 4, 4 },        { "two", "nbody/group.glsl", 2, 8 },
    { "one", "nbody/group.glsl", 1, 4 },         { "simple", "nbody/simple.glsl", 1, 1 },
    { "extended", "nbody/extended.glsl", 1, 1 }, { "survey", "nbody/survey.glsl", 1, 1 },
    { "survey", "nbody/survey.glsl", 1, 1 },
};

enum {
    NARROWEST = 8, /* a whole group, and a whole turn */
    LONGEST_SLICE = 2048,
    FRAGMENTS_IN_A_PASS = 1 << 18,
    BRANCHES = 8
};

fm_status fm_gravity_compile(fm_device *device, int variant, bool potential, fm_program **program)
{
    /* The teaching shader knows only forces. */
    const fm_nbody_variant *form =
        &fm_nbody_variants[potential && variant == FM_NBODY_SIMPLE ? FM_NBODY_ONE : variant];
    bool extended = variant == FM_NBODY_EXTENDED;
    int targets = form->group * fm_planes(extended);
    if (extended)
        FM_TRY(fm_check_extended(device, false));
    if (targets > device->caps.draw_buffers ||
        (variant != FM_NBODY_ONE && variant < FM_NBODY_SURVEY && !device->caps.loop_limit))
        return FM_FAIL(FM_E_UNSUPPORTED, "nbody variant '%s' needs loops and %d target(s)",
                       form->name, targets);
    return fm_program_get(
        device, form->file,
        (fm_define[]){ { "GROUP", form->group },
                       { "TURN", fm_nbody_variants[variant].turn },
                       { "POTENTIAL", potential },
                       { "DIVIDES", variant == FM_NBODY_DIVIDE },
                       { "EXTENDED", extended || variant == FM_NBODY_SURVEY_EXTENDED },
                       { "FM_NUMBERS", 3 },
                       { 0 } },
        program);
}

/* Long rows make few layers to add up, but leave more of the last row empty. */
static int choose_width(const fm_device *device, size_t count)
{
    const size_t one_row = 32;
    int widest = fm_power_of_two_within(fm_widest_of_four(device)), width = NARROWEST;
    double side = sqrt((double)count);
    while (2 * width <= widest) {
        size_t wider = 2 * (size_t)width;
        bool is_too_tall = count > (size_t)width * (size_t)device->caps.max_texture;
        bool is_worth_it =
            wider <= LONGEST_SLICE && (double)wider <= 8 * side &&
            ((double)wider <= side || FM_ROUND_UP(count, wider) <= count + count / 32);
        if (!is_too_tall && !is_worth_it && !(count <= one_row && (size_t)width < count))
            break;
        width *= 2;
    }
    return width;
}

fm_status fm_gravity_start(fm_gravity *gravity, fm_device *device, int variant, size_t count,
                           double softening)
{
    const fm_nbody_variant *form = &fm_nbody_variants[variant];
    const fm_caps *caps = &device->caps;
    bool extended = variant == FM_NBODY_EXTENDED;
    /* In single precision, the least whose inverse cube is finite. */
    softening = fmax(softening, extended ? 0 : ldexp(1, 1 - caps->max_exponent / 3));
    int width = choose_width(device, count), rows = (int)FM_DIVIDE_UP(count, (size_t)width);
    *gravity = (fm_gravity){ device,
                             extended,
                             variant,
                             fm_pair_of(softening * softening),
                             width,
                             rows,
                             fm_power_of_two_within(caps->max_texture) };

    int band = width / form->group;
    int height = FM_MIN(caps->max_texture, FRAGMENTS_IN_A_PASS / band);
    gravity->slice = fm_power_of_two_within(
        FM_MIN(FM_MIN(width, LONGEST_SLICE), form->turn * FM_MAX(1, caps->loop_limit)));
    gravity->most_layers = FM_MIN(height, rows * (width / gravity->slice));
    int most_rows = FM_MIN(height / gravity->most_layers, caps->max_texture / BRANCHES);
    gravity->block_rows = FM_DIVIDE_UP(rows, FM_DIVIDE_UP(rows, most_rows));
    for (int i = 0; i < form->group * fm_planes(extended); i++)
        FM_TRY(fm_texture_new(device, &gravity->layers[i], band,
                              gravity->most_layers * gravity->block_rows, 4));
    return FM_OK;
}

void fm_gravity_free(fm_gravity *gravity)
{
    for (int i = 0; i < FM_MAX_TARGETS; i++)
        fm_texture_free(gravity->device, &gravity->layers[i]);
}

fm_status fm_gravity_new_grid(const fm_gravity *gravity, bool extended, fm_grid *grid)
{
    return fm_grid_new(gravity->device, grid,
                       (fm_grid_desc){ { (size_t)gravity->width, (size_t)gravity->rows },
                                       fm_planes(extended),
                                       4,
                                       .largest = { 0, gravity->tile_rows } });
}

/* The pull on some rows of one tile. */
typedef struct block {
    const fm_gravity *gravity;
    fm_program *program;
    fm_pair_sum sum;
    size_t tile;
    int first_row, rows;
} block;

static const fm_texture *planes_of(const fm_grid *grid, size_t tile)
{
    return grid ? fm_grid_tile(grid, tile).planes : NULL;
}

static fm_status sum_in_one_pass(const block *b, int first, int slices, const fm_texture *sums,
                                 int y)
{
    const fm_gravity *gravity = b->gravity;
    const fm_nbody_variant *form = &fm_nbody_variants[gravity->variant];
    int band = gravity->width / form->group, per_row = gravity->width / gravity->slice;
    int turns = gravity->slice / form->turn, first_row = first / per_row % gravity->tile_rows;
    size_t tile = (size_t)(first / per_row / gravity->tile_rows);
    bool is_direct = slices == 1 && form->group == 1 && y == 0;
    fm_pass pass = {
        .program = b->program,
        .inputs = { { "own_bodies", planes_of(b->sum.positions, b->tile) },
                    { "bodies", planes_of(b->sum.positions, tile) },
                    { "own_velocities", planes_of(b->sum.velocities, b->tile) },
                    { "velocities", planes_of(b->sum.velocities, tile) } },
        .uniforms = { { "first_own_row", { (float)b->first_row } },
                      { "own_rows", { (float)b->rows } },
                      { "first_slice", { (float)(first % per_row) } },
                      { "first_row", { (float)first_row } },
                      { "slice_length", { (float)gravity->slice } },
                      { "slices_in_a_row", { (float)per_row } },
                      { "is_one_tile", { tile == b->tile ? 1.0F : 0.0F } },
                      { "turns", { (float)turns } },
                      { "horizon", { (float)b->sum.horizon } },
                      { "softening_squared",
                        { gravity->softening_squared.high, gravity->softening_squared.low } } },
        .targets = is_direct ? sums : gravity->layers,
        .target_count = form->group * fm_planes(gravity->extended),
        .area = { 0, 0, band, slices * b->rows },
        .cost = (gravity->slice + 4.0) * (FM_FETCH_COST + (gravity->extended   ? 300
                                                           : b->sum.velocities ? 80
                                                                               : 15 * form->group)),
        .loop_turns = gravity->device->caps.loop_limit ? turns : 0,
        .progress = (double)b->rows / gravity->rows * slices / gravity->rows / per_row,
    };
    FM_TRY(fm_pass_run(gravity->device, &pass));
    for (int i = 0; i < form->group && !is_direct; i++)
        FM_TRY(fm_sum_layers(gravity->device, gravity->extended, &gravity->layers[i], slices, sums,
                             (fm_rect){ i * band, y, band, b->rows }));
    return FM_OK;
}

/* Into `sums`, from its row `y` on. More slices than a texture has room for make a taller tree, as
 * do several tiles. */
static fm_status sum_slices(const block *b, int first, int slices, const fm_texture *sums, int y)
{
    const fm_gravity *gravity = b->gravity;
    int in_a_tile = gravity->tile_rows * (gravity->width / gravity->slice);
    if (slices <= FM_MIN(gravity->most_layers, in_a_tile))
        return sum_in_one_pass(b, first, slices, sums, y);
    int each = FM_ROUND_UP(FM_DIVIDE_UP(slices, BRANCHES),
                           slices > in_a_tile ? in_a_tile : gravity->most_layers);
    int parts = FM_DIVIDE_UP(slices, each);
    fm_texture layers[2] = { { 0 } };
    fm_status status =
        fm_planes_new(gravity->device, layers, gravity->extended, gravity->width, parts * b->rows);
    for (int part = 0; part < parts && status == FM_OK; part++)
        status = sum_slices(b, first + part * each, FM_MIN(each, slices - part * each), layers,
                            part * b->rows);
    if (status == FM_OK)
        status = fm_sum_layers(gravity->device, gravity->extended, layers, parts, sums,
                               (fm_rect){ 0, y, gravity->width, b->rows });
    fm_planes_free(gravity->device, layers, gravity->extended);
    return status;
}

fm_status fm_gravity_sum(const fm_gravity *gravity, fm_pair_sum sum)
{
    block b = { gravity, .sum = sum };
    FM_TRY(fm_gravity_compile(gravity->device, gravity->variant, sum.is_potential, &b.program));
    for (; b.tile < sum.sums->tile_count; b.tile++) {
        fm_tile tile = fm_grid_tile(sum.sums, b.tile);
        for (b.first_row = 0; b.first_row < tile.own.height; b.first_row += b.rows) {
            b.rows = FM_MIN(gravity->block_rows, tile.own.height - b.first_row);
            FM_TRY(sum_slices(&b, 0, gravity->rows * (gravity->width / gravity->slice), tile.planes,
                              b.first_row));
        }
    }
    return FM_OK;
}
