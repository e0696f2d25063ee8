#include "array/kernel/status.h"

#include "lang/schedule.h"

enum {
    SHRINKING = 4,
    READ_AT_ONCE = 8192 /* statuses, which is also the widest tile */
};

fm_status fm_status_compile(fm_device *device, fm_program **program)
{
    return fm_program_get(device, "kernel/status.glsl", NULL, program);
}

fm_status fm_record_statuses(fm_device *device, const fm_texture *statuses, fm_rect area,
                             fm_texture *record)
{
    fm_pass pass = {
        .inputs = { { "source", statuses } },
        .uniforms = { { "first", { (float)area.x, (float)area.y } },
                      { "last",
                        { (float)(area.x + area.width - 1), (float)(area.y + area.height - 1) } } },
        .targets = record,
        .target_count = 1,
        .area = { 0, 0, FM_DIVIDE_UP(area.width, SHRINKING), FM_DIVIDE_UP(area.height, SHRINKING) },
        .cost = SHRINKING * SHRINKING * FM_FETCH_COST
    };
    FM_TRY(fm_status_compile(device, &pass.program));
    if (!record->id) {
        FM_TRY(fm_texture_new(device, record, pass.area.width, pass.area.height, 1));
        FM_TRY(fm_texture_clear(device, record));
    }
    return fm_pass_run(device, &pass);
}

/* The first of the worst, or -1 on a failure. */
static int read_worst(fm_device *device, const fm_texture *statuses, fm_rect area, int *worst,
                      fm_status *status)
{
    size_t channels = (size_t)statuses->channels, count = (size_t)area.width * (size_t)area.height;
    float *values = malloc(count * channels * sizeof *values);
    *status = values ? fm_texture_read(device, statuses, area, values, (size_t)area.width)
                     : FM_OUT_OF_MEMORY();
    int place = -1;
    *worst = -1;
    for (size_t i = 0; i < count && *status == FM_OK; i++) {
        float value = values[i * channels];
        if (!(value >= FM_FINISHED && value <= FM_FAULT_IN_FIRST_ROW))
            *status = FM_FAIL(FM_E_WRONG_ANSWER, "%s drew nonsense", device->name);
        else if ((int)value > *worst)
            *worst = (int)value, place = (int)i;
    }
    free(values);
    return place;
}

fm_status fm_worst_status(fm_device *device, const fm_texture *statuses, fm_rect area, int *worst)
{
    fm_status status;
    if (area.width * area.height <= READ_AT_ONCE) {
        read_worst(device, statuses, area, worst, &status);
        return status;
    }
    fm_texture fewer = { 0 };
    status = fm_record_statuses(device, statuses, area, &fewer);
    if (status == FM_OK)
        status = fm_worst_status(device, &fewer, fm_whole(&fewer), worst);
    fm_texture_free(device, &fewer);
    return status;
}

fm_status fm_locate_fault(fm_device *device, const fm_texture *statuses, fm_rect area,
                          fm_rect *fragment)
{
    int worst;
    while (area.height > 1) {
        fm_rect lower = { area.x, area.y, area.width, area.height / 2 };
        FM_TRY(fm_worst_status(device, statuses, lower, &worst));
        area = worst > FM_STILL_RUNNING ? lower
                                        : (fm_rect){ area.x, area.y + lower.height, area.width,
                                                     area.height - lower.height };
    }
    fm_status status;
    *fragment =
        (fm_rect){ area.x + read_worst(device, statuses, area, &worst, &status), area.y, 1, 1 };
    return status;
}
