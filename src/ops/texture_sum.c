#include "ops/texture_sum.h"

fm_status fm_texture_sum_compile(fm_device *device, fm_program **program)
{
    return fm_program_get(device, "reduce/shrink.glsl", (fm_define[]){ { "FM_NUMBERS", 4 }, { 0 } },
                          program);
}

fm_status fm_texture_shrink(fm_device *device, const fm_texture *source, int width, int height,
                            fm_texture *sums)
{
    FM_TRY(fm_texture_new(device, sums, FM_DIVIDE_UP(width, 4), FM_DIVIDE_UP(height, 4), 4));
    fm_pass pass = { .inputs = { { "source", source } },
                     .uniforms = { { "extent", { (float)width, (float)height } } },
                     .targets = sums,
                     .target_count = 1,
                     .area = fm_whole(sums),
                     .cost = 17 * FM_FETCH_COST };
    FM_TRY(fm_texture_sum_compile(device, &pass.program));
    return fm_pass_run(device, &pass);
}

fm_status fm_texture_sum(fm_device *device, const fm_texture *source, int width, int height,
                         double totals[4])
{
    if (width == 1 && height == 1) {
        float texel[4];
        FM_TRY(fm_texture_read(device, source, (fm_rect){ 0, 0, 1, 1 }, texel, 1));
        for (int channel = 0; channel < 4; channel++)
            totals[channel] += (double)texel[channel];
        return FM_OK;
    }
    fm_texture sums;
    fm_status status = fm_texture_shrink(device, source, width, height, &sums);
    if (status == FM_OK)
        status = fm_texture_sum(device, &sums, sums.width, sums.height, totals);
    fm_texture_free(device, &sums);
    return status;
}
