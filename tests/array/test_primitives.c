/* The primitives, and products on the device, over arrays of every kind of layout. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "array/array.h"
#include "tests/support.h"

typedef struct sample {
    size_t count;
    float *values, *got;
    fm_array *array, *result;
} sample;

static sample new_sample(fm_device *device, int ndim, const size_t shape[3], uint64_t seed)
{
    fm_array_desc desc = { sizeof desc, ndim, { shape[0], shape[1], shape[2] } };
    sample s = { shape[0] * (ndim > 1 ? shape[1] : 1) * (ndim > 2 ? shape[2] : 1) };
    s.values = new_floats(s.count, 0);
    s.got = new_floats(s.count, 0);
    for (size_t i = 0; i < s.count; i++)
        s.values[i] = (float)(fm_random(&seed) % 201) - 100;
    assert_ok(fm_array_new(device, &s.result, &desc));
    desc.data = fm_span_of(s.values, s.count * sizeof(float));
    assert_ok(fm_array_new(device, &s.array, &desc));
    return s;
}

static void read_result(sample *s)
{
    assert_ok(fm_array_read(s->result, fm_span_of(s->got, s->count * sizeof(float))));
}

static void free_sample(sample *s)
{
    fm_array_destroy(&s->array), fm_array_destroy(&s->result);
    free(s->values), free(s->got);
}

static int compare(const void *one, const void *other)
{
    return (*(const float *)one > *(const float *)other) -
           (*(const float *)one < *(const float *)other);
}

static void check_primitives(fm_device *device, int ndim, const size_t shape[3], uint64_t seed)
{
    sample s = new_sample(device, ndim, shape, seed);
    fm_reduced sum, least, most;
    assert_ok(fm_reduce(s.array, FM_REDUCE_SUM, &sum));
    assert_ok(fm_reduce(s.array, FM_REDUCE_MIN, &least));
    assert_ok(fm_reduce(s.array, FM_REDUCE_MAX, &most));
    assert_ok(fm_scan(s.array, s.result));
    read_result(&s);
    float total = 0;
    size_t lowest = 0, highest = 0;
    for (size_t i = 0; i < s.count; i++) {
        total += s.values[i];
        assert_true(s.got[i] == total);
        lowest = s.values[i] < s.values[lowest] ? i : lowest;
        highest = s.values[i] > s.values[highest] ? i : highest;
    }
    assert_true((float)sum.value == total && (float)least.value == s.values[lowest]);
    assert_int_equal(least.index, lowest);
    assert_int_equal(most.index, highest);

    assert_status(fm_sort(s.array, s.result), ndim == 1 ? FM_OK : FM_E_ARGUMENT);
    if (ndim == 1) {
        read_result(&s);
        qsort(s.values, s.count, sizeof *s.values, compare);
        assert_memory_equal(s.got, s.values, s.count * sizeof *s.values);
    }
    free_sample(&s);
}

static void random_shapes_agree_with_plain_loops(void **state)
{
    uint64_t seed = 5;
    for (size_t count = 1; count <= 18; count++)
        check_primitives(*state, 1, (size_t[3]){ count }, count);
    for (int trial = 0; trial < 60; trial++) {
        int ndim = 1 + trial % 3;
        size_t shape[3] = { 1, 1, 1 }, room = 30000;
        for (int i = 0; i < ndim; i++) {
            size_t *size = &shape[(i + trial / 3) % ndim];
            size_t most = (size_t)2 << fm_random(&seed) % 8;
            *size = 1 + fm_random(&seed) % (i + 1 < ndim ? FM_MIN(room, most) : room);
            room /= *size;
        }
        check_primitives(*state, ndim, shape, seed);
    }
}

static void narrow_and_wide_matrices_multiply(void **state)
{
    fm_device *device = *state;
    const size_t sizes[][3] = {
        { 3001, 3, 5 }, { 2, 2999, 3 }, { 3, 4, 3003 }, { 1, 700, 1 }, { 150, 131, 140 }
    };
    for (size_t i = 0; i < FM_COUNT(sizes); i++) {
        size_t m = sizes[i][0], k = sizes[i][1], n = sizes[i][2];
        sample a = new_sample(device, 2, (size_t[3]){ m, k }, 1),
               b = new_sample(device, 2, (size_t[3]){ k, n }, 2);
        sample c = new_sample(device, 2, (size_t[3]){ m, n }, 3);
        assert_ok(fm_matmul(device, a.array, b.array, c.result));
        read_result(&c);
        for (size_t at = 0; at < m * n; at++) {
            float sum = 0;
            for (size_t term = 0; term < k; term++)
                sum += a.values[at / n * k + term] * b.values[term * n + at % n];
            assert_true(c.got[at] == sum);
        }
        free_sample(&a), free_sample(&b), free_sample(&c);
    }
}

static void blurring_keeps_channels_apart(void **state)
{
    fm_device *device = *state;
    sample s = new_sample(device, 3, (size_t[]){ 23, 31, 3 }, 1);
    for (size_t i = 0; i < s.count; i++)
        s.values[i] = (float)(i % 3 * 100 + i / 3 % 31);
    assert_ok(fm_array_write(s.array, fm_span_of(s.values, s.count * sizeof(float))));
    assert_ok(fm_blur(s.array, s.result, 1.5));
    read_result(&s);
    for (size_t i = 0; i < s.count; i++)
        assert_true((fabsf(s.got[i] - s.values[i]) < 1e-3F) || i / 3 % 31 < 6 || i / 3 % 31 > 24);
    assert_true(s.got[0] > 0.5F);
    assert_status(fm_blur(s.array, s.array, 1), FM_E_FEEDBACK);
    assert_status(fm_blur(s.array, s.result, -1), FM_E_ARGUMENT);
    free_sample(&s);
}

static void a_large_array_of_any_shape_wastes_little(void **state)
{
    (void)state;
    uint64_t seed = 7;
    for (int trial = 0; trial < 20000; trial++) {
        size_t shape[3], room = (size_t)1 << (22 + trial % 8);
        for (int i = 0; i < 3; i++) {
            size_t *size = &shape[(i + trial) % 3];
            size_t most = (size_t)1 << fm_random(&seed) % 24;
            *size = i == 2 ? room : 1 + fm_random(&seed) % FM_MIN(room, most);
            room /= *size;
        }
        int side = 2048 << trial % 3;
        fm_layout layout = fm_lay_out(3, shape, side);
        assert_in_range(layout.width, 64, side);
        assert_in_range((size_t)layout.width * layout.height, layout.count,
                        layout.count + layout.count / 15);
        assert_int_equal(fm_row_start(&layout, layout.height), layout.count);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        device_test(random_shapes_agree_with_plain_loops),
        device_test(narrow_and_wide_matrices_multiply), device_test(blurring_keeps_channels_apart),
        cmocka_unit_test(a_large_array_of_any_shape_wastes_little)
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
