/* What Python cannot reach of tensor.h: who owns what, and wrong arguments. */
#include <fragmill/tensor.h>

#include "tests/support.h"

static void test_the_manuals_example(void **state)
{
    fm_tensor *x = NULL, *means = NULL;
    float table[3][2] = { { 1, 10 }, { 2, 30 }, { 3, 20 } };
    const float centred[3][2] = { { -1, -10 }, { 0, 10 }, { 1, 0 } };
    assert_ok(fm_tensor_new(&x, *state, FM_FLOAT32, 2, (size_t[]){ 3, 2 }, FM_SPAN(table)));
    assert_ok(fm_tensor_reduce(&means, x, FM_REDUCE_MEAN, 1 << 0));
    assert_ok(fm_tensor_apply(&x, FM_SUBTRACT, x, means, NULL));
    fm_tensor_destroy(&means);
    assert_ok(fm_tensor_read(x, FM_SPAN(table)));
    for (int i = 0; i < 6; i++)
        assert_float_equal(table[i / 2][i % 2], centred[i / 2][i % 2], 1e-5F);
    fm_tensor_destroy(&x);
    fm_tensor_destroy(&x);
}

static void test_a_failure_keeps_the_result(void **state)
{
    fm_tensor *x = NULL;
    int32_t got[3];
    assert_ok(fm_tensor_range(&x, *state, FM_INT32, 3, 5, 1));
    const fm_tensor *before = x;
    assert_status(fm_tensor_apply(&x, FM_ADD, x, NULL, NULL), FM_E_ARGUMENT);
    assert_status(fm_tensor_apply(NULL, FM_ABS, x, NULL, NULL), FM_E_ARGUMENT);
    assert_status(fm_tensor_slice(&x, x, &(fm_slice){ 1, 3, 1 }), FM_E_INDEX);
    assert_status(fm_tensor_sort(&x, x, 1, 0), FM_E_ARGUMENT);
    assert_status(fm_tensor_reduce(&x, x, FM_REDUCE_SUM, 1 << 1), FM_E_ARGUMENT);
    assert_status(fm_tensor_full(&x, *state, FM_INT32, 9, (size_t[9]){ 0 }, 0), FM_E_ARGUMENT);
    assert_status(fm_tensor_read(x, fm_span_of(got, 8)), FM_E_ARGUMENT);
    assert_ptr_equal(x, before);
    assert_ok(fm_tensor_read(x, FM_SPAN(got)));
    assert_memory_equal(got, ((int32_t[]){ 5, 6, 7 }), sizeof got);
    fm_tensor_destroy(&x);
}

static void test_lending_and_adopting(void **state)
{
    fm_tensor *x = NULL, *zero = NULL;
    fm_array *array = new_matrix(*state, 1, 2, (float[]){ 3, 4 });
    const fm_array *lent;
    fm_reduced sum;
    assert_ok(fm_tensor_adopt(&x, &array));
    assert_null(array);
    assert_ok(fm_tensor_lend(x, &lent));
    assert_ok(fm_tensor_full(&zero, *state, FM_FLOAT32, 0, NULL, 0));
    assert_ok(fm_tensor_assign(x, zero));
    assert_ok(fm_tensor_compute(x));
    assert_ok(fm_reduce(lent, FM_REDUCE_SUM, &sum));
    assert_true(sum.value == 7);
    fm_tensor_destroy(&x);
    fm_tensor_destroy(&zero);
}

static void test_outliving_the_device(void **state)
{
    (void)state;
    fm_device *device = open_device();
    fm_tensor *x = NULL, *pending = NULL;
    assert_ok(fm_tensor_range(&x, device, FM_FLOAT32, 9, 0, 1));
    assert_ok(fm_tensor_compute(x));
    assert_ok(fm_tensor_apply(&pending, FM_EXP, x, NULL, NULL));
    fm_close(&device);
    assert_status(fm_tensor_compute(pending), FM_E_ARGUMENT);
    assert_int_equal(fm_tensor_shape(pending)[0], 9);
    fm_tensor_destroy(&x);
    fm_tensor_destroy(&pending);
}

int main(void)
{
    const struct CMUnitTest tests[] = { device_test(test_the_manuals_example),
                                        device_test(test_a_failure_keeps_the_result),
                                        device_test(test_lending_and_adopting),
                                        cmocka_unit_test(test_outliving_the_device) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
