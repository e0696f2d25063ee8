#include "live/sample.h"

int fm_most_shown(const fm_device *device)
{
    return FM_MIN(1024, device->caps.max_texture);
}

fm_status fm_sample_compile(fm_device *device, fm_measure_kind measure, fm_program **program)
{
    return fm_program_get(device, "live/sample.glsl",
                          (fm_define[]){ { "MEASURE", (int)measure }, { 0 } }, program);
}

fm_status fm_samples_fit(fm_device *device, fm_samples *samples, int width, int height)
{
    fm_texture *values = &samples->values;
    samples->stride = FM_DIVIDE_UP(FM_MAX(width, height), fm_most_shown(device));
    width = FM_DIVIDE_UP(width, samples->stride);
    height = FM_DIVIDE_UP(height, samples->stride);
    if (values->id && values->width == width && values->height == height)
        return FM_OK;
    fm_texture_free(device, values);
    return fm_texture_new(device, values, width, height, 1);
}

fm_status fm_sample(fm_device *device, const fm_samples *samples, fm_tile tile, int plane,
                    fm_quantity quantity)
{
    fm_rect cells = { (int)tile.cells[0].first, (int)tile.cells[1].first, tile.cells[0].count,
                      tile.cells[1].count };
    int stride = samples->stride;
    int x = FM_DIVIDE_UP(cells.x, stride), y = FM_DIVIDE_UP(cells.y, stride);
    fm_pass pass = {
        .inputs = { { "source", &tile.planes[plane] } },
        .uniforms = { { "weights" },
                      { "first", { (float)-cells.x, (float)-cells.y } },
                      { "stride", { (float)stride } },
                      { "corner", { (float)tile.own.x, (float)tile.own.y } },
                      { "last", { (float)cells.width - 1, (float)cells.height - 1 } } },
        .targets = &samples->values,
        .target_count = 1,
        .area = { x, y, FM_DIVIDE_UP(cells.x + cells.width, stride) - x,
                  FM_DIVIDE_UP(cells.y + cells.height, stride) - y },
        .cost = 5 * FM_FETCH_COST,
    };
    pass.uniforms[0].value[quantity.channel] = (float)quantity.factor;
    FM_TRY(fm_sample_compile(device, quantity.measure, &pass.program));
    return pass.area.width > 0 && pass.area.height > 0 ? fm_pass_run(device, &pass) : FM_OK;
}

fm_status fm_sample_grid(fm_device *device, fm_samples *samples, const fm_grid *grid, int plane,
                         fm_quantity quantity)
{
    FM_TRY(fm_samples_fit(device, samples, (int)grid->desc.size[0], (int)grid->desc.size[1]));
    for (size_t i = 0; i < grid->tile_count; i++)
        FM_TRY(fm_sample(device, samples, fm_grid_tile(grid, i), plane, quantity));
    return FM_OK;
}
