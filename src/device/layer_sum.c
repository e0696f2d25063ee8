#include "device/layer_sum.h"

enum {
    TERMS = 8
};

fm_status fm_planes_new(fm_device *device, fm_texture *planes, bool extended, int width, int height)
{
    for (int i = 0; i < fm_planes(extended); i++)
        FM_TRY(fm_texture_new(device, &planes[i], width, height, 4));
    return FM_OK;
}

void fm_planes_free(fm_device *device, fm_texture *planes, bool extended)
{
    for (int i = 0; i < fm_planes(extended); i++)
        fm_texture_free(device, &planes[i]);
}

fm_status fm_layer_sum_compile(fm_device *device, bool extended, fm_program **program)
{
    return fm_program_get(
        device, "reduce/layers.glsl",
        (fm_define[]){ { "EXTENDED", extended }, { "TERMS", TERMS }, { "FM_NUMBERS", 3 }, { 0 } },
        program);
}

fm_status fm_sum_layers(fm_device *device, bool extended, const fm_texture *source, int layers,
                        const fm_texture *target, fm_rect area)
{
    int left = FM_DIVIDE_UP(layers, TERMS);
    fm_texture fewer[2] = { { 0 } };
    fm_rect drawn = left == 1 ? area : (fm_rect){ 0, 0, area.width, left * area.height };
    fm_pass pass = { .inputs = { { "source", source } },
                     .uniforms = { { "origin", { (float)drawn.x, (float)drawn.y } },
                                   { "stride", { (float)drawn.height } },
                                   { "rows", { (float)(layers * area.height) } } },
                     .targets = left == 1 ? target : fewer,
                     .target_count = fm_planes(extended),
                     .area = drawn,
                     .cost = (extended ? 5 : 1) * (TERMS + 1) * FM_FETCH_COST };
    FM_TRY(fm_layer_sum_compile(device, extended, &pass.program));
    if (left == 1)
        return fm_pass_run(device, &pass);
    fm_status status = fm_planes_new(device, fewer, extended, drawn.width, drawn.height);
    if (status == FM_OK)
        status = fm_pass_run(device, &pass);
    if (status == FM_OK)
        status = fm_sum_layers(device, extended, fewer, left, target, area);
    fm_planes_free(device, fewer, extended);
    return status;
}
