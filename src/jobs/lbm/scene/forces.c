/* The force on the obstacle over time, and what it says about the flow. */

#include <math.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "jobs/lbm/unstable.h"

int64_t fm_force_interval(const fm_scene *scene)
{
    static const int64_t round_numbers[] = { 100, 50, 20, 10, 5, 2, 1 };
    size_t i = 0;
    while (round_numbers[i] > 1 && (double)round_numbers[i] > scene->length / scene->speed / 19.9)
        i++;
    return round_numbers[i];
}

fm_status fm_force_log_add(fm_force_log *log, const double force[2])
{
    float(*samples)[2] = fm_grow(log->samples, log->count + 1, &log->capacity, sizeof *samples);
    if (!samples)
        return FM_OUT_OF_MEMORY();
    log->samples = samples;
    log->samples[log->count][0] = (float)force[0];
    log->samples[log->count++][1] = (float)force[1];
    return FM_OK;
}

double fm_to_coefficient(const fm_scene *scene)
{
    return 2 / (scene->speed * scene->speed * scene->length);
}

double fm_to_scene_force(const fm_scene *scene)
{
    return scene->density * pow(scene->dx, 3) / pow(scene->dt, 2);
}

typedef struct spread {
    double lowest, highest, mean;
} spread;

static spread spread_of(const fm_force_log *log, int axis, size_t first, size_t end)
{
    spread s = { HUGE_VAL, -HUGE_VAL, 0 };
    for (size_t i = first; i < end; i++) {
        double force = (double)log->samples[i][axis];
        s = (spread){ fmin(s.lowest, force), fmax(s.highest, force),
                      s.mean + force / (double)(end - first) };
    }
    return s;
}

/* The lift's rises through its mean, in samples. To count, one must start well below it. */
typedef struct rises {
    int count;
    double first, last, shortest, longest;
} rises;

static rises find_rises(const fm_force_log *log, size_t start, spread lift)
{
    rises r = { .shortest = HUGE_VAL };
    bool was_low = false;
    for (size_t i = start; i + 1 < log->count; i++) {
        double now = (double)log->samples[i][1] - lift.mean;
        double next = (double)log->samples[i + 1][1] - lift.mean;
        was_low |= now < (lift.lowest - lift.mean) / 3;
        if (!was_low || next < 0)
            continue;
        double at = (double)i + now / (now - next);
        if (r.count++ == 0) {
            r.first = at;
        } else {
            r.shortest = fmin(r.shortest, at - r.last);
            r.longest = fmax(r.longest, at - r.last);
        }
        r.last = at;
        was_low = false;
    }
    return r;
}

/* Behind a symmetric shape the lift is tiny for a long time, but grows. */
static bool is_steady(const fm_force_log *log, size_t start, double force)
{
    size_t middle = (start + log->count) / 2;
    spread drag = spread_of(log, 0, start, log->count);
    spread early = spread_of(log, 1, start, middle), late = spread_of(log, 1, middle, log->count);
    return drag.highest - drag.lowest < 0.01 * force &&
           late.highest - late.lowest < 1.5 * (early.highest - early.lowest) + 1e-5 * force;
}

static fm_force_summary summarise(const fm_force_log *log, const fm_scene *scene,
                                  const double last[2], bool settled)
{
    fm_force_summary summary = {
        { last[0], last[1] }, { last[0], last[1] }, 0, settled ? 0 : nan("")
    };
    /* Only the last third counts: shedding takes long to build up. */
    size_t start = log->count - log->count / 3;
    if (settled || log->count < 30 || (int64_t)start * log->interval < scene->desc.ramp_steps)
        return summary;
    spread lift = spread_of(log, 1, start, log->count);
    if (lift.highest - lift.lowest < 0.003 * hypot(last[0], last[1])) {
        summary.strouhal = is_steady(log, start, hypot(last[0], last[1])) ? 0 : nan("");
        return summary;
    }
    rises r = find_rises(log, start, lift);
    if (r.count < 3 || r.shortest < 4) /* as brief as that, it is the jolt of a sudden start */
        return summary;
    summary.periods = r.count - 1;
    for (int axis = 0; axis < 2; axis++) {
        spread whole_periods = spread_of(log, axis, (size_t)r.first + 1, (size_t)r.last + 1);
        summary.mean[axis] = whole_periods.mean;
        summary.highest[axis] = whole_periods.highest;
    }
    double period = (r.last - r.first) / summary.periods * (double)log->interval;
    if (r.longest < 1.5 * r.shortest)
        summary.strouhal = scene->length / scene->speed / period;
    return summary;
}

fm_force_summary fm_summarise_forces(const fm_flow *flow, const double last[2])
{
    fm_force_log recent = flow->forces;
    size_t earlier = (size_t)(flow->painted_at / recent.interval);
    recent.samples = earlier ? recent.samples + earlier : recent.samples;
    recent.count -= earlier;
    return summarise(&recent, &flow->scene, last, flow->settled);
}
