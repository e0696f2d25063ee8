#include "core/scatter.h"

#include <epoxy/gl.h>
#include <math.h>
#include <stdlib.h>

enum {
    MOST_IN_A_DRAW = 1 << 18
};

/* GLSL 1.20 has no gl_VertexID, so the numbers come from a buffer. */
static fm_status make_numbers(fm_device *device)
{
    if (device->point_numbers)
        return FM_OK;
    float *numbers = malloc(MOST_IN_A_DRAW * sizeof *numbers);
    if (!numbers)
        return FM_OUT_OF_MEMORY(&device->error);
    for (int i = 0; i < MOST_IN_A_DRAW; i++)
        numbers[i] = (float)i;
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, MOST_IN_A_DRAW * sizeof *numbers, numbers, GL_STATIC_DRAW);
    free(numbers);
    FM_TRY(fm_device_check(device));
    device->point_numbers = buffer;
    return FM_OK;
}

static void draw_from(GLuint buffer, GLint components)
{
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, components, GL_FLOAT, GL_FALSE, 0, NULL);
}

/* As many as the batch has room for. */
static fm_status draw_points(fm_device *device, const fm_pass *pass, int *first, int count)
{
    fm_program *program = pass->program;
    int most = (int)fmin(MOST_IN_A_DRAW, fmax(256, fm_batch_capacity(program) / pass->cost / 4));
    FM_TRY(fm_pass_bind(device, pass));
    GLint location = glGetUniformLocation(program->id, "fm_first_point");
    glScissor(0, 0, pass->targets->width, pass->targets->height);
    glBlendFunc(GL_ONE, GL_ONE);
    glEnable(GL_BLEND);
    draw_from(device->point_numbers, 1);
    for (int points; (points = FM_MIN(most, count - *first)) > 0 &&
                     fm_batch_has_room(device, program, points * pass->cost);
         *first += points) {
        fm_batch_add(device, program, points * pass->cost);
        glUniform1fv(location, 1, &(float){ (float)*first });
        glDrawArrays(GL_POINTS, 0, points);
        device->progress.done += pass->progress * points / count;
    }
    draw_from(device->corners, 2);
    glDisable(GL_BLEND);
    return FM_OK;
}

fm_status fm_scatter(fm_device *device, const fm_pass *pass, int count)
{
    FM_TRY(make_numbers(device));
    for (int first = 0;;) {
        FM_TRY(draw_points(device, pass, &first, count));
        if (first == count)
            return FM_OK;
        FM_TRY(fm_batch_finish(device));
    }
}

static fm_status add_three(fm_device *device, fm_pass *pass, fm_texture textures[2], float sum[4])
{
    const float terms[3][4] = { { 1000 }, { -3 }, { 0x1p-14F } };
    FM_TRY(fm_texture_new(device, &textures[0], 3, 1, 4));
    FM_TRY(fm_texture_new(device, &textures[1], 1, 1, 4));
    FM_TRY(fm_texture_write(device, &textures[0], fm_whole(&textures[0]), terms, 3));
    FM_TRY(fm_texture_clear(device, &textures[1]));
    FM_TRY(fm_scatter(device, pass, 3));
    return fm_texture_read(device, &textures[1], fm_whole(&textures[1]), sum, 1);
}

fm_status fm_check_scatter(fm_device *device)
{
    if (!device->caps.vertex_textures)
        return FM_FAIL(
            &device->error, FM_E_UNSUPPORTED,
            "scattering needs profile gl3 or gl2, and vertex shaders that read textures");
    fm_texture textures[2] = { { 0 } };
    fm_pass pass = {
        .inputs = { { "terms", textures } }, .targets = &textures[1], .target_count = 1, .cost = 1
    };
    FM_TRY(
        fm_program_for_points(device, "probe/scatter.vert", "probe/scatter.glsl", &pass.program));
    if (device->compile_only)
        return FM_OK;
    float sum[4] = { 0 };
    fm_status status = add_three(device, &pass, textures, sum);
    fm_texture_free(device, &textures[0]);
    fm_texture_free(device, &textures[1]);
    if (status == FM_E_DRIVER || (status == FM_OK && sum[0] != 997 + 0x1p-14F))
        return FM_FAIL(&device->error, FM_E_UNSUPPORTED,
                       "scattering needs blending in float32, which %s lacks", device->name);
    return status;
}
