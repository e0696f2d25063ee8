/* The public calls. */
#include <stdlib.h>

#include "array/kernel/plan.h"

fm_status fm_kernel_create(fm_device *device, fm_kernel **kernel, const fm_kernel_desc *desc)
{
    *kernel = calloc(1, sizeof **kernel);
    if (!*kernel)
        return FM_OUT_OF_MEMORY();
    fm_tie_to(device, &(*kernel)->tie, &(*kernel)->device);
    (*kernel)->dialect = fm_gl_dialect(&device->gl);
    const fm_target target = fm_kernel_target(*kernel);
    fm_status status = fm_source_new(&(*kernel)->source, desc);
    if (status == FM_OK)
        status = fm_survey(&(*kernel)->source, &target);
    if (status != FM_OK)
        fm_kernel_free(kernel);
    return status;
}

void fm_kernel_free(fm_kernel **kernel)
{
    if (!*kernel)
        return;
    for (size_t i = 0; i < FM_COUNT((*kernel)->plans); i++)
        fm_plan_free((*kernel)->device, &(*kernel)->plans[i]);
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

fm_status fm_kernel_use_dialect(fm_kernel *kernel, fm_dialect dialect)
{
    const fm_gl *gl = &kernel->device->gl;
    const char *problem = fm_gl_dialect(gl) == dialect                    ? NULL
                          : fm_is_modern(dialect) && gl->caps->glsl < 130 ? "needs profile gl3"
                          : !fm_gl_may_have_dialect(gl, dialect) ? "is not one of this API's"
                          : !fm_is_modern(dialect) && kernel->source.version >= 130
                              ? "cannot express #version 130"
                              : NULL;
    if (problem)
        return FM_FAIL(FM_E_UNSUPPORTED, "the dialect %s %s", fm_dialect_names[dialect], problem);
    FM_TRY(fm_device_enter(kernel->device));
    FM_TRY(fm_device_leave(kernel->device, fm_try_dialect(kernel->device, dialect)));
    kernel->dialect = dialect;
    kernel->source.generation++;
    return FM_OK;
}

int fm_kernel_glsl_version(const fm_kernel *kernel)
{
    return kernel ? kernel->source.version : 0;
}

int fm_kernel_parameter_count(const fm_kernel *kernel)
{
    return kernel ? kernel->source.input_count + kernel->source.output_count +
                        kernel->source.uniform_count
                  : 0;
}

fm_status fm_kernel_get_parameter(const fm_kernel *kernel, int index,
                                  fm_kernel_parameter *parameter)
{
    if (index < 0 || index >= fm_kernel_parameter_count(kernel))
        return FM_FAIL(FM_E_ARGUMENT, "the kernel has no parameter number %d", index);
    const fm_source *source = &kernel->source;
    fm_kernel_parameter ours = { sizeof ours };
    if (index < source->input_count) {
        const fm_source_input *input = &source->inputs[index];
        ours = (fm_kernel_parameter){ sizeof ours, input->name, FM_PARAMETER_INPUT, input->edge,
                                      input->fed_by < 0 ? NULL : source->outputs[input->fed_by] };
    } else if ((index -= source->input_count) < source->output_count) {
        ours = (fm_kernel_parameter){ sizeof ours, source->outputs[index], FM_PARAMETER_OUTPUT };
    } else {
        const fm_source_uniform *u = &source->uniforms[index - source->output_count];
        ours = (fm_kernel_parameter){ sizeof ours,
                                      u->name,
                                      FM_PARAMETER_UNIFORM,
                                      .type = u->type,
                                      u->is_array,
                                      u->numbers ? u->count : u->each * u->length,
                                      u->numbers ? u->numbers : u->defaults };
    }
    return fm_write_info(parameter, &ours);
}
