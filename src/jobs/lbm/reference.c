#include "jobs/lbm/reference.h"

#include "jobs/lbm/lattice.h"

typedef struct cell {
    double moving[FM_LBM_MOST_WAYS], density;
    double u[3]; /* in its collision */
} cell;

typedef struct model {
    const fm_domain *domain;
    fm_rule *rules;
    cell *cells, *next;
    fm_outlet outlets[FM_LBM_SIDES];
    double added[FM_LBM_SIDES], lasting[FM_LBM_SIDES];
    double loads[6];
} model;

static double missing_density(const model *m, const int at[3], int way)
{
    const cell *left = &m->cells[fm_cell_number(m->domain->size, at)];
    double missing = 0;
    for (int axis = 0; axis < 3; axis++) {
        int step = fm_lbm_ways[way][axis], side = 2 * axis + (step < 0);
        if (!step || m->domain->sides[side].type != FM_LBM_OUTLET ||
            at[axis] != fm_side_box(m->domain, side).first[axis])
            continue;
        int up = fm_way_along(axis);
        double inward = fmax(0, step * (left->moving[up] - left->moving[fm_opposite_way(up)])) /
                        (6 * fm_way_weight(m->domain, up));
        missing +=
            m->added[side] - m->outlets[side].backflow_price * inward * inward - left->density;
    }
    return 2 * missing;
}

static void add_load(model *m, const int at[3], int way, double exchanged)
{
    double force[3], to_corner[3];
    for (int axis = 0; axis < 3; axis++) {
        force[axis] = -fm_lbm_ways[way][axis] * exchanged;
        to_corner[axis] = -at[axis] - (axis < m->domain->dimensions ? 0.5 : 0);
        m->loads[axis] += force[axis];
    }
    fm_move_moment(force, to_corner, m->loads + 3);
}

static cell arrive(model *m, const int at[3])
{
    const fm_domain *domain = m->domain;
    const fm_rule *rule = &m->rules[fm_cell_number(domain->size, at)];
    const cell *left = &m->cells[fm_cell_number(domain->size, at)];
    cell arrived = { .density = left->density };
    double pulled[FM_LBM_MOST_WAYS];
    for (int way = 0; way < fm_way_count(domain); way++) {
        int source[3], set_out = fm_find_source(domain, at, way, source);
        pulled[way] =
            m->cells[fm_cell_number(domain->size, source)].moving[set_out] +
            (rule->has_outlet ? fm_way_weight(domain, way) * missing_density(m, at, way) : 0);
    }
    for (int way = 0; way < fm_way_count(domain); way++) {
        int back = fm_opposite_way(way);
        double q = fabs((double)rule->wall[way]);
        double extra = q > 0 ? (1 - 2 * q) / (1 + 2 * q) * (pulled[back] - left->moving[way]) : 0;
        arrived.moving[way] =
            (q > 0 ? left->moving[back] : pulled[way]) + extra + (double)rule->push[way];
        arrived.density += arrived.moving[way] - extra - left->moving[way];
        if (rule->wall[way] > 0)
            add_load(m, at, way, arrived.moving[way] + left->moving[back]);
    }
    return arrived;
}

/* The second moment of `excess`, less its trace. Returns the sum of its squares. */
static double find_shear(const fm_domain *domain, const double *excess, double shear[3][3])
{
    double squares = 0;
    for (int i = 0; i < 9; i++) {
        int a = i / 3, b = i % 3;
        shear[a][b] = 0;
        for (int way = 0; way < fm_way_count(domain) && a < domain->dimensions; way++) {
            double trace = a != b ? 0 : fm_is_axis_way(way) ? 1 : 2;
            shear[a][b] += excess[way] *
                           (fm_lbm_ways[way][a] * fm_lbm_ways[way][b] - trace / domain->dimensions);
        }
        squares += shear[a][b] * shear[a][b];
    }
    return squares;
}

/* What that shear, and nothing else, adds to a population. */
static double part_of_shear(const fm_domain *domain, int way, double shear[3][3])
{
    double along = 0, trace = 0;
    for (int a = 0; a < 3; a++) {
        along += fm_lbm_ways[way][a] * fm_along_way(way, shear[a]);
        trace += fm_lbm_ways[way][a] ? shear[a][a] : 0;
    }
    return !fm_is_axis_way(way) ? along / 8 - trace / 24 : along / domain->dimensions;
}

static void collide(const fm_domain *domain, cell *c)
{
    double excess[FM_LBM_MOST_WAYS], shear[3][3];
    for (int axis = 0; axis < 3; axis++) {
        c->u[axis] = domain->force[axis] / 2;
        for (int way = 0; way < fm_way_count(domain); way++)
            c->u[axis] += fm_lbm_ways[way][axis] * c->moving[way];
    }
    for (int way = 0; way < fm_way_count(domain); way++) {
        double weight = fm_way_weight(domain, way),
               kick = 1.5 * weight * fm_along_way(way, domain->force);
        double equilibrium = fm_even_equilibrium(domain, way, c->density, c->u) +
                             3 * weight * fm_along_way(way, c->u);
        excess[way] = c->moving[way] + kick - equilibrium;
        c->moving[way] = equilibrium + kick;
    }
    double tau = fm_lbm_tau(domain->viscosity),
           stress = sqrt(2 * find_shear(domain, excess, shear));
    tau = (tau + sqrt(tau * tau + 18 * pow(domain->smagorinsky, 2) * stress)) / 2;
    double odd_tau = domain->collision == FM_LBM_TRT ? fm_lbm_odd_tau(domain, tau) : tau;
    for (int way = 0; way < fm_way_count(domain); way++) {
        double even = (excess[way] + excess[fm_opposite_way(way)]) / 2, odd = excess[way] - even;
        c->moving[way] += domain->collision == FM_LBM_REGULARISED
                              ? (1 - 1 / tau) * part_of_shear(domain, way, shear)
                              : (1 - 1 / tau) * even + (1 - 1 / odd_tau) * odd;
    }
}

static void update_outlet(model *m, int side, int step)
{
    const fm_outlet *outlet = &m->outlets[side];
    fm_sound sound = fm_sound_at(outlet, step);
    double strength = -sound.expected;
    FM_EACH_CELL (at, outlet->plane) {
        const cell *c = &m->cells[fm_cell_number(m->domain->size, at)];
        double u = (side % 2 ? 1 : -1) * c->u[side / 2];
        strength += (c->density + (sound.impedance - 3 * u) * u) / outlet->fluid_cells;
    }
    m->lasting[side] += outlet->forgetting * (strength - m->lasting[side]);
    m->added[side] = (strength - m->lasting[side]) / 2;
}

static void advance(model *m)
{
    fm_box all = fm_whole_box(m->domain);
    for (int i = 0; i < 6; i++)
        m->loads[i] = 0;
    FM_EACH_CELL (at, all) {
        cell *next = &m->next[fm_cell_number(m->domain->size, at)];
        *next = arrive(m, at);
        collide(m->domain, next);
    }
    cell *old = m->cells;
    m->cells = m->next;
    m->next = old;
}

static fm_status start(model *m, fm_boundary *boundary)
{
    const fm_domain *domain = m->domain;
    FM_TRY(fm_boundary_start(boundary, domain));
    if (!m->rules || !m->cells || !m->next)
        return FM_OUT_OF_MEMORY();
    fm_box all = fm_whole_box(domain);
    FM_EACH_CELL (at, all) {
        size_t i = fm_cell_number(domain->size, at);
        fm_find_rule(boundary, at, &m->rules[i]);
        for (int way = 0; way < fm_way_count(domain); way++)
            m->cells[i].moving[way] =
                1.5 * fm_way_weight(domain, way) * fm_along_way(way, domain->force);
    }
    for (int side = 0; side < FM_LBM_SIDES; side++)
        m->outlets[side] = fm_plan_outlet(domain, side);
    return FM_OK;
}

fm_status fm_lbm_reference(const fm_domain *domain, int steps, double velocity[][3],
                           double loads[6])
{
    size_t count = fm_cell_count(domain);
    model m = { domain, calloc(count, sizeof *m.rules), calloc(count, sizeof(cell)),
                calloc(count, sizeof(cell)) };
    fm_boundary boundary;
    fm_status status = start(&m, &boundary);
    /* The loads are those of the bounces which one more step begins with. */
    for (int step = 1; step <= steps + 1 && status == FM_OK; step++) {
        advance(&m);
        for (int side = 0; side < FM_LBM_SIDES && step % FM_OUTLET_INTERVAL == 0; side++)
            if (m.outlets[side].absorbs)
                update_outlet(&m, side, step);
    }
    for (size_t i = 0; i < 3 * count && status == FM_OK; i++)
        velocity[i / 3][i % 3] = m.next[i / 3].u[i % 3];
    for (int i = 0; i < 6; i++)
        loads[i] = m.loads[i];
    fm_boundary_end(&boundary);
    free(m.rules);
    free(m.cells);
    free(m.next);
    return status;
}
