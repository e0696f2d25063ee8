/* BGK on the CPU, a plane to each direction, as a user might write it without a library. */
#include <math.h>
#include <stdlib.h>

#include "base/util.h"
#include "compat/os.h"
#include "jobs/lbm/bench_cpu.h"

#include "device/unstable.h"

enum {
    LANES = 16 /* cells at a time, so that the compiler makes vectors of them */
};

static const int ex[9] = { 0, 1, 0, -1, 0, 1, -1, -1, 1 }, ey[9] = { 0, 0, 1, 0, -1, 1, 1, -1, -1 };

static void update(const float *restrict from, float *restrict to, ptrdiff_t side, ptrdiff_t plane)
{
    float f[9][LANES], rho[LANES] = { 0 }, u[LANES] = { 0 }, v[LANES] = { 0 };
#pragma GCC unroll 9
    for (int way = 0; way < 9; way++) {
        for (int i = 0; i < LANES; i++) {
            f[way][i] = from[way * plane + i - ex[way] - ey[way] * side];
            rho[i] += f[way][i];
            u[i] += (float)ex[way] * f[way][i];
            v[i] += (float)ey[way] * f[way][i];
        }
    }
#pragma GCC unroll 9
    for (int way = 0; way < 9; way++) {
        float weight = way == 0 ? 4.0F / 9 : way < 5 ? 1.0F / 9 : 1.0F / 36;
        for (int i = 0; i < LANES; i++) {
            float along = (float)ex[way] * u[i] + (float)ey[way] * v[i];
            float base = rho[i] - 1.5F * (u[i] * u[i] + v[i] * v[i]);
            to[way * plane + i] =
                f[way][i] + 1.2F * (weight * (base + along * (3 + 4.5F * along)) - f[way][i]);
        }
    }
}

double fm_cpu_mlups(int side)
{
    ptrdiff_t cells = (ptrdiff_t)side * side,
              plane = cells + 2 * (ptrdiff_t)side + 3 * (ptrdiff_t)LANES;
    float *planes = malloc(18 * (size_t)plane * sizeof *planes);
    if (!planes)
        return 0;
    fm_bench_fill(planes, 18 * (size_t)plane, 1);
    for (ptrdiff_t i = 0; i < 18 * plane; i++)
        planes[i] *= 1e-3F;
    double best = HUGE_VAL;
    for (ptrdiff_t step = 0; step < 8; step++) {
        double start = fm_os_seconds();
        for (ptrdiff_t first = side + LANES; first < cells + side + LANES; first += LANES)
            update(planes + step % 2 * 9 * plane + first,
                   planes + (step + 1) % 2 * 9 * plane + first, side, plane);
        best = fmin(best, fm_os_seconds() - start);
    }
    bool sound = fabsf(planes[plane / 2]) < 1;
    free(planes);
    return sound ? (double)cells / best * 1e-6 : 0;
}
