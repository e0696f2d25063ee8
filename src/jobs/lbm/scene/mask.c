/* An obstacle from a picture. A cell's level is a half less the share of it that is inked. */
#include <math.h>

#include "jobs/lbm/scene/outline.h"

enum {
    FULL = 255,
    HALF = 128
};

typedef struct mask {
    const uint8_t *ink;
    int size[2];
    double pixels_per_cell, margins[2]; /* the cells to its left, and below it */
} mask;

/* Any strong colour is ink, as black is. A white shape on a clear ground has only its alpha. */
static void turn_to_ink(fm_image *image)
{
    size_t count = (size_t)image->width * (size_t)image->height;
    bool has_dark = false, has_clear = false;
    for (const uint8_t *p = image->pixels; p < image->pixels + 4 * count; p += 4) {
        has_dark |= FM_MIN(p[0], FM_MIN(p[1], p[2])) < HALF && p[3] >= HALF;
        has_clear |= p[3] < HALF;
    }
    for (size_t i = 0; i < count; i++) {
        const uint8_t *p = image->pixels + 4 * i;
        int darkness = has_clear && !has_dark ? FULL : FULL - FM_MIN(p[0], FM_MIN(p[1], p[2]));
        image->pixels[i] = (uint8_t)(darkness * p[3] / FULL);
    }
}

/* With y upward. */
static int ink_at(const mask *m, int x, int y)
{
    if (x < 0 || y < 0 || x >= m->size[0] || y >= m->size[1])
        return 0;
    return m->ink[(size_t)(m->size[1] - 1 - y) * (size_t)m->size[0] + (size_t)x];
}

static double to_pixels(const mask *m, int axis, double cells)
{
    return (cells - m->margins[axis]) * m->pixels_per_cell;
}

static double inked_share(const mask *m, int cell_x, int cell_y, double full_ink)
{
    double left = to_pixels(m, 0, cell_x), right = left + m->pixels_per_cell;
    double bottom = to_pixels(m, 1, cell_y), top = bottom + m->pixels_per_cell, sum = 0;
    for (int y = (int)fmax(0, bottom); y < top && y < m->size[1]; y++)
        for (int x = (int)fmax(0, left); x < right && x < m->size[0]; x++)
            sum += ink_at(m, x, y) * (fmin(right, x + 1) - fmax(left, x)) *
                   (fmin(top, y + 1) - fmax(bottom, y));
    return sum / full_ink / (m->pixels_per_cell * m->pixels_per_cell);
}

/* Ink between the centres of two fluid cells is a wall that the grid has missed. */
static void seal_between(fm_outline *outline, const mask *m, int x, int y, int axis)
{
    int next[2] = { x + !axis, y + axis };
    if (next[0] == outline->width || next[1] == outline->height ||
        *fm_outline_level(outline, x, y) < 0 || *fm_outline_level(outline, next[0], next[1]) < 0)
        return;
    double start[2] = { to_pixels(m, 0, x + 0.5), to_pixels(m, 1, y + 0.5) };
    int pixel[2] = { (int)floor(start[0]), (int)floor(start[1]) };
    for (; pixel[axis] <= start[axis] + m->pixels_per_cell; pixel[axis]++) {
        if (ink_at(m, pixel[0], pixel[1]) < HALF)
            continue;
        bool in_next = pixel[axis] + 0.5 > start[axis] + m->pixels_per_cell / 2;
        int sealed_x = in_next ? next[0] : x, sealed_y = in_next ? next[1] : y;
        outline->thickened |= *fm_outline_level(outline, sealed_x, sealed_y) > 0.15F;
        fm_outline_seal(outline, sealed_x, sealed_y);
        return;
    }
}

static bool has_solid_near(const fm_outline *outline, int x, int y)
{
    for (int v = FM_MAX(0, y - 2); v <= FM_MIN(y + 2, outline->height - 1); v++)
        for (int u = FM_MAX(0, x - 2); u <= FM_MIN(x + 2, outline->width - 1); u++)
            if (*fm_outline_level(outline, u, v) < 0)
                return true;
    return false;
}

void fm_outline_image(fm_outline *outline, fm_image *image)
{
    turn_to_ink(image);
    double scale =
        fmax((double)image->width / outline->width, (double)image->height / outline->height);
    mask m = { image->pixels,
               { image->width, image->height },
               scale,
               { (outline->width - image->width / scale) / 2,
                 (outline->height - image->height / scale) / 2 } };
    int strongest = HALF; /* so that a grey shape has its edge where a black one would */
    for (int y = 0; y < image->height; y++) {
        int darkest = 0;
        for (int x = 0; x < image->width; x++)
            darkest = FM_MAX(darkest, ink_at(&m, x, y));
        strongest = FM_MAX(strongest, darkest);
        if (darkest >= HALF)
            fm_outline_cast_shadow(outline, m.margins[1] + y / scale,
                                   m.margins[1] + (y + 1) / scale);
    }
    outline->dark_all_round = true;
    for (int corner = 0; corner < 4; corner++)
        outline->dark_all_round &=
            ink_at(&m, corner % 2 * (image->width - 1), corner / 2 * (image->height - 1)) >= HALF;
    int cells = outline->width * outline->height;
    for (int i = 0; i < cells; i++)
        outline->levels[i] = fminf(
            outline->levels[i],
            (float)(0.5 - inked_share(&m, i % outline->width, i / outline->width, strongest)));
    for (int i = 0; i < 2 * cells; i++)
        seal_between(outline, &m, i / 2 % outline->width, i / 2 / outline->width, i % 2);
    for (int i = 0; i < cells && !outline->lost; i++)
        outline->lost = outline->levels[i] < 0.35F &&
                        !has_solid_near(outline, i % outline->width, i / outline->width);
}
