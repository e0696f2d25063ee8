#include "device/texture_sum.h"

fm_status fm_texture_sum_compile(fm_device *device, fm_program **program)
{
    return fm_program_get(device, "reduce/shrink.glsl", (fm_define[]){ { "FM_NUMBERS", 4 }, { 0 } },
                          program);
}

fm_status fm_texture_shrink(fm_device *device, const fm_texture *source, fm_rect area,
                            fm_texture *sums)
{
    FM_TRY(
        fm_texture_new(device, sums, FM_DIVIDE_UP(area.width, 4), FM_DIVIDE_UP(area.height, 4), 4));
    fm_pass pass = { .inputs = { { "source", source } },
                     .uniforms = { { "corner", { (float)area.x, (float)area.y } },
                                   { "extent", { (float)area.width, (float)area.height } } },
                     .targets = sums,
                     .target_count = 1,
                     .area = fm_whole(sums),
                     .cost = 17 * FM_FETCH_COST };
    FM_TRY(fm_texture_sum_compile(device, &pass.program));
    return fm_pass_run(device, &pass);
}

fm_status fm_texture_sum(fm_device *device, const fm_texture *source, fm_rect area,
                         double totals[4])
{
    if (area.width == 1 && area.height == 1) {
        float texel[4] = { 0 };
        FM_TRY(fm_texture_read(device, source, area, texel, 1));
        for (int channel = 0; channel < 4; channel++)
            totals[channel] += (double)texel[channel];
        return FM_OK;
    }
    fm_texture sums;
    fm_status status = fm_texture_shrink(device, source, area, &sums);
    if (status == FM_OK)
        status = fm_texture_sum(device, &sums, fm_whole(&sums), totals);
    fm_texture_free(device, &sums);
    return status;
}
