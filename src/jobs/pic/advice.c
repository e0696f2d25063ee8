/* What particle-in-cell cannot resolve. */
#include <math.h>

#include "jobs/fft/plan.h"
#include "jobs/pic/unstable.h"

static double frequency_squared(const fm_species *species)
{
    return species->density * species->charge * species->charge / species->mass;
}

double fm_plasma_frequency(const fm_pic_desc *desc)
{
    double sum = 0;
    for (int i = 0; i < fm_species_count(desc); i++)
        sum += frequency_squared(&desc->species[i]);
    return sqrt(sum);
}

/* Infinite if all is cold. */
static double debye_length(const fm_pic_desc *desc)
{
    double sum = 0;
    for (int i = 0; i < fm_species_count(desc); i++)
        if (desc->species[i].thermal_speed > 0)
            sum += frequency_squared(&desc->species[i]) / pow(desc->species[i].thermal_speed, 2);
    return sum > 0 ? 1 / sqrt(sum) : HUGE_VAL;
}

static void judge_axis(const fm_pic_desc *desc, int axis)
{
    int cells = desc->cells[axis];
    double ratio = desc->box[axis] / cells / debye_length(desc);

    if (ratio > M_PI)
        fm_warn("a cell is %.3g Debye lengths along %c, so the grid will heat the plasma; "
                "%.0f cells would be enough",
                ratio, "xy"[axis], exp2(ceil(log2(cells * ratio / 2))));
    for (int i = 0; i < fm_species_count(desc); i++) {
        const fm_species *species = &desc->species[i];
        if (species->amplitude != 0 && 8 * fabs((double)species->mode[axis]) > cells)
            fm_warn("the ripple of species %d has under 8 cells to a wave along %c", i + 1,
                    "xy"[axis]);
        if ((fabs(species->drift[axis]) + species->thermal_speed) * desc->dt > desc->box[axis] / 4)
            fm_warn("species %d crosses over a quarter of the box in a step; lower --dt", i + 1);
    }
}

/* Thermal noise gives each wave longer than a Debye length half a particle's temperature. A quiet
 * start holds it off for long in one dimension, but not in two. */
static void judge_noise(const fm_pic_desc *desc)
{
    double volume = desc->box[0] * desc->box[1], cells = (double)desc->cells[0] * desc->cells[1];
    double spheres = volume / (4 * M_PI * pow(debye_length(desc), 2));
    double waves = spheres > 0 ? spheres * log1p(cells / spheres) : 0, noise = 0, ripple = 0;
    for (int i = 0; i < fm_species_count(desc); i++) {
        const fm_species *s = &desc->species[i];
        double k = 2 * M_PI * hypot(s->mode[0] / desc->box[0], s->mode[1] / desc->box[1]);
        noise = fmax(noise, waves * s->mass * s->density * pow(s->thermal_speed, 2) / 2 /
                                (double)s->particles);
        ripple = fmax(ripple, pow(s->charge * s->density * s->amplitude / k, 2) / 4);
    }
    if (ripple > 0 && noise > 0.1 * ripple)
        fm_warn("noise may grow to %.0f%% of the ripple's energy; give more particles or a "
                "larger amplitude",
                100 * noise / ripple);
}

static bool is_within(double number, double least, double most)
{
    return number >= least && number <= most;
}

/* The bounds keep any product of a few of them within float32. */
static bool is_sound(const fm_species *s)
{
    return is_within(s->charge, -1000, 1000) && is_within(s->mass, 1e-6, 1e9) &&
           is_within(s->density, 1e-9, 1e6) &&
           is_within((double)s->particles, 1, FM_MOST_PARTICLES) &&
           is_within(s->thermal_speed, 0, 1e6) && is_within(s->amplitude, -0.9, 0.9) &&
           is_within(fmax(fabs(s->drift[0]), fabs(s->drift[1])), 0, 1e6) &&
           isfinite(s->drift[0] + s->drift[1]);
}

fm_status fm_pic_check(const fm_pic_desc *desc)
{
    for (int axis = 0; axis < fm_pic_dimensions(desc); axis++) {
        if (!is_within(desc->cells[axis], 4, FM_MOST_CELLS_ALONG) ||
            !is_within(desc->box[axis], 1e-6, 1e9))
            return FM_FAIL(FM_E_ARGUMENT,
                           "a side takes 4 to %d cells, and a length from 1e-6 to 1e9",
                           FM_MOST_CELLS_ALONG);
        int next = (int)fm_fft_next_length((size_t)desc->cells[axis]);
        if (next != desc->cells[axis])
            return FM_FAIL(FM_E_ARGUMENT,
                           "%d cells have a prime factor past 13, which the field's solver cannot "
                           "take; try %d",
                           desc->cells[axis], next);
    }
    if (!is_within(desc->dt, 1e-6, 1e6))
        return FM_FAIL(FM_E_ARGUMENT, "dt must be from 1e-6 to 1e6");
    for (int i = 0; i < FM_MAX(1, fm_species_count(desc)); i++)
        if (!is_sound(&desc->species[i]))
            return FM_FAIL(FM_E_ARGUMENT,
                           "species %d needs particles, and numbers within the limits of a scene's",
                           i + 1);
    double frequency = fm_plasma_frequency(desc), cells = (double)desc->cells[0] * desc->cells[1];
    if (cells > 0x1p28)
        return FM_FAIL(FM_E_ARGUMENT, "%.0f cells are past the limit of 268435456", cells);
    if (frequency * desc->dt >= 2)
        return FM_FAIL(
            FM_E_ARGUMENT,
            "a step of %g is unstable at a plasma frequency of %.4g; give --dt %.2g or less",
            desc->dt, frequency, 0.2 / frequency);
    return FM_OK;
}

fm_status fm_plasma_judge(const fm_pic_desc *desc)
{
    FM_TRY(fm_pic_check(desc));
    double frequency = fm_plasma_frequency(desc), cells = (double)desc->cells[0] * desc->cells[1];
    if (frequency * desc->dt > 0.5)
        fm_warn("a step of %g is coarse for a plasma frequency of %.4g; --dt %.2g would follow it",
                desc->dt, frequency, 0.2 / frequency);
    for (int i = 0; i < fm_species_count(desc); i++)
        if ((double)desc->species[i].particles < 2 * cells)
            fm_warn("species %d has %.2g particles to a cell, so the field will be mostly noise",
                    i + 1, (double)desc->species[i].particles / cells);
    if (fm_pic_dimensions(desc) == 2)
        judge_noise(desc);
    for (int axis = 0; axis < fm_pic_dimensions(desc); axis++)
        judge_axis(desc, axis);
    return FM_OK;
}
