/* The live window's shaders, for `selftest`, which needs no display to check them. */

#include <math.h>

#include "device/tuner.h"
#include "live/sample.h"
#include "live/subject.h"

static fm_status compile(fm_device *device)
{
    fm_program *program;
    for (int measure = 0; measure <= FM_CURL_OF_VELOCITY; measure++)
        FM_TRY(fm_sample_compile(device, (fm_measure_kind)measure, &program));
    FM_TRY(fm_screen_compile(device, false, &program, &program));
    FM_TRY(fm_screen_compile(device, true, &program, &program));
    if (device->caps.vertex_textures)
        FM_TRY(fm_program_for_points(device, "live/dots.vert", "live/dots.glsl", &program));
    return fm_slicer_compile(device);
}

/* A fluid that turns as a whole has twice its rate of turning as its curl. */
static fm_status find_curl(fm_device *device, fm_grid *velocity, fm_samples *samples)
{
    const float turning[4][4] = { { 0, 0 }, { 0, 3 }, { -3, 0 }, { -3, 3 } };
    float curl[4];
    FM_TRY(fm_grid_new(device, velocity, (fm_grid_desc){ { 2, 2 }, .channels = 4 }));
    FM_TRY(fm_grid_write(device, velocity, 0, 0, 4, turning));
    FM_TRY(
        fm_sample_grid(device, samples, velocity, 0, (fm_quantity){ FM_CURL_OF_VELOCITY, 0, 1 }));
    FM_TRY(fm_texture_read(device, &samples->values, fm_whole(&samples->values), curl, 2));
    for (int i = 0; i < 4; i++)
        if (!(fabsf(curl[i] - 6) < 0.01F))
            return FM_FAIL(FM_E_WRONG_ANSWER, "live got a known curl wrong");
    return FM_OK;
}

static fm_status check(fm_device *device, int variant)
{
    (void)variant;
    FM_TRY(compile(device));
    if (device->compile_only)
        return FM_OK;
    fm_grid velocity = { 0 };
    fm_samples samples = { { 0 } };
    fm_status status = find_curl(device, &velocity, &samples);
    fm_grid_free(device, &velocity);
    fm_texture_free(device, &samples.values);
    return status;
}

const fm_job fm_live_job = { "live", 1, fm_only_variant, .check = check };
