/* What `fragmill run` is asked to do. */
#ifndef FM_APP_KERNEL_REQUEST_H
#define FM_APP_KERNEL_REQUEST_H

#include <fragmill/kernel.h>

#include "app/arrays.h"

typedef struct run_array {
    const char *name, *file; /* a scratch output has no file, nor an input of zeros */
    fm_type type;
    bool has_type;    /* from --type */
    bool was_clipped; /* to fit a picture */
} run_array;

typedef struct run_request {
    fm_kernel_desc kernel; /* without its source */
    fm_run_desc run;       /* without its arrays */
    run_array inputs[FM_MAX_ARRAYS], outputs[FM_MAX_ARRAYS];
    int input_count, output_count;
    cli_list settings;
    fm_host_array shape; /* with no axes unless --shape gives them */
    cli_text text;
    int64_t frame_interval; /* in steps; 0 for no frames */
    const char *variant;
    int dialect; /* -1 for the device's own */
    bool show_glsl;

    /* Of the inputs, once they are loaded. */
    bool only_integers, has_deep_picture;
} run_request;

fm_status run_parse(cli *run, run_request *request);
fm_status run_set_uniforms(run_request *request, fm_kernel *kernel);

/* slices.c: in place of fm_kernel_run. If it is cancelled, the outputs are those of the last step
 * that is counted in `done`. */
fm_status run_in_slices(cli *run, run_request *request, fm_kernel *kernel, fm_run_info *done);

/* results.c */
fm_status run_save_outputs(cli *run, run_request *request);
fm_status run_save_frame(cli *run, run_request *request, int64_t step);

#endif
