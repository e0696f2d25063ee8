#include "picture/plot.h"

#include <math.h>
#include <string.h>

enum {
    SMALLEST = 880,
    LARGEST = 2048 /* pixels along the field's longer side */
};

double fm_plot_interpolate(const fm_plot *plot, const float *values, int apart, double x, double y)
{
    x = FM_MIN(FM_MAX(x - 0.5, 0), plot->width - 1.001);
    y = FM_MIN(FM_MAX(y - 0.5, 0), plot->height - 1.001);
    const float *low = values + ((ptrdiff_t)y * plot->width + (ptrdiff_t)x) * apart,
                *high = low + (ptrdiff_t)plot->width * apart;
    x -= (int)x;
    y -= (int)y;
    return (1 - y) * ((1 - x) * (double)low[0] + x * (double)low[apart]) +
           y * ((1 - x) * (double)high[0] + x * (double)high[apart]);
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
            double share = (fm_plot_interpolate(plot, plot->values, 1, x, y) - plot->scale.low) /
                           (plot->scale.high - plot->scale.low);
            share = fmin(1, fmax(0, share));
            memcpy(fm_canvas_pixel(image, frame.x + column, frame.y + row),
                   plot->obstacle && fm_plot_interpolate(plot, plot->obstacle, 1, x, y) < 0
                       ? stone
                       : colours[lround(share * (FM_COLOURS - 1))],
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
        frame = (fm_rect){ FM_AXES_LEFT, FM_AXES_ABOVE, width, height };
        if (plot->shape > 0)
            frame = (fm_rect){ frame.x, frame.y, SMALLEST, 2 * (int)(SMALLEST * shape / 2) };
        right = FM_AXES_RIGHT + FM_MAX(0, SMALLEST - frame.width);
        below = FM_AXES_BELOW;
    }

    FM_TRY(fm_canvas_new(image, frame.x + frame.width + right,
                         frame.y + frame.height + below + FM_LEGEND_HEIGHT));
    draw_field(image, plot, frame);
    fm_scale_draw_legend(plot->scale, image, image->height - FM_LEGEND_HEIGHT, plot->caption);
    if (plot->axes)
        fm_canvas_axes(image, frame, plot->axes);
    return plot->velocity ? fm_plot_streamlines(plot, image, frame) : FM_OK;
}

/* Each pixel is the mean of four samples. */
fm_status fm_plot_frame(const fm_image *picture, fm_scale scale, const char *caption,
                        fm_image *image)
{
    int height = SMALLEST * picture->height / picture->width / 2 * 2;
    FM_TRY(fm_canvas_new(image, SMALLEST, height + FM_LEGEND_HEIGHT));
    for (int i = 0; i < 3 * SMALLEST * height; i++) {
        int sum = 2;
        for (int sample = 0; sample < 4; sample++) {
            int x = (2 * (i / 3 % SMALLEST) + sample % 2) * picture->width / (2 * SMALLEST);
            int y = (2 * (i / 3 / SMALLEST) + sample / 2) * picture->height / (2 * height);
            sum += picture->pixels[4 * (y * picture->width + x) + i % 3];
        }
        image->pixels[i] = (uint8_t)(sum / 4);
    }
    fm_scale_draw_legend(scale, image, height, caption);
    return FM_OK;
}
