/* Joins the shards of one assignment into its result line. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "app/gimps/number.h"
#include "app/tf/stage.h"

enum {
    SHARD_FORMAT = 1
};

void tf_describe_shard(json_t *report, uint32_t index, uint32_t count)
{
    json_object_update_new(report, json_pack("{si sI sI}", "shard_format", SHARD_FORMAT, "shard",
                                             (json_int_t)index, "shards", (json_int_t)count));
}

typedef struct shard {
    json_int_t p, index, count, finished;
    int format, low_bit, high_bit, complete;
    const char *first_k, *last_k;
    json_t *lists[2];
    double seconds;
} shard;

typedef struct merger {
    tf_stage *stage;
    const char *first_path;
    json_int_t count;
    const char **paths; /* of each shard seen */
} merger;

static fm_status refuse(const char *path, const char *why)
{
    return FM_FAIL(FM_E_ARGUMENT, "%s: %s", path, why);
}

static fm_status begin(merger *m, const char *path, const shard *s)
{
    fm_tf_checkpoint *search = &m->stage->search;
    if (fm_tf_bit_range((uint64_t)s->p, (uint64_t)s->low_bit, (uint64_t)s->high_bit,
                        &search->state.range) != FM_OK)
        return refuse(path, fm_error()->text);
    search->low_bit = s->low_bit;
    search->high_bit = s->high_bit;
    m->first_path = path;
    m->count = s->count;
    m->paths = calloc((size_t)s->count, sizeof *m->paths);
    return m->paths ? FM_OK : FM_OUT_OF_MEMORY();
}

static fm_status add_factors(merger *m, const char *path, const shard *s)
{
    fm_tf_state *state = &m->stage->search.state;
    fm_tf_range own = fm_tf_share(state->range, (uint32_t)s->index, (uint32_t)s->count);
    uint64_t first, last;
    if (!fm_parse_u64(s->first_k, &first) || !fm_parse_u64(s->last_k, &last) ||
        first != own.first || last != own.last)
        return refuse(path, "its range of k is not that of its shard");
    for (size_t list = 0; list < FM_COUNT(s->lists); list++) {
        for (size_t i = 0; i < json_array_size(s->lists[list]); i++) {
            const char *digits = json_string_value(json_array_get(s->lists[list], i));
            uint64_t k = digits ? fm_tf_k_of(own.p, digits) : 0;
            if (k < own.first || k > own.last || !fm_tf_is_factor(own.p, k) ||
                !fm_factors_add(&state->factors, k))
                return refuse(path, "it lists a number that is no factor in its range");
        }
    }
    state->seconds += s->seconds;
    /* The last shard's time is the result's, so that merging again adds no second line. */
    m->stage->search.finished = FM_MAX(m->stage->search.finished, (uint64_t)s->finished);
    return FM_OK;
}

static fm_status add_shard(merger *m, const char *path, json_t *report)
{
    const fm_tf_checkpoint *search = &m->stage->search;
    shard s;
    if (json_unpack(report, "{si sI sI sI si si sb ss ss so so sF sI}", "shard_format", &s.format,
                    "shard", &s.index, "shards", &s.count, "exponent", &s.p, "bitlo", &s.low_bit,
                    "bithi", &s.high_bit, "rangecomplete", &s.complete, "first_k", &s.first_k,
                    "last_k", &s.last_k, "factors", &s.lists[0], "composites", &s.lists[1],
                    "seconds", &s.seconds, "finished", &s.finished) != 0 ||
        s.finished < 0 || s.finished > (json_int_t)FM_LATEST_FINISH || !s.complete ||
        !json_is_array(s.lists[0]) || !json_is_array(s.lists[1]) || s.index < 1 ||
        s.index > s.count || s.count > TF_MOST_SHARDS)
        return refuse(path, "it is not the --json of a finished shard; run that shard again");
    if (s.format != SHARD_FORMAT)
        return refuse(path, "it is from a later version of fragmill");
    if (!m->paths)
        FM_TRY(begin(m, path, &s));
    if (s.p != search->state.range.p || s.low_bit != search->low_bit ||
        s.high_bit != search->high_bit || s.count != m->count)
        return FM_FAIL(
            FM_E_ARGUMENT,
            "%s: it is foreign: its exponent, bit levels or number of shards differ from %s", path,
            m->first_path);
    if (m->paths[s.index - 1])
        return FM_FAIL(FM_E_ARGUMENT, "%s: shard %d is repeated; %s is that too", path,
                       (int)s.index, m->paths[s.index - 1]);
    m->paths[s.index - 1] = path;
    return add_factors(m, path, &s);
}

static fm_status read_shards(merger *m)
{
    cli *run = m->stage->run;
    for (int i = 0; i < run->argument_count; i++) {
        json_error_t problem;
        json_t *report = json_load_file(run->arguments[i], 0, &problem);
        if (!report)
            return FM_FAIL(FM_E_ARGUMENT, "%s: it is not the --json of a finished shard (%s)",
                           run->arguments[i], problem.text);
        fm_status status = add_shard(m, run->arguments[i], report);
        json_decref(report);
        FM_TRY(status);
    }
    if (!m->paths)
        return FM_FAIL(FM_E_ARGUMENT, "--merge needs the shards' files");
    for (int index = 1; index <= m->count; index++)
        if (!m->paths[index - 1])
            return FM_FAIL(FM_E_ARGUMENT, "shard %d of %d is missing (%d in all)", index,
                           (int)m->count, (int)m->count - run->argument_count);
    return FM_OK;
}

fm_status tf_merge(tf_stage *stage)
{
    merger m = { .stage = stage };
    fm_status status = read_shards(&m);
    free(m.paths);
    FM_TRY(status);
    stage->search.state.position.class = FM_CLASSES;
    stage->variant = "merged";
    FM_TRY(tf_stage_record(stage, ""));
    json_object_update_new(stage->run->report, tf_stage_report(stage));
    return FM_OK;
}
