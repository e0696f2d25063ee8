/* An array's two forms: one cell to a texel, and 2 x 2. Both have the same tiles. */
#include "array/array.h"

fm_grid_desc fm_array_grid_desc(const fm_array *array, int lanes)
{
    const fm_layout *layout = &array->layout;
    int block = lanes > 1 ? 2 : 1;
    return (fm_grid_desc){ { (size_t)layout->width, layout->height },
                           .channels = lanes,
                           .storage = array->type == FM_FLOAT32 ? FM_SINGLE : FM_WORD,
                           .block = block,
                           .largest = { layout->side / block, layout->side / block },
                           .period = layout->runs,
                           .gap = layout->width - layout->last_width };
}

fm_status fm_lanes_compile(fm_device *device, fm_type type, bool packs, fm_program **program)
{
    return fm_program_get(
        device, "grid/lanes.glsl",
        (fm_define[]){ { "FM_WORDS", type != FM_FLOAT32 }, { "PACKS", packs }, { 0 } }, program);
}

static fm_status copy_contents(const fm_array *array, const fm_grid *target)
{
    fm_pass pass = { .target_count = 1, .cost = (1 + target->desc.channels) * FM_FETCH_COST };
    FM_TRY(fm_lanes_compile(array->device, array->type, target->desc.channels > 1, &pass.program));
    for (size_t tile = 0; tile < target->tile_count; tile++) {
        pass.inputs[0] = (fm_input){ "source", &array->grid.textures[tile] };
        pass.targets = &target->textures[tile];
        pass.area = fm_whole(pass.targets);
        FM_TRY(fm_pass_run(array->device, &pass));
    }
    return FM_OK;
}

fm_status fm_array_set_lanes(const fm_array *array, int lanes, bool keeps_contents)
{
    if (fm_array_lanes(array) == lanes)
        return FM_OK;
    fm_grid grid;
    fm_status status = fm_grid_new(array->device, &grid, fm_array_grid_desc(array, lanes));
    if (status == FM_OK && keeps_contents)
        status = copy_contents(array, &grid);
    if (status == FM_OK)
        fm_grid_swap((fm_grid *)&array->grid, &grid);
    fm_grid_free(array->device, &grid);
    return status;
}

static void unpack_rows(const fm_layout *layout, const uint32_t *texels, size_t first_row,
                        size_t rows, uint32_t *values)
{
    size_t stride = 4 * FM_DIVIDE_UP((size_t)layout->width, 2);
    for (size_t row = 0; row < FM_MIN(rows, layout->height - first_row); row++) {
        const uint32_t *from = texels + row / 2 * stride + row % 2 * 2;
        uint32_t *to = values + fm_row_start(layout, first_row + row);
        for (size_t x = 0, end = (size_t)fm_row_length(layout, first_row + row); x < end; x++)
            to[x] = from[x / 2 * 4 + x % 2];
    }
}

/* The host unpacks it, so that it stays ready for the next step. */
fm_status fm_array_download_lanes(const fm_array *array, uint32_t *values)
{
    enum {
        BAND_TEXELS = 1 << 19
    };
    uint32_t *texels = malloc(4 * sizeof *texels * BAND_TEXELS);
    fm_status status = texels ? FM_OK : FM_OUT_OF_MEMORY();
    for (size_t tile = 0; tile < array->grid.tile_count && status == FM_OK; tile++) {
        const fm_texture *texture = &array->grid.textures[tile];
        for (fm_rect band = fm_whole(texture); band.y < texture->height && status == FM_OK;
             band.y += band.height) {
            band.height = FM_MIN(BAND_TEXELS / band.width, texture->height - band.y);
            status = fm_texture_read(array->device, texture, band, texels, (size_t)band.width);
            if (status == FM_OK)
                unpack_rows(&array->layout, texels,
                            tile * (size_t)array->layout.side + 2 * (size_t)band.y,
                            2 * (size_t)band.height, values);
        }
    }
    free(texels);
    return status;
}
