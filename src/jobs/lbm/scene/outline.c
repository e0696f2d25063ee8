#include "jobs/lbm/scene/outline.h"

#include <math.h>
#include <stdlib.h>

/* A level matters only between neighbouring cells, so none need be larger than this. */
enum {
    FAR = 2
};

bool fm_outline_start(fm_outline *outline, int width, int height)
{
    size_t cells = (size_t)width * (size_t)height;
    *outline = (fm_outline){ width, height, malloc(cells * sizeof(float)),
                             calloc((size_t)height, sizeof *outline->shadow) };
    for (size_t i = 0; outline->levels && i < cells; i++)
        outline->levels[i] = FAR;
    return outline->levels && outline->shadow;
}

void fm_outline_free(fm_outline *outline)
{
    free(outline->levels);
    free(outline->shadow);
}

fm_span fm_outline_levels(const fm_outline *outline)
{
    return fm_span_of(outline->levels,
                      (size_t)outline->width * (size_t)outline->height * sizeof(float));
}

void fm_outline_make_staircase(fm_outline *outline)
{
    for (size_t i = 0; i < (size_t)outline->width * (size_t)outline->height; i++)
        outline->levels[i] = outline->levels[i] < 0 ? -0.5F : 0.5F;
}

void fm_outline_cast_shadow(fm_outline *outline, double bottom, double top)
{
    for (int y = (int)fmin(outline->height, fmax(0, bottom)); y < top && y < outline->height; y++) {
        float *part = outline->shadow[y], low = (float)fmax(0, bottom - y);
        part[0] = part[1] > 0 ? fminf(part[0], low) : low;
        part[1] = fmaxf(part[1], (float)fmin(1, top - y));
    }
}

double fm_outline_height(const fm_outline *outline)
{
    double tallest = 0, height = 0;
    for (int y = 0; y < outline->height; y++) {
        const float *part = outline->shadow[y];
        bool goes_on = y > 0 && outline->shadow[y - 1][1] > 0.999F && part[0] < 0.001F;
        height = (goes_on ? height : 0) + (double)(part[1] - part[0]);
        tallest = fmax(tallest, height);
    }
    return tallest;
}

float *fm_outline_level(const fm_outline *outline, int x, int y)
{
    return &outline->levels[(size_t)y * (size_t)outline->width + (size_t)x];
}

void fm_outline_seal(fm_outline *outline, int x, int y)
{
    *fm_outline_level(outline, x, y) = -1e-4F;
}

/* The cells from `first` to before `end`. */
typedef struct stretch {
    int first, end;
} stretch;

static stretch cells_near(double from, double to, int count)
{
    return (stretch){ (int)fmin(count, fmax(0, fmin(from, to) - FAR)),
                      (int)fmin(count, fmax(0, fmax(from, to) + FAR + 1)) };
}

static void lower(fm_outline *outline, int x, int y, double level)
{
    float *kept = fm_outline_level(outline, x, y);
    *kept = fminf(*kept, (float)fmax(level, -FAR));
}

void fm_outline_circle(fm_outline *outline, const double centre[2], double diameter)
{
    double radius = diameter / 2;
    stretch across = cells_near(centre[0] - radius, centre[0] + radius, outline->width);
    stretch up = cells_near(centre[1] - radius, centre[1] + radius, outline->height);
    bool drawn = false;
    for (int y = up.first; y < up.end; y++) {
        for (int x = across.first; x < across.end; x++) {
            double level = hypot(x + 0.5 - centre[0], y + 0.5 - centre[1]) - radius;
            lower(outline, x, y, level);
            drawn |= level < 0;
        }
    }
    outline->lost |= !drawn;
    if (drawn)
        fm_outline_cast_shadow(outline, centre[1] - radius, centre[1] + radius);
}

static double distance_to_edge(double x, double y, const double a[2], const double b[2])
{
    double dx = b[0] - a[0], dy = b[1] - a[1];
    double t = fmin(1, fmax(0, ((x - a[0]) * dx + (y - a[1]) * dy) / (dx * dx + dy * dy + 1e-30)));
    return hypot(x - a[0] - t * dx, y - a[1] - t * dy);
}

void fm_outline_stroke(fm_outline *outline, const double from[2], const double to[2], double radius,
                       bool erases)
{
    stretch across =
        cells_near(fmin(from[0], to[0]) - radius, fmax(from[0], to[0]) + radius, outline->width);
    stretch up =
        cells_near(fmin(from[1], to[1]) - radius, fmax(from[1], to[1]) + radius, outline->height);
    for (int y = up.first; y < up.end; y++) {
        for (int x = across.first; x < across.end; x++) {
            double outside = distance_to_edge(x + 0.5, y + 0.5, from, to) - radius;
            float *level = fm_outline_level(outline, x, y);
            if (erases)
                *level = fmaxf(*level, (float)fmin(-outside, FAR));
            else
                lower(outline, x, y, outside);
        }
    }
}

/* Where along the other axis the edge reaches `at` on this one, or else its nearer end. */
static double crossing(const double a[2], const double b[2], int axis, double at)
{
    double t = (at - a[axis]) / (b[axis] - a[axis] + 1e-30);
    return a[!axis] + fmin(1, fmax(0, t)) * (b[!axis] - a[!axis]);
}

static bool crosses(const double a[2], const double b[2], int axis, double at)
{
    return (a[axis] <= at) != (b[axis] <= at);
}

typedef struct row_cell {
    double distance;
    bool flips; /* an odd number of edges lie between it and the cell to its left */
} row_cell;

static bool draw_row(fm_outline *outline, double (*points)[2], size_t count, int y, row_cell *row)
{
    double centre = y + 0.5;
    for (int x = 0; x <= outline->width; x++)
        row[x] = (row_cell){ FAR, false };
    for (size_t i = 0; i < count; i++) {
        const double *a = points[i], *b = points[(i + 1) % count];
        if (centre + FAR < fmin(a[1], b[1]) || centre - FAR > fmax(a[1], b[1]))
            continue;
        stretch near = cells_near(crossing(a, b, 1, centre - FAR), crossing(a, b, 1, centre + FAR),
                                  outline->width);
        for (int x = near.first; x < near.end; x++)
            row[x].distance = fmin(row[x].distance, distance_to_edge(x + 0.5, centre, a, b));
        if (crosses(a, b, 1, centre))
            row[(int)fmin(outline->width, fmax(0, crossing(a, b, 1, centre) + 0.5))].flips ^= true;
    }
    bool inside = false, drawn = false;
    for (int x = 0; x < outline->width; x++) {
        inside ^= row[x].flips;
        lower(outline, x, y, inside ? -fmax(row[x].distance, 1e-4) : row[x].distance);
        drawn |= inside;
    }
    return drawn;
}

/* An edge that passes between two fluid cells belongs to something thinner than a cell. */
static int seal_along(fm_outline *outline, const double a[2], const double b[2], int axis)
{
    int counts[2] = { outline->width, outline->height }, sealed = 0;
    stretch lines = cells_near(a[axis], b[axis], counts[axis]);
    for (int line = lines.first; line < lines.end; line++) {
        double at = crossing(a, b, axis, line + 0.5);
        if (!crosses(a, b, axis, line + 0.5) || at < 0.5 || at >= counts[!axis] - 0.5)
            continue;
        int before = (int)(at - 0.5), nearer = (int)at;
        if (*fm_outline_level(outline, axis ? before : line, axis ? line : before) < 0 ||
            *fm_outline_level(outline, axis ? before + 1 : line, axis ? line : before + 1) < 0)
            continue;
        fm_outline_seal(outline, axis ? nearer : line, axis ? line : nearer);
        sealed++;
    }
    return sealed;
}

bool fm_outline_polygon(fm_outline *outline, double (*points)[2], size_t count)
{
    double bottom = HUGE_VAL, top = -HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        bottom = fmin(bottom, points[i][1]);
        top = fmax(top, points[i][1]);
    }
    row_cell *row = calloc((size_t)outline->width + 1, sizeof *row);
    if (!row)
        return false;
    bool drawn = false;
    stretch rows = cells_near(bottom, top, outline->height);
    for (int y = rows.first; y < rows.end; y++)
        drawn |= draw_row(outline, points, count, y, row);
    free(row);

    int sealed = 0;
    for (size_t i = 0; i < 2 * count; i++)
        sealed += seal_along(outline, points[i / 2], points[(i / 2 + 1) % count], (int)(i % 2));
    outline->thickened |=
        sealed > 2 * (int)FM_MIN(count, 4); /* any corner may take a cell or two */
    outline->lost |= !drawn && !sealed;
    if (drawn || sealed)
        fm_outline_cast_shadow(outline, bottom, top);
    return true;
}

/* The formulas are those of NACA Report 460, with the last coefficient set to close the tail. */
void fm_naca_section(int code, double points[FM_NACA_POINTS][2])
{
    int camber_digit = code / 1000, place_digit = code / 100 % 10;
    double camber = camber_digit / 100.0, place = place_digit / 10.0,
           thickness = code % 100 / 100.0;
    for (int i = 0; i < FM_NACA_POINTS; i++) {
        double x = (1 - cos(2 * M_PI * i / FM_NACA_POINTS)) / 2;
        double half = (i < FM_NACA_POINTS / 2 ? 5 : -5) * thickness *
                      (0.2969 * sqrt(x) + x * (-0.126 + x * (-0.3516 + x * (0.2843 - x * 0.1036))));
        double span = x < place ? place : 1 - place, bend = camber / (span * span);
        double slope = atan(2 * bend * (place - x));
        points[i][0] = x - half * sin(slope);
        points[i][1] = camber - bend * (x - place) * (x - place) + half * cos(slope);
    }
}
