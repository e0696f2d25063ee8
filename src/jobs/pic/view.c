/* A plasma in the live window: its phase space, charge and field. */

#include <math.h>
#include <stdio.h>

#include "jobs/pic/pic.h"
#include "live/sample.h"
#include "live/subject.h"

typedef struct fm_live_plasma {
    fm_subject subject;
    fm_pic *pic;
    fm_deposit phase_space;
    fm_samples samples;
    char title[64];
} fm_live_plasma;

static fm_status look_at_phase_space(fm_live_plasma *plasma, fm_view *view)
{
    fm_pic *pic = plasma->pic;
    fm_deposit *picture = &plasma->phase_space;
    double fastest = fm_plasma_fastest_shown(&pic->desc), density = 0;

    for (int i = 0; i < fm_species_count(&pic->desc); i++)
        density += pic->desc.species[i].density;
    FM_TRY(fm_pic_deposit_phase_space(pic, picture));
    snprintf(plasma->title, sizeof plasma->title, "x and vx to %.3g: log10 of density / mean",
             fastest);
    view->scale = (fm_scale){ plasma->title, -2.5, 1.5 };
    return fm_sample_grid(pic->device, &plasma->samples, &picture->sums, 0,
                          (fm_quantity){ FM_LOG10_OF_CHANNEL, 3, 1 / density });
}

static fm_status look(fm_subject *subject, int field, fm_view *view)
{
    static const struct {
        const char *title;
        int texture, channel;
    } grids[] = { { "electric field along x", FM_FIELD_X, 0 },
                  { "density of charge", FM_FIELD_TOTALS, 1 },
                  { "electric field along y", FM_FIELD_Y, 0 } };
    fm_live_plasma *plasma = (fm_live_plasma *)subject;
    fm_pic *pic = plasma->pic;
    *view = (fm_view){ &plasma->samples.values };
    if (field-- == 0)
        return look_at_phase_space(plasma, view);
    view->scale.title = grids[field].title;
    view->is_curve = fm_pic_dimensions(&pic->desc) == 1;
    FM_TRY(fm_pic_find_field(pic));
    return fm_sample_grid(pic->device, &plasma->samples, &pic->field.cells, grids[field].texture,
                          (fm_quantity){ FM_OF_CHANNEL, grids[field].channel, 1 });
}

static void release(fm_subject *subject)
{
    fm_deposit_free(NULL, &((fm_live_plasma *)subject)->phase_space);
}

fm_status fm_pic_watch(fm_pic *pic, fm_subject **subject)
{
    fm_live_plasma *plasma = malloc(sizeof *plasma);
    if (!plasma)
        return FM_OUT_OF_MEMORY();
    const fm_pic_desc *desc = &pic->desc;
    int dimensions = fm_pic_dimensions(desc);
    double shape = dimensions == 1 ? 0.6 : fmin(1.5, fmax(0.25, desc->box[1] / desc->box[0]));
    *plasma = (fm_live_plasma){ { pic->device, 2 + dimensions, shape, 1, look, .release = release },
                                pic };
    *subject = &plasma->subject;
    return FM_OK;
}
