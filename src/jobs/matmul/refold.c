#include "jobs/matmul/refold.h"

#include "device/pass.h"

fm_status fm_refold_compile(fm_device *device, bool unfold, fm_program **program)
{
    return fm_program_get(device, "matmul/refold.glsl",
                          (fm_define[]){ { "UNFOLD", unfold }, { 0 } }, program);
}

static size_t texel_row(const fm_layout *layout, size_t row, size_t column)
{
    return layout->split ? row / layout->run : row * layout->runs + column / layout->run;
}

static fm_status refold(const fm_array *matrix, size_t row, size_t column, const fm_texture *block,
                        fm_rect area, bool unfold)
{
    const fm_layout *layout = &matrix->layout;
    size_t side = (size_t)layout->side, first = texel_row(layout, row, column);
    size_t last = texel_row(layout, row + (size_t)area.height - 1, column + (size_t)area.width - 1);
    fm_pass pass = { .uniforms = { { "first_row" },
                                   { "tile_height" },
                                   { "narrow", { (float)layout->split } },
                                   { "run", { (float)layout->run } },
                                   { "spacing",
                                     { (float)(layout->split ? layout->size[0] : layout->runs) } },
                                   { "corner",
                                     { (float)(layout->split ? column : column % layout->run),
                                       (float)(layout->split ? row % layout->run : 0) } },
                                   { "extent", { (float)area.width, (float)area.height } } },
                     .target_count = 1,
                     .cost = 3 * FM_FETCH_COST };
    FM_TRY(fm_refold_compile(matrix->device, unfold, &pass.program));
    for (size_t tile = first / side; tile <= last / side; tile++) {
        const fm_texture *texture = &matrix->grid.textures[tile];
        int bottom = (int)(FM_MAX(first, tile * side) - tile * side);
        int top = (int)FM_MIN(side - 1, last - tile * side);
        pass.uniforms[0].value[0] = (float)((double)first - (double)(tile * side));
        pass.uniforms[1].value[0] = (float)texture->height;
        pass.inputs[0] = (fm_input){ "source", unfold ? texture : block };
        pass.targets = unfold ? block : texture;
        pass.area = unfold ? area : (fm_rect){ 0, bottom, texture->width, top + 1 - bottom };
        FM_TRY(fm_pass_run(matrix->device, &pass));
    }
    return FM_OK;
}

fm_status fm_unfold_block(const fm_array *matrix, size_t row, size_t column,
                          const fm_texture *block, fm_rect area)
{
    return refold(matrix, row, column, block, area, true);
}

fm_status fm_fold_block(fm_array *matrix, size_t row, size_t column, const fm_texture *block)
{
    return refold(matrix, row, column, block, fm_whole(block), false);
}
