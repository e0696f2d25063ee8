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
    int cells[2];
    float *levels;
    bool *sealed;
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

static float level_at(const mask *m, int x, int y)
{
    return m->levels[y * m->cells[0] + x];
}

/* Ink between the centres of two fluid cells is a wall that the grid has missed. The cell that is
 * nearer to it becomes solid, or both do. */
static void seal_between(const mask *m, int x, int y, int axis)
{
    const double tie = 1e-6;
    int next[2] = { x + !axis, y + axis }, pixel[2];
    if (next[axis] == m->cells[axis] || level_at(m, x, y) < 0 || level_at(m, next[0], next[1]) < 0)
        return;
    double start[2] = { to_pixels(m, 0, x + 0.5), to_pixels(m, 1, y + 0.5) }, beyond_middle = 0;
    /* Where the link runs between two rows of pixels, a wall has ink in both. */
    for (pixel[!axis] = (int)floor(start[!axis] - tie); pixel[!axis] <= start[!axis] + tie;
         pixel[!axis]++) {
        bool has_ink = false;
        for (pixel[axis] = (int)floor(start[axis] - tie);
             pixel[axis] <= start[axis] + m->pixels_per_cell + tie; pixel[axis]++) {
            if (ink_at(m, pixel[0], pixel[1]) < HALF)
                continue;
            beyond_middle += pixel[axis] + 0.5 - start[axis] - m->pixels_per_cell / 2;
            has_ink = true;
        }
        if (!has_ink)
            return;
    }
    m->sealed[y * m->cells[0] + x] |= beyond_middle < tie;
    m->sealed[next[1] * m->cells[0] + next[0]] |= beyond_middle > -tie;
}

static bool has_solid_near(const mask *m, int x, int y)
{
    for (int v = FM_MAX(0, y - 2); v <= FM_MIN(y + 2, m->cells[1] - 1); v++)
        for (int u = FM_MAX(0, x - 2); u <= FM_MIN(x + 2, m->cells[0] - 1); u++)
            if (level_at(m, u, v) < 0 || m->sealed[v * m->cells[0] + u])
                return true;
    return false;
}

/* Returns the strongest ink, so that a grey shape can have its edge where a black one would. */
static int look_over(fm_outline *outline, const mask *m)
{
    int strongest = HALF;
    for (int y = 0; y < m->size[1]; y++) {
        int darkest = 0;
        for (int x = 0; x < m->size[0]; x++)
            darkest = FM_MAX(darkest, ink_at(m, x, y));
        strongest = FM_MAX(strongest, darkest);
        if (darkest >= HALF)
            fm_shadow_box(&outline->shadow, m->margins[1] + y / m->pixels_per_cell,
                          m->margins[1] + (y + 1) / m->pixels_per_cell, outline->span);
    }
    outline->found.dark_all_round = true;
    for (int corner = 0; corner < 4; corner++)
        outline->found.dark_all_round &=
            ink_at(m, corner % 2 * (m->size[0] - 1), corner / 2 * (m->size[1] - 1)) >= HALF;
    return strongest;
}

static void draw_mask(fm_outline *outline, const mask *m)
{
    fm_obstacle *found = &outline->found;
    int strongest = look_over(outline, m), width = m->cells[0], cells = width * m->cells[1];
    for (int i = 0; i < cells; i++)
        m->levels[i] = (float)(0.5 - inked_share(m, i % width, i / width, strongest));
    for (int i = 0; i < 2 * cells; i++)
        seal_between(m, i / 2 % width, i / 2 / width, i % 2);
    for (int i = 0; i < cells; i++) {
        found->close_calls += m->sealed[i] || (m->levels[i] >= 0 && m->levels[i] < 0.4F);
        found->thickened |= m->sealed[i] && m->levels[i] > 0.15F;
        found->lost =
            found->lost || (m->levels[i] < 0.35F && !has_solid_near(m, i % width, i / width));
        fm_outline_lower(outline, i % width, i / width,
                         (double)(m->sealed[i] ? FM_SEALED : m->levels[i]));
    }
}

fm_status fm_outline_image(fm_outline *outline, fm_image *image)
{
    const int *size = outline->domain->size;
    size_t cells = (size_t)size[0] * (size_t)size[1];
    double scale = fmax((double)image->width / size[0], (double)image->height / size[1]);
    turn_to_ink(image);
    mask m = { image->pixels,
               { image->width, image->height },
               scale,
               { (size[0] - image->width / scale) / 2, (size[1] - image->height / scale) / 2 },
               { size[0], size[1] },
               calloc(cells, sizeof *m.levels),
               calloc(cells, sizeof *m.sealed) };
    bool has_room = m.levels && m.sealed;
    if (has_room)
        draw_mask(outline, &m);
    free(m.levels);
    free(m.sealed);
    return has_room ? FM_OK : FM_OUT_OF_MEMORY();
}
