/* A simulation's fields as arrays on the device equal what the host reads, in one tile or many. */
#include <math.h>
#include <stdlib.h>

#include "tests/support.h"

static fm_array *new_array(fm_device *device, int ndim, size_t first, size_t second, size_t third)
{
    fm_array *array;
    assert_ok(
        fm_array_new(device, &array, FM_ARRAY(.ndim = ndim, .shape = { first, second, third })));
    assert_int_equal(fm_array_ndim(array), ndim);
    assert_int_equal(fm_array_shape(array)[0], first);
    assert_int_equal(fm_array_type(array), FM_FLOAT32);
    return array;
}

static void compare_and_destroy(fm_array *array, const float *expected, double tolerance)
{
    size_t count = fm_array_count(array);
    float *got = new_floats(count, 0), largest = 0;
    assert_ok(fm_array_read(array, fm_span_of(got, count * sizeof *got)));
    for (size_t i = 0; i < count; i++) {
        assert_true(fabs((double)got[i] - (double)expected[i]) <= tolerance);
        largest = fmaxf(largest, fabsf(expected[i]));
    }
    assert_true((double)largest > 100 * tolerance);
    free(got);
    fm_array_destroy(&array);
}

static void a_flow(void **state)
{
    enum {
        WIDTH = 70,
        HEIGHT = 37
    };
    static float velocity[HEIGHT][WIDTH][2], density[HEIGHT][WIDTH];
    fm_lbm *lbm;
    assert_ok(fm_lbm_new(*state, &lbm,
                         FM_LBM(.width = WIDTH, .height = HEIGHT, .viscosity = 0.1,
                                .sides[FM_LBM_TOP].velocity = { 0.1, 0 })));
    assert_ok(fm_lbm_step(lbm, 50));
    assert_ok(fm_lbm_read(lbm, FM_SPAN(velocity), FM_SPAN(density)));
    fm_array *u = new_array(*state, 3, HEIGHT, WIDTH, 2),
             *rho = new_array(*state, 2, HEIGHT, WIDTH, 0);
    assert_status(fm_lbm_to_arrays(lbm, rho, u), FM_E_ARGUMENT);
    assert_ok(fm_lbm_to_arrays(lbm, u, rho));
    compare_and_destroy(u, **velocity, 1e-7);
    compare_and_destroy(rho, *density, 2e-7);
    fm_lbm_destroy(&lbm);
}

static void a_volume(void **state)
{
    enum {
        WIDTH = 35,
        HEIGHT = 13,
        DEPTH = 9
    };
    static float velocity[DEPTH * HEIGHT][WIDTH][3], density[DEPTH * HEIGHT][WIDTH];
    fm_lbm *lbm;
    fm_status status =
        fm_lbm_3d_new(*state, &lbm,
                      FM_LBM_3D(.width = WIDTH, .height = HEIGHT, .depth = DEPTH, .viscosity = 0.1,
                                .sides[FM_LBM_TOP].velocity = { 0.1, 0, 0.05 }));
    assert_status(status, ((fm_device *)*state)->caps.float_textures ? FM_OK : FM_E_UNSUPPORTED);
    if (!lbm)
        return;
    assert_ok(fm_lbm_step(lbm, 20));
    assert_ok(fm_lbm_read(lbm, FM_SPAN(velocity), FM_SPAN(density)));
    fm_array *u = new_array(*state, 3, FM_COUNT(velocity), WIDTH, 3),
             *rho = new_array(*state, 3, DEPTH, HEIGHT, WIDTH);
    assert_ok(fm_lbm_to_arrays(lbm, u, rho));
    compare_and_destroy(u, **velocity, 1e-7);
    compare_and_destroy(rho, *density, 2e-7);
    fm_lbm_destroy(&lbm);
}

static void bodies(void **state)
{
    enum {
        COUNT = 1100
    };
    static fm_body all[COUNT];
    static float places[COUNT][3], speeds[COUNT][3];
    uint64_t seed = 1;
    for (int i = 0; i < 3 * COUNT; i++) {
        all[i / 3].mass = 1;
        all[i / 3].position[i % 3] = 0x1p-28 * fm_random(&seed);
        all[i / 3].velocity[i % 3] = 0x1p-30 * fm_random(&seed);
    }
    fm_nbody *nbody;
    assert_ok(fm_nbody_new(*state, &nbody,
                           FM_NBODY(.bodies = FM_SPAN(all), .dt = 0.005, .softening = 1)));
    assert_ok(fm_nbody_step(nbody, 2));
    fm_array *x = new_array(*state, 2, COUNT, 3, 0), *v = new_array(*state, 2, COUNT, 3, 0);
    assert_ok(fm_nbody_to_arrays(nbody, x, v));
    assert_ok(fm_nbody_read(nbody, FM_SPAN(all)));
    for (int i = 0; i < 3 * COUNT; i++) {
        places[i / 3][i % 3] = (float)all[i / 3].position[i % 3];
        speeds[i / 3][i % 3] = (float)all[i / 3].velocity[i % 3];
    }
    compare_and_destroy(x, *places, 1e-5);
    compare_and_destroy(v, *speeds, 1e-5);
    fm_nbody_destroy(&nbody);
}

static void a_plasma(void **state)
{
    enum {
        WIDTH = 72,
        HEIGHT = 10
    };
    static float field[2][HEIGHT][WIDTH], charge[HEIGHT][WIDTH];
    fm_pic *pic;
    fm_status status = fm_pic_new(
        *state, &pic,
        FM_PIC(.cells = { WIDTH, HEIGHT }, .box = { 12, 4 }, .dt = 0.1,
               .species = { { -1, 1, 1, 9000, 1, .amplitude = 0.1, .mode = { 1, 1 } } }));
    assert_status(status,
                  ((fm_device *)*state)->profile < FM_PROFILE_SM2 ? FM_OK : FM_E_UNSUPPORTED);
    if (status != FM_OK)
        return;
    assert_ok(fm_pic_step(pic, 2));
    fm_array *e = new_array(*state, 3, 2, HEIGHT, WIDTH),
             *rho = new_array(*state, 2, HEIGHT, WIDTH, 0);
    assert_ok(fm_pic_to_arrays(pic, e, rho));
    assert_ok(fm_pic_read(pic, FM_SPAN(field), FM_SPAN(charge)));
    compare_and_destroy(e, **field, 1e-6);
    compare_and_destroy(rho, *charge, 1e-6);
    fm_pic_destroy(&pic);
}

int main(void)
{
    const struct CMUnitTest tests[] = { device_test(a_flow), device_test(a_volume),
                                        device_test(bodies), device_test(a_plasma) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
