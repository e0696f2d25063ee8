#include <string.h>

#include "jobs/lbm/body/cut.h"
#include "jobs/lbm/scene/outline.h"

enum {
    FULL = 255,
    PIXELS = 2048 /* about, along each side */
};

fm_status fm_shadow_start(fm_shadow *shadow, double height, double depth)
{
    *shadow = (fm_shadow){ { height, depth } };
    for (int axis = 0; axis < 2; axis++)
        shadow->pixels[axis] =
            (int)(shadow->size[axis] * fmin(32, ceil(PIXELS / shadow->size[axis])));
    shadow->cover = calloc((size_t)shadow->pixels[0], (size_t)shadow->pixels[1]);
    shadow->rows = calloc((size_t)height, sizeof *shadow->rows);
    return shadow->cover && shadow->rows ? FM_OK : FM_OUT_OF_MEMORY();
}

void fm_shadow_free(fm_shadow *shadow)
{
    free(shadow->cover);
    free(shadow->rows);
}

/* Within the grid. */
static double to_pixels(const fm_shadow *shadow, int axis, double cells)
{
    return FM_MIN(1, FM_MAX(0, cells / shadow->size[axis])) * shadow->pixels[axis];
}

static double centre_of_line(const fm_shadow *shadow, int line)
{
    return (line + 0.5) * shadow->size[1] / shadow->pixels[1];
}

static void shade_rows(fm_shadow *shadow, double bottom, double top)
{
    for (int y = (int)fmin(shadow->size[0], fmax(0, bottom)); y < top && y < shadow->size[0]; y++) {
        float *part = shadow->rows[y], low = (float)fmax(0, bottom - y);
        part[0] = part[1] > 0 ? fminf(part[0], low) : low;
        part[1] = fmaxf(part[1], (float)fmin(1, top - y));
    }
}

/* The pixels whose centres are between two heights. */
static void shade_line(fm_shadow *shadow, int line, double bottom, double top)
{
    long first = lround(to_pixels(shadow, 0, bottom)), end = lround(to_pixels(shadow, 0, top));
    memset(shadow->cover + (long)line * shadow->pixels[0] + first, FULL, (size_t)(end - first));
}

void fm_shadow_box(fm_shadow *shadow, double bottom, double top, const double span[2])
{
    double low = to_pixels(shadow, 0, bottom), high = to_pixels(shadow, 0, top);
    double back = to_pixels(shadow, 1, span[0]), front = to_pixels(shadow, 1, span[1]);
    shade_rows(shadow, bottom, top);
    for (int line = (int)back; line < front; line++) {
        uint8_t *cover = shadow->cover + (long)line * shadow->pixels[0];
        double depth = FULL * (fmin(front, line + 1) - fmax(back, line));
        for (int y = (int)low; y < high; y++)
            cover[y] =
                (uint8_t)FM_MAX(cover[y], 0.5 + depth * (FM_MIN(high, y + 1) - FM_MAX(low, y)));
    }
}

void fm_shadow_disc(fm_shadow *shadow, double y, double z, double radius)
{
    shade_rows(shadow, y - radius, y + radius);
    for (int line = (int)to_pixels(shadow, 1, z - radius); line < to_pixels(shadow, 1, z + radius);
         line++) {
        double half = sqrt(fmax(0, radius * radius - pow(centre_of_line(shadow, line) - z, 2)));
        shade_line(shadow, line, y - half, y + half);
    }
}

void fm_shadow_mesh(fm_shadow *shadow, const fm_mesh *mesh)
{
    for (const fm_triangle *t = mesh->triangles; t < mesh->triangles + mesh->count; t++) {
        fm_bounds bounds = fm_no_bounds();
        double seen[3][2], span[2];
        for (int corner = 0; corner < 3; corner++) {
            fm_bounds_add(&bounds, t->corners[corner]);
            memcpy(seen[corner], &t->corners[corner][1], sizeof *seen);
        }
        shade_rows(shadow, bounds.low[1], bounds.high[1]);
        if (lround(to_pixels(shadow, 0, bounds.low[1])) ==
            lround(to_pixels(shadow, 0, bounds.high[1])))
            continue;
        double end = to_pixels(shadow, 1, bounds.high[2]);
        for (int line = (int)to_pixels(shadow, 1, bounds.low[2]); line < end; line++)
            if (fm_triangle_span(seen, centre_of_line(shadow, line), span))
                shade_line(shadow, line, span[0], span[1]);
    }
}

double fm_shadow_area(const fm_shadow *shadow)
{
    size_t count = (size_t)shadow->pixels[0] * (size_t)shadow->pixels[1];
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += shadow->cover[i];
    return (double)sum / FULL / (double)count * shadow->size[0] * shadow->size[1];
}

double fm_shadow_height(const fm_shadow *shadow)
{
    double tallest = 0, height = 0;
    for (int y = 0; y < shadow->size[0]; y++) {
        const float *part = shadow->rows[y];
        bool goes_on = y > 0 && shadow->rows[y - 1][1] > 0.999F && part[0] < 0.001F;
        height = (goes_on ? height : 0) + (double)(part[1] - part[0]);
        tallest = fmax(tallest, height);
    }
    return tallest;
}
