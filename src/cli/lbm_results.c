/* A flow's fields, pictures and summary, in the scene's units. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cli/lbm_run.h"
#include "io/lbm/scales.h"
#include "io/pictures/plot.h"
#include "io/vti.h"

typedef struct fields {
    size_t cells;
    float *velocity; /* the others share its memory */
    float *density, *pressure, *speed, *vorticity, *solid;
} fields;

/* A centred difference along `axis` of the other component, or a one-sided one at a side. */
static float slope(const fm_scene *scene, const float *velocity, int x, int y, int axis)
{
    int at = axis ? y : x, count = axis ? scene->desc.height : scene->desc.width;
    ptrdiff_t stride = axis ? 2 * scene->desc.width : 2, ahead = at + 1 < count, behind = at > 0;
    const float *here = velocity + 2 * ((ptrdiff_t)y * scene->desc.width + x) + !axis;
    return (here[ahead * stride] - here[-behind * stride]) / (float)(ahead + behind);
}

static fm_status read_fields(lbm_run *flow, fields *f)
{
    const fm_scene *scene = &flow->scene;
    size_t cells = (size_t)scene->desc.width * (size_t)scene->desc.height;
    float *all = calloc(cells, 7 * sizeof *all);
    *f = (fields){ .velocity = all };
    if (!all)
        return FM_OUT_OF_MEMORY(&flow->sim.run->device->error);
    *f = (fields){ cells,           all,
                   all + 2 * cells, all + 3 * cells,
                   all + 4 * cells, all + 5 * cells,
                   all + 6 * cells };
    FM_TRY(fm_lbm_read(flow->lbm, fm_span_of(f->velocity, 2 * cells * sizeof *all),
                       fm_span_of(f->density, cells * sizeof *all)));
    float to_speed = (float)fm_speed_unit(scene);
    for (size_t i = 0; i < 2 * cells; i++)
        f->velocity[i] *= to_speed;
    for (size_t i = 0; i < cells; i++) {
        int x = (int)i % scene->desc.width, y = (int)i / scene->desc.width;
        f->pressure[i] = (f->density[i] - 1) / 3 * (float)scene->density * to_speed * to_speed;
        f->density[i] *= (float)scene->density;
        f->speed[i] = hypotf(f->velocity[2 * i], f->velocity[2 * i + 1]);
        f->solid[i] = fm_lbm_is_solid(&scene->desc, x, y);
        f->vorticity[i] =
            (slope(scene, f->velocity, x, y, 0) - slope(scene, f->velocity, x, y, 1)) /
            (float)scene->dx;
    }
    return sim_begin_writing(&flow->sim);
}

static fm_status save_pictures(lbm_run *flow, const fields *f, fm_path speed, fm_path vorticity)
{
    const fm_scene *scene = &flow->scene;
    fm_error *error = &flow->sim.run->device->error;
    char caption[96];
    int used = snprintf(caption, sizeof caption, "Re %.6g, step %" PRId64, scene->reynolds,
                        flow->sim.record.steps);
    if (scene->si)
        snprintf(caption + used, sizeof caption - (size_t)used, ", %.4g s",
                 (double)flow->sim.record.steps * scene->dt);
    fm_plot plot = { scene->desc.width,     scene->desc.height,    f->speed,
                     scene->outline.levels, fm_speed_scale(scene), caption };
    FM_TRY(fm_plot_save(speed.text, &plot, error));
    plot.values = f->vorticity;
    plot.scale = fm_vorticity_scale(scene);
    return fm_plot_save(vorticity.text, &plot, error);
}

fm_status lbm_save_frame(sim_run *sim, const fm_path *paths)
{
    fields f;
    fm_status status = read_fields((lbm_run *)sim, &f);
    if (status == FM_OK)
        status = save_pictures((lbm_run *)sim, &f, paths[0], paths[1]);
    free(f.velocity);
    return status;
}

fm_status lbm_save_forces(sim_run *sim)
{
    lbm_run *flow = (lbm_run *)sim;
    return flow->scene.outline.levels
               ? fm_force_log_save(fm_run_file(&sim->folder, "forces.csv").text,
                                   &flow->history.forces, &flow->scene, &sim->run->device->error)
               : FM_OK;
}

static fm_status save_array(lbm_run *flow, const char *name, float *values, size_t components)
{
    size_t width = (size_t)flow->scene.desc.width, height = (size_t)flow->scene.desc.height;
    fm_host_array array = {
        components > 1 ? 3 : 2, { height, width, components }, height * width * components, values
    };
    return sim_save_array(&flow->sim, name, &array);
}

static void judge(lbm_run *flow, const fields *f)
{
    double fastest = 0;
    for (size_t i = 0; i < f->cells; i++)
        fastest = fmax(fastest, (double)f->speed[i] / fm_speed_unit(&flow->scene));
    fm_error warnings;
    fm_scene_judge_result(&flow->scene, fastest, &warnings);
    sim_show_warnings(flow->sim.run, &warnings);
    json_object_set_new(flow->sim.run->report, "peak_mach", json_real(fastest * sqrt(3)));
}

static fm_status save_fields(lbm_run *flow, fields *f)
{
    const fm_lbm_desc *desc = &flow->scene.desc;
    FM_TRY(read_fields(flow, f));
    judge(flow, f);
    FM_TRY(lbm_save_forces(&flow->sim));
    FM_TRY(save_array(flow, "velocity.npy", f->velocity, 2));
    FM_TRY(save_array(flow, "density.npy", f->density, 1));
    FM_TRY(save_array(flow, "pressure.npy", f->pressure, 1));
    FM_TRY(fm_vti_save(fm_run_file(&flow->sim.folder, "fields.vti").text, desc->width, desc->height,
                       flow->scene.dx,
                       (fm_vti_field[]){ { "velocity", 2, f->velocity },
                                         { "density", 1, f->density },
                                         { "pressure", 1, f->pressure },
                                         { "vorticity", 1, f->vorticity },
                                         { "solid", 1, f->solid },
                                         { 0 } },
                       &flow->sim.run->device->error));
    return save_pictures(flow, f, fm_run_file(&flow->sim.folder, "speed.png"),
                         fm_run_file(&flow->sim.folder, "vorticity.png"));
}

static json_t *real_or_null(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

static fm_status report_forces(lbm_run *flow)
{
    const fm_scene *scene = &flow->scene;
    cli *run = flow->sim.run;
    double last[2], coefficient = fm_to_coefficient(scene), force = fm_to_scene_force(scene);
    FM_TRY(fm_lbm_force(flow->lbm, last));
    fm_force_log of_this_shape = flow->history.forces;
    size_t earlier = (size_t)(flow->history.painted_at / of_this_shape.interval);
    of_this_shape.samples = earlier ? of_this_shape.samples + earlier : of_this_shape.samples;
    of_this_shape.count -= earlier;
    fm_force_summary s = fm_summarise_forces(&of_this_shape, scene, last, flow->history.settled);
    json_object_update_new(run->report,
                           json_pack("{sf sf sf sf sf sf so si}", "drag", s.mean[0] * force, "lift",
                                     s.mean[1] * force, "drag_coefficient", s.mean[0] * coefficient,
                                     "lift_coefficient", s.mean[1] * coefficient,
                                     "drag_coefficient_max", s.highest[0] * coefficient,
                                     "lift_coefficient_max", s.highest[1] * coefficient, "strouhal",
                                     real_or_null(s.strouhal), "periods", s.periods));
    cli_print(run, "drag coefficient %.4f, lift coefficient %.4f", s.mean[0] * coefficient,
              s.mean[1] * coefficient);
    if (s.periods)
        cli_print(run, ", as means over %d periods", s.periods);
    if (s.strouhal > 0)
        cli_print(run, "; Strouhal number %.4f", s.strouhal);
    cli_print(run, "\n");
    if (scene->si)
        cli_print(run, "drag %.5g N/m, lift %.5g N/m\n", s.mean[0] * force, s.mean[1] * force);
    json_object_set_new(run->report, "painted", json_boolean(fm_scene_is_painted(scene)));
    if (fm_scene_is_painted(scene))
        cli_note(run,
                 "warning: the obstacle was painted on, and Re and the coefficients still refer to "
                 "a length of %.4g cells",
                 scene->length);
    if (isnan(s.strouhal) && !s.periods)
        cli_note(run,
                 "warning: the forces are still changing, so these are only their last values; "
                 "--resume with more --steps");
    return FM_OK;
}

static fm_status save_summary(lbm_run *flow)
{
    const fm_scene *scene = &flow->scene;
    const fm_lbm_desc *desc = &scene->desc;
    cli *run = flow->sim.run;
    double mlups = sim_rate(&flow->sim);
    json_object_update_new(
        run->report,
        json_pack(
            "{ss si si sf sf sf sf sf sf sf sf ss sf ss sf sb so sf}", "units",
            scene->si ? "si" : "lattice", "width", desc->width, "height", desc->height, "reynolds",
            scene->reynolds, "reference_speed", scene->speed * fm_speed_unit(scene),
            "reference_length", scene->length * scene->dx, "dx", scene->dx, "dt", scene->dt,
            "lattice_speed", scene->speed, "tau", fm_scene_tau(scene), "mach",
            fm_scene_peak_speed(scene) * sqrt(3), "collision", fm_collision_names[desc->collision],
            "smagorinsky", desc->smagorinsky, "storage", desc->half_storage ? "half" : "single",
            "time", (double)flow->sim.record.steps * scene->dt, "settled", flow->history.settled,
            "change", real_or_null(flow->change), "mlups", mlups));
    cli_print(run, "%s step %" PRId64 ", at %.0f MLUPS; the results are in %s\n",
              flow->history.settled       ? "settled by"
              : scene->steps || run->live ? "reached"
                                          : "still unsteady at",
              flow->sim.record.steps, mlups, flow->sim.folder.path);
    if (scene->outline.levels)
        FM_TRY(report_forces(flow));
    return sim_save_summary(&flow->sim);
}

/* The checkpoint is saved by now, so a request to stop changes nothing. */
fm_status lbm_save_results(lbm_run *flow)
{
    fields f;
    fm_status status = save_fields(flow, &f);
    free(f.velocity);
    if (status == FM_OK)
        status = save_summary(flow);
    return status == FM_OK ? FM_OK : cli_from_device(flow->sim.run, status);
}
