#include "sim/pic/field.h"

#include <math.h>
#include <stdlib.h>

#include "ops/layer_sum.h"

fm_status fm_field_compile(fm_device *device)
{
    fm_program *program;
    FM_TRY(fm_fft_compile(device, 4, &program));
    FM_TRY(fm_program_get(device, "pic/solve.glsl", NULL, &program));
    return fm_program_get(device, "pic/spread.glsl", NULL, &program);
}

/* The waves of centred differences, which ring less than exact derivatives would. */
void fm_field_response(const fm_pic_desc *desc, int waves_x, int waves_y, double response[2])
{
    double squared = 0;
    for (int axis = 0; axis < 2; axis++) {
        double cell = desc->size[axis] / desc->cells[axis];
        double angle = 2 * M_PI * (axis ? waves_y : waves_x) / desc->cells[axis];
        squared += pow(2 * sin(angle / 2) / cell, 2);
        response[axis] = sin(angle) / cell;
    }
    for (int axis = 0; axis < 2; axis++)
        response[axis] = squared > 0 ? response[axis] / squared : 0;
}

static fm_status write_response(fm_field *field, const fm_pic_desc *desc)
{
    int width = desc->cells[0];
    double cells = (double)width * desc->cells[1];
    float(*row)[4] = calloc((size_t)width, sizeof *row);
    fm_status status = row ? FM_OK : FM_OUT_OF_MEMORY(&field->fft.device->error);
    for (int y = 0; y < desc->cells[1] && status == FM_OK; y++) {
        for (int x = 0; x < width; x++) {
            double response[2];
            fm_field_response(desc, x, y, response);
            row[x][0] = (float)(response[1] / cells);
            row[x][1] = (float)(-response[0] / cells);
        }
        status = fm_texture_write(field->fft.device, &field->response, (fm_rect){ 0, y, width, 1 },
                                  row, (size_t)width);
    }
    free(row);
    return status;
}

fm_status fm_field_start(fm_field *field, fm_device *device, const fm_pic_desc *desc)
{
    int width = desc->cells[0], height = desc->cells[1];
    *field = (fm_field){ 0 };
    FM_TRY(fm_fft_start(&field->fft, device, (int[]){ width, height, 1 }, width));
    FM_TRY(fm_texture_new(device, &field->response, width, height, 4));
    for (size_t i = 0; i < FM_COUNT(field->waves); i++)
        FM_TRY(fm_texture_new(device, &field->waves[i], width, height, 4));
    for (size_t i = 0; i < FM_COUNT(field->cells); i++)
        FM_TRY(fm_texture_new(device, &field->cells[i], width, height, 4));
    return write_response(field, desc);
}

void fm_field_free(fm_field *field)
{
    fm_device *device = field->fft.device;
    fm_texture_free(device, &field->response);
    for (size_t i = 0; i < FM_COUNT(field->waves); i++)
        fm_texture_free(device, &field->waves[i]);
    for (size_t i = 0; i < FM_COUNT(field->cells); i++)
        fm_texture_free(device, &field->cells[i]);
    fm_fft_free(&field->fft);
}

fm_status fm_field_solve(fm_field *field, const fm_pic_desc *desc, const fm_texture *density)
{
    fm_device *device = field->fft.device;
    fm_pass pass = { .inputs = { { "charge", &field->waves[0] },
                                 { "response", &field->response },
                                 { "field", &field->waves[1] },
                                 { "density", density } },
                     .uniforms = { { "axes", { 1, (float)fm_pic_dimensions(desc) - 1 } } },
                     .targets = &field->waves[1],
                     .target_count = 1,
                     .area = fm_whole(density),
                     .cost = 8 * FM_FETCH_COST };
    /* The sum of one layer is a copy, which the transform may overwrite. */
    FM_TRY(fm_sum_layers(device, false, density, 1, &field->waves[0], pass.area));
    FM_TRY(fm_fft_run(&field->fft, &field->waves[0], false));
    FM_TRY(fm_program_get(device, "pic/solve.glsl", NULL, &pass.program));
    FM_TRY(fm_pass_run(device, &pass));
    FM_TRY(fm_fft_run(&field->fft, &field->waves[1], true));
    pass.targets = field->cells;
    pass.target_count = FM_COUNT(field->cells);
    FM_TRY(fm_program_get(device, "pic/spread.glsl", NULL, &pass.program));
    return fm_pass_run(device, &pass);
}
