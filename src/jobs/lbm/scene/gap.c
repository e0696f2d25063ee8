/* How fast the fluid must squeeze past the obstacle. The narrowest gap is the shortest way across
 * the stream, from one side to the other, when crossing a solid cell costs nothing. */
#include "jobs/lbm/scene/scene.h"

/* A grid turned so that the stream runs along its rows. */
typedef struct crossing {
    const fm_domain *domain;
    int axis, along, across;
    float *lengths; /* of the shortest way to each cell from below row 0 */
} crossing;

static bool blocks(const fm_domain *domain, const int at[3])
{
    return fm_is_solid(domain, at) || fm_is_thin_part(domain, at);
}

static bool is_solid(const crossing *c, int column, int row)
{
    return blocks(c->domain, (int[]){ c->axis ? row : column, c->axis ? column : row, 0 });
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

static fm_status find_shortest_way(const fm_domain *domain, int axis, double *gap)
{
    enum {
        MOST_SWEEPS = 20 /* each follows the way round one more bend */
    };
    size_t cells = fm_cell_count(domain);
    crossing c = { domain, axis, domain->size[axis], domain->size[!axis],
                   malloc(cells * sizeof *c.lengths) };
    if (!c.lengths)
        return FM_OUT_OF_MEMORY();
    for (size_t i = 0; i < cells; i++)
        c.lengths[i] = INFINITY;
    for (int i = 0; i < MOST_SWEEPS && sweep(&c, i % 2 ? -1 : 1); i++)
        continue;
    for (size_t i = cells - (size_t)c.along; i < cells; i++)
        *gap = fmin(*gap, (double)c.lengths[i]);
    free(c.lengths);
    return FM_OK;
}

/* In three dimensions, only flat sections are tried. */
static double smallest_section(const fm_domain *domain, int axis)
{
    double smallest = HUGE_VAL;
    for (int index = 0; index < domain->size[axis]; index++) {
        fm_box plane = fm_plane_box(domain, axis, index);
        double open = 0;
        FM_EACH_CELL (at, plane)
            open += !blocks(domain, at);
        smallest = fmin(smallest, open);
    }
    return smallest;
}

fm_status fm_speed_in_gap(const fm_domain *domain, double *speed)
{
    *speed = 0;
    for (int axis = 0; axis < domain->dimensions && domain->levels; axis++) {
        double inflow =
            fmax(0, fm_inflow(domain, 2 * axis)) + fmax(0, fm_inflow(domain, 2 * axis + 1));
        double gap = HUGE_VAL;
        if (inflow > 0 && fm_is_3d(domain))
            gap = smallest_section(domain, axis);
        else if (inflow > 0)
            FM_TRY(find_shortest_way(domain, axis, &gap));
        *speed = gap > 0 ? fmax(*speed, inflow / gap) : *speed;
    }
    return FM_OK;
}
