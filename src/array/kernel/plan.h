/* How a kernel runs on arrays of certain shapes: its schedule, with the driver's programs. */
#ifndef FM_ARRAY_KERNEL_PLAN_H
#define FM_ARRAY_KERNEL_PLAN_H

#include "array/kernel/kernel.h"

enum {
    FM_USUAL_MAX_ITERATIONS = 1 << 20,
    FM_KEY_BYTES = 8
};

typedef struct fm_ready_draw {
    fm_program *program;
    fm_setting *settings;
    int setting_count;
} fm_ready_draw;

/* The uniforms that change from draw to draw. Each draw's settings point here. */
typedef struct fm_changing_uniforms {
    double step, first_row, pass, turns;
    double windows[FM_MAX_ARRAYS];
    double key[FM_KEY_BYTES], stride[FM_KEY_BYTES];
} fm_changing_uniforms;

typedef struct fm_kernel_plan {
    fm_launch launch;
    unsigned generation; /* of the uniforms */
    fm_schedule schedule;
    fm_changing_uniforms changing;

    double fragment_work; /* with one pass of any loop that may end early */
    double work_done;     /* by the runs on these shapes */
    bool is_tuned;        /* as befits a kernel that runs long */
    bool may_run_away;    /* a thread could loop for very long before that shows as a fault */
    bool is_on_trial;     /* it expects its loops to be short, and has yet to make a step */
    bool reads_input[FM_MAX_ARRAYS];
} fm_kernel_plan;

/* plan.c: finds or makes it. The kernel keeps it, as its first. */
fm_status fm_kernel_find_plan(fm_kernel *kernel, const fm_launch *launch, int64_t steps);
fm_strategy fm_first_strategy(const fm_device *device);
/* Replaces the first. */
fm_status fm_kernel_replan(fm_kernel *kernel, fm_strategy strategy);

/* build.c. `sketch` makes only the schedule, and `build` makes the programs too, with as small a
 * budget as they need to fit. The caller frees the plan, also after a failure. */
fm_target fm_kernel_target(const fm_kernel *kernel);
fm_status fm_plan_sketch(fm_kernel *kernel, fm_kernel_plan *plan, fm_strategy strategy);
fm_status fm_plan_build(fm_kernel *kernel, fm_kernel_plan *plan);
void fm_plan_free(fm_device *device, fm_kernel_plan **plan);
/* The draws of a stage, and then its status; NULL past the last. */
fm_draw *fm_draw_at(const fm_stage *stage, int index);

/* probes.c */
fm_status fm_measure_functions(fm_device *device, unsigned functions);
fm_status fm_try_stores(fm_device *device);
fm_status fm_try_dialect(fm_device *device, fm_dialect dialect);

/* job.c */
enum {
    FM_FOUR_LANES,
    FM_ONE_LANE
};

#endif
