/* BGK on the CPU, a plane to each direction, as a user might write it without a library. */
#include "jobs/lbm/bench/cpu.h"

#include <math.h>

#include "base/util.h"
#include "compat/os.h"
#include "device/unstable.h"

enum {
    LANES = 16 /* cells at a time, so that the compiler makes vectors of them */
};

/* Its own table, which the compiler can fold into the loops. */
static const int ex[] = { 0, 1, 0, -1, 0, 1, -1, -1, 1, 0, 0, 1, -1, -1, 1, 0, 0, 0, 0 },
                 ey[] = { 0, 0, 1, 0, -1, 1, 1, -1, -1, 0, 0, 0, 0, 0, 0, 1, -1, -1, 1 },
                 ez[] = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, -1, 1, 1, -1, -1, 1, 1, -1, -1 };

__attribute__((always_inline)) static inline void
update(int ways, const float *restrict from, float *restrict to, ptrdiff_t side, ptrdiff_t plane)
{
    const float weights[] = { ways == 9 ? 4.0F / 9 : 1.0F / 3, ways == 9 ? 1.0F / 9 : 1.0F / 18,
                              1.0F / 36 };
    float f[19][LANES], rho[LANES] = { 0 }, u[LANES] = { 0 }, v[LANES] = { 0 }, w[LANES] = { 0 };
#pragma GCC unroll 19
    for (int way = 0; way < ways; way++) {
        for (int i = 0; i < LANES; i++) {
            f[way][i] = from[way * plane + i - ex[way] - (ey[way] + ez[way] * side) * side];
            rho[i] += f[way][i];
            u[i] += ex[way] ? (float)ex[way] * f[way][i] : -0.0F;
            v[i] += ey[way] ? (float)ey[way] * f[way][i] : -0.0F;
            w[i] += ez[way] ? (float)ez[way] * f[way][i] : -0.0F;
        }
    }
#pragma GCC unroll 19
    for (int way = 0; way < ways; way++) {
        float weight = weights[abs(ex[way]) + abs(ey[way]) + abs(ez[way])];
        for (int i = 0; i < LANES; i++) {
            float along = (float)ex[way] * u[i] + (float)ey[way] * v[i] + (float)ez[way] * w[i];
            float base = rho[i] - 1.5F * (u[i] * u[i] + v[i] * v[i] + w[i] * w[i]);
            to[way * plane + i] =
                f[way][i] + 1.2F * (weight * (base + along * (3 + 4.5F * along)) - f[way][i]);
        }
    }
}

static void sweep(int ways, const float *from, float *to, ptrdiff_t cells, ptrdiff_t side,
                  ptrdiff_t plane)
{
    for (ptrdiff_t first = 0; first < cells; first += LANES) {
        if (ways == 9)
            update(9, from + first, to + first, side, plane);
        else
            update(19, from + first, to + first, side, plane);
    }
}

double fm_cpu_mlups(int dimensions, int side)
{
    int ways = dimensions == 3 ? 19 : 9;
    ptrdiff_t layer = dimensions == 3 ? (ptrdiff_t)side * side : side, cells = layer * side;
    ptrdiff_t margin = layer + side + LANES, plane = cells + 2 * margin + LANES,
              copy = ways * plane;
    float *planes = malloc(2 * (size_t)copy * sizeof *planes);
    if (!planes)
        return 0;
    fm_bench_fill(planes, 2 * (size_t)copy, 1);
    for (ptrdiff_t i = 0; i < 2 * copy; i++)
        planes[i] *= 1e-3F;
    double best = HUGE_VAL;
    for (ptrdiff_t step = 0; step < 8; step++) {
        double start = fm_os_seconds();
        sweep(ways, planes + step % 2 * copy + margin, planes + (step + 1) % 2 * copy + margin,
              cells, side, plane);
        best = fmin(best, fm_os_seconds() - start);
    }
    bool sound = fabsf(planes[plane / 2]) < 1;
    free(planes);
    return sound ? (double)cells / best * 1e-6 : 0;
}
