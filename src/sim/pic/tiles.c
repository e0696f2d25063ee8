#include "sim/pic/tiles.h"

#include <math.h>
#include <stdlib.h>

#include "core/array.h"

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

static fm_status fill(fm_device *device, const fm_pic_desc *desc, const fm_particle_tile *tile,
                      int64_t first)
{
    const fm_species *species = &desc->species[tile->species];
    double spacing = 1 / (double)species->particles;
    fm_pass pass = {
        .uniforms = { { "first_digits" },
                      { "rest_before_carry" },
                      { "rest_after_carry" },
                      { "width", { (float)tile->texture.width } },
                      { "spacing", { (float)(((double)first + 0.5) * spacing), (float)spacing } },
                      { "axes", { 1, (float)fm_pic_dimensions(desc) - 1 } },
                      { "mean_velocity", { (float)species->drift[0], (float)species->drift[1] } },
                      { "thermal_speed", { (float)species->thermal_speed } },
                      { "ripple",
                        { (float)species->mode[0], (float)species->mode[1],
                          (float)species->amplitude } } },
        .targets = &tile->texture,
        .target_count = 1,
        .area = fm_whole(&tile->texture),
        .cost = 1500,
        .progress = tile->count,
    };
    for (int i = 0; i < 3; i++) {
        pass.uniforms[0].value[i] = (float)(first % periods[i]);
        pass.uniforms[1].value[i] = mirrored_rest(first / periods[i], i, species->particles);
        pass.uniforms[2].value[i] = mirrored_rest(first / periods[i] + 1, i, species->particles);
    }
    FM_TRY(fm_program_get(device, "pic/start.glsl", NULL, &pass.program));
    return fm_pass_run(device, &pass);
}

static fm_status add_species(fm_particle_tiles *tiles, const fm_pic_desc *desc, int species,
                             int side)
{
    int64_t particles = desc->species[species].particles, most = (int64_t)side * side;
    for (int64_t first = 0; first < particles; first += most) {
        fm_particle_tile *tile = &tiles->tiles[tiles->count++];
        *tile =
            (fm_particle_tile){ .species = species, .count = (int)FM_MIN(most, particles - first) };
        int width = fm_power_of_two_within(FM_MAX(2, (int)(2 * sqrt(tile->count - 0.5))));
        FM_TRY(fm_texture_new(tiles->device, &tile->texture, width,
                              FM_DIVIDE_UP(tile->count, width), 4));
        FM_TRY(fill(tiles->device, desc, tile, first));
    }
    return FM_OK;
}

fm_status fm_tiles_start(fm_particle_tiles *tiles, fm_device *device, const fm_pic_desc *desc)
{
    int side = tile_side(device);
    double particles = (double)fm_pic_particles(desc), in_a_tile = (double)side * side;
    double bytes =
        16 * (particles + 1.5 * fmin(particles, in_a_tile)) + (double)device->textures.used_bytes;
    *tiles = (fm_particle_tiles){ device };
    if (bytes > ldexp(device->caps.memory_mb, 20))
        return FM_FAIL(&device->error, FM_E_DEVICE_MEMORY,
                       "%.0f particles need %.0f MiB, and %s has %d for textures", particles,
                       ldexp(bytes, -20), device->name, device->caps.memory_mb);
    tiles->tiles = calloc((size_t)(particles / in_a_tile) + FM_MOST_SPECIES, sizeof *tiles->tiles);
    if (!tiles->tiles)
        return FM_OUT_OF_MEMORY(&device->error);
    fm_progress_start(device, "creating particles", particles);
    fm_status status = FM_OK;
    for (int species = 0; species < desc->species_count && status == FM_OK; species++)
        status = add_species(tiles, desc, species, side);
    fm_progress_start(device, NULL, 0);
    return status;
}

void fm_tiles_free(fm_particle_tiles *tiles)
{
    for (size_t i = 0; i < tiles->count; i++)
        fm_texture_free(tiles->device, &tiles->tiles[i].texture);
    free(tiles->tiles);
}

enum {
    STAGED_ROWS = 128
};

static fm_status move_tile(fm_device *device, const fm_particle_tile *tile,
                           const fm_state_stream *stream, float *staging)
{
    const fm_texture *texture = &tile->texture;
    for (int row = 0; row < texture->height; row += STAGED_ROWS) {
        fm_rect area = { 0, row, texture->width, FM_MIN(STAGED_ROWS, texture->height - row) };
        int count = FM_MIN(area.width * area.height, tile->count - row * area.width);
        if (!stream->loads)
            FM_TRY(fm_texture_read(device, texture, area, staging, (size_t)area.width));
        FM_TRY(stream->move(stream->user, staging, 4 * (size_t)count));
        if (stream->loads)
            FM_TRY(fm_texture_write(device, texture, area, staging, (size_t)area.width));
    }
    return FM_OK;
}

fm_status fm_tiles_move(const fm_particle_tiles *tiles, const fm_state_stream *stream)
{
    float *staging = calloc((size_t)STAGED_ROWS * LARGEST_SIDE, sizeof(float[4]));
    fm_status status = staging ? FM_OK : FM_OUT_OF_MEMORY(&tiles->device->error);
    for (size_t i = 0; i < tiles->count && status == FM_OK; i++)
        status = move_tile(tiles->device, &tiles->tiles[i], stream, staging);
    free(staging);
    return status;
}
