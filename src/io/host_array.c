#include "io/host_array.h"

#include <stdlib.h>

#include "compat/os.h"

const char fm_overflow_advice[] =
    "is too large for float32, which --precision single works in; scale the data down";
const char fm_inexact_advice[] =
    "is an integer that float32, which --precision single works in, cannot hold exactly; "
    "save the data as reals to accept rounding";

fm_status fm_host_array_allocate(fm_host_array *array, fm_error *error)
{
    double count = 1;
    for (int axis = 0; axis < array->ndim; axis++)
        count *= (double)array->shape[axis];
    if (count > FM_MAX_ELEMENTS)
        return FM_FAIL(error, FM_E_ARGUMENT, "%.0f elements are past the limit of %d", count,
                       FM_MAX_ELEMENTS);
    array->count = (size_t)count;
    double bytes = count * sizeof(float);
    array->values = bytes > (double)fm_os_memory() ? NULL : malloc(FM_MAX((size_t)bytes, 1));
    if (!array->values)
        return FM_FAIL(error, FM_E_HOST_MEMORY, "there is not enough memory for its %.0f MiB",
                       bytes / (1 << 20));
    return FM_OK;
}

void fm_host_array_free(fm_host_array *array)
{
    free(array->values);
    *array = (fm_host_array){ 0 };
}
