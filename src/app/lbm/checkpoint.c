/* A flow's checkpoint, in a form that any device and variant can load. docs/runs.md has the format.
 */
#include <string.h>

#include "app/lbm/run.h"

enum {
    FRAME_WORDS = sizeof(lbm_frame) / 4
};

static fm_message describe_probes(const fm_flow *flow)
{
    fm_message words = { "" };
    for (int i = 0; i < flow->probe_count; i++)
        for (int axis = 0; axis < flow->scene.domain.dimensions; axis++)
            fm_message_add(&words, "%s%.7g",
                           axis ? ","
                           : i  ? " "
                                : "",
                           flow->probes[i][axis] * flow->scene.dx);
    return words;
}

fm_status lbm_begin_checkpoint(sim_run *sim, fm_checkpoint_writer *writer, const char *path)
{
    const lbm_run *lbm = (lbm_run *)sim;
    const fm_flow *flow = &lbm->flow;
    sim->record.version = LBM_CHECKPOINT_VERSION;
    FM_TRY(fm_checkpoint_begin(
        writer, path, "lbm", &sim->record,
        json_pack("{sb sb sI sI sI ss sI sI sO}", "settled", flow->settled, "painted",
                  flow->scene.is_painted, "painted_at", (json_int_t)flow->painted_at,
                  "force_interval", (json_int_t)flow->interval, "force_samples",
                  (json_int_t)flow->loads.count, "probes", describe_probes(flow).text,
                  "probe_samples", (json_int_t)flow->readings.count, "field_frames",
                  (json_int_t)lbm->frame_count, "physics", lbm->physics)));
    fm_checkpoint_put(writer, flow->loads.numbers, FM_LOADS * flow->loads.count);
    fm_checkpoint_put(writer, flow->readings.numbers, flow->readings.width * flow->readings.count);
    fm_checkpoint_put(writer, lbm->frames, FRAME_WORDS * lbm->frame_count);
    if (flow->scene.is_painted)
        fm_checkpoint_put(writer, flow->scene.domain.levels, fm_cell_count(&flow->scene.domain));
    return FM_OK;
}

fm_status lbm_open_checkpoint(FILE *file, fm_run_record *record, json_t **header)
{
    record->version = LBM_CHECKPOINT_VERSION;
    return fm_checkpoint_open(file, "lbm", json_object(), record, header);
}

/* Version 1 has only the first two of the loads. The moment is then unknown. */
static fm_status read_trace(FILE *file, fm_trace *trace, size_t count, size_t stored)
{
    trace->numbers = calloc(count * trace->width + 1, sizeof *trace->numbers);
    if (!trace->numbers)
        return FM_OUT_OF_MEMORY();
    trace->capacity = trace->count = count;
    for (float *row = trace->numbers; count > 0; count--, row += trace->width) {
        row[trace->width - 1] = NAN;
        FM_TRY(fm_checkpoint_get(file, row, stored));
    }
    return FM_OK;
}

typedef struct contents {
    json_int_t interval, loads, readings, frames, painted_at;
    int settled, painted;
    const char *probes;
} contents;

static fm_status check_contents(FILE *file, const contents *c, const lbm_run *lbm)
{
    const fm_domain *domain = &lbm->flow.scene.domain;
    const fm_run_record *record = &lbm->sim.record;
    int64_t left = fm_checkpoint_words_left(file), cells = (int64_t)fm_cell_count(domain);
    if (c->painted_at < 0 || c->painted_at > record->steps || c->interval < 1 ||
        c->interval > INT32_MAX ||
        c->loads != (domain->levels || c->painted ? record->steps / c->interval : 0) ||
        c->readings < 0 || c->readings > FM_MIN(left, record->steps / c->interval) ||
        (c->readings && !*c->probes) || c->frames < 0 || c->frames > record->frames ||
        (c->painted && fm_is_3d(domain)))
        return fm_checkpoint_damaged();
    if (*c->probes && strcmp(c->probes, describe_probes(&lbm->flow).text) != 0)
        return FM_FAIL(FM_E_ARGUMENT,
                       "its probes are at %.300s. Give the same with --probe, or give --overwrite "
                       "to start again",
                       c->probes);
    int64_t history = record->version == 1 ? 2 * c->loads : FM_LOADS * c->loads + FM_OUTLET_NUMBERS;
    history += (int64_t)lbm->flow.readings.width * c->readings + FRAME_WORDS * c->frames;
    return left == history + cells * (c->painted + fm_way_count(domain) + 2)
               ? FM_OK
               : fm_checkpoint_damaged();
}

fm_status lbm_read_checkpoint(FILE *file, json_t *header, lbm_run *lbm)
{
    fm_flow *flow = &lbm->flow;
    contents c = { .probes = "" };
    if (json_unpack(header, "{sb s?b s?I sI sI s?s s?I s?I}", "settled", &c.settled, "painted",
                    &c.painted, "painted_at", &c.painted_at, "force_interval", &c.interval,
                    "force_samples", &c.loads, "probes", &c.probes, "probe_samples", &c.readings,
                    "field_frames", &c.frames) != 0)
        return fm_checkpoint_damaged();
    FM_TRY(check_contents(file, &c, lbm));
    flow->settled = c.settled;
    flow->painted_at = c.painted_at;
    flow->interval = c.interval;
    flow->readings.first = (size_t)(lbm->sim.record.steps / c.interval - c.readings);
    FM_TRY(read_trace(file, &flow->loads, (size_t)c.loads,
                      lbm->sim.record.version == 1 ? 2 : FM_LOADS));
    FM_TRY(read_trace(file, &flow->readings, (size_t)c.readings, flow->readings.width));
    lbm->frames = calloc((size_t)c.frames + 1, sizeof *lbm->frames);
    if (!lbm->frames)
        return FM_OUT_OF_MEMORY();
    lbm->frame_room = lbm->frame_count = (size_t)c.frames;
    FM_TRY(fm_checkpoint_get(file, lbm->frames, FRAME_WORDS * lbm->frame_count));
    if (!c.painted)
        return FM_OK;
    FM_TRY(fm_scene_allow_painting(&flow->scene));
    return fm_checkpoint_get(file, flow->scene.domain.levels, fm_cell_count(&flow->scene.domain));
}
