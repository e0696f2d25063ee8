#include "live/bodies.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/scatter.h"
#include "core/tuner.h"
#include "io/nbody/picture.h"

fm_status fm_dots_compile(fm_device *device, fm_program **program)
{
    return fm_program_for_points(device, "live/dots.vert", "live/dots.glsl", program);
}

static fm_status count_on_device(fm_live_bodies *bodies, const int axes[2], double reach)
{
    const fm_nbody *nbody = bodies->nbody;
    fm_pass pass = { .inputs = { { "bodies", nbody->positions[nbody->current] } },
                     .uniforms = { { "across" }, { "upward" } },
                     .targets = &bodies->counts,
                     .target_count = 1,
                     .cost = 30 * FM_FETCH_COST };
    for (int i = 0; i < 2; i++)
        pass.uniforms[i].value[axes[i]] = (float)(nbody->units.length / reach);
    FM_TRY(fm_dots_compile(nbody->device, &pass.program));
    FM_TRY(fm_texture_clear(nbody->device, &bodies->counts));
    return fm_scatter(nbody->device, &pass, (int)nbody->desc.count);
}

/* A chip whose vertex shaders read no textures has no way to put a body in its place. */
static fm_status count_on_host(fm_live_bodies *bodies, const int axes[2], double reach)
{
    fm_nbody *nbody = bodies->nbody;
    size_t side = (size_t)bodies->counts.width;
    FM_TRY(fm_nbody_read_positions(nbody));
    fm_body centre = fm_centre_of(nbody->now, nbody->desc.count);
    float *counts = calloc(side * side, sizeof *counts);
    if (!counts)
        return FM_OUT_OF_MEMORY(&nbody->device->error);
    for (const fm_body *body = nbody->now; body < nbody->now + nbody->desc.count; body++) {
        double x = (body->position[axes[0]] - centre.position[axes[0]]) / reach / 2 + 0.5;
        double y = (body->position[axes[1]] - centre.position[axes[1]]) / reach / 2 + 0.5;
        if (x >= 0 && x < 1 && y >= 0 && y < 1)
            counts[(size_t)(y * (double)side) * side + (size_t)(x * (double)side)]++;
    }
    fm_status status =
        fm_texture_write(nbody->device, &bodies->counts, fm_whole(&bodies->counts), counts, side);
    free(counts);
    return status;
}

/* Few bodies get large dots. */
static fm_status start(fm_live_bodies *bodies)
{
    fm_device *device = bodies->subject.device;
    size_t count = bodies->nbody->desc.count;
    int side = FM_MIN(fm_most_shown(device), count > 50000 ? 640 : count > 100 ? 320 : 128);
    fm_status scatter = fm_check_scatter(device);
    FM_TRY(fm_rules_out_variant(scatter) ? FM_OK : scatter);
    bodies->can_scatter = scatter == FM_OK;
    return fm_texture_new(device, &bodies->counts, side, side, bodies->can_scatter ? 4 : 1);
}

static fm_status look(fm_subject *subject, int field, fm_view *view)
{
    static const int planes[][2] = { { 0, 1 }, { 0, 2 }, { 1, 2 } };
    fm_live_bodies *bodies = (fm_live_bodies *)subject;
    double reach = bodies->reach / subject->zoom;
    if (!bodies->counts.id)
        FM_TRY(start(bodies));
    FM_TRY((bodies->can_scatter ? count_on_device : count_on_host)(bodies, planes[field], reach));
    FM_TRY(fm_sample_whole(subject->device, &bodies->samples, &bodies->counts,
                           (fm_quantity){ FM_LOG10_OF_CHANNEL, 0, 1 }));
    snprintf(bodies->title, sizeof bodies->title, "%c-%c, %.3g wide: log10 of bodies",
             "xyz"[planes[field][0]], "xyz"[planes[field][1]], 2 * reach);
    size_t count = bodies->nbody->desc.count;
    double crowd = count > 20000 ? 1.5 : count > 1000 ? 0.5 : 0;
    *view = (fm_view){ &bodies->samples.values, NULL, { bodies->title, crowd - 2, crowd } };
    return FM_OK;
}

fm_subject *fm_watch_bodies(fm_live_bodies *bodies, fm_nbody *nbody)
{
    *bodies = (fm_live_bodies){ { nbody->device, 3, 1, 1, look, .can_zoom = true },
                                nbody,
                                fm_bodies_reach(nbody->desc.bodies, nbody->desc.count) };
    return &bodies->subject;
}
