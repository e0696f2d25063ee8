/* fm_fft against the sum that defines it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "array/array.h"
#include "tests/support.h"

static fm_array *new_array(fm_device *device, int ndim, const size_t shape[3], const float *values,
                           size_t count)
{
    fm_array *array;
    assert_ok(fm_array_new(device, &array,
                           FM_ARRAY(.ndim = ndim, .shape = { shape[0], shape[1], shape[2] },
                                    .data = fm_span_of(values, 4 * count))));
    return array;
}

static double distance_from_sum(const fm_layout *layout, const float *in, const float *out,
                                size_t at)
{
    size_t count = layout->count;
    double real = 0, imaginary = 0;
    for (size_t i = 0; i < count; i++) {
        double turns = 0;
        for (size_t axis = 0, step = 1; axis < 3; step *= layout->size[axis++]) {
            uint64_t length = layout->size[axis];
            turns += (double)(i / step % length * (at / step % length) % length) / (double)length;
        }
        double c = cos(2 * M_PI * turns), s = -sin(2 * M_PI * turns);
        real += (double)in[i] * c - (double)in[count + i] * s;
        imaginary += (double)in[i] * s + (double)in[count + i] * c;
    }
    return hypot((double)out[at] - real, (double)out[count + at] - imaginary);
}

static void there_and_back(fm_device *device, int ndim, const size_t shape[3])
{
    size_t count = fm_lay_out(ndim, shape, 64).count;
    float *in = new_floats(4 * count, 0), *out = in + 2 * count;
    double tolerance = ldexp(100, -device->caps.mantissa_bits);
    uint64_t seed = count;
    for (size_t i = 0; i < 2 * count; i++)
        in[i] = (float)fm_random(&seed) * 0x1p-31F - 1;
    fm_array *parts[] = { new_array(device, ndim, shape, in, count),
                          new_array(device, ndim, shape, in + count, count) };
    for (fm_fft_direction direction = FM_FFT_FORWARD; direction <= FM_FFT_INVERSE; direction++) {
        assert_ok(fm_fft(parts[0], parts[1], parts[0], parts[1], direction));
        for (size_t i = 0; i < 2; i++)
            assert_ok(fm_array_read(parts[i], fm_span_of(out + i * count, 4 * count)));
        for (size_t i = 0; direction == FM_FFT_FORWARD && i < (count > 1000000 ? 3 : 20); i++)
            assert_true(distance_from_sum(&parts[0]->layout, in, out,
                                          i ? fm_random(&seed) % count : count - 1) <
                        tolerance * sqrt((double)count));
    }
    for (size_t i = 0; i < 2 * count; i++)
        assert_true(fabs((double)(out[i] - in[i])) < tolerance);
    fm_array_destroy(&parts[0]);
    fm_array_destroy(&parts[1]);
    free(in);
}

static void lengths_with_every_radix(void **state)
{
    static const size_t shapes[][3] = { { 1 },    { 2 },      { 30030 },   { 4096 },
                                        { 3, 1 }, { 48, 50 }, { 2, 1500 }, { 5, 6, 16 } };
    for (size_t i = 0; i < FM_COUNT(shapes); i++)
        there_and_back(*state, 1 + !!shapes[i][1] + !!shapes[i][2], shapes[i]);
}

static void arrays_with_several_tiles_or_gaps(void **state)
{
    (void)state;
    fm_device *device = open_with_limits("max_texture=64");
    there_and_back(device, 2, (size_t[3]){ device->caps.float_textures ? 96 : 64, 16 });
    there_and_back(device, 2, (size_t[3]){ 6, 150 });
    there_and_back(device, 1, (size_t[3]){ 4620 });
    there_and_back(device, 2, (size_t[3]){ 130, 72 });
    there_and_back(device, 3, (size_t[3]){ 21, 20, 22 });
    fm_close(&device);
}

static void the_largest(void **state)
{
    there_and_back(*state, 1, (size_t[3]){ 1 << 24 });
    there_and_back(*state, 2, (size_t[3]){ 4095, 4095 });
}

static void real_input_and_refusals(void **state)
{
    fm_device *device = *state;
    float values[17] = { 1, 2, 3, 4 }, out[4];
    fm_array *real = new_array(device, 1, (size_t[3]){ 4 }, values, 4),
             *other = new_array(device, 1, (size_t[3]){ 4 }, values, 4);
    fm_array *prime = new_array(device, 1, (size_t[3]){ 17 }, values, 17),
             *its_twin = new_array(device, 1, (size_t[3]){ 17 }, values, 17);
    assert_ok(fm_fft(real, NULL, real, other, FM_FFT_FORWARD));
    assert_ok(fm_array_read(other, FM_SPAN(out)));
    assert_true(out[0] == 0 && out[1] == 2 && out[2] == 0 && out[3] == -2);
    assert_status(fm_fft(real, NULL, real, real, FM_FFT_FORWARD), FM_E_ARGUMENT);
    assert_status(fm_fft(real, prime, real, other, FM_FFT_FORWARD), FM_E_ARGUMENT);
    assert_status(fm_fft(real, NULL, real, NULL, FM_FFT_FORWARD), FM_E_ARGUMENT);
    assert_status(fm_fft(prime, NULL, prime, its_twin, FM_FFT_FORWARD), FM_E_ARGUMENT);
    assert_non_null(strstr(fm_last_error(device), "is 18"));
    fm_array *arrays[] = { real, other, prime, its_twin };
    for (size_t i = 0; i < FM_COUNT(arrays); i++)
        fm_array_destroy(&arrays[i]);
}

int main(int argc, char **argv)
{
    (void)argv;
    const struct CMUnitTest full_size[] = { device_test(the_largest) };
    const struct CMUnitTest tests[] = { device_test(lengths_with_every_radix),
                                        cmocka_unit_test(arrays_with_several_tiles_or_gaps),
                                        device_test(real_input_and_refusals) };
    return argc > 1 ? cmocka_run_group_tests(full_size, NULL, NULL)
                    : cmocka_run_group_tests(tests, NULL, NULL);
}
