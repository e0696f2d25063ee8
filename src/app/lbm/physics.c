/* Checkpoints hold these words and are compared by them, so a change here is a new format. */
#include <inttypes.h>
#include <string.h>
#include <zlib.h>

#include "app/lbm/run.h"

static json_t *describe_obstacle(const fm_domain *domain)
{
    if (!domain->levels)
        return json_string("none");
    size_t solid = 0;
    double area = 0;
    uLong pattern = 0;
    for (size_t i = 0; i < fm_cell_count(domain); i++) {
        Bytef is_solid = domain->levels[i] < 0;
        solid += is_solid;
        pattern = crc32(pattern, &is_solid, 1);
        area += fmin(1, fmax(0, 0.5 - (double)domain->levels[i]));
    }
    return json_sprintf("%d cells of area %.2f and pattern %08lx", (int)solid, area, pattern);
}

/* Thin parts have no solid cells to tell them by. */
static json_t *describe_cuts(const fm_domain *domain)
{
    uLong pattern = 0;
    for (size_t i = 0; domain->cuts.numbers && i < fm_cell_count(domain); i++) {
        Bytef is_cut = domain->cuts.numbers[i] > 0;
        pattern = crc32(pattern, &is_cut, 1);
    }
    return json_sprintf("of pattern %08lx", pattern);
}

static fm_message describe_vector(const fm_domain *domain, const double vector[3])
{
    fm_message words = { "" };
    for (int axis = 0; axis < domain->dimensions; axis++)
        fm_message_add(&words, "%s%.7g", axis ? ", " : "(", vector[axis]);
    fm_message_add(&words, ")");
    return words;
}

json_t *lbm_physics(const fm_scene *scene)
{
    const fm_domain *domain = &scene->domain;
    const struct {
        const char *name;
        json_t *words;
    } items[] = {
        { "size", json_string(fm_size_words(domain).text) },
        { "obstacle", describe_obstacle(domain) },
        { "surface", describe_cuts(domain) },
        { "Reynolds number", json_sprintf("%.7g", scene->reynolds) },
        { "lattice speed", json_sprintf("%.7g", scene->speed) },
        { "lattice viscosity", json_sprintf("%.7g", domain->viscosity) },
        { "collision", json_string(fm_collision_names[domain->collision]) },
        { "Smagorinsky constant", json_sprintf("%.7g", domain->smagorinsky) },
        { "storage", json_string(domain->half_storage ? "half" : "single") },
        { "force", json_string(describe_vector(domain, domain->force).text) },
        { "ramp", json_sprintf("%" PRId64 " steps", domain->ramp_steps) },
        { "scale",
          json_sprintf("dx %.7g, dt %.7g, density %.7g", scene->dx, scene->dt, scene->density) },
    };
    json_t *physics = json_object();
    for (size_t i = 0; i < FM_COUNT(items); i++)
        json_object_set_new(physics, items[i].name, items[i].words);
    for (int i = 0; i < 2 * domain->dimensions; i++) {
        const fm_lbm_3d_side *side = &domain->sides[i];
        char name[16];
        snprintf(name, sizeof name, "%s side", fm_side_names[i]);
        json_object_set_new(
            physics, name,
            json_sprintf("%s%s at velocity %s and pressure %.7g",
                         side->parabolic ? "parabolic " : "", fm_side_type_names[side->type],
                         describe_vector(domain, side->velocity).text, side->pressure));
    }
    return physics;
}

/* The same words, with numbers that differ by no more than `slack`, or in their last digit. */
static bool nearly_agree(const char *a, const char *b, double slack)
{
    while (a && b && *a && *b) {
        char *after_a, *after_b;
        double x = strtod(a, &after_a), y = strtod(b, &after_b);
        bool are_numbers = after_a > a && after_b > b;
        if (are_numbers ? !(fabs(x - y) <= slack + 2e-6 * fabs(x)) : *a != *b)
            return false;
        a = are_numbers ? after_a : a + 1;
        b = are_numbers ? after_b : b + 1;
    }
    return a && b && *a == *b;
}

/* Version 1 made the cells along thin parts solid, so there its count and area are only near. */
static bool could_be_sealed(const char *was, const char *is, size_t close_calls)
{
    char words[2][64];
    for (int i = 0; i < 2; i++) {
        const char *text = i ? is : was, *pattern = text ? strstr(text, " and pattern") : NULL;
        snprintf(words[i], sizeof words[i], "%.*s", pattern ? (int)(pattern - text) : 0,
                 pattern ? text : "");
    }
    return close_calls > 0 && nearly_agree(words[0], words[1], (double)close_calls);
}

fm_status lbm_compare_physics(json_t *theirs, const fm_scene *scene, int version)
{
    json_t *ours = lbm_physics(scene), *words;
    const char *name;
    void *next;
    json_object_foreach_safe(ours, next, name, words)
    {
        const char *was = json_string_value(json_object_get(theirs, name)),
                   *is = json_string_value(words);
        if (strcmp(name, "obstacle") == 0
                ? version == 1 && could_be_sealed(was, is, scene->obstacle.close_calls)
            : strcmp(name, "surface") == 0 ? version == 1
                                           : nearly_agree(was, is, 0))
            json_object_del(ours, name);
    }
    fm_status status = fm_checkpoint_compare(theirs, ours);
    json_decref(ours);
    return status;
}
