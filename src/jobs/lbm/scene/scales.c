#include "jobs/lbm/scene/scales.h"

/* A slow flow's pressure comes from its viscosity, and a fast one's from its inertia. */
fm_scale fm_scene_scale(const fm_scene *scene, fm_flow_picture picture)
{
    const fm_domain *domain = &scene->domain;
    fm_scale scale = { scene->si ? "speed (m/s)" : "speed (cells per step)" };
    double top = fmax(fm_scene_peak_speed(scene), (!domain->levels    ? 0
                                                   : fm_is_3d(domain) ? 1.5
                                                                      : 2) *
                                                      scene->speed);
    top = fm_speed_unit(scene) *
          (fm_length_of(domain->force) > 0 ? fmax(top, 1.5 * scene->speed) : top);
    if (picture == FM_SHOW_VORTICITY) {
        scale.title = scene->si ? "vorticity (1/s)" : "vorticity (per step)";
        top =
            fmin(15, fmax(6, sqrt(scene->reynolds) / 3)) * scene->speed / scene->length / scene->dt;
    } else if (picture == FM_SHOW_VORTICES) {
        scale.title =
            scene->si ? "vortices (Q), by speed (m/s)" : "vortices (Q), by speed (cells per step)";
    } else if (picture == FM_SHOW_PRESSURE) {
        scale.title = scene->si ? "pressure (Pa)" : "pressure (lattice units)";
        top = (fm_is_3d(domain) ? 0.5 : 1) * (2 + 50 / scene->reynolds) * pow(scene->speed, 2) *
              fm_pressure_unit(scene);
    }
    scale.high = scene->speed_is_a_guess ? 0 : fm_round_up_for_scale(top);
    scale.low = picture == FM_SHOW_VORTICITY || picture == FM_SHOW_PRESSURE ? -scale.high : 0;
    return scale;
}
