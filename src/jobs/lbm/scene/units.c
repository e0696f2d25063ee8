/* From a scene's own units to the lattice's, with the choices that it leaves open. */
#include <string.h>

#include "jobs/lbm/scene/scene.h"

static void choose_references(const fm_given *g, const fm_scene_changes *changes, fm_scene *scene)
{
    const fm_domain *domain = &scene->domain;
    fm_obstacle *obstacle = &scene->obstacle;
    obstacle->is_half &= changes->length == 0 && g->length == 0 && obstacle->chord == 0;
    int halves = obstacle->is_half ? 2 : 1;
    scene->length_was_given = changes->length > 0;
    scene->length = changes->length > 0   ? changes->length
                    : g->length > 0       ? g->length * g->cells_per_unit
                    : obstacle->chord > 0 ? obstacle->chord
                    : domain->levels      ? fmax(1, halves * obstacle->height)
                                          : domain->size[1];
    scene->area = changes->area > 0     ? changes->area
                  : g->area > 0         ? g->area * pow(g->cells_per_unit, domain->dimensions - 1)
                  : !fm_is_3d(domain)   ? scene->length / halves
                  : obstacle->chord > 0 ? obstacle->chord * obstacle->span
                  : domain->levels      ? fmax(1, obstacle->frontal)
                                        : (double)domain->size[1] * domain->size[2];
}

/* Scales all that has time in its unit, for a step that is `pace` times as long. */
static void change_pace(fm_domain *domain, double pace)
{
    for (int i = 0; i < FM_LBM_SIDES; i++) {
        for (int axis = 0; axis < 3; axis++)
            domain->sides[i].velocity[axis] *= pace;
        domain->sides[i].pressure *= pace * pace;
    }
    for (int axis = 0; axis < 3; axis++)
        domain->force[axis] *= pace * pace;
}

/* As between two plates that are as far apart as the pores are wide. */
static double guess_speed(const fm_scene *scene, double viscosity)
{
    double gradient[3];
    return fm_useful_gradient(&scene->domain, gradient) * pow(scene->pore_size, 2) /
           (12 * viscosity);
}

/* The fastest fluid that we can foresee, as a multiple of the reference speed. */
static fm_status foresee_peak(const fm_given *g, const fm_domain *domain, double *peak)
{
    double in_gap, peak_over_mean = fm_is_3d(domain) && domain->sides->parabolic ? 2.25 : 1.5;
    FM_TRY(fm_speed_in_gap(domain, &in_gap));
    *peak = peak_over_mean * in_gap / g->speed;
    for (int side = 0; side < FM_LBM_SIDES; side++)
        *peak = fmax(*peak, fm_side_peak_speed(domain, side) / g->speed);
    return FM_OK;
}

/* Lowers a lattice speed that is ours to choose, until the flow keeps well below Mach 0.3. */
static fm_status slow_down(const fm_given *g, const fm_scene_changes *changes, fm_scene *scene)
{
    const double highest_viscosity = 0.5; /* tau 2; past that, walls slip */
    const double highest_speed = 0.15, highest_pressure = 0.03;
    double peak, for_viscosity = highest_viscosity * scene->reynolds / scene->length;
    FM_TRY(foresee_peak(g, &scene->domain, &peak));
    scene->slowed = scene->speed > for_viscosity;
    scene->speed = fmin(scene->speed, for_viscosity);
    for (int i = 0; i < FM_LBM_SIDES && scene->speed_is_a_guess; i++)
        scene->speed = fmin(scene->speed, g->speed * sqrt(highest_pressure /
                                                          fabs(scene->domain.sides[i].pressure)));

    double chosen = scene->speed * peak > 1.1 * highest_speed ? highest_speed / peak : scene->speed;
    double earlier = changes->earlier_speed; /* which a checkpoint has to seven digits */
    if (earlier > 0 && scene->domain.levels && fabs(earlier / chosen - 1) > 1e-6)
        chosen =
            fabs(earlier / scene->speed - 1) > 1e-6 ? fmin(earlier, scene->speed) : scene->speed;
    scene->slowed_for_a_gap = chosen < scene->speed;
    /* A step then covers less time, so that the results keep the scene's velocities. */
    scene->dt = chosen / scene->speed;
    scene->speed = chosen;
    return FM_OK;
}

/* Only TRT keeps the walls of a slow flow in their places at any viscosity. */
static void choose_collision(const fm_given *g, const fm_scene_changes *changes, fm_scene *scene)
{
    fm_domain *domain = &scene->domain;
    domain->creeps =
        domain->levels && domain->smagorinsky == 0 &&
        (fm_is_driven(domain) ? guess_speed(scene, domain->viscosity) <= 8 * domain->viscosity
                              : scene->reynolds <= 1);
    if (changes->has_collision)
        domain->collision = (fm_lbm_collision)changes->collision;
    else if (!g->has_collision && domain->creeps &&
             !(changes->earlier_collision &&
               strcmp(changes->earlier_collision, "regularised") == 0))
        domain->collision = FM_LBM_TRT;
}

/* A ramp of this length excites none of the lowest note that sounds between inlet and outlet. */
static int64_t usual_ramp(const fm_domain *domain)
{
    int length = 0;
    for (int i = 0; i < FM_LBM_SIDES; i++)
        if (domain->sides[i].type == FM_LBM_INLET || domain->sides[i].type == FM_LBM_OUTLET)
            length = FM_MAX(length, domain->size[i / 2]);
    return 10 * (int64_t)length;
}

/* A fast flow falls far short of the guess, which then must not make it look unstable. */
static fm_status find_speed(fm_given *g, fm_scene *scene)
{
    double viscosity = g->viscosity * g->cells_per_unit;
    scene->speed_is_a_guess = g->speed < 1e-12;
    if (!scene->speed_is_a_guess)
        return FM_OK;
    g->speed =
        viscosity > 0 && g->reynolds == 0 ? fmin(guess_speed(scene, viscosity), 4 * viscosity) : 0;
    g->speed = scene->si ? g->speed : fmin(g->speed, 0.1);
    return g->speed > 1e-30 ? FM_OK
                            : FM_FAIL(FM_E_ARGUMENT,
                                      "no side moves, so \"speed\" must say about how fast the "
                                      "fluid will; or give a \"viscosity\" in place of a Reynolds "
                                      "number, and drive it by a \"force\" or by pressure");
}

fm_status fm_scene_convert(fm_given *g, const fm_scene_changes *changes, fm_scene *scene)
{
    fm_domain *domain = &scene->domain;
    g->reynolds = changes->reynolds > 0 ? changes->reynolds : g->reynolds;
    g->lattice_speed = changes->lattice_speed > 0 ? changes->lattice_speed : g->lattice_speed;
    domain->smagorinsky = changes->has_smagorinsky ? changes->smagorinsky : domain->smagorinsky;
    domain->ramp_steps = domain->ramp_steps < 0 ? usual_ramp(domain) : domain->ramp_steps;
    choose_references(g, changes, scene);

    /* Lengths first. Speeds keep their numbers until the pace is known. */
    for (int i = 0; i < FM_LBM_SIDES; i++)
        domain->sides[i].pressure /= scene->density;
    for (int axis = 0; axis < 3; axis++)
        domain->force[axis] /= g->cells_per_unit;
    scene->pore_size = fm_is_driven(domain) ? fm_pore_size(domain) : 0;
    FM_TRY(find_speed(g, scene));

    scene->reynolds =
        g->reynolds > 0 ? g->reynolds : g->speed * scene->length / g->cells_per_unit / g->viscosity;
    scene->speed_was_given = g->lattice_speed > 0;
    scene->speed = scene->speed_was_given    ? g->lattice_speed
                   : !scene->si              ? g->speed
                   : scene->speed_is_a_guess ? 0.01
                                             : 0.05;
    if (!scene->speed_was_given && (scene->si || g->reynolds > 0))
        FM_TRY(slow_down(g, changes, scene));
    domain->viscosity = scene->speed * scene->length / scene->reynolds;
    change_pace(domain, scene->speed / g->speed);
    if (scene->si) {
        scene->dx = 1 / g->cells_per_unit;
        scene->dt = scene->dx * (scene->speed / g->speed);
    }
    choose_collision(g, changes, scene);
    if (domain->creeps && scene->pore_size == 0)
        scene->pore_size = fm_pore_size(domain);
    return FM_OK;
}
