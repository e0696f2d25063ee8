/* A pass runs one shader over a rectangle of its targets. Every job is a sequence of these. */
#ifndef FM_DEVICE_PASS_H
#define FM_DEVICE_PASS_H

#include "device/device.h"

enum {
    FM_FETCH_COST = 16 /* a texel read or written, in multiply-adds */
};

typedef struct fm_input {
    const char *name;
    const fm_texture *textures; /* as many as the shader's sampler array has */
} fm_input;

typedef struct fm_uniform {
    const char *name;
    float value[4]; /* for an int, a float or a vector */
} fm_uniform;

/* A uniform of any type or length. With no numbers, it keeps the shader's own value. */
typedef struct fm_setting {
    const char *name;
    const double *numbers;
    int count;
} fm_setting;

typedef struct fm_pass {
    fm_program *program;
    fm_input inputs[FM_MAX_UNITS];
    fm_uniform uniforms[20];
    const fm_setting *settings;
    int setting_count;
    const fm_texture *targets;
    int target_count;
    fm_rect area;
    bool checked; /* a discarded fragment is a failure; see fm_batch_count */

    double cost;     /* of a fragment, roughly, in multiply-adds */
    int loop_turns;  /* the turns that a fragment's loops make, all told */
    double progress; /* the units of the current task that the whole pass completes */

    /* Optional: the area is drawn in bands of `band_height` pixels, and row i of `constants` is the
     * uniform block band_constants in band i. A row is a multiple of FM_CONSTANTS_ALIGNMENT. */
    const fm_texture *constants;
    int band_height;

    /* For this folder's own use. */
    int pane; /* which of a packed target's channels is being drawn */
    int first_point;
} fm_pass;

/* For glsl/prelude/fair.glsl. Multiples of the golden ratio spread out as evenly as any can. */
static inline fm_uniform fm_fair_chance(int64_t step)
{
    uint64_t fraction = (uint64_t)(step + 1) * 0x9E3779B97F4A7C15U;
    return (fm_uniform){ "step_chance", { (float)(fraction >> 48) / 65536 } };
}

/* Cuts the pass into draws and queues them. The last may still be running on return. */
fm_status fm_pass_run(fm_device *device, const fm_pass *pass);

/* The same over several rectangles, in place of the pass's own area. */
fm_status fm_pass_run_over(fm_device *device, const fm_pass *pass, const fm_rect *areas, int count);

/* Draws the pass's area, in a window of `size` pixels that stands in for its targets. */
fm_status fm_present(fm_device *device, fm_pass pass, const int size[2]);

/* For this folder's own use. */
fm_status fm_pass_bind(fm_device *device, const fm_pass *pass);

#endif
