#include "device/copy.h"

fm_status fm_copy_compile(fm_device *device, fm_copy_form form, fm_program **program)
{
    int numbers = form == FM_COPY_TEXELS ? 4 : form == FM_COPY_PAIRS ? 2 : 1;
    return fm_program_get(device, "grid/copy.glsl",
                          (fm_define[]){ { "FORM", (int)form }, { "FM_NUMBERS", numbers }, { 0 } },
                          program);
}

static fm_uniform number(const char *name, double value)
{
    return (fm_uniform){ name, { (float)value } };
}

static size_t cells_from_each(const fm_copy *copy)
{
    return (size_t)FM_MAX(1, copy->channel_count);
}

/* A period longer than the band is shortened to it, which leaves the one gap within it in place. */
static void aim_at_band(const fm_copy *copy, fm_tile from, fm_tile to, size_t row, int rows,
                        fm_pass *pass)
{
    const fm_grid *source = copy->source, *target = copy->target;
    size_t each = cells_from_each(copy);
    size_t first = fm_grid_row_start(target, row) + to.cells[0].first;
    size_t source_row =
        fm_grid_row_of(source, (FM_MAX(first, copy->first_cell) - copy->first_cell) / each);
    size_t origin = fm_grid_row_start(source, source_row);

    size_t target_period = FM_MIN(target->desc.period, (size_t)rows);
    size_t rows_to_gap = target->desc.period - row % target->desc.period;
    size_t period = fm_grid_row_start(source, source->desc.period);
    size_t source_period =
        FM_MIN(period, (size_t)rows * target->desc.size[0] + source->desc.size[0]);
    size_t cells_to_gap = period - origin % period;

    pass->area =
        (fm_rect){ to.own.x, to.own.y + (int)(row - to.cells[1].first), to.own.width, rows };
    const fm_uniform uniforms[] = {
        { "band_corner", { (float)pass->area.x, (float)pass->area.y } },
        number("first_number", (double)first - (double)(copy->first_cell + origin * each)),
        number("target_stride", (double)target->desc.size[0]),
        number("target_period", (double)target_period),
        number("target_phase", (double)(target_period - FM_MIN(rows_to_gap, target_period))),
        number("target_gap", target->desc.gap),
        number("source_stride", (double)source->desc.size[0]),
        number("source_period", (double)source_period),
        number("source_phase", (double)(source_period - FM_MIN(cells_to_gap, source_period))),
        number("source_gap", source->desc.gap),
        { "source_corner",
          { (float)(from.own.x - (double)from.cells[0].first),
            (float)(from.own.y + (double)source_row - (double)from.cells[1].first) } },
        { "lowest", { (float)from.own.x, (float)from.own.y } },
        { "highest",
          { (float)(from.own.x + from.own.width - 1), (float)(from.own.y + from.own.height - 1) } },
        number("channel_count", copy->channel_count),
        number("first_channel", copy->first_channel),
        number("scale", copy->scale),
        { "offsets",
          { (float)copy->offsets[0], (float)copy->offsets[1], (float)copy->offsets[2],
            (float)copy->offsets[3] } }
    };
    for (size_t i = 0; i < FM_COUNT(uniforms); i++)
        pass->uniforms[i] = uniforms[i];
}

fm_status fm_tile_copy(fm_device *device, const fm_copy *copy, fm_tile tile,
                       const fm_texture *second)
{
    const fm_grid *source = copy->source, *target = copy->target;
    size_t each = cells_from_each(copy), bottom = tile.cells[1].first;
    size_t first = copy->first_cell + each * fm_grid_row_start(source, bottom);
    size_t end =
        copy->first_cell + each * fm_grid_row_start(source, bottom + (size_t)tile.cells[1].count);
    size_t exact = (size_t)FM_MIN(1 << 24, fm_exact_range(&device->caps, device->profile)) / 2;
    if (target->desc.size[0] + each * source->desc.size[0] > exact)
        return FM_FAIL(FM_E_UNSUPPORTED, "rows of %zu cells are too long to count under profile %s",
                       source->desc.size[0], fm_profile_name(device->profile));
    size_t most_rows = (exact - each * source->desc.size[0]) / target->desc.size[0];

    fm_pass pass = { .inputs = { { "source", &tile.planes[copy->plane] }, { "second", second } },
                     .target_count = 1,
                     .cost = 4 * FM_FETCH_COST };
    FM_TRY(fm_copy_compile(device, copy->form, &pass.program));
    size_t top = FM_MIN(target->desc.size[1], fm_grid_row_of(target, end - 1) + 1);
    for (size_t row = fm_grid_row_of(target, first), rows; row < top; row += rows) {
        size_t height = (size_t)target->cuts[1].each;
        rows = FM_MIN(FM_MIN(top - row, most_rows), height - row % height);
        for (size_t column = 0; column < target->cuts[0].count; column++) {
            fm_tile to = fm_grid_tile(target, fm_grid_tile_at(target, 0, row) + column);
            pass.targets = to.planes;
            aim_at_band(copy, tile, to, row, (int)rows, &pass);
            FM_TRY(fm_pass_run(device, &pass));
        }
    }
    return FM_OK;
}

fm_status fm_grid_copy(fm_device *device, const fm_copy *copy)
{
    for (size_t i = 0; i < copy->source->tile_count; i++)
        FM_TRY(fm_tile_copy(device, copy, fm_grid_tile(copy->source, i),
                            copy->second ? fm_grid_tile(copy->second, i).planes : &device->zero));
    return FM_OK;
}
