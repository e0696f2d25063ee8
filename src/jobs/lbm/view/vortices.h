/* A shaded view of the body and its vortices; see glsl/vortices/. */
#ifndef FM_JOBS_LBM_VIEW_VORTICES_H
#define FM_JOBS_LBM_VIEW_VORTICES_H

#include "device/pass.h"
#include "jobs/lbm/unstable.h"
#include "live/subject.h"

/* Every so many cells of a box, in a texture as glsl/vortices/volume.glsl has it. */
typedef struct fm_volume {
    fm_box box;
    int stride, size[3], columns;
    fm_texture corners;
} fm_volume;

/* It starts zeroed. */
typedef struct fm_vortices {
    fm_volume flow, body;
    fm_texture criterion;
    double level;  /* of Q, on the surface that is shown */
    int64_t steps; /* of the flow, when that was last looked at */
    fm_texture hits[2], speeds, overlay;
} fm_vortices;

/* volumes.c: brings them up to date with the flow. */
fm_status fm_vortices_survey(fm_vortices *vortices, const fm_scene *scene, fm_lbm *lbm);
/* Gives the pass that input, and its first two uniforms. */
void fm_pass_volume(fm_pass *pass, const fm_volume *volume, const fm_texture *texture);

/* vortices.c. The subject has the camera. */
fm_status fm_vortices_look(fm_vortices *vortices, const fm_scene *scene, fm_lbm *lbm,
                           const fm_subject *subject, fm_view *view);
void fm_vortices_free(fm_device *device, fm_vortices *vortices);

/* view.c: for a caller that has no window. */
fm_status fm_render_vortices(fm_flow *flow, const double orbit[2], const double range[2],
                             fm_rendering *picture);

#endif
