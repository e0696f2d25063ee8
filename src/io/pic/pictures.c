#include "io/pic/pictures.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/pic/scene.h"
#include "io/pictures/chart.h"
#include "io/pictures/plot.h"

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
    for (int i = 0; i < desc->species_count; i++) {
        const fm_species *s = &desc->species[i];
        double sloshing =
            fabs(s->amplitude) * fm_plasma_frequency(desc) * desc->size[0] / (2 * M_PI);
        fastest =
            fmax(fastest, fmax(3 * fabs(s->drift[0]), fabs(s->drift[0]) + 5 * s->thermal_speed) +
                              1.5 * sloshing);
    }
    return fastest > 0 ? fastest : 1;
}

int fm_plasma_phase_space_side(const fm_pic *pic)
{
    return FM_MIN(pic->device->caps.max_texture,
                  (int)fmax(32, fmin(512, sqrt((double)fm_pic_particles(&pic->desc)))));
}

fm_status fm_plasma_save_phase_space(const char *path, fm_pic *pic)
{
    double fastest = fm_plasma_fastest_shown(&pic->desc);
    int side = fm_plasma_phase_space_side(pic);
    const int cells[] = { side, side };
    size_t count = (size_t)side * (size_t)side;
    float *density = calloc(count, sizeof *density);
    if (!density)
        return FM_OUT_OF_MEMORY(&pic->device->error);
    fm_status status =
        fm_pic_read_phase_space(pic, cells, (double[]){ -fastest, fastest }, density);
    float peak = (float)largest_of(density, count);
    for (size_t i = 0; i < count; i++)
        density[i] = fmaxf(0, 4 + log10f(density[i] / peak));
    caption words = caption_of(pic);
    if (status == FM_OK)
        status = fm_plot_save(
            path,
            &(fm_plot){
                side, side, density, .scale = { "log10 of the density, with its peak at 4", 0, 4 },
                .caption = words.text,
                .axes = (fm_axis[]){ { "x", 0, pic->desc.size[0] }, { "vx", -fastest, fastest } },
                .shape = 0.6 },
            &pic->device->error);
    free(density);
    return status;
}

typedef struct line {
    const fm_pic_desc *desc;
    const float *field;
} line;

static void find_point(const void *user, int curve, size_t index, double point[2])
{
    const line *l = user;
    (void)curve;
    point[0] = (double)index / l->desc->cells[0] * l->desc->size[0];
    point[1] = (double)l->field[index % (size_t)l->desc->cells[0]];
}

fm_status fm_plasma_save_field(const char *path, const fm_pic *pic, const float *field)
{
    const fm_pic_desc *desc = &pic->desc;
    size_t cells = (size_t)desc->cells[0] * (size_t)desc->cells[1];
    bool along_y =
        largest_of(field + cells, cells) > 2 * largest_of(field, cells) && desc->cells[1] > 1;
    field += along_y ? cells : 0;
    double top = fm_round_up_for_scale(1.01 * largest_of(field, cells));
    caption words = caption_of(pic);
    if (fm_pic_dimensions(desc) == 1)
        return fm_chart_save(
            path,
            (fm_chart){ { { "x", 0, desc->size[0] }, { "electric field", -top, top } },
                        .caption = words.text,
                        .count = (size_t)desc->cells[0] + 1,
                        .find_point = find_point,
                        .user = &(line){ desc, field } },
            &pic->device->error);
    return fm_plot_save(
        path,
        &(fm_plot){
            desc->cells[0], desc->cells[1], field,
            .scale = { along_y ? "electric field along y" : "electric field along x", -top, top },
            .caption = words.text,
            .axes = (fm_axis[]){ { "x", 0, desc->size[0] }, { "y", 0, desc->size[1] } },
            .shape = desc->size[1] / desc->size[0] },
        &pic->device->error);
}
