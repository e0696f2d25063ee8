/* Choosing the steps and the precision, from surveys of all the pairs; see glsl/nbody/survey.glsl.
 *
 * While every pull changes slowly, a step is one leap of the leapfrog. Through a close pass it is
 * cut into short steps of sixth order: the leapfrog keeps its energy only at a constant step. */
#include <inttypes.h>
#include <math.h>

#include "jobs/nbody/nbody.h"

/* How far the fastest pair may turn in a step, in radians. The leapfrog shifts an orbit's phase by
 * a third of the turn's square in each radian, which a softened crowd can overlook. So must a
 * 17-bit chip, whose rounding over seven leaps would do more harm. */
static const double whole_step_turn = 0.002, coarse_step_turn = 0.05, short_step_turn = 0.07;

/* The turn must fall this much further before whole steps return, or an eccentric orbit would
 * change its method twice each time round. */
static const double calm_again = 0.2;

enum {
    MOST_SHORT_STEPS = 20000, /* in one step */
    FEW_BODIES = 256          /* each of whose orbits matters, and for which precision is cheap */
};

/* Yoshida's solution A, from "Construction of higher order symplectic integrators", 1990. */
static const double leaps[] = { 0.784513610477560, 0.235573213359357, -1.17767998417887,
                                1.315186320683906, -1.17767998417887, 0.235573213359357,
                                0.784513610477560 };

enum {
    STAGES = FM_COUNT(leaps)
};

fm_nbody_pace fm_steady_pace(int64_t steps, bool is_extended)
{
    return (fm_nbody_pace){ steps, steps, is_extended, steps ? 0.5 : 0, .horizon = 16 };
}

typedef struct findings {
    double turn;   /* of the fastest pair, in a time of dt */
    double growth; /* of a rounding error, in the closest pair's orbit */
    size_t fastest, closest;
} findings;

static fm_status survey(fm_nbody *nbody, findings *found)
{
    double dt = nbody->desc.dt / nbody->units.time;
    int variant = nbody->pace.is_extended ? FM_NBODY_SURVEY_EXTENDED : FM_NBODY_SURVEY;
    if (!nbody->survey.device)
        FM_TRY(fm_gravity_start(&nbody->survey, nbody->device, variant, nbody->desc.count,
                                nbody->desc.softening / nbody->units.length));
    fm_progress_start(nbody->device, "survey", 1);
    fm_status status = fm_gravity_sum(
        &nbody->survey,
        (fm_pair_sum){ &nbody->positions[nbody->current], &nbody->sums, false,
                       &nbody->velocities[nbody->current], nbody->pace.horizon * dt });
    if (status == FM_OK)
        status = fm_grid_read(nbody->device, &nbody->sums, 0, 0, nbody->desc.count, nbody->texels);
    fm_progress_start(nbody->device, NULL, 0);
    FM_TRY(status);

    *found = (findings){ 0 };
    for (size_t i = 0; i < nbody->desc.count; i++) {
        const float *sums = nbody->texels[i];
        double turn = sqrt((double)sums[0]) * fabs(dt),
               growth = sums[2] == 0 ? 0 : (double)sums[1] / (double)sums[2];
        growth = isnan(turn + growth) ? HUGE_VAL : growth;
        found->fastest = turn > found->turn ? i : found->fastest;
        found->closest = growth > found->growth ? i : found->closest;
        found->turn = fmax(found->turn, turn);
        found->growth = fmax(found->growth, growth);
    }
    return FM_OK;
}

/* Names the body with the one whose tide on it is the strongest. */
static fm_status give_up(fm_nbody *nbody, size_t body, const char *problem)
{
    double strongest = -1, distance = HUGE_VAL;
    size_t other = body;
    FM_TRY(fm_nbody_read_positions(nbody));
    for (size_t i = 0; i < nbody->desc.count; i++) {
        double apart = nbody->desc.softening;
        for (int axis = 0; axis < 3; axis++)
            apart = hypot(apart, nbody->now[i].position[axis] - nbody->now[body].position[axis]);
        double tide = nbody->now[i].mass / pow(apart, 3);
        if (i != body && tide > strongest) {
            other = i;
            strongest = tide;
            distance = apart;
        }
    }
    if (distance > 1e6 * nbody->units.length)
        return FM_FAIL(FM_E_DIVERGED, "the bodies diverged by step %" PRId64, nbody->pace.steps);
    nbody->closest[0] = FM_MIN(body, other);
    nbody->closest[1] = FM_MAX(body, other);
    return FM_FAIL(FM_E_RANGE, "at time %.6g, bodies %zu and %zu %s", fm_nbody_time(nbody),
                   nbody->closest[0] + 1, nbody->closest[1] + 1, problem);
}

/* Rounding errors add up as a random walk. In a crowd, a pair is the closest only for a moment. */
static fm_status keep_precise(fm_nbody *nbody, findings found, double steps)
{
    const fm_caps *caps = &nbody->device->caps;
    fm_nbody_pace *pace = &nbody->pace;
    bool are_few = nbody->desc.count <= FEW_BODIES;
    double each = ldexp(found.growth, pace->is_extended ? -46 : -caps->mantissa_bits);
    double blur = are_few ? hypot(pace->blur, each * sqrt(steps)) : each;
    if (nbody->may_extend && !pace->is_extended && (blur > 1e-4 || are_few)) {
        fm_status status = fm_check_variant(nbody->device, &fm_nbody_extended_job, 0);
        FM_TRY(fm_is_beyond_device(status) ? FM_OK : status);
        nbody->may_extend = false;
        if (status == FM_OK) {
            if (!are_few)
                fm_note(
                    "some bodies are too close for single precision, so from time %.6g on it is "
                    "extended",
                    fm_nbody_time(nbody));
            FM_TRY(fm_nbody_change_variant(nbody, FM_NBODY_EXTENDED));
            return keep_precise(nbody, found, steps);
        }
    }
    if (blur <= (caps->mantissa_bits < 24 ? 1e-2 : 1e-3)) {
        pace->blur = are_few ? blur : 0;
        return FM_OK;
    }
    return give_up(
        nbody, found.closest,
        pace->is_extended
            ? "come too close to follow, even in extended precision. Give some --softening"
            : "are so close that single precision would blur their orbit. Give some --softening, "
              "or use --precision extended, which needs profile gl3 or gl2, and not ES 2");
}

/* Straight lines foretell the bodies' paths only while no pair turns far, so that bounds the
 * horizon. */
static fm_status plan(fm_nbody *nbody)
{
    fm_nbody_pace *pace = &nbody->pace;
    findings found;
    FM_TRY(survey(nbody, &found));
    while (found.turn * pace->horizon > 4 && pace->horizon > 1e-30) {
        pace->horizon /= 4;
        FM_TRY(survey(nbody, &found));
    }
    double foreseen = fmin(pace->horizon, 0.5 / found.turn), left = 1 - pace->done;
    bool is_coarse = (nbody->desc.count > FEW_BODIES && nbody->desc.softening > 0) ||
                     nbody->device->caps.mantissa_bits < 24;
    double most_turn =
        (is_coarse ? coarse_step_turn : whole_step_turn) * (pace->is_careful ? calm_again : 1);
    bool is_calm = pace->done == 0 && foreseen >= 1 && found.turn <= most_turn;
    FM_TRY(keep_precise(nbody, found, is_calm ? floor(foreseen) : STAGES));
    if (pace->short_steps == MOST_SHORT_STEPS)
        return give_up(nbody, found.fastest,
                       "circle each other too fast for this --dt. Give a far smaller one, or some "
                       "--softening");

    pace->horizon = fmin(2 * foreseen, 1000);
    pace->is_careful = !is_calm;
    pace->calm_steps = is_calm ? (int64_t)foreseen : 0;
    pace->short_step =
        is_calm ? 0 : left / ceil(left / fmin(foreseen, short_step_turn / found.turn));
    if (!is_calm && !nbody->has_told && nbody->desc.count > FEW_BODIES)
        fm_note("from time %.6g on, close passes get short steps of higher order. --softening or "
                "--fixed-step would be faster",
                fm_nbody_time(nbody));
    nbody->has_told |= !is_calm;
    return FM_OK;
}

/* With this much softening, even a fall through the whole mass takes several steps. */
static bool is_tamed(const fm_nbody *nbody)
{
    const fm_system *desc = &nbody->desc;
    const fm_body *centre = &nbody->units.centre;
    double fastest = 3 * sqrt(desc->g * centre->mass / desc->softening);
    for (size_t i = 0; i < desc->count; i++) {
        double speed = 0;
        for (int axis = 0; axis < 3; axis++)
            speed = hypot(speed, desc->bodies[i].velocity[axis] - centre->velocity[axis]);
        fastest = fmax(fastest, 2 * speed);
    }
    return fastest * fabs(desc->dt) <= desc->softening &&
           nbody->units.length <= 4096 * desc->softening;
}

fm_status fm_nbody_set_out(fm_nbody *nbody, const fm_nbody_desc *desc)
{
    if (nbody->desc.g * nbody->units.centre.mass == 0 || is_tamed(nbody) ||
        (desc->fixed_step && desc->precision != FM_PRECISION_AUTO))
        return FM_OK;
    fm_status status = fm_check_variant(nbody->device, &fm_nbody_survey_job, 0);
    if (fm_is_beyond_device(status))
        fm_error_append(
            ", so close passes cannot be looked for. Give --fixed-step --precision single");
    FM_TRY(status);
    findings found;
    nbody->is_fixed = desc->fixed_step;
    nbody->may_extend = desc->precision == FM_PRECISION_AUTO;
    FM_TRY(survey(nbody, &found));
    return keep_precise(nbody, found,
                        desc->fixed_step ? (double)FM_MAX(1, desc->expected_steps) : 1);
}

fm_status fm_nbody_finish_short_step(fm_nbody *nbody)
{
    fm_nbody_pace *pace = &nbody->pace;
    if (pace->short_step == 0)
        return FM_OK;
    for (; pace->stage < STAGES; pace->stage++)
        FM_TRY(fm_nbody_leap(nbody, pace->short_step * leaps[pace->stage]));
    bool is_last = pace->short_step == 1 - pace->done;
    pace->steps += is_last;
    pace->done = is_last ? 0 : pace->done + pace->short_step;
    pace->short_steps = is_last ? 0 : pace->short_steps + 1;
    pace->short_step = 0;
    pace->stage = 0;
    return FM_OK;
}

fm_status fm_nbody_advance(fm_nbody *nbody, int64_t steps)
{
    fm_nbody_pace *pace = &nbody->pace;
    for (int64_t first = pace->steps; pace->steps - first < steps;) {
        if (pace->short_step > 0) {
            FM_TRY(fm_nbody_finish_short_step(nbody));
        } else if (pace->calm_steps > 0 || (nbody->is_fixed && pace->done == 0)) {
            FM_TRY(fm_nbody_leap(nbody, 1));
            pace->calm_steps -= pace->calm_steps > 0;
            pace->steps++;
        } else {
            FM_TRY(plan(nbody));
        }
    }
    return FM_OK;
}
