/* UNSTABLE, and not installed: what the fragmill program needs of arrays and kernels beyond the
 * public API. */
#ifndef FM_ARRAY_UNSTABLE_H
#define FM_ARRAY_UNSTABLE_H

#include <fragmill/kernel.h>
#include <fragmill/tensor.h>

#include "base/glsl.h"
#include "device/unstable.h"

extern const char *const fm_type_names[];
const char *fm_operation_name(fm_operation operation);
/* What an array of this shape would take on the device. */
double fm_array_bytes(const fm_device *device, int ndim, const size_t *shape);

/* The shaders that a run would start with, in one text that the caller frees. */
fm_status fm_kernel_show(fm_kernel *kernel, const fm_run_desc *run, char **shaders);

/* In place of the device's own. Its driver must know it too. */
fm_status fm_kernel_use_dialect(fm_kernel *kernel, fm_dialect dialect);

extern const fm_job fm_kernel_job, fm_maths_job, fm_reduce_job, fm_scan_job, fm_sort_job,
    fm_scatter_job, fm_blur_job, fm_tensor_job;
fm_benchmark fm_bench_kernels, fm_bench_reduce, fm_bench_scan, fm_bench_sort, fm_bench_blur;

#endif
