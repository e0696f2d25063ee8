#include "picture/scale.h"

#include <math.h>
#include <stdio.h>

/* Both colour maps are paths through Oklab (Björn Ottosson, 2020), at an even pace in lightness. */
static void from_oklch(double lightness, double chroma, double degrees, uint8_t rgb[3])
{
    static const double cones[3][2] = { { 0.3963377774, 0.2158037573 },
                                        { -0.1055613458, -0.0638541728 },
                                        { -0.0894841775, -1.2914855480 } };
    static const double primaries[3][3] = { { 4.0767416621, -3.3077115913, 0.2309699292 },
                                            { -1.2684380046, 2.6097574011, -0.3413193965 },
                                            { -0.0041960863, -0.7034186147, 1.7076147010 } };
    double a = chroma * cos(degrees * M_PI / 180), b = chroma * sin(degrees * M_PI / 180);
    for (int primary = 0; primary < 3; primary++) {
        double linear = 0;
        for (int cone = 0; cone < 3; cone++)
            linear += primaries[primary][cone] *
                      pow(lightness + cones[cone][0] * a + cones[cone][1] * b, 3);
        linear = fmin(1, fmax(0, linear));
        rgb[primary] = (uint8_t)lround(
            255 * (linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055));
    }
}

void fm_scale_colours(fm_scale scale, uint8_t colours[FM_COLOURS][3])
{
    for (int i = 0; i < FM_COLOURS; i++) {
        double t = (double)i / (FM_COLOURS - 1), strength = fabs(2 * t - 1);
        if (scale.low == -scale.high)
            from_oklch(0.97 - 0.55 * strength, 0.16 * sin(2.0 * strength), t < 0.5 ? 255 : 28,
                       colours[i]);
        else
            from_oklch(0.25 + 0.69 * t, 0.09 + 0.09 * pow(fmax(0, 2 * t - 1), 1.5), 305 - 200 * t,
                       colours[i]);
    }
}

void fm_scale_draw_legend(fm_scale scale, const fm_image *image, int top, const char *caption)
{
    enum {
        BAR_HEIGHT = 16
    };
    uint8_t colours[FM_COLOURS][3];
    fm_scale_colours(scale, colours);
    int y = top + 12, length = image->width - 2 * FM_MARGIN;
    fm_canvas_text(image, FM_MARGIN, y, 0, scale.title);
    fm_canvas_text(image, FM_MARGIN + length, y, 1, caption);
    y += 28;
    for (int x = 0; x < length; x++)
        fm_canvas_fill(image, FM_MARGIN + x, y, FM_MARGIN + x + 1, y + BAR_HEIGHT,
                       colours[x * FM_COLOURS / length]);
    y += BAR_HEIGHT;
    for (int quarter = 0; quarter <= 4; quarter++) {
        char label[32];
        int x = FM_MARGIN + quarter * (length - 2) / 4;
        double value = (scale.low * (4 - quarter) + scale.high * quarter) / 4;
        bool is_narrow = scale.high - scale.low < fabs(scale.high) / 100;
        snprintf(label, sizeof label, "%.*g", is_narrow ? 7 : 4,
                 fabs(value) < (scale.high - scale.low) * 1e-9 ? 0 : value);
        fm_canvas_fill(image, x, y, x + 2, y + 6, fm_ink);
        fm_canvas_text(image, x, y + 10, quarter == 0 ? 0 : quarter == 4 ? 1 : 0.5, label);
    }
}

double fm_round_up_for_scale(double value)
{
    static const double steps[] = { 1, 1.2, 1.6, 2, 3, 4, 6, 8, 10 };
    double decade = pow(10, floor(log10(value)));
    size_t i = 0;
    while (i + 1 < FM_COUNT(steps) && steps[i] * decade < value * 0.999)
        i++;
    return steps[i] * decade;
}
