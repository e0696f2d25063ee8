#include "device/grid.h"

#include <math.h>

int fm_tile_side(const fm_device *device)
{
    enum {
        LARGEST = 8192
    }; /* drivers refuse single textures much past 1 GiB */
    return fm_power_of_two_within(FM_MIN(device->caps.max_texture, LARGEST));
}

fm_status fm_check_room(const fm_device *device, double bytes)
{
    bytes += (double)device->textures.used_bytes;
    if (bytes <= ldexp(device->caps.memory_mb, 20) && bytes <= (double)(SIZE_MAX / 2))
        return FM_OK;
    return FM_FAIL(FM_E_DEVICE_MEMORY,
                   "this needs at least %.0f MiB of memory, and %s has %d for textures",
                   ceil(ldexp(bytes, -20)), device->name, device->caps.memory_mb);
}

static void cut_axis(const fm_device *device, fm_grid *grid, int axis)
{
    const fm_grid_desc *desc = &grid->desc;
    int room =
        axis == 0 && desc->channels == 4 ? fm_widest_of_four(device) : device->caps.max_texture;
    room = desc->largest[axis] ? FM_MIN(room, desc->largest[axis]) : room;
    size_t texels = FM_DIVIDE_UP(desc->size[axis], (size_t)desc->block);
    grid->halo[axis] = desc->has_halo && texels > (size_t)room;
    if (grid->halo[axis])
        room = (int)FM_DIVIDE_UP(texels, FM_DIVIDE_UP(texels, (size_t)room - 2));
    grid->cuts[axis] = fm_cut_up(desc->size[axis], room * desc->block);
}

static int channels_of(const fm_grid_desc *desc, int plane)
{
    return plane + 1 == desc->planes && desc->last_channels ? desc->last_channels : desc->channels;
}

fm_status fm_grid_new(fm_device *device, fm_grid *grid, fm_grid_desc desc)
{
    desc.planes = FM_MAX(1, desc.planes);
    desc.block = FM_MAX(1, desc.block);
    desc.period = desc.gap ? desc.period : 1;
    *grid = (fm_grid){ desc };
    double texels = (double)desc.size[0] * (double)desc.size[1] / desc.block / desc.block;
    int numbers = (desc.planes - 1) * desc.channels + channels_of(&desc, desc.planes - 1);
    const fm_texture texel = {
        .width = 1, .height = 1, .stored_channels = numbers, .storage = desc.storage
    };
    FM_TRY(fm_check_room(device, texels * (double)fm_texture_bytes(&texel)));
    cut_axis(device, grid, 0);
    cut_axis(device, grid, 1);

    size_t tiles = grid->cuts[0].count * grid->cuts[1].count;
    grid->textures = calloc(tiles * (size_t)desc.planes + 1, sizeof *grid->textures);
    if (!grid->textures)
        return FM_OUT_OF_MEMORY();
    grid->tile_count = tiles;
    for (size_t i = 0; i < tiles; i++) {
        fm_tile tile = fm_grid_tile(grid, i);
        for (int plane = 0; plane < desc.planes; plane++)
            FM_TRY(fm_texture_new_as(device, &tile.planes[plane], tile.own.width + 2 * tile.own.x,
                                     tile.own.height + 2 * tile.own.y, channels_of(&desc, plane),
                                     desc.storage));
    }
    return FM_OK;
}

void fm_grid_free(fm_device *device, fm_grid *grid)
{
    for (size_t i = 0; device && i < grid->tile_count * (size_t)grid->desc.planes; i++)
        fm_texture_free(device, &grid->textures[i]);
    free(grid->textures);
    *grid = (fm_grid){ 0 };
}

fm_status fm_grid_clear(fm_device *device, const fm_grid *grid)
{
    for (size_t i = 0; i < grid->tile_count * (size_t)grid->desc.planes; i++)
        FM_TRY(fm_texture_clear(device, &grid->textures[i]));
    return FM_OK;
}

fm_tile fm_grid_tile(const fm_grid *grid, size_t index)
{
    fm_range x = fm_piece(grid->cuts[0], index % grid->cuts[0].count);
    fm_range y = fm_piece(grid->cuts[1], index / grid->cuts[0].count);
    int block = grid->desc.block;
    return (fm_tile){ { x, y },
                      { grid->halo[0], grid->halo[1], FM_DIVIDE_UP(x.count, block),
                        FM_DIVIDE_UP(y.count, block) },
                      &grid->textures[index * (size_t)grid->desc.planes] };
}

size_t fm_grid_row_start(const fm_grid *grid, size_t row)
{
    return row * grid->desc.size[0] - row / grid->desc.period * (size_t)grid->desc.gap;
}

size_t fm_grid_row_of(const fm_grid *grid, size_t cell)
{
    size_t in_a_period = fm_grid_row_start(grid, grid->desc.period);
    return cell / in_a_period * grid->desc.period + cell % in_a_period / grid->desc.size[0];
}

/* Whole rows go together, and any other by itself. */
static fm_status move(fm_device *device, const fm_grid *grid, int plane, size_t first, size_t count,
                      uint32_t *values, bool to_host)
{
    const fm_grid_desc *desc = &grid->desc;
    size_t width = desc->size[0], channels = (size_t)channels_of(desc, plane);
    for (size_t cell = first, end = first + count, length, rows; cell < end;
         cell += length * rows) {
        size_t y = fm_grid_row_of(grid, cell), x = cell - fm_grid_row_start(grid, y);
        size_t tile_height = (size_t)grid->cuts[1].each;
        length = FM_MIN(end, fm_grid_row_start(grid, y + 1)) - cell;
        rows = length < width ? 1 : FM_MIN((end - cell) / width, tile_height - y % tile_height);
        if (desc->gap && length == width)
            rows = FM_MIN(rows, desc->period - 1 - y % desc->period);
        for (size_t done = 0; done < length;) {
            fm_tile tile = fm_grid_tile(grid, fm_grid_tile_at(grid, x + done, y));
            int left = (int)(x + done - tile.cells[0].first);
            fm_rect area = { tile.own.x + left, tile.own.y + (int)(y % tile_height),
                             (int)FM_MIN(length - done, (size_t)(tile.own.width - left)),
                             (int)rows };
            uint32_t *at = values + (cell + done - first) * channels;
            FM_TRY(to_host ? fm_texture_read(device, &tile.planes[plane], area, at, width)
                           : fm_texture_write(device, &tile.planes[plane], area, at, width));
            done += (size_t)area.width;
        }
    }
    return FM_OK;
}

fm_status fm_grid_write(fm_device *device, const fm_grid *grid, int plane, size_t first,
                        size_t count, const void *values)
{
    return move(device, grid, plane, first, count, (uint32_t *)values, false);
}

fm_status fm_grid_read(fm_device *device, const fm_grid *grid, int plane, size_t first,
                       size_t count, void *values)
{
    return move(device, grid, plane, first, count, values, true);
}

fm_status fm_halo_compile(fm_device *device, const fm_grid_desc *desc, fm_program **program)
{
    int planes = FM_MAX(1, desc->planes), last = channels_of(desc, desc->planes - 1);
    return fm_program_get(device, "grid/halo.glsl",
                          (fm_define[]){ { "PLANES", planes },
                                         { "LAST_CHANNELS", last },
                                         { "FM_NUMBERS", 4 * (planes - 1) + last },
                                         { 0 } },
                          program);
}

static fm_status fill_halo(fm_device *device, const fm_grid *grid, fm_pass *pass, size_t index,
                           int axis, bool ahead)
{
    size_t across = grid->cuts[0].count, count = grid->cuts[axis].count;
    size_t place[2] = { index % across, index / across };
    if (!grid->desc.is_periodic[axis] && place[axis] == (ahead ? count - 1 : 0))
        return FM_OK;
    place[axis] = (place[axis] + (ahead ? 1 : count - 1)) % count;
    fm_tile tile = fm_grid_tile(grid, index),
            next = fm_grid_tile(grid, place[1] * across + place[0]);
    int own = axis ? tile.own.height : tile.own.width,
        theirs = axis ? next.own.height : next.own.width;
    int line = ahead ? own + 1 : 0;
    pass->inputs[0] = (fm_input){ "neighbour", next.planes };
    pass->uniforms[0] = (fm_uniform){ "shift" };
    pass->uniforms[0].value[axis] = (float)(ahead ? -own : theirs);
    pass->targets = tile.planes;
    pass->area = axis ? (fm_rect){ 0, line, tile.planes->width, 1 }
                      : (fm_rect){ line, 0, 1, tile.planes->height };
    return fm_pass_run(device, pass);
}

/* Columns go first, so that the rows then bring the corners along. */
fm_status fm_grid_exchange(fm_device *device, const fm_grid *grid)
{
    if (grid->tile_count == 1)
        return FM_OK;
    fm_pass pass = { .target_count = grid->desc.planes,
                     .cost = 2.0 * FM_FETCH_COST * grid->desc.planes };
    FM_TRY(fm_halo_compile(device, &grid->desc, &pass.program));
    for (int axis = 0; axis < 2; axis++)
        for (size_t i = 0; grid->halo[axis] && i < 2 * grid->tile_count; i++)
            FM_TRY(fill_halo(device, grid, &pass, i / 2, axis, i % 2));
    return FM_OK;
}
