/* Known answers: each primitive on a shuffle of the numbers from 1 to COUNT. */
#include <math.h>

#include "array/primitives/primitives.h"

enum {
    SIDE = 19,
    COUNT = SIDE * SIDE,
    SHUFFLE = 100,
    MIDDLE = COUNT / 2
};

typedef struct trial {
    fm_array *array, *result;
    float given[COUNT], got[COUNT];
    bool right;
} trial;

static fm_status try_reduce(trial *t)
{
    fm_reduced sum, most;
    FM_TRY(fm_reduce_array(t->array, FM_REDUCE_SUM, &sum));
    FM_TRY(fm_reduce_array(t->array, FM_REDUCE_MAX, &most));
    t->right = 2 * sum.value == COUNT * (COUNT + 1) && most.value == COUNT &&
               t->given[most.index] == COUNT;
    return FM_OK;
}

static fm_status try_scan(trial *t)
{
    FM_TRY(fm_scan_array(t->array, t->result));
    FM_TRY(fm_array_download(t->result, t->got));
    for (int i = 0; i < COUNT; i++)
        t->right &= t->got[i] == (i ? t->got[i - 1] : 0) + t->given[i];
    return FM_OK;
}

static fm_status try_sort(trial *t)
{
    FM_TRY(fm_sort_array(t->array, t->result));
    FM_TRY(fm_array_download(t->result, t->got));
    for (int i = 0; i < COUNT; i++)
        t->right &= t->got[i] == (float)i + 1;
    return FM_OK;
}

static fm_status try_blur(trial *t)
{
    FM_TRY(fm_blur_array(t->array, t->result, 1));
    FM_TRY(fm_array_download(t->result, t->got));
    double expected = 0;
    for (int y = -4; y <= 4; y++)
        for (int x = -4; x <= 4; x++)
            expected +=
                exp(-0.5 * (x * x + y * y)) / (2 * M_PI) * (double)t->given[MIDDLE + y * SIDE + x];
    t->right = fabs((double)t->got[MIDDLE] / expected - 1) < 1e-3;
    return FM_OK;
}

static fm_status run_trial(fm_device *device, const char *name, int ndim,
                           fm_status (*attempt)(trial *t))
{
    if (device->compile_only)
        return FM_OK;
    trial t = { .right = true };
    for (int i = 0; i < COUNT; i++)
        t.given[i] = (float)(i * SHUFFLE % COUNT + 1);
    FM_TRY(fm_array_create(device, &t.array,
                           FM_ARRAY(.ndim = ndim, .shape = { ndim == 1 ? COUNT : SIDE, SIDE },
                                    .data = FM_SPAN(t.given))));
    fm_status status = fm_array_create_like(t.array, &t.result);
    if (status == FM_OK)
        status = attempt(&t);
    fm_array_free(&t.array);
    fm_array_free(&t.result);
    if (status == FM_OK && !t.right)
        return FM_FAIL(FM_E_WRONG_ANSWER,
                       "%s got a known answer wrong on %s; try the device 'software'", name,
                       device->name);
    return status;
}

static fm_status check_reduce(fm_device *device, int variant)
{
    (void)variant;
    FM_TRY(fm_reduce_compile(device, FM_FLOAT32, FM_REDUCE_SUM, (fm_program *[2]){ 0 }));
    FM_TRY(fm_reduce_compile(device, FM_FLOAT32, FM_REDUCE_MAX, (fm_program *[2]){ 0 }));
    return run_trial(device, "reduce", 1, try_reduce);
}

static fm_status check_scan(fm_device *device, int variant)
{
    (void)variant;
    FM_TRY(fm_scan_compile(device, FM_FLOAT32, (fm_program *[3]){ 0 }));
    if (device->caps.glsl >= 130)
        FM_TRY(fm_overflow_compile(device, FM_INT32, &(fm_program *){ NULL }));
    return run_trial(device, "scan", 1, try_scan);
}

static fm_status check_sort(fm_device *device, int variant)
{
    (void)variant;
    FM_TRY(fm_sort_compile(device, FM_FLOAT32));
    return run_trial(device, "sort", 1, try_sort);
}

static fm_status check_blur(fm_device *device, int variant)
{
    (void)variant;
    return device->compile_only ? fm_blur_compile(device) : run_trial(device, "blur", 2, try_blur);
}

const fm_job fm_reduce_job = { "reduce", 1, fm_only_variant, .check = check_reduce };
const fm_job fm_scan_job = { "scan", 1, fm_only_variant, .check = check_scan };
const fm_job fm_sort_job = { "sort", 1, fm_only_variant, .check = check_sort };
const fm_job fm_blur_job = { "blur", 1, fm_only_variant, .check = check_blur };
