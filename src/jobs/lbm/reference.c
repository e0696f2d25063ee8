#include "jobs/lbm/reference.h"

#include <math.h>
#include <stdlib.h>

enum {
    WIDTH = FM_LBM_REFERENCE_WIDTH,
    HEIGHT = FM_LBM_REFERENCE_HEIGHT
};

typedef struct cell {
    double moving[FM_LBM_WAYS], density;
} cell;

static double along(int way, const double vector[2])
{
    return fm_lbm_ways[way][0] * vector[0] + fm_lbm_ways[way][1] * vector[1];
}

static void find_momentum(const cell *c, double momentum[2])
{
    momentum[0] = momentum[1] = 0;
    for (int way = 0; way < FM_LBM_WAYS; way++)
        for (int axis = 0; axis < 2; axis++)
            momentum[axis] += fm_lbm_ways[way][axis] * c->moving[way];
}

static cell arrive(const fm_lbm_desc *desc, const cell *cells, int x, int y, double force[2])
{
    fm_lbm_rule rule = { { 0 } };
    fm_lbm_find_rule(desc, x, y, &rule);
    const cell *left = &cells[y * WIDTH + x];
    cell arrived = { .density = left->density };
    double pulled[FM_LBM_WAYS], u[2];
    find_momentum(left, u);
    for (int way = 0; way < FM_LBM_WAYS; way++)
        pulled[way] = cells[(y + HEIGHT - fm_lbm_ways[way][1]) % HEIGHT * WIDTH +
                            (x + WIDTH - fm_lbm_ways[way][0]) % WIDTH]
                          .moving[way];
    for (int way = 0; way < FM_LBM_WAYS; way++) {
        int back = fm_lbm_opposite(way);
        double wall = (double)rule.wall[way], value = pulled[way];
        if (wall > 0)
            value = left->moving[back] +
                    (1 - 2 * wall) / (1 + 2 * wall) * (pulled[back] - left->moving[way]);
        else if (wall < 0)
            value = fm_lbm_weight(way) *
                        (9 * pow(fmin(0, along(way, u)), 2) - 3 * (u[0] * u[0] + u[1] * u[1])) -
                    left->moving[back];
        arrived.moving[way] = value + (double)rule.push[way];
        arrived.density += arrived.moving[way] - left->moving[way];
        for (int axis = 0; axis < 2 && rule.on_obstacle[way] != 0; axis++)
            force[axis] -= fm_lbm_ways[way][axis] * (arrived.moving[way] + left->moving[back]);
    }
    return arrived;
}

static void collide(const fm_lbm_desc *desc, cell *c, double u[2])
{
    double excess[FM_LBM_WAYS], shear[2] = { 0 };
    find_momentum(c, u);
    u[0] += desc->force[0] / 2;
    u[1] += desc->force[1] / 2;
    for (int way = 0; way < FM_LBM_WAYS; way++) {
        double weight = fm_lbm_weight(way), kick = 1.5 * weight * along(way, desc->force);
        double equilibrium = weight * (c->density + along(way, u) * (3 + 4.5 * along(way, u)) -
                                       1.5 * (u[0] * u[0] + u[1] * u[1]));
        excess[way] = c->moving[way] + kick - equilibrium;
        shear[way / 4] += way % 2 ? -excess[way] : excess[way];
        c->moving[way] = equilibrium + kick;
    }
    double tau = 3 * desc->viscosity + 0.5, constant = desc->smagorinsky;
    tau = (tau + sqrt(tau * tau + 18 * constant * constant * hypot(shear[0], 2 * shear[1]))) / 2;
    double odd_tau = desc->collision == FM_LBM_TRT ? fm_lbm_odd_tau(tau) : tau;
    for (int way = 0; way < FM_LBM_WAYS; way++) {
        double even = (excess[way] + excess[fm_lbm_opposite(way)]) / 2, odd = excess[way] - even;
        c->moving[way] += desc->collision == FM_LBM_REGULARISED
                              ? (1 - 1 / tau) * shear[way / 4] * (way % 2 ? -0.25 : 0.25)
                              : (1 - 1 / tau) * even + (1 - 1 / odd_tau) * odd;
    }
}

bool fm_lbm_reference(const fm_lbm_desc *desc, int steps, double velocity[][2], double force[2])
{
    cell(*cells)[FM_LBM_REFERENCE_CELLS] = calloc(2, sizeof *cells);
    if (!cells)
        return false;
    /* The force is that of the bounces which the next step begins with. */
    for (int step = 0; step <= steps; step++) {
        force[0] = force[1] = 0;
        for (int i = 0; i < FM_LBM_REFERENCE_CELLS; i++) {
            cell *next = &cells[(step + 1) % 2][i];
            *next = arrive(desc, cells[step % 2], i % WIDTH, i / WIDTH, force);
            if (step < steps)
                collide(desc, next, velocity[i]);
        }
    }
    free(cells);
    return true;
}
