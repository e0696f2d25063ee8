/* The commands that are a few calls of <fragmill/tensor.h>. */
#ifndef FM_APP_ARRAY_TENSORS_H
#define FM_APP_ARRAY_TENSORS_H

#include <fragmill/primitives.h>

#include "app/array/request.h"

fm_status cli_reduce_along(cli *run, array_request *r, fm_reduction reduction, const char *axis);
fm_status cli_run_histogram(cli *run);
fm_status cli_run_fft(cli *run);

#endif
