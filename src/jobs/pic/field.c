#include "jobs/pic/field.h"

#include <math.h>
#include <stdlib.h>

#include "device/copy.h"

fm_status fm_field_compile(fm_device *device)
{
    fm_program *program;
    FM_TRY(fm_fft_compile(device, 4, false, &program));
    FM_TRY(fm_copy_compile(device, FM_COPY_TEXELS, &program));
    FM_TRY(fm_program_get(device, "pic/solve.glsl", NULL, &program));
    return fm_program_get(device, "pic/spread.glsl", NULL, &program);
}

/* The waves of centred differences, which ring less than exact derivatives would. */
void fm_field_response(const fm_pic_desc *desc, int waves_x, int waves_y, double response[2])
{
    double squared = 0;
    for (int axis = 0; axis < 2; axis++) {
        double cell = desc->box[axis] / desc->cells[axis];
        double angle = 2 * M_PI * (axis ? waves_y : waves_x) / desc->cells[axis];
        squared += pow(2 * sin(angle / 2) / cell, 2);
        response[axis] = sin(angle) / cell;
    }
    for (int axis = 0; axis < 2; axis++)
        response[axis] = squared > 0 ? response[axis] / squared : 0;
}

static fm_status write_response(fm_device *device, const fm_field *field, const fm_pic_desc *desc)
{
    size_t width = (size_t)desc->cells[0];
    double cells = (double)width * desc->cells[1];
    float(*row)[4] = calloc(width, sizeof *row);
    fm_status status = row ? FM_OK : FM_OUT_OF_MEMORY();
    for (int y = 0; y < desc->cells[1] && status == FM_OK; y++) {
        for (int x = 0; x < desc->cells[0]; x++) {
            double response[2];
            fm_field_response(desc, x, y, response);
            row[x][0] = (float)(response[1] / cells);
            row[x][1] = (float)(-response[0] / cells);
        }
        status = fm_grid_write(device, &field->response, 0, (size_t)y * width, width, row);
    }
    free(row);
    return status;
}

fm_status fm_field_start(fm_device *device, fm_field *field, const fm_pic_desc *desc)
{
    *field = (fm_field){ 0 };
    FM_TRY(fm_fft_start(device, &field->fft,
                        (size_t[]){ (size_t)desc->cells[0], (size_t)desc->cells[1], 1 }, 1));
    FM_TRY(fm_grid_new(device, &field->response, field->fft.numbers.desc));
    FM_TRY(fm_box_grid_new(device, &field->points, desc->cells, 1));
    FM_TRY(fm_box_grid_new(device, &field->cells, desc->cells, 3));
    return write_response(device, field, desc);
}

void fm_field_free(fm_device *device, fm_field *field)
{
    fm_grid_free(device, &field->response);
    fm_grid_free(device, &field->points);
    fm_grid_free(device, &field->cells);
    fm_fft_free(device, &field->fft);
}

/* A pass over each tile of the target, which reads the same tile of two other grids. */
static fm_status draw_tiles(fm_device *device, const char *file, fm_pass pass, const fm_grid *one,
                            const fm_grid *other, const fm_grid *target)
{
    FM_TRY(fm_program_get(device, file, NULL, &pass.program));
    pass.target_count = target->desc.planes;
    pass.cost = 8 * FM_FETCH_COST;
    for (size_t i = 0; i < target->tile_count; i++) {
        fm_tile tile = fm_grid_tile(target, i);
        pass.inputs[0].textures = &one->textures[i];
        pass.inputs[1].textures = &other->textures[i];
        pass.targets = tile.planes;
        pass.area = tile.own;
        FM_TRY(fm_pass_run(device, &pass));
    }
    return FM_OK;
}

fm_status fm_field_solve(fm_device *device, fm_field *field, const fm_pic_desc *desc,
                         const fm_grid *density)
{
    fm_fft_plan *fft = &field->fft;
    FM_TRY(fm_grid_copy(device, &(fm_copy){ FM_COPY_TEXELS, density, &fft->numbers }));
    FM_TRY(fm_fft_run(device, fft, false));
    FM_TRY(draw_tiles(device, "pic/solve.glsl",
                      (fm_pass){ .inputs = { { "charge" }, { "response" } } }, &fft->numbers,
                      &field->response, &fft->spare));
    fm_grid_swap(&fft->numbers, &fft->spare);
    FM_TRY(fm_fft_run(device, fft, true));
    FM_TRY(fm_grid_copy(device, &(fm_copy){ FM_COPY_TEXELS, &fft->numbers, &field->points }));
    FM_TRY(fm_grid_exchange(device, &field->points));
    return draw_tiles(
        device, "pic/spread.glsl",
        (fm_pass){ .inputs = { { "field" }, { "density" } },
                   .uniforms = { { "axes", { 1, (float)fm_pic_dimensions(desc) - 1 } } } },
        &field->points, density, &field->cells);
}
