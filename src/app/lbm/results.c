/* The files that a flow leaves. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "app/files/png.h"
#include "app/files/shared_file.h"
#include "app/lbm/run.h"
#include "app/lbm/vti.h"

static fm_status save_log(const char *path, const fm_force_log *log, const fm_scene *scene)
{
    double to_force = fm_to_scene_force(scene), to_coefficient = fm_to_coefficient(scene);
    fm_new_file file;
    FM_TRY(fm_begin_writing(&file, path));
    fputs("step,time,drag,lift,drag_coefficient,lift_coefficient\n", file.stream);
    for (size_t i = 0; i < log->count; i++) {
        int64_t step = ((int64_t)i + 1) * log->interval;
        double drag = (double)log->samples[i][0], lift = (double)log->samples[i][1];
        fprintf(file.stream, "%" PRId64 ",%.12g,%.7g,%.7g,%.7g,%.7g\n", step,
                (double)step * scene->dt, drag * to_force, lift * to_force, drag * to_coefficient,
                lift * to_coefficient);
    }
    return fm_finish_writing(&file, path);
}

static fm_status save_pictures(const fm_flow *flow, const fm_flow_fields *f, const fm_path paths[2])
{
    for (int i = 0; i < 2; i++) {
        fm_image image = { 0 };
        FM_TRY(fm_png_save(paths[i].text, fm_flow_draw(flow, f, i, &image), &image));
    }
    return FM_OK;
}

fm_status lbm_save_frame(sim_run *sim, const fm_path *paths)
{
    fm_flow_fields f;
    fm_status status = fm_flow_read(&((lbm_run *)sim)->flow, &f);
    if (status == FM_OK)
        status = save_pictures(&((lbm_run *)sim)->flow, &f, paths);
    free(f.velocity);
    return status;
}

fm_status lbm_save_forces(sim_run *sim)
{
    lbm_run *lbm = (lbm_run *)sim;
    return lbm->flow.scene.outline.levels ? save_log(fm_run_file(&sim->folder, "forces.csv").text,
                                                     &lbm->flow.forces, &lbm->flow.scene)
                                          : FM_OK;
}

static fm_status save_array(lbm_run *lbm, const char *name, float *values, size_t components)
{
    size_t width = (size_t)lbm->flow.scene.desc.width, height = (size_t)lbm->flow.scene.desc.height;
    fm_host_array array = {
        components > 1 ? 3 : 2, { height, width, components }, height * width * components, values
    };
    return sim_save_array(&lbm->sim, name, &array);
}

static fm_status judge(lbm_run *lbm, const fm_flow_fields *f)
{
    double fastest = fm_highest_speed(&lbm->flow.scene, f);
    json_object_set_new(lbm->sim.run->report, "peak_mach", json_real(fastest * sqrt(3)));
    return fm_scene_judge_result(&lbm->flow.scene, fastest);
}

static fm_status save_fields(lbm_run *lbm, fm_flow_fields *f)
{
    const fm_lbm_desc *desc = &lbm->flow.scene.desc;
    FM_TRY(fm_flow_read(&lbm->flow, f));
    FM_TRY(judge(lbm, f));
    FM_TRY(lbm_save_forces(&lbm->sim));
    FM_TRY(save_array(lbm, "velocity.npy", f->velocity, 2));
    FM_TRY(save_array(lbm, "density.npy", f->density, 1));
    FM_TRY(save_array(lbm, "pressure.npy", f->pressure, 1));
    FM_TRY(fm_vti_save(fm_run_file(&lbm->sim.folder, "fields.vti").text, desc->width, desc->height,
                       lbm->flow.scene.dx,
                       (fm_vti_field[]){ { "velocity", 2, f->velocity },
                                         { "density", 1, f->density },
                                         { "pressure", 1, f->pressure },
                                         { "vorticity", 1, f->vorticity },
                                         { "solid", 1, f->solid },
                                         { 0 } }));
    return save_pictures(&lbm->flow, f,
                         (fm_path[]){ fm_run_file(&lbm->sim.folder, "speed.png"),
                                      fm_run_file(&lbm->sim.folder, "vorticity.png") });
}

static json_t *real_or_null(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

static fm_status report_forces(lbm_run *lbm)
{
    const fm_scene *scene = &lbm->flow.scene;
    cli *run = lbm->sim.run;
    double last[2], coefficient = fm_to_coefficient(scene), force = fm_to_scene_force(scene);
    FM_TRY(fm_lbm_force(lbm->flow.lbm, last));
    fm_force_summary s = fm_summarise_forces(&lbm->flow, last);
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
    json_object_set_new(run->report, "painted", json_boolean(scene->is_painted));
    if (scene->is_painted)
        fm_warn("the obstacle was painted on, and Re and the coefficients still refer to "
                "a length of %.4g cells",
                scene->length);
    if (isnan(s.strouhal) && !s.periods)
        fm_warn("the forces are still changing, so these are only their last values; "
                "--resume with more --steps");
    return FM_OK;
}

static fm_status save_summary(lbm_run *lbm)
{
    const fm_scene *scene = &lbm->flow.scene;
    const fm_lbm_desc *desc = &scene->desc;
    cli *run = lbm->sim.run;
    double mlups = sim_rate(&lbm->sim);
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
            "time", (double)lbm->sim.record.steps * scene->dt, "settled", lbm->flow.settled,
            "change", real_or_null(lbm->flow.change), "mlups", mlups));
    cli_print(run, "%s step %" PRId64 ", at %.0f MLUPS; the results are in %s\n",
              lbm->flow.settled           ? "settled by"
              : scene->steps || run->live ? "reached"
                                          : "still unsteady at",
              lbm->sim.record.steps, mlups, lbm->sim.folder.path);
    if (scene->outline.levels)
        FM_TRY(report_forces(lbm));
    return sim_save_summary(&lbm->sim);
}

/* The checkpoint is saved by now, so a request to stop changes nothing. */
fm_status lbm_save_results(lbm_run *lbm)
{
    fm_flow_fields f;
    fm_status status = save_fields(lbm, &f);
    free(f.velocity);
    if (status == FM_OK)
        status = save_summary(lbm);
    return status;
}
