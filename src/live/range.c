#include "live/range.h"

#include <math.h>
#include <stdlib.h>

static fm_status find_extremes(fm_device *device, const fm_texture *values, double *low,
                               double *high)
{
    size_t count = (size_t)values->width * (size_t)values->height;
    float *numbers = malloc(count * sizeof *numbers);
    fm_status status =
        numbers ? fm_texture_read(device, values, fm_whole(values), numbers, (size_t)values->width)
                : FM_OUT_OF_MEMORY();
    float least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < count && status == FM_OK; i++) {
        if (isfinite(numbers[i])) {
            least = FM_MIN(least, numbers[i]);
            most = FM_MAX(most, numbers[i]);
        }
    }
    free(numbers);
    *low = least <= most ? (double)least : 0;
    *high = least <= most ? (double)most : 0;
    return status;
}

/* It reaches to 0, unless the numbers huddle far from there. */
static void set_ends(double low, double high, fm_scale *scale)
{
    const double tiny = 1e-37;
    double largest = fmax(high, -low), top = largest > tiny ? fm_round_up_for_scale(largest) : 1;
    bool huddle = high - low > tiny && high - low < largest / 2;
    scale->low = huddle ? low : low < -largest / 20 ? -top : 0;
    scale->high = huddle ? high : top;
}

fm_status fm_scale_range_follow(fm_scale_range *range, fm_device *device, const fm_texture *values,
                                fm_scale *scale)
{
    enum {
        PATIENCE = 8
    };
    double low, high;
    FM_TRY(find_extremes(device, values, &low, &high));
    bool is_too_wide = range->high - range->low > 4 * (high - low);
    range->looks_too_wide = is_too_wide ? range->looks_too_wide + 1 : 0;
    if (range->looks++ == 0 || range->looks_too_wide > PATIENCE)
        *range = (fm_scale_range){ low, high, 1 };
    range->low = fmin(range->low, low);
    range->high = fmax(range->high, high);
    set_ends(range->low, range->high, scale);
    return FM_OK;
}
