#include "picture/canvas.h"

#include <math.h>
#include <stb/stb_easy_font.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const uint8_t fm_ink[3] = { 30, 30, 30 };

fm_status fm_canvas_new(fm_image *image, int width, int height)
{
    size_t bytes = (size_t)width * (size_t)height * 3;
    *image = (fm_image){ width, height, 3, malloc(bytes) };
    if (!image->pixels)
        return FM_OUT_OF_MEMORY();
    memset(image->pixels, 255, bytes);
    return FM_OK;
}

fm_status fm_canvas_append(fm_image *image, fm_image *below)
{
    size_t row = 3 * (size_t)below->width;
    uint8_t *pixels = realloc(image->pixels, row * (size_t)(image->height + below->height));
    if (pixels) {
        memcpy(pixels + row * (size_t)image->height, below->pixels, row * (size_t)below->height);
        *image = (fm_image){ below->width, image->height + below->height, 3, pixels };
    }
    free(below->pixels);
    return pixels ? FM_OK : FM_OUT_OF_MEMORY();
}

void fm_canvas_fill(const fm_image *image, int left, int top, int right, int bottom,
                    const uint8_t rgb[3])
{
    for (int y = FM_MAX(0, top); y < FM_MIN(bottom, image->height); y++)
        for (int x = FM_MAX(0, left); x < FM_MIN(right, image->width); x++)
            memcpy(fm_canvas_pixel(image, x, y), rgb, 3);
}

void fm_canvas_dot(const fm_image *image, const double at[2], double radius, double opacity,
                   const uint8_t rgb[3])
{
    for (int y = (int)(at[1] - radius - 1); y <= at[1] + radius; y++) {
        for (int x = (int)(at[0] - radius - 1); x <= at[0] + radius; x++) {
            double cover = fmin(1, radius + 0.5 - hypot(x + 0.5 - at[0], y + 0.5 - at[1]));
            uint8_t *pixel = fm_canvas_pixel(image, x, y);
            for (int i = 0; i < 3 && cover > 0; i++)
                pixel[i] = (uint8_t)(pixel[i] + opacity * cover * (rgb[i] - pixel[i]));
        }
    }
}

void fm_canvas_line(const fm_image *image, double pen[2], const double to[2], double radius,
                    double opacity, const uint8_t rgb[3])
{
    int dots = pen[0] < 0 ? 1 : (int)(2 * hypot(to[0] - pen[0], to[1] - pen[1]));
    for (int dot = 0; dot < dots; dot++) {
        double back = (double)dot / dots;
        fm_canvas_dot(
            image, (double[]){ to[0] + back * (pen[0] - to[0]), to[1] + back * (pen[1] - to[1]) },
            radius, opacity, rgb);
    }
    if (dots > 0)
        pen[0] = to[0], pen[1] = to[1];
}

int fm_canvas_text(const fm_image *image, int x, int y, double anchor, const char *text)
{
    enum {
        SCALE = 2
    };
    struct {
        float x, y, z;
        uint8_t colour[4];
    } corners[1024][4];
    char plain[256];
    size_t length = 0;
    for (const uint8_t *at = (const uint8_t *)text; *at && length + 1 < sizeof plain; at++)
        if (*at >> 6 != 2) /* UTF-8's later bytes */
            plain[length++] = (char)(*at >= ' ' && *at <= '~' ? *at : '?');
    plain[length] = '\0';
    int width = SCALE * stb_easy_font_width(plain);
    int strokes = stb_easy_font_print(0, 0, plain, NULL, corners, sizeof corners);
    x -= (int)(anchor * width);
    for (int i = 0; i < strokes; i++)
        fm_canvas_fill(image, x + SCALE * (int)corners[i][0].x, y + SCALE * (int)corners[i][0].y,
                       x + SCALE * (int)corners[i][2].x, y + SCALE * (int)corners[i][2].y, fm_ink);
    return width;
}

/* 1, 2 or 5 times a power of ten, for at most `most` steps. */
static double tick_spacing(double span, int most)
{
    double least = span / most, decade = pow(10, floor(log10(least)));
    return decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
}

static void draw_ticks(const fm_image *image, fm_rect frame, fm_axis axis, bool upright)
{
    int length = upright ? frame.height : frame.width,
        most = FM_MAX(2, length / (upright ? 60 : 110));
    double span = axis.high - axis.low, spacing = tick_spacing(span, most);
    for (int i = 0; i <= most; i++) {
        char label[32];
        double value = (ceil(axis.low / spacing) + i) * spacing + 0.0; /* never -0 */
        if (!(value <= axis.high))
            break;
        int along = (int)((value - axis.low) / span * (length - 1));
        int x = frame.x + (upright ? 0 : along), y = frame.y + frame.height - (upright ? along : 0);
        snprintf(label, sizeof label, "%.5g", value);
        if (upright) {
            fm_canvas_fill(image, x - 8, y - 2, x, y, fm_ink);
            fm_canvas_text(image, x - 12, y - 8, 1, label);
        } else {
            fm_canvas_fill(image, x - 1, y, x + 1, y + 8, fm_ink);
            fm_canvas_text(image, x, y + 12, 0.5, label);
        }
    }
}

void fm_canvas_axes(const fm_image *image, fm_rect frame, const fm_axis axes[2])
{
    int right = frame.x + frame.width, bottom = frame.y + frame.height;
    fm_canvas_fill(image, frame.x - 2, frame.y, frame.x, bottom + 2, fm_ink);
    fm_canvas_fill(image, frame.x, bottom, right, bottom + 2, fm_ink);
    draw_ticks(image, frame, axes[0], false);
    draw_ticks(image, frame, axes[1], true);
    fm_canvas_text(image, frame.x + frame.width / 2, bottom + 38, 0.5, axes[0].label);
    fm_canvas_text(image, 16, frame.y - 32, 0, axes[1].label);
}
