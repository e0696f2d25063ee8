/* What `fragmill run` is asked to do. */
#ifndef FM_APP_KERNEL_REQUEST_H
#define FM_APP_KERNEL_REQUEST_H

#include <fragmill/kernel.h>

#include "app/arrays.h"

typedef struct run_array {
    const char *name, *file; /* a scratch output has no file */
    fm_type type;
    bool has_type; /* from --type */
} run_array;

typedef struct run_request {
    fm_kernel_desc kernel; /* without its source */
    fm_run_desc run;       /* without its arrays */
    run_array inputs[FM_MAX_ARRAYS], outputs[FM_MAX_ARRAYS];
    int input_count, output_count;
    cli_list settings;
    fm_host_array shape; /* with no axes unless --shape gives them */
    cli_text text;
    bool show_glsl;
} run_request;

fm_status run_parse(cli *run, run_request *request);
fm_status run_set_uniforms(run_request *request, fm_kernel *kernel);

/* run_live.c: in place of fm_kernel_run. If it is stopped after a step or more, that is no failure,
 * and the outputs are those of the last. */
fm_status run_in_window(cli *run, run_request *request, fm_kernel *kernel, int64_t *steps_done);

#endif
