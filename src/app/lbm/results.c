/* The fields and the pictures that a flow leaves. */
#include "app/files/png.h"
#include "app/lbm/run.h"
#include "app/lbm/vti.h"
#include "base/buffer.h"

static fm_status save_vti(const lbm_run *lbm, const char *path, const fm_flow_fields *f)
{
    const fm_scene *scene = &lbm->flow.scene;
    return fm_vti_save(
        path, scene->domain.size, scene->dx,
        (fm_vti_field[]){ { "velocity", scene->domain.dimensions, f->velocity },
                          { "density", 1, f->density },
                          { "pressure", 1, f->pressure },
                          { "vorticity", fm_is_3d(&scene->domain) ? 3 : 1, f->vorticity },
                          { "solid", 1, f->solid },
                          { 0 } });
}

static fm_status save_fields_as_frame(lbm_run *lbm, const char *path)
{
    lbm_frame *frames =
        fm_grow(lbm->frames, lbm->frame_count + 1, &lbm->frame_room, sizeof *frames);
    if (!frames)
        return FM_OUT_OF_MEMORY();
    lbm->frames = frames;
    fm_flow_fields f;
    fm_status status = fm_flow_read(&lbm->flow, &f);
    if (status == FM_OK)
        status = save_vti(lbm, path, &f);
    free(f.velocity);
    uint64_t step = (uint64_t)lbm->sim.record.steps;
    frames[lbm->frame_count++] = (lbm_frame){ (uint32_t)lbm->sim.record.frames + 1,
                                              { (uint32_t)step, (uint32_t)(step >> 32) } };
    return status;
}

static fm_status save_picture(lbm_run *lbm, int picture, const char *path)
{
    fm_image image = { 0 };
    return fm_png_save(
        path, fm_flow_draw(&lbm->flow, (fm_flow_picture)picture, &lbm->pictures, &image), &image);
}

fm_status lbm_save_frame(sim_run *sim, const fm_path *paths)
{
    lbm_run *lbm = (lbm_run *)sim;
    unsigned series = lbm->options->series;
    if (!series)
        series = 1U << FM_SHOW_SPEED | 1U << FM_SHOW_VORTICITY |
                 (unsigned)fm_can_show_vortices(&lbm->flow) << FM_SHOW_VORTICES;
    lbm->pictures.is_frame = true;
    for (int picture = 0; picture < FM_FLOW_PICTURES; picture++)
        if (series >> picture & 1)
            FM_TRY(save_picture(lbm, picture, paths[picture].text));
    return series >> LBM_FIELDS & 1 ? save_fields_as_frame(lbm, paths[LBM_FIELDS].text) : FM_OK;
}

/* The numbers are worth more than a picture that there is no room for. */
static fm_status save_pictures(lbm_run *lbm)
{
    lbm->pictures.is_frame = false;
    for (int picture = 0; picture < FM_SHOW_VORTICES + fm_is_3d(&lbm->flow.scene.domain);
         picture++) {
        char name[32];
        snprintf(name, sizeof name, "%s.png", lbm->sim.run->command->series[picture]);
        fm_status status = save_picture(lbm, picture, fm_run_file(&lbm->sim.folder, name).text);
        if (picture != FM_SHOW_VORTICES ||
            !(fm_is_beyond_device(status) || status == FM_E_DEVICE_MEMORY))
            FM_TRY(status);
        else
            fm_warn("there is no %s: %s", name, fm_error()->text);
    }
    return lbm_save_charts(lbm);
}

static fm_status save_array(lbm_run *lbm, const char *name, float *values, bool of_vectors)
{
    const fm_domain *domain = &lbm->flow.scene.domain;
    fm_host_array array = { domain->dimensions + of_vectors, .count = 1, values };
    for (int i = 0; i < array.ndim; i++) {
        array.shape[i] =
            (size_t)(i < domain->dimensions ? domain->size[domain->dimensions - 1 - i] : i);
        array.count *= array.shape[i];
    }
    return sim_save_array(&lbm->sim, name, &array);
}

static fm_status save_all(lbm_run *lbm, fm_flow_fields *f)
{
    FM_TRY(fm_flow_read(&lbm->flow, f));
    double fastest = fm_highest_speed(&lbm->flow.scene, f);
    json_object_set_new(lbm->sim.run->report, "peak_mach", json_real(fastest * sqrt(3)));
    FM_TRY(fm_scene_judge_result(&lbm->flow.scene, fastest));
    FM_TRY(lbm_save_tables(&lbm->sim));
    FM_TRY(save_array(lbm, "velocity.npy", f->velocity, true));
    FM_TRY(save_array(lbm, "density.npy", f->density, false));
    FM_TRY(save_array(lbm, "pressure.npy", f->pressure, false));
    FM_TRY(save_vti(lbm, fm_run_file(&lbm->sim.folder, "fields.vti").text, f));
    FM_TRY(save_pictures(lbm));
    return lbm_save_summary(lbm, f);
}

/* The checkpoint is saved by now, so a request to stop changes nothing. */
fm_status lbm_save_results(lbm_run *lbm)
{
    fm_flow_fields f;
    fm_status status = save_all(lbm, &f);
    free(f.velocity);
    return status;
}
