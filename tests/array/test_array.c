#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support.h"

static void check_round_trip(fm_device *device, fm_array_desc desc)
{
    static const float specials[] = { -2.5F, 2, 1e30F, -0.0F, INFINITY };
    size_t count = 1;
    for (int axis = 0; axis < desc.ndim; axis++)
        count *= desc.shape[axis];
    size_t bytes = count * sizeof(float);
    float *values = new_floats(count, 0), *back = new_floats(count + 1, 9);

    fm_array *array;
    assert_ok(fm_array_new(device, &array, &desc));
    assert_ok(fm_array_read(array, fm_span_of(back, bytes)));
    assert_memory_equal(back, values, bytes); /* zeros, even in a texture used before */

    for (size_t i = 0; i < count; i++)
        values[i] = i < FM_COUNT(specials) ? specials[i] : (float)i + 0.25F;
    assert_ok(fm_array_write(array, fm_span_of(values, bytes)));
    assert_ok(fm_array_read(array, fm_span_of(back, bytes)));
    assert_memory_equal(back, values, bytes);
    assert_true(back[count] == 9);
    fm_array_destroy(&array);
    free(values), free(back);
}

static void copies_come_back_unchanged(void **state)
{
    static const size_t lengths[] = { 0, 1, 3, 3, 64, 4096, 4097, 8193, 20000, 440000 };
    static const size_t shapes[][3] = {
        { 65, 129, 1 }, { 1, 9000, 2 }, { 9000, 1, 1 }, { 5, 25, 4 }, { 3, 0, 2 }
    };
    for (size_t i = 0; i < FM_COUNT(lengths); i++)
        check_round_trip(*state, *FM_ARRAY(.ndim = 1, .shape = { lengths[i] }));
    for (size_t i = 0; i < FM_COUNT(shapes); i++)
        for (int ndim = 2; ndim <= 3; ndim++)
            check_round_trip(*state, *FM_ARRAY(.ndim = ndim, .shape = { shapes[i][0], shapes[i][1],
                                                                        shapes[i][2] }));
}

static void bad_descriptions_are_named(void **state)
{
    fm_device *device = *state;
    fm_array *array;
    float three[3] = { 0 };
    assert_status(fm_array_new(device, &array, NULL), FM_E_ARGUMENT);
    assert_status(fm_array_new(device, &array, FM_ARRAY(.ndim = 4)), FM_E_ARGUMENT);
    assert_status(fm_array_new(device, &array, &(fm_array_desc){ .ndim = 1 }), FM_E_ARGUMENT);
    assert_status(
        fm_array_new(device, &array, FM_ARRAY(.ndim = 1, .shape = { 4 }, .data = FM_SPAN(three))),
        FM_E_ARGUMENT);
    assert_status(
        fm_array_new(device, &array, FM_ARRAY(.ndim = 3, .shape = { SIZE_MAX / 2 + 1, 2, 2 })),
        FM_E_DEVICE_MEMORY);
    assert_null(array);

    array = new_matrix(device, 2, 2, NULL);
    assert_status(fm_array_read(array, FM_SPAN(three)), FM_E_ARGUMENT);
    assert_status(fm_array_write(array, fm_span_of(NULL, 16)), FM_E_ARGUMENT);
    fm_array_destroy(&array);
    assert_null(array);
    fm_array_destroy(&array);
}

static void exhausted_memory_is_named_and_given_back(void **state)
{
    (void)state;
    fm_device *device = open_with_limits("memory_mb=2");
    fm_array *arrays[64] = { NULL };
    fm_status status = FM_OK;
    for (size_t i = 0; i < FM_COUNT(arrays) && status == FM_OK; i++)
        status = fm_array_new(device, &arrays[i], FM_ARRAY(.ndim = 2, .shape = { 100, 200 }));
    assert_status(status, FM_E_DEVICE_MEMORY);
    for (size_t i = 0; i < FM_COUNT(arrays); i++)
        fm_array_destroy(&arrays[i]);
    check_round_trip(device, *FM_ARRAY(.ndim = 2, .shape = { 300, 400 }));
    fm_close(&device);
}

static void an_array_may_outlive_its_device(void **state)
{
    (void)state;
    fm_device *device = open_device();
    fm_array *first = new_matrix(device, 1, 1, NULL), *second = new_matrix(device, 1, 1, NULL);
    float value[1];
    fm_close(&device);
    assert_status(fm_array_read(first, FM_SPAN(value)), FM_E_ARGUMENT);
    fm_array_destroy(&second);
    fm_array_destroy(&first);
    assert_null(first);
}

static void a_released_descriptors_padding_means_nothing(void **state)
{
    float cells[2] = { 3, 4 };
    fm_array *array = new_matrix(*state, 1, 2, cells);
    fm_array_destroy(&array); /* the next one gets its texture */
    fm_array_desc desc;
    memset(&desc, 0xFF, sizeof desc);
    desc.size = FM_ROUND_UP(offsetof(fm_array_desc, type) + sizeof desc.type, sizeof(size_t));
    desc.ndim = 2, desc.shape[0] = 1, desc.shape[1] = 2;
    desc.data = (fm_span){ 0 }, desc.type = FM_FLOAT32;
    assert_ok(fm_array_new(*state, &array, &desc));
    assert_ok(fm_array_read(array, FM_SPAN(cells)));
    assert_true(cells[0] == 0 && cells[1] == 0);
    fm_array_destroy(&array);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        device_test(a_released_descriptors_padding_means_nothing),
        device_test(copies_come_back_unchanged),
        device_test(bad_descriptions_are_named),
        cmocka_unit_test(exhausted_memory_is_named_and_given_back),
        cmocka_unit_test(an_array_may_outlive_its_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
