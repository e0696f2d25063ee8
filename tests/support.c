#include "tests/support.h"

#include <stdlib.h>
#include <string.h>

#include "jobs/matmul/job.h"
#include "jobs/matmul/variants.h"

void check_status(fm_status got, fm_status expected, const char *file, int line)
{
    if (got != expected)
        fail_msg("%s:%d: %s, not %s: %s", file, line, fm_status_name(got), fm_status_name(expected),
                 fm_error()->text);
}

fm_device *open_device(void)
{
    fm_device *device;
    assert_ok(fm_open(&device, NULL));
    return device;
}

fm_device *open_with_limits(const char *limits)
{
    fm_device *device = open_device();
    assert_ok(fm_apply_limits(&device->caps, limits));
    return device;
}

int set_up_device(void **state)
{
    *state = open_device();
    return 0;
}

int tear_down_device(void **state)
{
    fm_device *device = *state;
    fm_close(&device);
    return 0;
}

float *new_floats(size_t count, float value)
{
    float *values = calloc(count + 1, sizeof *values);
    if (!values)
        abort();
    for (size_t i = 0; i < count; i++)
        values[i] = value;
    return values;
}

fm_array *new_matrix(fm_device *device, size_t rows, size_t columns, const float *values)
{
    fm_array *array;
    fm_span data = fm_span_of(values, values ? rows * columns * sizeof *values : 0);
    assert_ok(fm_array_new(device, &array,
                           FM_ARRAY(.ndim = 2, .shape = { rows, columns }, .data = data)));
    return array;
}

fm_status multiply(fm_device *device, int m, int n, int k, const float *a, const float *b, float *c)
{
    return fm_sgemm(device, FM_ROW_MAJOR, FM_NO_TRANS, FM_NO_TRANS, m, n, k, 1, a, k, b, n, 0, c,
                    n);
}

fm_status square_ones(fm_device *device, int n)
{
    size_t count = (size_t)n * (size_t)n, wrong = 0;
    float *ones = new_floats(count, 1), *square = new_floats(count, 0);
    fm_status status = multiply(device, n, n, n, ones, ones, square);
    for (size_t i = 0; i < count && status == FM_OK; i++)
        wrong += square[i] != (float)n;
    free(ones);
    free(square);
    assert_int_equal(wrong, 0);
    return status;
}

bool force_variant(fm_device *device, int variant)
{
    int chosen;
    assert_ok(fm_want_variant(device, &fm_matmul_job, fm_matmul_job.variant_name(variant), true));
    fm_status status = fm_matmul_prepare(device, false, 0, 0, 0, &chosen);
    if (status == FM_E_UNSUPPORTED)
        return false;
    assert_ok(status);
    assert_int_equal(chosen, variant);
    return true;
}
