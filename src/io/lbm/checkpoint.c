#include "io/lbm/checkpoint.h"

#include <stdlib.h>

enum {
    WORDS_PER_CELL = sizeof(fm_lbm_cell) / 4
};

static fm_status put_cells(void *user, fm_lbm_cell *cells, size_t first, size_t count)
{
    (void)first;
    fm_checkpoint_put(user, cells, count * WORDS_PER_CELL);
    return FM_OK;
}

fm_status fm_lbm_checkpoint_save(const char *path, const fm_scene *scene,
                                 const fm_run_record *record, const fm_lbm_history *history,
                                 fm_lbm *lbm)
{
    const fm_force_log *forces = &history->forces;
    fm_checkpoint_writer writer;
    FM_TRY(fm_checkpoint_begin(
        &writer, path, "lbm", record,
        json_pack("{sb sb sI sI sI so}", "settled", history->settled, "painted",
                  fm_scene_is_painted(scene), "painted_at", (json_int_t)history->painted_at,
                  "force_interval", (json_int_t)forces->interval, "force_samples",
                  (json_int_t)forces->count, "physics", fm_scene_physics(scene)),
        &lbm->device->error));
    fm_checkpoint_put(&writer, forces->samples, 2 * forces->count);
    if (fm_scene_is_painted(scene))
        fm_checkpoint_put(&writer, scene->outline.levels, scene->desc.obstacle.bytes / 4);
    return fm_checkpoint_finish(&writer, fm_lbm_save_state(lbm, put_cells, &writer),
                                &lbm->device->error);
}

static fm_status read_history(FILE *file, json_t *header, fm_scene *scene, int64_t steps,
                              fm_lbm_history *history, fm_error *error)
{
    json_int_t interval, samples, painted_at = 0;
    int settled, painted = false;
    int64_t cells = (int64_t)scene->desc.width * scene->desc.height;
    if (json_unpack(header, "{sb s?b s?I sI sI}", "settled", &settled, "painted", &painted,
                    "painted_at", &painted_at, "force_interval", &interval, "force_samples",
                    &samples) != 0 ||
        painted_at < 0 || painted_at > steps || interval < 1 || interval > INT32_MAX ||
        samples != (scene->outline.levels || painted ? steps / interval : 0) ||
        fm_checkpoint_words_left(file) != 2 * samples + cells * (painted + WORDS_PER_CELL))
        return fm_checkpoint_damaged(error);

    *history =
        (fm_lbm_history){ settled, { interval, (size_t)samples, (size_t)samples }, painted_at };
    history->forces.samples = calloc((size_t)samples + 1, sizeof *history->forces.samples);
    if (!history->forces.samples)
        return FM_OUT_OF_MEMORY(error);
    FM_TRY(fm_checkpoint_get(file, history->forces.samples, 2 * (size_t)samples, error));
    if (!painted)
        return FM_OK;
    FM_TRY(fm_scene_allow_painting(scene, error));
    return fm_checkpoint_get(file, scene->outline.levels, (size_t)cells, error);
}

fm_status fm_lbm_checkpoint_read(FILE *file, fm_scene *scene, fm_run_record *record,
                                 fm_lbm_history *history, fm_error *error)
{
    json_t *header;
    fm_status status =
        fm_checkpoint_open(file, "lbm", fm_scene_physics(scene), record, &header, error);
    if (status == FM_OK)
        status = read_history(file, header, scene, record->steps, history, error);
    json_decref(header);
    return status;
}

typedef struct reader {
    FILE *file;
    fm_error *error;
} reader;

static fm_status get_cells(void *user, fm_lbm_cell *cells, size_t first, size_t count)
{
    const reader *r = user;
    (void)first;
    return fm_checkpoint_get(r->file, cells, count * WORDS_PER_CELL, r->error);
}

fm_status fm_lbm_checkpoint_load(FILE *file, const fm_run_record *record, fm_lbm *lbm)
{
    lbm->steps = record->steps;
    return fm_lbm_load_state(lbm, get_cells, &(reader){ file, &lbm->device->error });
}
