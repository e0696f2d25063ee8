/* A plasma as pictures. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "jobs/pic/pic.h"
#include "picture/chart.h"
#include "picture/plot.h"

typedef struct caption {
    char text[48];
} caption;

static caption caption_of(const fm_pic *pic)
{
    caption out;
    snprintf(out.text, sizeof out.text, "time %.6g", (double)pic->steps * pic->desc.dt);
    return out;
}

static double largest_of(const float *values, size_t count)
{
    float largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmaxf(largest, fabsf(values[i]));
    return fmax((double)largest, 1e-30);
}

/* From the scene, not the particles, so that frames can be compared. Trapping spreads a beam. */
double fm_plasma_fastest_shown(const fm_pic_desc *desc)
{
    double fastest = 0;
    for (int i = 0; i < fm_species_count(desc); i++) {
        const fm_species *s = &desc->species[i];
        double sloshing =
            fabs(s->amplitude) * fm_plasma_frequency(desc) * desc->box[0] / (2 * M_PI);
        fastest =
            fmax(fastest, fmax(3 * fabs(s->drift[0]), fabs(s->drift[0]) + 5 * s->thermal_speed) +
                              1.5 * sloshing);
    }
    return fastest > 0 ? fastest : 1;
}

/* A grid point shows as the middle of a pixel, and so half a cell higher than it is. */
fm_status fm_pic_deposit_phase_space(fm_pic *pic, fm_deposit *picture)
{
    int side = (int)fmin(fm_tile_side(pic->device),
                         fmax(32, fmin(512, sqrt((double)fm_pic_particles(&pic->desc)))));
    if (!picture->copies)
        FM_TRY(fm_deposit_start(pic->device, picture, (int[]){ side, side }, 0));
    return fm_deposit_run(pic->device, picture, &pic->desc, pic->particles,
                          (float[]){ 0, (float)(0.5 / fm_plasma_fastest_shown(&pic->desc)),
                                     0.5F - 0.5F / (float)side });
}

static fm_status draw_phase_space(fm_pic *pic, const fm_grid *sums, fm_image *image)
{
    double fastest = fm_plasma_fastest_shown(&pic->desc);
    int side = (int)sums->desc.size[0];
    size_t count = (size_t)side * (size_t)side;
    float *density = calloc(count, sizeof *density);
    if (!density)
        return FM_OUT_OF_MEMORY();
    fm_status status = fm_pic_read_channel(pic, sums, 0, 3, density);
    float peak = (float)largest_of(density, count);
    for (size_t i = 0; i < count; i++)
        density[i] = fmaxf(0, 4 + log10f(density[i] / peak));
    caption words = caption_of(pic);
    if (status == FM_OK)
        status = fm_plot_draw(
            &(fm_plot){
                side, side, density, .scale = { "log10 of the density, with its peak at 4", 0, 4 },
                .caption = words.text,
                .axes = (fm_axis[]){ { "x", 0, pic->desc.box[0] }, { "vx", -fastest, fastest } },
                .shape = 0.6 },
            image);
    free(density);
    return status;
}

fm_status fm_pic_draw_phase_space(fm_pic *pic, fm_image *image)
{
    fm_deposit picture = { 0 };
    FM_TRY(fm_device_enter(pic->device));
    fm_status status = fm_pic_deposit_phase_space(pic, &picture);
    if (status == FM_OK)
        status = draw_phase_space(pic, &picture.sums, image);
    fm_deposit_free(pic->device, &picture);
    return fm_device_leave(pic->device, status);
}

typedef struct line {
    const fm_pic_desc *desc;
    const float *field;
} line;

static void find_point(const void *user, int curve, size_t index, double point[2])
{
    const line *l = user;
    (void)curve;
    point[0] = (double)index / l->desc->cells[0] * l->desc->box[0];
    point[1] = (double)l->field[index % (size_t)l->desc->cells[0]];
}

fm_status fm_pic_draw_field(const fm_pic *pic, const float *field, fm_image *image)
{
    const fm_pic_desc *desc = &pic->desc;
    size_t cells = (size_t)desc->cells[0] * (size_t)desc->cells[1];
    bool along_y =
        desc->cells[1] > 1 && largest_of(field + cells, cells) > 2 * largest_of(field, cells);
    field += along_y ? cells : 0;
    double top = fm_round_up_for_scale(1.01 * largest_of(field, cells));
    caption words = caption_of(pic);
    if (fm_pic_dimensions(desc) == 1)
        return fm_chart_draw(
            (fm_chart){ { { "x", 0, desc->box[0] }, { "electric field", -top, top } },
                        .caption = words.text,
                        .count = (size_t)desc->cells[0] + 1,
                        .find_point = find_point,
                        .user = &(line){ desc, field } },
            image);
    return fm_plot_draw(
        &(fm_plot){
            desc->cells[0], desc->cells[1], field,
            .scale = { along_y ? "electric field along y" : "electric field along x", -top, top },
            .caption = words.text,
            .axes = (fm_axis[]){ { "x", 0, desc->box[0] }, { "y", 0, desc->box[1] } },
            .shape = desc->box[1] / desc->box[0] },
        image);
}
