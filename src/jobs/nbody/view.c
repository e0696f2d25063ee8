/* Bodies in the live window, seen along each axis in turn. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "device/scatter.h"
#include "device/tuner.h"
#include "jobs/nbody/nbody.h"
#include "live/sample.h"
#include "live/subject.h"

typedef struct fm_live_bodies {
    fm_subject subject;
    fm_nbody *nbody;
    double reach; /* from the centre of mass to the picture's side, in the user's units */
    bool can_scatter;
    fm_grid counts;
    fm_samples samples;
    char title[64];
} fm_live_bodies;

static fm_status count_on_device(fm_live_bodies *bodies, const int axes[2], double reach)
{
    const fm_nbody *nbody = bodies->nbody;
    fm_pass pass = { .uniforms = { { "across" }, { "upward" } },
                     .targets = bodies->counts.textures,
                     .target_count = 1,
                     .cost = 30 * FM_FETCH_COST };
    for (int i = 0; i < 2; i++)
        pass.uniforms[i].value[axes[i]] = (float)(nbody->units.length / reach);
    FM_TRY(fm_program_for_points(nbody->device, "live/dots.vert", "live/dots.glsl", &pass.program));
    FM_TRY(fm_grid_clear(nbody->device, &bodies->counts));
    for (size_t i = 0, left = nbody->desc.count; left > 0; i++) {
        const fm_texture *tile = fm_grid_tile(&nbody->positions[nbody->current], i).planes;
        size_t count = FM_MIN(left, (size_t)tile->width * (size_t)tile->height);
        pass.inputs[0] = (fm_input){ "bodies", tile };
        FM_TRY(fm_scatter(nbody->device, &pass, (int)count));
        left -= count;
    }
    return FM_OK;
}

/* A chip whose vertex shaders read no textures has no way to put a body in its place. */
static fm_status count_on_host(fm_live_bodies *bodies, const int axes[2], double reach)
{
    fm_nbody *nbody = bodies->nbody;
    size_t side = bodies->counts.desc.size[0];
    FM_TRY(fm_nbody_read_positions(nbody));
    fm_body centre = fm_centre_of(nbody->now, nbody->desc.count);
    float *counts = calloc(side * side, sizeof *counts);
    if (!counts)
        return FM_OUT_OF_MEMORY();
    for (const fm_body *body = nbody->now; body < nbody->now + nbody->desc.count; body++) {
        double x = (body->position[axes[0]] - centre.position[axes[0]]) / reach / 2 + 0.5;
        double y = (body->position[axes[1]] - centre.position[axes[1]]) / reach / 2 + 0.5;
        if (x >= 0 && x < 1 && y >= 0 && y < 1)
            counts[(size_t)(y * (double)side) * side + (size_t)(x * (double)side)]++;
    }
    fm_status status = fm_grid_write(nbody->device, &bodies->counts, 0, 0, side * side, counts);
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
    return fm_grid_new(
        device, &bodies->counts,
        (fm_grid_desc){ { (size_t)side, (size_t)side }, .channels = bodies->can_scatter ? 4 : 1 });
}

static fm_status look(fm_subject *subject, int field, fm_view *view)
{
    static const int planes[][2] = { { 0, 1 }, { 0, 2 }, { 1, 2 } };
    fm_live_bodies *bodies = (fm_live_bodies *)subject;
    double reach = bodies->reach / subject->zoom;
    if (!bodies->counts.textures)
        FM_TRY(start(bodies));
    FM_TRY((bodies->can_scatter ? count_on_device : count_on_host)(bodies, planes[field], reach));
    FM_TRY(fm_sample_grid(subject->device, &bodies->samples, &bodies->counts, 0,
                          (fm_quantity){ FM_LOG10_OF_CHANNEL, 0, 1 }));
    snprintf(bodies->title, sizeof bodies->title, "%c-%c, %.3g wide: log10 of bodies",
             "xyz"[planes[field][0]], "xyz"[planes[field][1]], 2 * reach);
    size_t count = bodies->nbody->desc.count;
    double crowd = count > 20000 ? 1.5 : count > 1000 ? 0.5 : 0;
    *view = (fm_view){ &bodies->samples.values, NULL, { bodies->title, crowd - 2, crowd } };
    return FM_OK;
}

static void release(fm_subject *subject)
{
    fm_grid_free(NULL, &((fm_live_bodies *)subject)->counts);
}

fm_status fm_nbody_watch(fm_nbody *nbody, double reach, fm_subject **subject)
{
    fm_live_bodies *bodies = malloc(sizeof *bodies);
    if (!bodies)
        return FM_OUT_OF_MEMORY();
    *bodies = (fm_live_bodies){
        { nbody->device, 3, 1, 1, look, .release = release, .can_zoom = true }, nbody, reach
    };
    *subject = &bodies->subject;
    return FM_OK;
}
