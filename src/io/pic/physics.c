/* Checkpoints hold these words and are compared by them, so a change here is a new format. */
#include "io/pic/scene.h"

json_t *fm_plasma_physics(const fm_pic_desc *desc)
{
    json_t *physics =
        json_pack("{so so so so}", "grid", json_sprintf("%dx%d", desc->cells[0], desc->cells[1]),
                  "box", json_sprintf("%.9g by %.9g", desc->size[0], desc->size[1]), "time step",
                  json_sprintf("%.9g", desc->dt), "number of species",
                  json_sprintf("%d", desc->species_count));
    for (int i = 0; i < desc->species_count; i++) {
        const fm_species *s = &desc->species[i];
        char key[32];
        snprintf(key, sizeof key, "species %d", i + 1);
        json_object_set_new(
            physics, key,
            json_sprintf(
                "%.0f particles of charge %.9g, mass %.9g, density %.9g, thermal speed %.9g, "
                "drift (%.9g, %.9g), amplitude %.9g and mode (%d, %d)",
                (double)s->particles, s->charge, s->mass, s->density, s->thermal_speed, s->drift[0],
                s->drift[1], s->amplitude, s->mode[0], s->mode[1]));
    }
    return physics;
}
