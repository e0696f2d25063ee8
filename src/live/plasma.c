#include "live/plasma.h"

#include <math.h>
#include <stdio.h>

#include "io/pic/pictures.h"

static fm_status look_at_phase_space(fm_live_plasma *plasma, fm_view *view)
{
    fm_pic *pic = plasma->pic;
    fm_deposit *picture = &plasma->phase_space;
    double fastest = fm_plasma_fastest_shown(&pic->desc), density = 0;
    int side = fm_plasma_phase_space_side(pic);
    for (int i = 0; i < pic->desc.species_count; i++)
        density += pic->desc.species[i].density;
    if (!picture->device)
        FM_TRY(fm_deposit_start(picture, pic->device, (int[]){ side, side }, 0));
    FM_TRY(fm_pic_deposit_phase_space(pic, picture, (double[]){ -fastest, fastest }));
    snprintf(plasma->title, sizeof plasma->title, "x and vx to %.3g: log10 of density / mean",
             fastest);
    view->scale = (fm_scale){ plasma->title, -2.5, 1.5 };
    return fm_sample_whole(pic->device, &plasma->samples, &picture->sums,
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
    return fm_sample_whole(pic->device, &plasma->samples, &pic->field.cells[grids[field].texture],
                           (fm_quantity){ FM_OF_CHANNEL, grids[field].channel, 1 });
}

fm_subject *fm_watch_plasma(fm_live_plasma *plasma, fm_pic *pic)
{
    const fm_pic_desc *desc = &pic->desc;
    int dimensions = fm_pic_dimensions(desc);
    double shape = dimensions == 1 ? 0.6 : fmin(1.5, fmax(0.25, desc->size[1] / desc->size[0]));
    *plasma = (fm_live_plasma){ { pic->device, 2 + dimensions, shape, 1, look }, pic };
    return &plasma->subject;
}
