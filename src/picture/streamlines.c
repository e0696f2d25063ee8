/* Evenly spaced streamlines: one starts wherever there is room, and ends when it nears another,
 * or itself. */
#include <math.h>

#include "picture/plot.h"

enum {
    PATCH = 5,    /* pixels that one line has to itself */
    ROOM = 2,     /* free patches to each side of a new line */
    ARROWS = 140, /* pixels apart */
    LONGEST = 4000
};

typedef struct tracing {
    const fm_plot *plot;
    const fm_image *image;
    fm_rect frame;
    int across, up;
    int *visits; /* of each patch: the count of steps when a line was last in it, or 0 */
    int steps;
} tracing;

/* Points are in pixels from the frame's bottom left. False outside the fluid, or where it is still.
 */
static bool find_direction(const tracing *t, const double at[2], double direction[2])
{
    const fm_plot *plot = t->plot;
    double x = at[0] * plot->width / t->frame.width, y = at[1] * plot->height / t->frame.height;
    if (!(x >= 0 && y >= 0 && x < plot->width && y < plot->height) ||
        (plot->obstacle && fm_plot_interpolate(plot, plot->obstacle, 1, x, y) < 0))
        return false;
    double u = fm_plot_interpolate(plot, plot->velocity, 2, x, y),
           v = fm_plot_interpolate(plot, plot->velocity + 1, 2, x, y), speed = hypot(u, v);
    direction[0] = speed > 0 ? u / speed : 0;
    direction[1] = speed > 0 ? v / speed : 0;
    return speed > 0;
}

static void draw_to(const tracing *t, double pen[2], double x, double y)
{
    static const uint8_t white[3] = { 255, 255, 255 };
    fm_canvas_line(t->image, pen, (double[]){ t->frame.x + x, t->frame.y + t->frame.height - y },
                   0.6, 0.55, white);
}

static void draw_arrow(const tracing *t, const double at[2], const double d[2])
{
    double pen[2] = { -1, -1 };
    for (int side = -1; side <= 1; side++)
        draw_to(t, pen, at[0] - 7 * d[0] * abs(side) - 3.5 * d[1] * side,
                at[1] - 7 * d[1] * abs(side) + 3.5 * d[0] * side);
}

/* By the midpoint rule, a pixel at a time. */
static void follow(tracing *t, const double start[2], int sense)
{
    double at[2] = { start[0], start[1] }, pen[2] = { -1, -1 }, d[2];
    for (int step = 0; step < LONGEST && find_direction(t, at, d); step++) {
        int *visit = &t->visits[(int)at[1] / PATCH * t->across + (int)at[0] / PATCH];
        draw_to(t, pen, at[0], at[1]);
        if (*visit && step > 2 * PATCH && t->steps - *visit > 2 * PATCH)
            return;
        *visit = ++t->steps;
        if (step % ARROWS == ARROWS / 2)
            draw_arrow(t, at, d);
        if (!find_direction(t, (double[]){ at[0] + sense * d[0] / 2, at[1] + sense * d[1] / 2 }, d))
            return;
        at[0] += sense * d[0];
        at[1] += sense * d[1];
    }
}

static bool has_room(const tracing *t, int x, int y)
{
    for (int v = FM_MAX(0, y - ROOM); v <= FM_MIN(y + ROOM, t->up - 1); v++)
        for (int u = FM_MAX(0, x - ROOM); u <= FM_MIN(x + ROOM, t->across - 1); u++)
            if (t->visits[v * t->across + u])
                return false;
    return true;
}

fm_status fm_plot_streamlines(const fm_plot *plot, const fm_image *image, fm_rect frame)
{
    tracing t = { plot, image, frame, frame.width / PATCH + 1, frame.height / PATCH + 1 };
    t.visits = calloc((size_t)t.across * (size_t)t.up, sizeof *t.visits);
    if (!t.visits)
        return FM_OUT_OF_MEMORY();
    for (int x = 0; x < t.across; x++) {
        for (int y = 0; y < t.up; y++) {
            if (!has_room(&t, x, y))
                continue;
            for (int sense = -1; sense <= 1; sense += 2)
                follow(&t, (double[]){ (x + 0.5) * PATCH, (y + 0.5) * PATCH }, sense);
        }
    }
    free(t.visits);
    return FM_OK;
}
