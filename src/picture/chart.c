#include "picture/chart.h"

#include <math.h>

enum {
    WIDTH = 760,
    CURVES_HEIGHT = 440
};

/* Those that colour-blind readers can tell apart, after Okabe and Ito. */
static const uint8_t colours[][3] = { { 0, 114, 178 }, { 213, 94, 0 },    { 30, 30, 30 },
                                      { 0, 158, 115 }, { 204, 121, 167 }, { 230, 159, 0 },
                                      { 86, 180, 233 } };

static int curve_count(const fm_chart *chart)
{
    int count = 1;
    while (count < (int)FM_COUNT(chart->names) && chart->names[count])
        count++;
    return count;
}

static void fit_axis(fm_chart *chart, int axis)
{
    double low = HUGE_VAL, high = -HUGE_VAL, point[2];
    for (int curve = 0; curve < curve_count(chart); curve++) {
        for (size_t i = 0; i < chart->count; i++) {
            chart->find_point(chart->user, curve, i, point);
            low = isfinite(point[axis]) ? fmin(low, point[axis]) : low;
            high = isfinite(point[axis]) ? fmax(high, point[axis]) : high;
        }
    }
    if (low > high)
        low = high = 0;
    double margin =
        fmax(axis * 0.04 * (high - low), high - low > 1e-3 * fabs(high) ? 0 : 1e-3 * fabs(high));
    margin = low == 0 && high == 0 ? 1 : margin;
    chart->axes[axis].low = low - margin;
    chart->axes[axis].high = high + margin;
}

/* False if it is outside the frame. */
static bool to_pixel(const fm_chart *chart, fm_rect frame, double at[2])
{
    for (int i = 0; i < 2; i++) {
        at[i] = (at[i] - chart->axes[i].low) / (chart->axes[i].high - chart->axes[i].low);
        if (!(at[i] >= 0 && at[i] <= 1))
            return false;
    }
    at[0] = frame.x + at[0] * frame.width;
    at[1] = frame.y + (1 - at[1]) * frame.height;
    return true;
}

static bool find_pixel(const fm_chart *chart, fm_rect frame, int curve, size_t index, double at[2])
{
    chart->find_point(chart->user, curve, index, at);
    return to_pixel(chart, frame, at);
}

static void draw_curve(const fm_image *image, const fm_chart *chart, fm_rect frame, int curve)
{
    double pen[2] = { -1, -1 }, at[2];
    for (size_t i = 0; i < chart->count; i++) {
        if (!find_pixel(chart, frame, curve, i, at)) {
            pen[0] = -1;
            continue;
        }
        fm_canvas_line(image, pen, at, 1.1, 1, colours[curve]);
        if (chart->marks)
            fm_canvas_dot(image, at, 4, 1, colours[curve]);
    }
}

static const uint8_t *colour_of_dot(const fm_chart *chart, size_t index)
{
    static const uint8_t night[3] = { 10, 40, 100 };
    return chart->colour_count ? colours[index % FM_MIN(chart->colour_count, FM_COUNT(colours))]
                               : night;
}

static void draw_trail(const fm_image *image, const fm_chart *chart, fm_rect frame, size_t index)
{
    double pen[2] = { -1, -1 }, at[2];
    for (size_t along = 0; along < chart->trail_length; along++) {
        if (!chart->find_trail(chart->user, index, along, at))
            pen[0] = -1;
        if (to_pixel(chart, frame, at))
            fm_canvas_line(image, pen, at, pen[0] < 0 ? 1.1 : 0.7, pen[0] < 0 ? 0.7 : 0.35,
                           colour_of_dot(chart, index));
        else
            pen[0] = -1;
    }
}

/* Toward the middle, and below any earlier label that is in its way. */
static void draw_label(const fm_image *image, const fm_chart *chart, fm_rect frame, size_t index,
                       const double at[2])
{
    enum {
        LINE = 22,
        REACH = 110,
        GAP = 11
    };
    int lines = 0;
    double other[2];
    for (size_t i = 0; i < index; i++)
        lines += *chart->labels[i] && find_pixel(chart, frame, 0, i, other) &&
                 fabs(other[0] - at[0]) < REACH && fabs(other[1] - at[1]) < LINE;
    bool is_left = at[0] > frame.x + 0.8 * frame.width;
    fm_canvas_text(image, (int)at[0] + (is_left ? -GAP : GAP), (int)at[1] - LINE / 3 + LINE * lines,
                   is_left, chart->labels[index]);
}

/* The more dots, the smaller and fainter, so that a crowd still shows where it is densest. */
static void draw_dots(const fm_image *image, const fm_chart *chart, fm_rect frame)
{
    double count = (double)chart->count, at[2];
    double radius = fmax(0.8, 7 * pow(count, -0.2)),
           opacity = fmin(1, fmax(0.03, 70 / sqrt(count)));
    for (size_t i = 0; i < chart->count && chart->trail_length; i++)
        draw_trail(image, chart, frame, i);
    for (size_t i = 0; i < chart->count; i++) {
        if (!find_pixel(chart, frame, 0, i, at))
            continue;
        fm_canvas_dot(image, at, radius, opacity, colour_of_dot(chart, i));
        if (chart->labels)
            draw_label(image, chart, frame, i, at);
    }
}

fm_status fm_chart_draw(fm_chart chart, fm_image *image)
{
    fm_rect frame = { FM_AXES_LEFT, FM_AXES_ABOVE, WIDTH,
                      chart.dots     ? WIDTH
                      : chart.height ? chart.height
                                     : CURVES_HEIGHT };

    FM_TRY(fm_canvas_new(image, frame.x + frame.width + FM_AXES_RIGHT,
                         frame.y + frame.height + FM_AXES_BELOW));
    for (int axis = 0; axis < 2; axis++)
        if (chart.axes[axis].low == chart.axes[axis].high)
            fit_axis(&chart, axis);
    if (chart.dots)
        draw_dots(image, &chart, frame);
    for (int curve = curve_count(&chart) - 1, x = frame.x + frame.width; !chart.dots && curve >= 0;
         curve--) {
        draw_curve(image, &chart, frame, curve);
        if (!chart.names[curve])
            continue;
        x -= fm_canvas_text(image, x, frame.y - 32, 1, chart.names[curve]) + 30;
        fm_canvas_fill(image, x, frame.y - 27, x + 22, frame.y - 23, colours[curve]);
        x -= 20;
    }
    fm_canvas_axes(image, frame, chart.axes);
    if (chart.caption)
        fm_canvas_text(image, frame.x + frame.width, frame.y - 32, 1, chart.caption);
    return FM_OK;
}
