/* Running a kernel. These calls belong between fm_device_enter and fm_device_leave. */
#ifndef FM_ARRAY_KERNEL_RUN_H
#define FM_ARRAY_KERNEL_RUN_H

#include "array/kernel/plan.h"
#include "device/pass.h"
#include "device/tuner.h"

/* One pass of one stage, over every tile. */
typedef struct fm_kernel_pass {
    fm_kernel *kernel;
    fm_kernel_plan *plan;
    fm_stage stage;
    int64_t step, first_k, turns;
    const fm_array *inputs[FM_MAX_ARRAYS];
    fm_array *const *earlier, *const *targets;
} fm_kernel_pass;

enum {
    FM_KERNEL_OWN_UNIFORMS = 4 /* the first of a pass's, which draw.c fills */
};

/* draw.c. `pass` has its program, targets and area, and this supplies the rest. The target's first
 * row stands for `first_row` of the tile. */
fm_status fm_kernel_draw_tile(const fm_kernel_pass *p, size_t tile, int first_row, fm_pass *pass);
fm_status fm_kernel_draw(const fm_kernel_pass *p, double progress);

/* diagnose.c: finds out why this pass lost fragments. */
fm_status fm_kernel_diagnose(const fm_kernel_pass *p, bool name_the_step);

/* run.c */
fm_status fm_kernel_execute(fm_kernel *kernel, const fm_run_desc *run);

/* kernel.c */
fm_status fm_kernel_create(fm_device *device, fm_kernel **kernel, const fm_kernel_desc *desc);
void fm_kernel_free(fm_kernel **kernel);

#endif
