#include "jobs/pic/particles.h"

#include <math.h>
#include <stdlib.h>

enum {
    LARGEST_SIDE = 2048
};

/* See `mirrored` in start.glsl. A period is at least a tile, and a float holds the two together. */
static const int bases[] = { 2, 3, 5 }, periods[] = { 4194304, 4782969, 9765625 };

/* A push needs a spare tile, so tiles are small beside the memory. */
static int tile_side(const fm_device *device)
{
    int side = FM_MIN(LARGEST_SIDE, fm_tile_side(device));
    while (side > 32 && 256.0 * side * side > ldexp(device->caps.memory_mb, 20))
        side /= 2;
    return side;
}

static float mirrored_rest(int64_t rest, int sequence, int64_t particles)
{
    double sum = 0, worth = 1.0 / periods[sequence], finest = 1;
    for (; rest > 0; rest /= bases[sequence])
        sum += (double)(rest % bases[sequence]) * (worth /= bases[sequence]);
    while (finest * (double)particles > 1.0000001)
        finest /= bases[sequence];
    return (float)(sum + finest / 2); /* the half centres the sequence */
}

static fm_status fill(fm_device *device, const fm_pic_desc *desc, const fm_species *species,
                      fm_tile tile)
{
    int64_t first = (int64_t)tile.cells[1].first * tile.own.width;
    double spacing = 1 / (double)species->particles;
    fm_pass pass = {
        .uniforms = { { "first_digits" },
                      { "rest_before_carry" },
                      { "rest_after_carry" },
                      { "width", { (float)tile.own.width } },
                      { "first_x", { (float)(((double)first + 0.5) * spacing) } },
                      { "spacing", { (float)spacing } },
                      { "axes", { 1, (float)fm_pic_dimensions(desc) - 1 } },
                      { "mean_velocity", { (float)species->drift[0], (float)species->drift[1] } },
                      { "thermal_speed", { (float)species->thermal_speed } },
                      { "waves",
                        { (float)(species->mode[0] ? species->mode[0] : !species->mode[1]),
                          (float)species->mode[1] } },
                      { "amplitude", { (float)species->amplitude } } },
        .targets = tile.planes,
        .target_count = 1,
        .area = tile.own,
        .cost = 1500,
        .progress = fm_particles_in(species, tile),
    };
    for (int i = 0; i < 3; i++) {
        pass.uniforms[0].value[i] = (float)(first % periods[i]);
        pass.uniforms[1].value[i] = mirrored_rest(first / periods[i], i, species->particles);
        pass.uniforms[2].value[i] = mirrored_rest(first / periods[i] + 1, i, species->particles);
    }
    FM_TRY(fm_program_get(device, "pic/start.glsl", NULL, &pass.program));
    return fm_pass_run(device, &pass);
}

static fm_status add_species(fm_device *device, const fm_pic_desc *desc, const fm_species *species,
                             fm_grid *grid)
{
    int side = tile_side(device);
    double in_a_tile = fmin((double)species->particles, (double)side * side);
    int width = fm_power_of_two_within(FM_MAX(2, (int)(2 * sqrt(in_a_tile - 0.5))));
    FM_TRY(fm_grid_new(
        device, grid,
        (fm_grid_desc){ { (size_t)width, (size_t)FM_DIVIDE_UP(species->particles, width) },
                        .channels = 4,
                        .largest = { side, side } }));
    for (size_t i = 0; i < grid->tile_count; i++)
        FM_TRY(fill(device, desc, species, fm_grid_tile(grid, i)));
    return FM_OK;
}

fm_status fm_particles_start(fm_device *device, const fm_pic_desc *desc, fm_grid *grids)
{
    double particles = (double)fm_pic_particles(desc), side = tile_side(device);
    fm_status status = fm_check_room(device, 16 * (particles + 1.5 * fmin(particles, side * side)));
    if (status != FM_OK)
        return FM_FAIL(status, "with %.0f particles, %s", particles, fm_error()->text);
    fm_progress_start(device, "creating particles", particles);
    for (int i = 0; i < fm_species_count(desc) && status == FM_OK; i++)
        status = add_species(device, desc, &desc->species[i], &grids[i]);
    fm_progress_start(device, NULL, 0);
    return status;
}

fm_status fm_particles_move(fm_device *device, const fm_species *species, const fm_grid *grid,
                            const fm_state_stream *stream)
{
    fm_cut stages = fm_cut_up((size_t)species->particles, 1 << 18);
    float *staging = calloc((size_t)stages.each, sizeof(float[4]));
    fm_status status = staging ? FM_OK : FM_OUT_OF_MEMORY();
    for (size_t i = 0; i < stages.count && status == FM_OK; i++) {
        fm_range part = fm_piece(stages, i);
        if (!stream->loads)
            status = fm_grid_read(device, grid, 0, part.first, (size_t)part.count, staging);
        if (status == FM_OK)
            status = stream->move(stream->user, staging, 4 * (size_t)part.count);
        if (status == FM_OK && stream->loads)
            status = fm_grid_write(device, grid, 0, part.first, (size_t)part.count, staging);
    }
    free(staging);
    return status;
}
