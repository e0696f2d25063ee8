/* A flow's checkpoint, in a form that any device and variant can load. */
#include "app/lbm/run.h"

fm_status lbm_begin_checkpoint(sim_run *sim, fm_checkpoint_writer *writer, const char *path)
{
    const fm_flow *flow = &((lbm_run *)sim)->flow;
    const fm_force_log *forces = &flow->forces;
    FM_TRY(fm_checkpoint_begin(
        writer, path, "lbm", &sim->record,
        json_pack("{sb sb sI sI sI sO}", "settled", flow->settled, "painted",
                  flow->scene.is_painted, "painted_at", (json_int_t)flow->painted_at,
                  "force_interval", (json_int_t)forces->interval, "force_samples",
                  (json_int_t)forces->count, "physics", ((lbm_run *)sim)->physics)));
    fm_checkpoint_put(writer, forces->samples, 2 * forces->count);
    if (flow->scene.is_painted)
        fm_checkpoint_put(writer, flow->scene.outline.levels, flow->scene.desc.obstacle.bytes / 4);
    return FM_OK;
}

static fm_status read_history(FILE *file, json_t *header, int64_t steps, fm_flow *flow)
{
    fm_scene *scene = &flow->scene;
    json_int_t interval, samples, painted_at = 0;
    int settled, painted = false;
    int64_t cells = (int64_t)scene->desc.width * scene->desc.height;
    if (json_unpack(header, "{sb s?b s?I sI sI}", "settled", &settled, "painted", &painted,
                    "painted_at", &painted_at, "force_interval", &interval, "force_samples",
                    &samples) != 0 ||
        painted_at < 0 || painted_at > steps || interval < 1 || interval > INT32_MAX ||
        samples != (scene->outline.levels || painted ? steps / interval : 0) ||
        fm_checkpoint_words_left(file) !=
            2 * samples + cells * (painted + FM_LBM_NUMBERS_IN_A_CELL))
        return fm_checkpoint_damaged();

    flow->settled = settled;
    flow->painted_at = painted_at;
    flow->forces = (fm_force_log){ interval, (size_t)samples, (size_t)samples };
    flow->forces.samples = calloc((size_t)samples + 1, sizeof *flow->forces.samples);
    if (!flow->forces.samples)
        return FM_OUT_OF_MEMORY();
    FM_TRY(fm_checkpoint_get(file, flow->forces.samples, 2 * (size_t)samples));
    if (!painted)
        return FM_OK;
    FM_TRY(fm_scene_allow_painting(scene));
    return fm_checkpoint_get(file, scene->outline.levels, (size_t)cells);
}

fm_status lbm_read_checkpoint(FILE *file, json_t *physics, fm_flow *flow, fm_run_record *record)
{
    json_t *header;
    fm_status status = fm_checkpoint_open(file, "lbm", json_incref(physics), record, &header);
    if (status == FM_OK)
        status = read_history(file, header, record->steps, flow);
    json_decref(header);
    return status;
}
