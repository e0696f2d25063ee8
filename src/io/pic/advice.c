/* What particle-in-cell cannot resolve. */
#include <math.h>

#include "io/pic/scene.h"
#include "ops/fft/plan.h"

static double frequency_squared(const fm_species *species)
{
    return species->density * species->charge * species->charge / species->mass;
}

double fm_plasma_frequency(const fm_pic_desc *desc)
{
    double sum = 0;
    for (int i = 0; i < desc->species_count; i++)
        sum += frequency_squared(&desc->species[i]);
    return sqrt(sum);
}

/* Infinite if all is cold. */
static double debye_length(const fm_pic_desc *desc)
{
    double sum = 0;
    for (int i = 0; i < desc->species_count; i++)
        if (desc->species[i].thermal_speed > 0)
            sum += frequency_squared(&desc->species[i]) / pow(desc->species[i].thermal_speed, 2);
    return sum > 0 ? 1 / sqrt(sum) : HUGE_VAL;
}

static fm_status judge_axis(const fm_pic_desc *desc, int axis, fm_error *message)
{
    int cells = desc->cells[axis];
    double ratio = desc->size[axis] / cells / debye_length(desc);
    if (fm_fft_next_length(cells) != cells)
        return FM_FAIL(
            message, FM_E_ARGUMENT,
            "%d cells have a prime factor past 13, which the field's solver cannot take; try %d",
            cells, fm_fft_next_length(cells));
    if (ratio > M_PI)
        fm_error_append(message,
                        "a cell is %.3g Debye lengths along %c, so the grid will heat the plasma; "
                        "%.0f cells would be enough\n",
                        ratio, "xy"[axis], exp2(ceil(log2(cells * ratio / 2))));
    for (int i = 0; i < desc->species_count; i++) {
        const fm_species *species = &desc->species[i];
        if (species->amplitude != 0 && 8 * fabs((double)species->mode[axis]) > cells)
            fm_error_append(message,
                            "the ripple of species %d has under 8 cells to a wave along %c\n",
                            i + 1, "xy"[axis]);
        if ((fabs(species->drift[axis]) + species->thermal_speed) * desc->dt > desc->size[axis] / 4)
            fm_error_append(message,
                            "species %d crosses over a quarter of the box in a step; lower --dt\n",
                            i + 1);
    }
    return FM_OK;
}

/* Thermal noise gives each wave longer than a Debye length half a particle's temperature. A quiet
 * start holds it off for long in one dimension, but not in two. */
static void judge_noise(const fm_pic_desc *desc, fm_error *message)
{
    double volume = desc->size[0] * desc->size[1], cells = (double)desc->cells[0] * desc->cells[1];
    double spheres = volume / (4 * M_PI * pow(debye_length(desc), 2));
    double waves = spheres > 0 ? spheres * log1p(cells / spheres) : 0, noise = 0, ripple = 0;
    for (int i = 0; i < desc->species_count; i++) {
        const fm_species *s = &desc->species[i];
        double k = 2 * M_PI * hypot(s->mode[0] / desc->size[0], s->mode[1] / desc->size[1]);
        noise = fmax(noise, waves * s->mass * s->density * pow(s->thermal_speed, 2) / 2 /
                                (double)s->particles);
        ripple = fmax(ripple, pow(s->charge * s->density * s->amplitude / k, 2) / 4);
    }
    if (ripple > 0 && noise > 0.1 * ripple)
        fm_error_append(message,
                        "noise may grow to %.0f%% of the ripple's energy; give more particles or a "
                        "larger amplitude\n",
                        100 * noise / ripple);
}

fm_status fm_plasma_judge(const fm_pic_desc *desc, fm_error *message)
{
    double frequency = fm_plasma_frequency(desc), cells = (double)desc->cells[0] * desc->cells[1];
    message->text[0] = '\0';
    if (cells > 0x1p24)
        return FM_FAIL(message, FM_E_ARGUMENT, "%.0f cells are past the limit of 16777216", cells);
    if (frequency * desc->dt >= 2)
        return FM_FAIL(
            message, FM_E_ARGUMENT,
            "a step of %g is unstable at a plasma frequency of %.4g; give --dt %.2g or less",
            desc->dt, frequency, 0.2 / frequency);
    if (frequency * desc->dt > 0.5)
        fm_error_append(
            message,
            "a step of %g is coarse for a plasma frequency of %.4g; --dt %.2g would follow it\n",
            desc->dt, frequency, 0.2 / frequency);
    for (int i = 0; i < desc->species_count; i++)
        if ((double)desc->species[i].particles < 2 * cells)
            fm_error_append(
                message,
                "species %d has %.2g particles to a cell, so the field will be mostly noise\n",
                i + 1, (double)desc->species[i].particles / cells);
    if (fm_pic_dimensions(desc) == 2)
        judge_noise(desc, message);
    for (int axis = 0; axis < fm_pic_dimensions(desc); axis++)
        FM_TRY(judge_axis(desc, axis, message));
    return FM_OK;
}
