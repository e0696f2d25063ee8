/* What the commands on one array file have in common. */
#ifndef FM_APP_ARRAY_REQUEST_H
#define FM_APP_ARRAY_REQUEST_H

#include "app/arrays.h"

typedef struct array_request {
    const char *output;
    cli_text text;
    fm_working_type working;
    bool adds;         /* so its results may be larger than its elements */
    bool has_integers; /* which stay exact */
} array_request;

/* With at most three options of the command's own. A command with one argument needs an output. */
fm_status array_parse(cli *run, const cli_option *own, int argument_count, array_request *r);

/* Integers must come out exact, so they become int32 where floats might round. */
fm_status array_keep_integers_exact(const cli *run, const char *path, array_request *r,
                                    fm_host_array *host);

#endif
