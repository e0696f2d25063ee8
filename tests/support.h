/* Shared by the C tests. tests/test_programs.py runs each of them under several settings. */
#ifndef FM_TESTS_SUPPORT_H
#define FM_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fragmill/fragmill.h>

#include "device/device.h"

#define assert_status(call, expected) check_status(call, expected, __FILE__, __LINE__)
#define assert_ok(call) assert_status(call, FM_OK)
void check_status(fm_status got, fm_status expected, const char *file, int line);

/* With no OpenGL context, these fail the test. */
fm_device *open_device(void);
fm_device *open_with_limits(const char *limits);

/* A test whose *state is a fresh device. */
int set_up_device(void **state);
int tear_down_device(void **state);
#define device_test(function) \
    cmocka_unit_test_setup_teardown(function, set_up_device, tear_down_device)

float *new_floats(size_t count, float value);
fm_array *new_matrix(fm_device *device, size_t rows, size_t columns, const float *values);

/* c = a b, row-major and without gaps. */
fm_status multiply(fm_device *device, int m, int n, int k, const float *a, const float *b,
                   float *c);

/* Squares an n x n matrix of ones. If that succeeds, every element must be n. */
fm_status square_ones(fm_device *device, int n);

/* False if the device or profile cannot run that variant. */
bool force_variant(fm_device *device, int variant);

#endif
