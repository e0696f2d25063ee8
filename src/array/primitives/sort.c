/* The passes of a merge sort, in blocks of 32 keys. bitonic.c serves the chips that cannot run it.
 */
#include "array/primitives/primitives.h"

enum {
    LAYERS = 8,
    BLOCK = 4 * LAYERS
};

typedef struct merge_sort {
    fm_program *start, *merge, *end;
    fm_texture blocks, merged;
} merge_sort;

static bool can_merge(const fm_device *device, fm_type type)
{
    return fm_has_keys(device, type) && device->caps.draw_buffers >= LAYERS &&
           device->caps.loop_limit >= 32;
}

static fm_status compile(fm_device *device, fm_type type, merge_sort *s)
{
    FM_TRY(fm_element_program(device, "sort/first_blocks.glsl", type, true, NULL, &s->start));
    FM_TRY(fm_program_get(device, "sort/merge.glsl", (fm_define[]){ { "FM_WORDS", 1 }, { 0 } },
                          &s->merge));
    return fm_element_program(device, "sort/from_blocks.glsl", type, type != FM_FLOAT32, NULL,
                              &s->end);
}

fm_status fm_sort_compile(fm_device *device, fm_type type)
{
    return can_merge(device, type) ? compile(device, type, &(merge_sort){ 0 })
                                   : fm_bitonic_compile(device, type, (fm_program *[6]){ 0 });
}

static fm_status start(const merge_sort *s, const fm_array *array, size_t tile)
{
    const fm_texture *source = &array->grid.textures[tile];
    int first_row = (int)tile * array->layout.side;
    fm_pass pass = { s->start,
                     { { "source", source } },
                     { [FM_ELEMENT_UNIFORMS] = { "first_row", { (float)first_row } } },
                     .targets = &s->blocks,
                     LAYERS,
                     { 0, first_row, s->blocks.width, source->height },
                     .cost = 60 * FM_FETCH_COST };
    fm_describe_tile(&pass, array, tile);
    return fm_pass_run(array->device, &pass);
}

static fm_status merge_all(fm_device *device, merge_sort *s)
{
    int count = s->blocks.width * s->blocks.height, rounds = fm_bits_for((size_t)count);
    fm_progress_start(device, "sort", rounds);
    for (int run_bits = 0; run_bits < rounds; run_bits++) {
        FM_TRY(fm_pass_run(
            device,
            &(fm_pass){ s->merge,
                        { { "blocks", &s->blocks } },
                        { { "column_bits", { (float)fm_bits_for((size_t)s->blocks.width) } },
                          { "block_count", { (float)count } },
                          { "run_bits", { (float)run_bits } } },
                        .targets = &s->merged,
                        LAYERS,
                        fm_whole(&s->merged),
                        .cost = (44 + 2 * run_bits) * FM_FETCH_COST,
                        .loop_turns = run_bits + 4,
                        .progress = 1 }));
        fm_texture_swap(&s->blocks, &s->merged);
    }
    return FM_OK;
}

static fm_status run(merge_sort *s, const fm_array *array, fm_array *sorted)
{
    fm_device *device = array->device;
    const fm_layout *layout = &array->layout;
    int width = FM_DIVIDE_UP(layout->width, BLOCK), height = (int)layout->height;
    FM_TRY(compile(device, array->type, s));
    FM_TRY(fm_texture_new_layered(device, &s->blocks, width, height, LAYERS, FM_WORD));
    FM_TRY(fm_texture_new_layered(device, &s->merged, width, height, LAYERS, FM_WORD));
    for (size_t tile = 0; tile < layout->tile_count; tile++)
        FM_TRY(start(s, array, tile));
    FM_TRY(merge_all(device, s));
    for (size_t tile = 0; tile < layout->tile_count; tile++)
        FM_TRY(fm_draw_whole(device,
                             &(fm_pass){ s->end,
                                         { { "blocks", &s->blocks } },
                                         { { "first_row", { (float)tile * (float)layout->side } } },
                                         .cost = 3 * FM_FETCH_COST },
                             &sorted->grid.textures[tile]));
    return FM_OK;
}

fm_status fm_sort_array(const fm_array *array, fm_array *sorted)
{
    fm_device *device = array->device;
    const fm_layout *layout = &array->layout;
    bool rows_suit_blocks =
        layout->height == 1 ||
        (layout->width % BLOCK == 0 && layout->height <= (size_t)device->caps.max_texture);
    if (!can_merge(device, array->type) || !rows_suit_blocks)
        return fm_bitonic_sort(array, sorted);
    merge_sort s = { 0 };
    fm_status status = run(&s, array, sorted);
    fm_texture_free(device, &s.blocks);
    fm_texture_free(device, &s.merged);
    return status;
}
