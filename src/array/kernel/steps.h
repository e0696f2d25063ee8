#ifndef FM_ARRAY_KERNEL_STEPS_H
#define FM_ARRAY_KERNEL_STEPS_H

#include "array/kernel/plan.h"

/* By the kernel's first plan. The run has been checked, and has at least one step and one thread.
 */
fm_status fm_run_steps(fm_kernel *kernel, const fm_run_desc *run, fm_run_info *info);

#endif
