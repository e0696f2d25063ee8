/* A pass runs one shader over a rectangle of its targets. Every job is a sequence of these. */
#ifndef FM_CORE_PASS_H
#define FM_CORE_PASS_H

#include "core/device.h"
#include "core/uniform.h"

enum {
    FM_FETCH_COST = 16,          /* a texel read or written, in multiply-adds */
    FM_CONSTANTS_ALIGNMENT = 256 /* bytes */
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
    fm_uniform uniforms[16];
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

    int pane; /* core's own: which of a packed target's channels is being drawn */
} fm_pass;

/* Cuts the pass into draws and queues them. The last may still be running on return. */
fm_status fm_pass_run(fm_device *device, const fm_pass *pass);

/* The same over several rectangles, in place of the pass's own area. */
fm_status fm_pass_run_over(fm_device *device, const fm_pass *pass, const fm_rect *areas, int count);

/* For core's own use. */
fm_status fm_passes_start(fm_device *device);
fm_status fm_pass_bind(fm_device *device, const fm_pass *pass);
void fm_draw(fm_rect area);

#endif
