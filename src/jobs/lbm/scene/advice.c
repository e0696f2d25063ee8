/* Whether a scene's lattice numbers can work, and what would. docs/fluids.md has the limits. */
#include <math.h>

#include "jobs/lbm/scene/scene.h"

static const double warned_speed = 0.175, refused_speed = 0.35; /* Mach 0.3 and 0.6 */

/* The Reynolds number of one cell at the peak speed: up to `safe` no trial diverged, and past
 * `hopeless` all with an eddy did. A Smagorinsky constant of `enough` lifts both limits. */
static const struct {
    double safe, hopeless, enough;
} limits[] = { [FM_LBM_REGULARISED] = { 25, 500, 0.1 },
               [FM_LBM_BGK] = { 8, 30, 0.14 },
               [FM_LBM_TRT] = { 8, 30, HUGE_VAL } };

double fm_scene_tau(const fm_scene *scene)
{
    return fm_lbm_tau(scene->desc.viscosity);
}

double fm_scene_peak_speed(const fm_scene *scene)
{
    double peak = scene->speed;
    for (const fm_lbm_side *side = scene->desc.sides; side < scene->desc.sides + 4; side++)
        peak =
            fmax(peak, hypot(side->velocity[0], side->velocity[1]) * (side->parabolic ? 1.5 : 1));
    return peak;
}

static fm_message size_after(const fm_scene *scene, double refinement)
{
    fm_message option = { "" };
    double height = 2 * ceil(scene->desc.height * refinement / 2 - 1e-9);
    fm_message_add(&option, "--size %.0fx%.0f",
                   round(height * scene->desc.width / scene->desc.height), height);
    return option;
}

static void name_stable_size(const fm_scene *scene, double refinement)
{
    fm_error_append("%s would be stable at this Reynolds number",
                    size_after(scene, fmax(1, refinement)).text);
    if (refinement > 1)
        fm_error_append(scene->desc.collision
                            ? "; or try --collision regularised"
                            : "; or model the small eddies with --smagorinsky 0.14");
}

/* Past Mach 0.3 the fluid compresses enough to spoil the result. Only who asks for that gets it. */
static fm_status judge_speed(const fm_scene *scene, double fastest, fm_status refusal)
{
    if (fastest <= warned_speed)
        return FM_OK;
    fm_error_set("the flow reaches Mach %.2f, which makes errors of up to %.0f%%; --lattice-speed "
                 "%.2g would not",
                 fastest * sqrt(3), 300 * fastest * fastest, 0.14 * scene->speed / fastest);
    if (!scene->speed_was_given) {
        fm_error_append(". To accept them, give --lattice-speed %.15g", scene->speed);
        return refusal;
    }
    fm_warn("%s", fm_error()->text);
    return FM_OK;
}

static void warn_of_accuracy(const fm_scene *scene)
{
    const double fewest_cells = 10;

    if (fm_scene_tau(scene) > 2.001)
        fm_warn("at tau %.3g the fluid slips along walls; --lattice-speed %.2g would not",
                fm_scene_tau(scene), scene->speed / (6 * scene->desc.viscosity));
    if (scene->length < fewest_cells)
        fm_warn("with %.3g cells across, expect errors past 5%%; %s gives 20", scene->length,
                size_after(scene, 2 * fewest_cells / scene->length).text);
    if (scene->outline.thickened)
        fm_warn("parts of the obstacle are thinner than a cell, and were made a "
                "cell thick so that they block the flow");
    if (scene->outline.lost)
        fm_warn("parts of the obstacle are too small or pale to fill a cell, or "
                "outside the grid, and were left out");
}

static bool touches(const fm_scene *scene, int side)
{
    const fm_lbm_desc *desc = &scene->desc;
    bool is_upright = side < FM_LBM_BOTTOM, touching = false;
    int line = side % 2 * ((is_upright ? desc->width : desc->height) - 1);
    for (int i = 0; i < (is_upright ? desc->height : desc->width); i++)
        touching |= fm_lbm_is_solid(desc, is_upright ? line : i, is_upright ? i : line);
    return touching && desc->sides[side].type != FM_LBM_PERIODIC;
}

static void warn_of_the_layout(const fm_scene *scene)
{
    const fm_lbm_side *sides = scene->desc.sides;
    double lowest = HUGE_VAL, highest = -HUGE_VAL;
    int touched = -1;
    for (int side = 3; side >= 0; side--) {
        touched = touches(scene, side) ? side : touched;
        lowest = sides[side].type == FM_LBM_OUTLET ? fmin(lowest, sides[side].pressure) : lowest;
        highest = sides[side].type == FM_LBM_OUTLET ? fmax(highest, sides[side].pressure) : highest;
    }
    if (highest > lowest)
        fm_warn(
            "an outlet holds its pressure only while fluid leaves, so a flow that one drives comes "
            "out far too slow. Drive it with an inlet, or with periodic sides and a \"force\"");
    if (scene->outline.dark_all_round)
        fm_warn("the picture is dark all round, and dark is solid. If your shape "
                "is the white part, invert it");
    else if (touched >= 0)
        fm_warn(
            "the obstacle touches or is cut by the %s side. No fluid presses on that face, so the "
            "forces include the pressure on the opposite one",
            fm_side_names[touched]);
}

fm_status fm_scene_judge_result(const fm_scene *scene, double fastest)
{
    bool side_moves = false;
    for (const fm_lbm_side *side = scene->desc.sides; side < scene->desc.sides + 4; side++)
        side_moves |= side->velocity[0] != 0 || side->velocity[1] != 0;

    if (!side_moves && (fastest < 0.7 * scene->speed || fastest > 3 * scene->speed))
        fm_warn("the flow peaks at %.3g times the scene's \"speed\", on which the Reynolds "
                "number and the coefficients are based",
                fastest / scene->speed);
    return judge_speed(scene, fastest, FM_E_RANGE);
}

fm_status fm_scene_judge(const fm_scene *scene)
{
    const fm_lbm_desc *desc = &scene->desc;
    double peak = fm_scene_peak_speed(scene);
    double per_cell = peak / desc->viscosity;
    bool modelled = desc->smagorinsky >= limits[desc->collision].enough;
    double refinement = modelled ? 1 : per_cell / limits[desc->collision].safe;
    if (peak > refused_speed) {
        fm_error_set(
            "a lattice speed of %.3g is Mach %.2f, and the method needs less than 0.3. With "
            "--lattice-speed %.2g, ",
            peak, peak * sqrt(3), 0.1 * scene->speed / peak);
        name_stable_size(scene, refinement);
        return FM_E_ARGUMENT;
    }
    if (refinement > 1.001) {
        bool hopeless = per_cell > limits[desc->collision].hopeless;
        fm_error_set("Reynolds number %.6g %s on a grid of %dx%d (tau %.5g). ", scene->reynolds,
                     hopeless ? "cannot work" : "may be unstable", desc->width, desc->height,
                     fm_scene_tau(scene));
        name_stable_size(scene, refinement);
        if (hopeless)
            return FM_E_ARGUMENT;
        fm_warn("%s", fm_error()->text);
    }
    if (modelled && per_cell > limits[FM_LBM_REGULARISED].safe)
        fm_warn("the grid cannot resolve the layers along walls at this Reynolds "
                "number, so take the forces as a rough guide");
    FM_TRY(judge_speed(scene, peak, FM_E_ARGUMENT));
    warn_of_accuracy(scene);
    warn_of_the_layout(scene);
    return fm_lbm_check_desc(desc);
}
