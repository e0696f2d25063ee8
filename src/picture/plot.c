#include "picture/plot.h"

#include <math.h>
#include <string.h>

enum {
    SMALLEST = 880,
    LARGEST = 2048 /* pixels along the field's longer side */
};

/* Between cell centres, at a place measured in cells from the corner. */
static double interpolate(const fm_plot *plot, const float *values, double x, double y)
{
    x = fmin(fmax(x - 0.5, 0), plot->width - 1.001);
    y = fmin(fmax(y - 0.5, 0), plot->height - 1.001);
    const float *low = values + (size_t)y * (size_t)plot->width + (size_t)x,
                *high = low + plot->width;
    x -= floor(x);
    y -= floor(y);
    return (1 - y) * ((1 - x) * (double)low[0] + x * (double)low[1]) +
           y * ((1 - x) * (double)high[0] + x * (double)high[1]);
}

/* A thin wall has its level just below 0 in its cells, so those count as a whole. */
static bool shows_obstacle(const fm_plot *plot, double x, double y)
{
    if (!plot->obstacle)
        return false;
    float level = plot->obstacle[(size_t)y * (size_t)plot->width + (size_t)x];
    return (level < 0 && level > -1e-3F) || interpolate(plot, plot->obstacle, x, y) < 0;
}

static void draw_field(const fm_image *image, const fm_plot *plot, fm_rect frame)
{
    uint8_t colours[FM_COLOURS][3];
    fm_scale_colours(plot->scale, colours);
    static const uint8_t stone[3] = { 110, 110, 110 };
    int width = frame.width, height = frame.height;
    for (int row = 0; row < height; row++) {
        for (int column = 0; column < width; column++) {
            double x = (column + 0.5) * plot->width / width;
            double y = (height - row - 0.5) * plot->height / height;
            double share = (interpolate(plot, plot->values, x, y) - plot->scale.low) /
                           (plot->scale.high - plot->scale.low);
            share = fmin(1, fmax(0, share));
            memcpy(fm_canvas_pixel(image, frame.x + column, frame.y + row),
                   shows_obstacle(plot, x, y) ? stone : colours[lround(share * (FM_COLOURS - 1))],
                   3);
        }
    }
}

fm_status fm_plot_draw(const fm_plot *plot, fm_image *image)
{
    int longer = FM_MAX(plot->width, plot->height);
    double zoom = (double)FM_MIN(LARGEST, FM_MAX(SMALLEST, longer)) / longer;
    int width = 2 * (int)ceil(plot->width * zoom / 2),
        height = 2 * (int)ceil(plot->height * zoom / 2);
    fm_rect frame = { FM_MARGIN + FM_MAX(0, SMALLEST - width) / 2, FM_MARGIN, width, height };
    int right = frame.x, below = 0;
    if (plot->axes) {
        double shape = fmin(1.5, fmax(0.25, plot->shape));
        frame = (fm_rect){ FM_AXES_LEFT, FM_AXES_ABOVE, SMALLEST, 2 * (int)(SMALLEST * shape / 2) };
        right = FM_AXES_RIGHT;
        below = FM_AXES_BELOW;
    }

    FM_TRY(fm_canvas_new(image, frame.x + frame.width + right,
                         frame.y + frame.height + below + FM_LEGEND_HEIGHT));
    draw_field(image, plot, frame);
    fm_scale_draw_legend(plot->scale, image, image->height - FM_LEGEND_HEIGHT, plot->caption);
    if (plot->axes)
        fm_canvas_axes(image, frame, plot->axes);
    return FM_OK;
}
