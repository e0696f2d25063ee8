/* Kernels within the library. These calls belong between fm_device_enter and fm_device_leave. */
#ifndef FM_ARRAY_KERNEL_KERNEL_H
#define FM_ARRAY_KERNEL_KERNEL_H

#include "array/array.h"
#include "lang/compiler.h"

struct fm_kernel {
    fm_device *device; /* NULL once that is closed */
    fm_tie tie;
    fm_source source;
    fm_dialect dialect;
    int lanes; /* if not 0, it is compiled for its shapes at once, with this many */
    bool has_warned;
    struct fm_kernel_plan *plans[8]; /* the latest used first */
};

static inline bool fm_kernel_has_integers(const fm_kernel *kernel)
{
    return fm_is_modern(kernel->dialect) && kernel->device->caps.glsl >= 130;
}

/* kernel.c */
fm_status fm_kernel_create(fm_device *device, fm_kernel **kernel, const fm_kernel_desc *desc);
void fm_kernel_free(fm_kernel **kernel);

/* run.c */
fm_status fm_kernel_execute(fm_kernel *kernel, const fm_run_desc *run);

/* plan.c. `shape` has three lengths, with 0 for the axes that it lacks. */
fm_form fm_form_of(const fm_device *device, fm_type type, int ndim, const size_t *shape);
/* Has the driver compile what a run would need, and draws nothing. */
fm_status fm_kernel_compile_only(fm_kernel *kernel, const fm_launch *launch);

#endif
