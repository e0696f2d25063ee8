/* How fast the fluid must squeeze past the obstacle. The narrowest gap is the shortest way across
 * the stream, from one side to the other, when crossing a solid cell costs nothing. */
#include "jobs/lbm/scene/scene.h"

/* A grid turned so that the stream runs along its rows. */
typedef struct crossing {
    const fm_lbm_desc *desc;
    int axis, along, across;
    float *lengths; /* of the shortest way to each cell from below row 0 */
} crossing;

static bool is_solid(const crossing *c, int column, int row)
{
    return fm_lbm_is_solid(c->desc, c->axis ? row : column, c->axis ? column : row);
}

/* Offers each cell the ways through its four neighbours that the sweep has passed already. */
static bool sweep(const crossing *c, int direction)
{
    static const int behind[4][2] = { { -1, 0 }, { -1, -1 }, { 0, -1 }, { 1, -1 } };
    bool has_changed = false;
    for (int count = c->along * c->across, i = 0; i < count; i++) {
        int cell = direction > 0 ? i : count - 1 - i, column = cell % c->along,
            row = cell / c->along;
        float cost = is_solid(c, column, row) ? 0 : 1;
        for (int way = 0; way < 4; way++) {
            int x = column + direction * behind[way][0], y = row + direction * behind[way][1];
            if (x < 0 || x >= c->along || y >= c->across)
                continue;
            float length =
                (y < 0 ? 0 : c->lengths[y * c->along + x]) + (way % 2 ? 1.414F : 1) * cost;
            has_changed |= length < c->lengths[cell];
            c->lengths[cell] = fminf(c->lengths[cell], length);
        }
    }
    return has_changed;
}

static fm_status speed_along(const fm_lbm_desc *desc, int axis, double *speed)
{
    enum {
        MOST_SWEEPS = 20 /* each follows the way round one more bend */
    };
    crossing c = { desc, axis, axis ? desc->height : desc->width,
                   axis ? desc->width : desc->height };
    double inflow = 0;
    for (int end = 0; end < 2; end++)
        for (int row = 0; row < c.across; row++)
            if (!is_solid(&c, end * (c.along - 1), row))
                inflow += fmax(0, (end ? -1 : 1) * desc->sides[2 * axis + end].velocity[axis]);
    if (inflow == 0)
        return FM_OK;
    size_t cells = (size_t)c.along * (size_t)c.across;
    c.lengths = malloc(cells * sizeof *c.lengths);
    if (!c.lengths)
        return FM_OUT_OF_MEMORY();
    for (size_t i = 0; i < cells; i++)
        c.lengths[i] = INFINITY;
    for (int i = 0; i < MOST_SWEEPS && sweep(&c, i % 2 ? -1 : 1); i++)
        continue;
    float gap = INFINITY;
    for (size_t i = cells - (size_t)c.along; i < cells; i++)
        gap = fminf(gap, c.lengths[i]);
    free(c.lengths);
    *speed = gap > 0 ? fmax(*speed, inflow / (double)gap) : *speed;
    return FM_OK;
}

fm_status fm_speed_in_gap(const fm_lbm_desc *desc, double *speed)
{
    *speed = 0;
    for (int axis = 0; axis < 2 && desc->obstacle.data; axis++)
        FM_TRY(speed_along(desc, axis, speed));
    return FM_OK;
}
