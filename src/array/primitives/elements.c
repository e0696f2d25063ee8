/* The host's side of glsl/prelude/element.glsl. */
#include "array/primitives/primitives.h"

bool fm_has_keys(const fm_device *device, fm_type type)
{
    return type != FM_FLOAT32 || (device->caps.float_bits && device->caps.glsl >= 130);
}

fm_status fm_element_program(fm_device *device, const char *file, fm_type type, bool writes_words,
                             const fm_define *defines, fm_program **program)
{
    fm_define all[9] = { { "TYPE", (int)type },
                         { "FM_WORDS", writes_words },
                         { "KEYS", fm_has_keys(device, type) } };
    for (int i = 0; defines && defines[i].name; i++)
        all[3 + i] = defines[i];
    return fm_program_get(device, file, all, program);
}

void fm_describe_texture(fm_pass *pass, const fm_texture *texture)
{
    pass->uniforms[0] = (fm_uniform){ "extent", { (float)texture->width, (float)texture->height } };
    pass->uniforms[1] = (fm_uniform){ "short_share", { 0 } };
    pass->uniforms[2] = (fm_uniform){ "short_phase", { 0 } };
    pass->uniforms[3] = (fm_uniform){ "short_length", { 0 } };
}

/* Numbers past the tile are cut down, so that they stay exact on any chip. */
void fm_describe_tile(fm_pass *pass, const fm_array *array, size_t tile)
{
    const fm_layout *layout = &array->layout;
    size_t side = (size_t)layout->side, first = layout->runs - 1 - tile * side % layout->runs;
    float per_row = 1 / (float)FM_MIN(layout->runs, 2 * side);
    fm_describe_texture(pass, &array->grid.textures[tile]);
    pass->uniforms[1].value[0] = per_row;
    pass->uniforms[2].value[0] = 1 + (0.5F - (float)FM_MIN(first, side)) * per_row;
    pass->uniforms[3].value[0] = (float)layout->last_width;
}

fm_status fm_draw_whole(fm_device *device, fm_pass *pass, const fm_texture *target)
{
    pass->targets = target;
    pass->target_count = 1;
    pass->area = fm_whole(target);
    return fm_pass_run(device, pass);
}

fm_status fm_read_element(fm_device *device, const fm_texture *texture, fm_type type, int x, int y,
                          double *value)
{
    union {
        float real[4];
        int32_t integer;
        uint32_t word;
    } texel;
    FM_TRY(fm_texture_read(device, texture, (fm_rect){ x, y, 1, 1 }, &texel, 1));
    *value = type == FM_FLOAT32 ? (double)texel.real[0]
             : type == FM_INT32 ? (double)texel.integer
                                : texel.word;
    return FM_OK;
}
