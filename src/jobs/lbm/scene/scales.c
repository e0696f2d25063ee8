#include "jobs/lbm/scene/scales.h"

fm_scale fm_speed_scale(const fm_scene *scene)
{
    double fastest = fmax(fm_scene_peak_speed(scene), scene->outline.levels ? 2 * scene->speed : 0);
    if (scene->desc.force[0] != 0 || scene->desc.force[1] != 0)
        fastest = fmax(fastest, 1.5 * scene->speed);
    return (fm_scale){ scene->si ? "speed (m/s)" : "speed (cells per step)", 0,
                       fm_round_up_for_scale(fastest * fm_speed_unit(scene)) };
}

fm_scale fm_vorticity_scale(const fm_scene *scene)
{
    double top = fm_round_up_for_scale(fmin(15, fmax(6, sqrt(scene->reynolds) / 3)) * scene->speed /
                                       scene->length / scene->dt);
    return (fm_scale){ scene->si ? "vorticity (1/s)" : "vorticity (per step)", -top, top };
}

/* A slow flow's pressure comes from its viscosity, and a fast one's from its inertia. */
fm_scale fm_pressure_scale(const fm_scene *scene)
{
    double top = fm_round_up_for_scale((2 + 50 / scene->reynolds) * scene->density *
                                       pow(scene->speed * fm_speed_unit(scene), 2));
    return (fm_scale){ scene->si ? "pressure (Pa)" : "pressure (lattice units)", -top, top };
}
