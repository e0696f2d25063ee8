/* The public calls. */
#include <stdlib.h>

#include "array/kernel/run.h"
#include "device/extended.h"

fm_status fm_kernel_create(fm_device *device, fm_kernel **kernel, const fm_kernel_desc *desc)
{
    *kernel = calloc(1, sizeof **kernel);
    if (!*kernel)
        return FM_OUT_OF_MEMORY();
    fm_tie_to(device, &(*kernel)->tie, &(*kernel)->device);
    fm_source *source = &(*kernel)->source;
    fm_status status = fm_source_read(source, desc);
    if (status == FM_OK && source->version >= 130 && device->caps.glsl < 130)
        status = fm_source_fail(source, source->tokens[1].line, FM_E_UNSUPPORTED,
                                "#version 130 needs profile gl3, and this is %s, which has no "
                                "integer operators. Use fm_mod and fm_div",
                                fm_profile_name(device->profile));
    if (status == FM_OK && source->extended && (status = fm_check_extended(device, true)) != FM_OK)
        fm_source_fail(source, source->extended, status, "%s", fm_error()->text);
    if (status != FM_OK)
        fm_kernel_free(kernel);
    return status;
}

void fm_kernel_free(fm_kernel **kernel)
{
    if (!*kernel)
        return;
    for (size_t i = 0; i < FM_COUNT((*kernel)->plans); i++)
        fm_kernel_plan_free((*kernel)->device, &(*kernel)->plans[i]);
    fm_source_free(&(*kernel)->source);
    fm_untie(&(*kernel)->tie);
    free(*kernel);
    *kernel = NULL;
}

fm_status fm_kernel_new(fm_device *device, fm_kernel **kernel, const fm_kernel_desc *desc)
{
    fm_kernel_desc ours;
    if (!kernel)
        return FM_E_ARGUMENT;
    *kernel = NULL;
    FM_TRY(fm_device_enter(device));
    fm_status status = fm_read_desc(&ours, sizeof ours, desc);
    return fm_device_leave(device,
                           status == FM_OK ? fm_kernel_create(device, kernel, &ours) : status);
}

static void release(void *kernel)
{
    fm_kernel_free(kernel);
}

void fm_kernel_destroy(fm_kernel **kernel)
{
    if (kernel && *kernel)
        fm_destroy(&(*kernel)->tie, release, kernel);
}

/* It touches no OpenGL, so it spares itself the cost of entering. */
fm_status fm_kernel_set(fm_kernel *kernel, const char *uniform, const double *numbers, int count)
{
    if (!kernel || !kernel->device)
        return FM_E_ARGUMENT;
    if (atomic_exchange(&kernel->device->busy, true))
        return FM_E_BUSY;
    fenv_t callers;
    fm_use_default_modes(&callers);
    fm_status status = fm_source_set(&kernel->source, uniform, numbers, count);
    fesetenv(&callers);
    if (status != FM_OK)
        kernel->device->last_error = *fm_error();
    atomic_store(&kernel->device->busy, false);
    return status;
}

fm_status fm_kernel_run(fm_kernel *kernel, const fm_run_desc *run)
{
    fm_run_desc ours;
    FM_TRY(kernel ? fm_device_enter(kernel->device) : FM_E_ARGUMENT);
    fm_status status = fm_read_desc(&ours, sizeof ours, run);
    return fm_device_leave(kernel->device,
                           status == FM_OK ? fm_kernel_execute(kernel, &ours) : status);
}
