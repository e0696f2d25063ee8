/* Whether a scene's lattice numbers can work, and what would. docs/fluids.md has the limits. */
#include <math.h>

#include "io/lbm/scene.h"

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

static void name_size(const fm_scene *scene, double refinement, fm_error *message)
{
    double height = 2 * ceil(scene->desc.height * refinement / 2 - 1e-9);
    fm_error_append(message, "--size %.0fx%.0f",
                    round(height * scene->desc.width / scene->desc.height), height);
}

static void name_stable_size(const fm_scene *scene, double refinement, fm_error *message)
{
    name_size(scene, fmax(1, refinement), message);
    fm_error_append(message, " would be stable at this Reynolds number");
    if (refinement > 1)
        fm_error_append(message, scene->desc.collision
                                     ? "; or try --collision regularised"
                                     : "; or model the small eddies with --smagorinsky 0.14");
}

static void warn_of_accuracy(const fm_scene *scene, fm_error *message)
{
    const double fewest_cells = 10;
    double peak = fm_scene_peak_speed(scene);
    if (peak > warned_speed)
        fm_error_append(message,
                        "Mach %.2f makes errors of about %.0f%%; --lattice-speed %.2g would not\n",
                        peak * sqrt(3), 300 * peak * peak, 0.1 * scene->speed / peak);
    if (fm_scene_tau(scene) > 2.001)
        fm_error_append(message,
                        "at tau %.3g the fluid slips along walls; --lattice-speed %.2g would not\n",
                        fm_scene_tau(scene), scene->speed / (6 * scene->desc.viscosity));
    if (scene->length < fewest_cells) {
        fm_error_append(message, "with %.3g cells across, expect errors past 5%%; ", scene->length);
        name_size(scene, 2 * fewest_cells / scene->length, message);
        fm_error_append(message, " gives 20\n");
    }
    if (scene->outline.thickened)
        fm_error_append(message, "parts of the obstacle are thinner than a cell, and were made a "
                                 "cell thick so that they block the flow\n");
    if (scene->outline.lost)
        fm_error_append(message, "parts of the obstacle are too small or pale to fill a cell, or "
                                 "outside the grid, and were left out\n");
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

static void warn_of_the_layout(const fm_scene *scene, fm_error *message)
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
        fm_error_append(
            message,
            "an outlet holds its pressure only while fluid leaves, so a flow that one drives comes "
            "out far too slow. Drive it with an inlet, or with periodic sides and a \"force\"\n");
    if (scene->outline.dark_all_round)
        fm_error_append(message, "the picture is dark all round, and dark is solid. If your shape "
                                 "is the white part, invert it\n");
    else if (touched >= 0)
        fm_error_append(
            message,
            "the obstacle touches or is cut by the %s side. No fluid presses on that face, so the "
            "forces include the pressure on the opposite one\n",
            fm_side_names[touched]);
}

void fm_scene_judge_result(const fm_scene *scene, double fastest, fm_error *message)
{
    bool side_moves = false;
    for (const fm_lbm_side *side = scene->desc.sides; side < scene->desc.sides + 4; side++)
        side_moves |= side->velocity[0] != 0 || side->velocity[1] != 0;
    message->text[0] = '\0';
    if (fastest > warned_speed)
        fm_error_append(message,
                        "the flow reaches Mach %.2f, which makes errors of up to %.0f%% there; "
                        "--lattice-speed %.2g would not\n",
                        fastest * sqrt(3), 300 * fastest * fastest, 0.15 * scene->speed / fastest);
    if (!side_moves && (fastest < 0.7 * scene->speed || fastest > 3 * scene->speed))
        fm_error_append(message,
                        "the flow peaks at %.3g times the scene's \"speed\", on which the Reynolds "
                        "number and the coefficients are based\n",
                        fastest / scene->speed);
}

fm_status fm_scene_judge(const fm_scene *scene, fm_error *message)
{
    const fm_lbm_desc *desc = &scene->desc;
    double peak = fm_scene_peak_speed(scene);
    double per_cell = peak / desc->viscosity;
    bool modelled = desc->smagorinsky >= limits[desc->collision].enough;
    double refinement = modelled ? 1 : per_cell / limits[desc->collision].safe;
    message->text[0] = '\0';
    if (peak > refused_speed) {
        fm_error_set(
            message,
            "a lattice speed of %.3g is Mach %.2f, and the method needs less than 0.3. With "
            "--lattice-speed %.2g, ",
            peak, peak * sqrt(3), 0.1 * scene->speed / peak);
        name_stable_size(scene, refinement, message);
        return FM_E_ARGUMENT;
    }
    if (refinement > 1.001) {
        bool hopeless = per_cell > limits[desc->collision].hopeless;
        fm_error_set(message, "Reynolds number %.6g %s on a grid of %dx%d (tau %.5g). ",
                     scene->reynolds, hopeless ? "cannot work" : "may be unstable", desc->width,
                     desc->height, fm_scene_tau(scene));
        name_stable_size(scene, refinement, message);
        if (hopeless)
            return FM_E_ARGUMENT;
        fm_error_append(message, "\n");
    }
    if (modelled && per_cell > limits[FM_LBM_REGULARISED].safe)
        fm_error_append(message, "the grid cannot resolve the layers along walls at this Reynolds "
                                 "number, so take the forces as a rough guide\n");
    warn_of_accuracy(scene, message);
    warn_of_the_layout(scene, message);
    return FM_OK;
}
