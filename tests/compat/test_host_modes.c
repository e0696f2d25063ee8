/* A host with floating-point traps on, as after gfortran -ffpe-trap, or with another rounding mode.
 */
#include <fenv.h>
#include <math.h>

#include "tests/support.h"

/* glibc's own. */
int feenableexcept(int traps);
int fegetexcept(void);

static void compute_under(int rounding, int traps)
{
    float values[] = { 3, NAN, -1, INFINITY }, sorted[4];
    fm_body bodies[] = { { 1 }, { 0, { 1 }, { 0, 1 } } };
    fm_array *in, *out;
    fm_nbody *orbit;
    fesetround(rounding);
    feenableexcept(traps);
    int enabled = fegetexcept();
    fm_device *device = open_device();
    assert_ok(
        fm_array_new(device, &in, FM_ARRAY(.ndim = 1, .shape = { 4 }, .data = FM_SPAN(values))));
    assert_ok(fm_array_new(device, &out, FM_ARRAY(.ndim = 1, .shape = { 4 })));
    assert_ok(fm_sort(in, out));
    assert_ok(fm_array_read(out, FM_SPAN(sorted)));
    assert_ok(square_ones(device, 9));
    assert_ok(fm_nbody_new(device, &orbit, FM_NBODY(.bodies = FM_SPAN(bodies), .dt = 0.01)));
    assert_ok(fm_nbody_step(orbit, 10));
    assert_ok(fm_nbody_read(orbit, FM_SPAN(bodies)));
    fm_nbody_destroy(&orbit);
    fm_array_destroy(&in);
    fm_array_destroy(&out);
    fm_close(&device);
    assert_int_equal(fegetround(), rounding);
    assert_int_equal(fegetexcept(), enabled);
    fesetenv(FE_DFL_ENV);
    assert_true(sorted[0] == -1 && sorted[1] == 3 && isinf(sorted[2]) && isnan(sorted[3]));
    assert_true(fabs(bodies[1].position[1] - sin(0.1)) < 1e-5);
}

static void the_results_are_the_usual_and_the_modes_come_back(void **state)
{
    (void)state;
    compute_under(FE_TONEAREST, FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    compute_under(FE_UPWARD, 0);
    compute_under(FE_TOWARDZERO, FE_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(
        the_results_are_the_usual_and_the_modes_come_back) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
