/* Each tile is reduced to one texel on the device, and the host combines those few. */
#include <math.h>

#include "array/primitives/primitives.h"

static int tree_side(const fm_device *device)
{
    return device->profile == FM_PROFILE_SM2 ? 2 : 4;
}

static bool works_in_words(const fm_device *device, fm_type type, fm_reduction reduction)
{
    return reduction == FM_REDUCE_SUM ? type != FM_FLOAT32 : fm_has_keys(device, type);
}

fm_status fm_reduce_compile(fm_device *device, fm_type type, fm_reduction reduction,
                            fm_program *programs[2])
{
    bool words = works_in_words(device, type, reduction);
    for (int later = 0; later < 2; later++)
        FM_TRY(fm_element_program(
            device, "reduce/tree.glsl", type, words,
            (fm_define[]){ { "SUM", reduction == FM_REDUCE_SUM },
                           { "LARGEST", reduction == FM_REDUCE_MAX && !later },
                           { "FIRST", !later || (reduction == FM_REDUCE_SUM && !words) },
                           { "SIDE", tree_side(device) },
                           { "FM_NUMBERS", reduction == FM_REDUCE_SUM ? 1 : 4 },
                           { 0 } },
            &programs[later]));
    return FM_OK;
}

typedef union item {
    float reals[4];
    uint32_t words[4];
} item;

static fm_status reduce_tile(const fm_array *array, size_t tile, fm_reduction reduction,
                             item *result)
{
    fm_device *device = array->device;
    fm_program *programs[2];
    FM_TRY(fm_reduce_compile(device, array->type, reduction, programs));
    int side = tree_side(device);
    bool words = works_in_words(device, array->type, reduction);
    fm_texture source = array->grid.textures[tile], level = { 0 };
    fm_pass pass = { programs[0],
                     { { "source", &source } },
                     .cost = 2 * side * side * FM_FETCH_COST };
    fm_describe_tile(&pass, array, tile);
    fm_status status;
    do {
        fm_texture next;
        status = fm_texture_new_as(
            device, &next, FM_DIVIDE_UP(source.width, side), FM_DIVIDE_UP(source.height, side),
            reduction == FM_REDUCE_SUM && !words ? 1 : 4, words ? FM_WORD : FM_SINGLE);
        pass.uniforms[FM_ELEMENT_UNIFORMS] =
            (fm_uniform){ "stride", { (float)next.width, (float)next.height } };
        if (status == FM_OK)
            status = fm_draw_whole(device, &pass, &next);
        fm_texture_free(device, &level);
        source = level = next;
        pass.program = programs[1];
        fm_describe_texture(&pass, &source);
    } while (status == FM_OK && level.width * level.height > 1);
    if (status == FM_OK)
        status = fm_texture_read(device, &level, fm_whole(&level), result, 1);
    fm_texture_free(device, &level);
    return status;
}

/* The element itself is read, so that it comes back bit for bit. */
static fm_status consider(const fm_array *array, size_t tile, fm_reduction reduction, item best,
                          fm_reduced *result)
{
    const fm_texture *texture = &array->grid.textures[tile];
    bool words = fm_has_keys(array->device, array->type);
    double y = words ? best.words[1] : (double)best.reals[1],
           x = words ? best.words[2] : (double)best.reals[2], value;
    if (!(x >= 0 && x < texture->width && y >= 0 && y < texture->height))
        return FM_FAIL(FM_E_WRONG_ANSWER, "%s drew nonsense", array->device->name);
    FM_TRY(fm_read_element(array->device, texture, array->type, (int)x, (int)y, &value));
    bool is_better = isnan(value) ||
                     (reduction == FM_REDUCE_MIN ? value < result->value : value > result->value);
    if (tile == 0 || (is_better && !isnan(result->value)))
        *result = (fm_reduced){
            value, array->type ? (int64_t)value : 0,
            fm_row_start(&array->layout, tile * (size_t)array->layout.side + (size_t)y) + (size_t)x
        };
    return FM_OK;
}

fm_status fm_reduce_array(const fm_array *array, fm_reduction reduction, fm_reduced *result)
{
    *result = (fm_reduced){ 0 };
    for (size_t tile = 0; tile < array->layout.tile_count; tile++) {
        item found;
        FM_TRY(reduce_tile(array, tile, reduction, &found));
        if (reduction != FM_REDUCE_SUM)
            FM_TRY(consider(array, tile, reduction, found, result));
        else if (array->type == FM_FLOAT32)
            result->value += (double)found.reals[0];
        else
            result->integer += (int64_t)((uint64_t)found.words[1] << 32 | found.words[0]);
    }
    if (reduction == FM_REDUCE_SUM)
        result->value = array->type ? (double)result->integer : (double)(float)result->value;
    return FM_OK;
}
