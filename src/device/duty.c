#include "device/duty.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compat/os.h"
#include "device/device.h"

/* Windows sleeps in ticks of 16 ms. So shorter rests are saved up, and one that overruns is made up
 * for. */
static const double shortest_rest = 0.02, most_made_up = 0.05;

static const double between_reports = 0.05;

fm_status fm_duty_parse(const char *setting, const char *text, int *percent)
{
    char *unit;
    long number = strtol(text, &unit, 10);
    if (number < 1 || number > 100 || (*unit && strcmp(unit, "%") != 0))
        return FM_FAIL(FM_E_ARGUMENT, "%s takes a whole number from 1 to 100, not '%s'", setting,
                       text);
    *percent = (int)number;
    return FM_OK;
}

/* A watchdog would have ended a longer batch, so the process was stopped or waiting in it. */
static const double longest_batch = 2;

void fm_duty_count_batch(fm_duty *duty, double started, double seconds)
{
    if (!fm_can_sleep())
        return;
    seconds = fmin(seconds, longest_batch);
    duty->busy_seconds += seconds;
    duty->ready_at = fmax(duty->ready_at, started - most_made_up) + seconds * 100 / duty->percent;
}

fm_status fm_duty_rest(fm_device *device)
{
    const fm_duty *duty = &device->duty;
    if (!fm_can_sleep() || duty->percent == 100 || duty->defers_rest || device->progress.is_quiet ||
        duty->ready_at - fm_os_seconds() < shortest_rest)
        return FM_OK;
    for (double left; (left = duty->ready_at - fm_os_seconds()) > 0;) {
        bool hurries = duty->should_hurry && duty->should_hurry();
        if (!hurries)
            FM_TRY(fm_progress_report_rest(device, &hurries));
        if (hurries)
            break;
        fm_sleep(fmin(left + 0.001, between_reports)); /* a sleep is rounded down */
    }
    return FM_OK;
}

bool fm_defer_rest(fm_device *device, bool defers)
{
    bool did = device->duty.defers_rest;
    device->duty.defers_rest = defers;
    return did;
}

double fm_seconds_under_duty(const fm_device *device)
{
    return device->duty.busy_seconds * 100 / device->duty.percent;
}
