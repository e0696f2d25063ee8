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
    return fm_lbm_tau(scene->domain.viscosity);
}

double fm_scene_peak_speed(const fm_scene *scene)
{
    double peak = scene->speed;
    for (int side = 0; side < FM_LBM_SIDES; side++)
        peak = fmax(peak, fm_side_peak_speed(&scene->domain, side));
    return peak;
}

double fm_scene_blockage(const fm_scene *scene)
{
    return scene->obstacle.blocked / scene->domain.size[1] / scene->domain.size[2];
}

/* The options for a grid so many times as fine. Empty if this device could not run that. */
static fm_message finer_grid(const fm_scene *scene, double refinement)
{
    fm_message options = { "" }, failure = *fm_error();
    fm_domain finer = scene->domain;
    double height = 2 * ceil(finer.size[1] * refinement / 2 - 1e-9), size[3] = { 0 };
    refinement = height / finer.size[1];
    for (int axis = 0; axis < finer.dimensions; axis++)
        size[axis] = round(finer.size[axis] * refinement);
    bool fits =
        fm_domain_set_size(&finer, size) == FM_OK && fm_check_cell_count(&finer) == FM_OK &&
        (!scene->host.check_fits || scene->host.check_fits(scene->host.user, &finer) == FM_OK);
    *fm_error() = failure;
    if (fits && scene->length_was_given)
        fm_message_add(&options, "--length %.6g ", scene->length * refinement);
    if (fits)
        fm_message_add(&options, "--size %s", fm_size_words(&finer).text);
    return options;
}

/* `pace` is what the lattice speed will have been multiplied by. */
static void name_what_is_stable(const fm_scene *scene, double refinement, double pace)
{
    const double least_viscosity = 1e-7;
    fm_message options = finer_grid(scene, fmax(1, refinement));
    bool is_regularised = scene->domain.collision == FM_LBM_REGULARISED;
    if (options.text[0]) {
        fm_error_append("%s would be stable at this Reynolds number", options.text);
        if (refinement > 1)
            fm_error_append(is_regularised ? "; or model the small eddies with --smagorinsky 0.14"
                                           : "; or try --collision regularised");
        return;
    }
    if (pace * scene->domain.viscosity < least_viscosity)
        fm_error_append("--re %.0e ",
                        scene->reynolds * pace * scene->domain.viscosity / least_viscosity / 2);
    fm_error_append(
        "%s--smagorinsky 0.14 would be stable, since it models the small eddies. No grid that fits "
        "here can resolve them",
        is_regularised ? "" : "--collision regularised ");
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
    const double fewest_cells = 10, most_blockage = 0.1;
    const fm_domain *domain = &scene->domain;
    const fm_obstacle *obstacle = &scene->obstacle;
    if (fm_scene_tau(scene) > 2.001 && !(domain->creeps && domain->collision == FM_LBM_TRT))
        fm_warn("at tau %.3g the fluid slips along walls; --lattice-speed %.2g would not",
                fm_scene_tau(scene), scene->speed / (6 * domain->viscosity));
    if (scene->length < fewest_cells) {
        fm_message options = finer_grid(scene, 2 * fewest_cells / scene->length);
        fm_warn("with %.3g cells across, expect errors past 5%%%s%s%s", scene->length,
                options.text[0] ? "; " : "", options.text, options.text[0] ? " gives 20" : "");
    }
    if (obstacle->thickened)
        fm_warn("parts of the obstacle are thinner than a cell, and were made a "
                "cell thick so that they block the flow");
    if (obstacle->lost)
        fm_warn("parts of the obstacle are too small or pale to fill a cell, or "
                "outside the grid, and were left out");
    if (obstacle->holes_left)
        fm_warn("the body's surface has %d large opening%s, so there it is a thin shell with fluid "
                "on both sides",
                obstacle->holes_left, obstacle->holes_left > 1 ? "s" : "");
    if (fm_is_3d(domain) && domain->sides[FM_LBM_TOP].velocity[0] != 0 &&
        fm_has_side(domain, FM_LBM_INLET) && fm_scene_blockage(scene) > most_blockage)
        fm_warn(
            "the body blocks %.0f%% of the tunnel, so its drag is well above that in a free stream",
            100 * fm_scene_blockage(scene));
}

/* It goes on past a side that is periodic or slips, and a body that spans the depth is meant to. */
static bool touches(const fm_domain *domain, int side)
{
    fm_box face = fm_side_box(domain, side);
    size_t cells = fm_cell_count(domain) / (size_t)domain->size[side / 2];
    bool spans =
        side >= FM_LBM_BACK && fm_fluid_cells_in(domain, fm_side_box(domain, side ^ 1)) < cells;
    return domain->sides[side].type < FM_LBM_PERIODIC && !spans &&
           fm_fluid_cells_in(domain, face) < cells;
}

static void warn_of_the_layout(const fm_scene *scene)
{
    int touched = -1;
    for (int side = 2 * scene->domain.dimensions - 1; side >= 0; side--)
        touched = touches(&scene->domain, side) ? side : touched;
    if (scene->obstacle.dark_all_round && !scene->domain.creeps)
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
    if (!fm_has_moving_side(&scene->domain) && !scene->speed_is_a_guess &&
        (fastest < 0.7 * scene->speed || fastest > 3 * scene->speed))
        fm_warn("the flow peaks at %.3g times the scene's \"speed\", on which the Reynolds "
                "number and the coefficients are based",
                fastest / scene->speed);
    return judge_speed(scene, fastest, FM_E_RANGE);
}

fm_status fm_scene_judge(const fm_scene *scene)
{
    const fm_domain *domain = &scene->domain;
    double peak = fm_scene_peak_speed(scene);
    double per_cell = peak / domain->viscosity;
    bool modelled = domain->smagorinsky >= limits[domain->collision].enough;
    double refinement = modelled ? 1 : per_cell / limits[domain->collision].safe;
    if (domain->creeps && fm_is_driven(domain))
        refinement = 1; /* whatever "speed" says */
    if (peak > refused_speed) {
        fm_error_set(
            "a lattice speed of %.3g is Mach %.2f, and the method needs less than 0.3. With "
            "--lattice-speed %.2g, ",
            peak, peak * sqrt(3), 0.1 * scene->speed / peak);
        name_what_is_stable(scene, refinement, 0.1 / peak);
        return FM_E_ARGUMENT;
    }
    if (refinement > 1.001) {
        bool hopeless = per_cell > limits[domain->collision].hopeless;
        fm_error_set("Reynolds number %.6g %s on a grid of %s (tau %.5g). ", scene->reynolds,
                     hopeless ? "cannot work" : "may be unstable", fm_size_words(domain).text,
                     fm_scene_tau(scene));
        name_what_is_stable(scene, refinement, 1);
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
    return fm_check_domain(domain);
}
