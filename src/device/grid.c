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

static void cut_axis(fm_grid *grid, int axis, int room)
{
    const fm_grid_desc *desc = &grid->desc;
    size_t length = axis < 2 ? desc->size[axis] : FM_MAX(1, desc->depth);
    size_t texels = FM_DIVIDE_UP(length, (size_t)desc->block);
    grid->halo[axis] = desc->has_halo && texels > (size_t)room;
    if (grid->halo[axis])
        room = (int)FM_DIVIDE_UP(texels, FM_DIVIDE_UP(texels, (size_t)room - 2));
    grid->cuts[axis] = fm_cut_up(length, room * desc->block);
}

/* The texels along an axis of one of its tiles, with the halo. */
static int extent_of(const fm_grid *grid, int axis, size_t index)
{
    return FM_DIVIDE_UP(fm_piece(grid->cuts[axis], index).count, grid->desc.block) +
           2 * grid->halo[axis];
}

fm_grid fm_grid_plan(const fm_device *device, fm_grid_desc desc)
{
    enum {
        FEWEST_SLICES = 12 /* of a tile, lest much of it be halo */
    };
    desc.planes = FM_MAX(1, desc.planes);
    desc.block = FM_MAX(1, desc.block);
    desc.period = desc.gap ? desc.period : 1;
    fm_grid grid = { desc };
    int room[2] = { desc.channels == 4 ? fm_widest_of_four(device) : device->caps.max_texture,
                    device->caps.max_texture };
    for (int axis = 0; axis < 2; axis++)
        room[axis] = desc.largest[axis] ? FM_MIN(room[axis], desc.largest[axis]) : room[axis];
    int slices = (int)fmin(fmin(FEWEST_SLICES, sqrt(room[1])), fmax(1, (double)desc.depth));
    cut_axis(&grid, 0, room[0]);
    cut_axis(&grid, 1, room[1] / slices);
    cut_axis(&grid, 2, desc.depth ? room[1] / extent_of(&grid, 1, 0) : 1);
    return grid;
}

static int channels_of(const fm_grid_desc *desc, int plane)
{
    return plane + 1 == desc->planes && desc->last_channels ? desc->last_channels : desc->channels;
}

double fm_grid_bytes(const fm_device *device, const fm_grid *plan)
{
    const fm_grid_desc *desc = &plan->desc;
    double texels = (double)desc->size[0] * (double)desc->size[1] / desc->block / desc->block;
    if (desc->has_spare) {
        texels = (double)(plan->cuts[0].count * plan->cuts[1].count * plan->cuts[2].count + 1);
        for (int axis = 0; axis < 3; axis++)
            texels *= extent_of(plan, axis, 0);
    }
    int numbers = (desc->planes - 1) * desc->channels + channels_of(desc, desc->planes - 1);
    const fm_texture texel = { .width = 1,
                               .height = 1,
                               .stored_channels =
                                   device->caps.single_channel || !device->caps.float_textures
                                       ? numbers
                                       : 4 * desc->planes,
                               .storage = desc->storage };
    return texels * (double)fm_texture_bytes(&texel);
}

static size_t texture_count(const fm_grid *grid)
{
    return grid->textures ? (grid->tile_count + grid->desc.has_spare) * (size_t)grid->desc.planes
                          : 0;
}

fm_status fm_grid_new(fm_device *device, fm_grid *grid, fm_grid_desc desc)
{
    *grid = fm_grid_plan(device, desc);
    FM_TRY(fm_check_room(device, fm_grid_bytes(device, grid)));
    size_t tiles = grid->cuts[0].count * grid->cuts[1].count * grid->cuts[2].count;
    size_t planes = (size_t)grid->desc.planes;
    grid->textures = calloc((tiles + 1) * planes, sizeof *grid->textures);
    if (!grid->textures)
        return FM_OUT_OF_MEMORY();
    grid->tile_count = tiles;
    for (size_t i = 0; i < texture_count(grid); i++) {
        size_t model = desc.has_spare ? 0 : i / planes, across = grid->cuts[0].count;
        FM_TRY(fm_texture_new_as(device, &grid->textures[i], extent_of(grid, 0, model % across),
                                 extent_of(grid, 1, model / across) * extent_of(grid, 2, 0),
                                 channels_of(&grid->desc, (int)(i % planes)), desc.storage));
    }
    return FM_OK;
}

void fm_grid_free(fm_device *device, fm_grid *grid)
{
    for (size_t i = 0; device && i < texture_count(grid); i++)
        fm_texture_free(device, &grid->textures[i]);
    free(grid->textures);
    *grid = (fm_grid){ 0 };
}

fm_status fm_grid_clear(fm_device *device, const fm_grid *grid)
{
    for (size_t i = 0; i < texture_count(grid); i++)
        FM_TRY(fm_texture_clear(device, &grid->textures[i]));
    return FM_OK;
}

fm_tile fm_grid_tile(const fm_grid *grid, size_t index)
{
    fm_tile tile = { .planes = &grid->textures[index * (size_t)grid->desc.planes],
                     .pitch = extent_of(grid, 1, 0) };
    for (int axis = 0; axis < 3; index /= grid->cuts[axis++].count)
        tile.cells[axis] = fm_piece(grid->cuts[axis], index % grid->cuts[axis].count);
    tile.own = (fm_rect){ grid->halo[0], grid->halo[1] + grid->halo[2] * tile.pitch,
                          FM_DIVIDE_UP(tile.cells[0].count, grid->desc.block),
                          FM_DIVIDE_UP(tile.cells[1].count, grid->desc.block) };
    return tile;
}

void fm_grid_take_spare(const fm_grid *grid, size_t index)
{
    for (int plane = 0; plane < grid->desc.planes; plane++)
        fm_texture_swap(&fm_grid_tile(grid, index).planes[plane], &fm_grid_spare(grid)[plane]);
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

static int planes_at_once(const fm_device *device, const fm_grid_desc *desc, int first)
{
    int left = FM_MAX(1, desc->planes) - first;
    return device->caps.float_textures ? FM_MIN(left, device->caps.draw_buffers) : left;
}

static fm_status compile_halo(fm_device *device, const fm_grid_desc *desc, int first,
                              fm_program **program)
{
    int planes = planes_at_once(device, desc, first), last = channels_of(desc, first + planes - 1);
    return fm_program_get(device, "grid/halo.glsl",
                          (fm_define[]){ { "PLANES", planes },
                                         { "LAST_CHANNELS", last },
                                         { "FM_NUMBERS", 4 * (planes - 1) + last },
                                         { 0 } },
                          program);
}

fm_status fm_halo_compile(fm_device *device, const fm_grid_desc *desc)
{
    for (int first = 0; first < FM_MAX(1, desc->planes);
         first += planes_at_once(device, desc, first))
        FM_TRY(compile_halo(device, desc, first, &(fm_program *){ NULL }));
    return FM_OK;
}

static fm_status fill_halo(fm_device *device, const fm_grid *grid, fm_pass *pass, int first,
                           size_t index, int axis, bool ahead)
{
    size_t apart = 1, count = grid->cuts[axis].count;
    for (int lower = 0; lower < axis; lower++)
        apart *= grid->cuts[lower].count;
    size_t place = index / apart % count, next_place = (place + (ahead ? 1 : count - 1)) % count;
    if (!grid->desc.is_periodic[axis] && place == (ahead ? count - 1 : 0))
        return FM_OK;
    fm_tile tile = fm_grid_tile(grid, index),
            next = fm_grid_tile(grid, index - place * apart + next_place * apart);
    int thickness = axis == 2 ? tile.pitch : 1;
    int own = (extent_of(grid, axis, place) - 2) * thickness,
        theirs = (extent_of(grid, axis, next_place) - 2) * thickness;
    int line = ahead ? own + thickness : 0;
    pass->inputs[0] = (fm_input){ "neighbour", next.planes + first };
    pass->uniforms[0] = (fm_uniform){ "shift" };
    pass->uniforms[0].value[axis > 0] = (float)(ahead ? -own : theirs);
    pass->targets = tile.planes + first;
    pass->area = axis ? (fm_rect){ 0, line, tile.planes->width, thickness }
                      : (fm_rect){ line, 0, 1, tile.planes->height };
    if (axis != 1)
        return fm_pass_run(device, pass);
    pass->area.y += grid->halo[2] * tile.pitch;
    for (int slice = 0; slice < tile.cells[2].count; slice++, pass->area.y += tile.pitch)
        FM_TRY(fm_pass_run(device, pass));
    return FM_OK;
}

/* Columns go first, so that the rows, and then the slices, bring the corners along. */
fm_status fm_grid_exchange(fm_device *device, const fm_grid *grid)
{
    fm_pass pass = { 0 };
    for (int first = 0; grid->tile_count > 1 && first < grid->desc.planes;
         first += pass.target_count) {
        pass.target_count = planes_at_once(device, &grid->desc, first);
        pass.cost = 2.0 * FM_FETCH_COST * pass.target_count;
        FM_TRY(compile_halo(device, &grid->desc, first, &pass.program));
        for (int axis = 0; axis < 3; axis++)
            for (size_t i = 0; grid->halo[axis] && i < 2 * grid->tile_count; i++)
                FM_TRY(fill_halo(device, grid, &pass, first, i / 2, axis, i % 2));
    }
    return FM_OK;
}
