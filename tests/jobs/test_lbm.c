/* The fluid solver's public calls. `--full-size` runs Taylor and Green's vortex on three grids. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support.h"

#define ALL_PERIODIC                                                   \
    {                                                                  \
        { FM_LBM_PERIODIC }, { FM_LBM_PERIODIC }, { FM_LBM_PERIODIC }, \
        {                                                              \
            FM_LBM_PERIODIC                                            \
        }                                                              \
    }
#define CAVITY(...) \
    FM_LBM(.width = 24, .height = 20, .sides[FM_LBM_TOP].velocity = { 0.1 }, __VA_ARGS__)

static const fm_span none = { 0 };

/* The vortex keeps its shape, and its velocity decays as exp(-2 nu k^2 t). */
static double taylor_green_error(fm_device *device, int side, fm_lbm_collision collision)
{
    const double viscosity = 0.1, speed = 3.2 / side, k = 2 * M_PI / side;
    size_t cells = (size_t)side * (size_t)side;
    float *start = new_floats(2 * cells, 0), *end = new_floats(2 * cells, 0);
    float *density = new_floats(cells, 0);
    for (size_t i = 0; i < cells; i++) {
        size_t column = i % (size_t)side, row = i / (size_t)side;
        double x = k * ((double)column + 0.5), y = k * ((double)row + 0.5);
        start[2 * i] = (float)(-speed * cos(x) * sin(y));
        start[2 * i + 1] = (float)(speed * sin(x) * cos(y));
        density[i] = (float)(1 - 0.75 * speed * speed * (cos(2 * x) + cos(2 * y)));
    }
    fm_lbm *lbm;
    int64_t steps = llround(1 / (2 * viscosity * k * k));
    assert_ok(fm_lbm_new(device, &lbm,
                         FM_LBM(.width = side, .height = side, .viscosity = viscosity,
                                .sides = ALL_PERIODIC, .collision = collision)));
    assert_ok(fm_lbm_write(lbm, fm_span_of(start, 2 * cells * sizeof(float)),
                           fm_span_of(density, cells * sizeof(float))));
    assert_ok(fm_lbm_step(lbm, steps));
    assert_ok(fm_lbm_read(lbm, fm_span_of(end, 2 * cells * sizeof(float)), none));
    fm_lbm_destroy(&lbm);

    double decay = exp(-2 * viscosity * k * k * (double)steps), error = 0, size = 0;
    for (size_t i = 0; i < 2 * cells; i++) {
        error += pow((double)end[i] - decay * (double)start[i], 2);
        size += pow(decay * (double)start[i], 2);
    }
    free(start), free(end), free(density);
    return sqrt(error / size);
}

static void a_vortex_decays_at_the_viscosity(void **state)
{
    assert_true(taylor_green_error(*state, 32, FM_LBM_REGULARISED) < 8e-3);
}

static void the_error_is_second_order(void **state)
{
    for (fm_lbm_collision collision = 0; collision <= FM_LBM_TRT; collision++) {
        double errors[3];
        for (int i = 0; i < 3; i++)
            errors[i] = taylor_green_error(*state, 32 << i, collision);
        printf("collision %d: %.2g %.2g %.2g\n", collision, errors[0], errors[1], errors[2]);
        assert_true(errors[1] < 2e-3 && errors[0] > 3 * errors[1] && errors[1] > 3 * errors[2]);
    }
}

static void fields_come_back_as_written(void **state)
{
    fm_device *device = *state;
    float velocity[20 * 24 * 2], density[20 * 24], velocity_read[20 * 24 * 2],
        density_read[20 * 24];
    for (int i = 0; i < 20 * 24 * 2; i++) {
        velocity[i] = 0.1F * sinf((float)i);
        density[i / 2] = 1 + 0.05F * cosf((float)i);
    }
    fm_lbm *lbm;
    assert_ok(fm_lbm_new(device, &lbm, CAVITY(.viscosity = 0.1, .force = { 1e-3, 2e-3 })));
    assert_ok(fm_lbm_write(lbm, FM_SPAN(velocity), FM_SPAN(density)));
    assert_ok(fm_lbm_read(lbm, FM_SPAN(velocity_read), FM_SPAN(density_read)));
    for (int i = 0; i < 20 * 24 * 2; i++) {
        assert_float_equal(velocity_read[i], velocity[i], 1e-6);
        assert_float_equal(density_read[i / 2], density[i / 2], 1e-6);
    }
    assert_status(fm_lbm_read(lbm, FM_SPAN(density), none), FM_E_ARGUMENT);
    velocity[7] = NAN;
    assert_status(fm_lbm_write(lbm, FM_SPAN(velocity), none), FM_E_RANGE);
    assert_status(fm_lbm_step(lbm, -1), FM_E_ARGUMENT);
    fm_lbm_destroy(&lbm);
}

/* Once the flow is steady, the obstacle takes up all of the force on the fluid. */
static void the_drag_balances_a_body_force(void **state)
{
    fm_device *device = *state;
    float levels[16][16];
    for (int y = 0; y < 16; y++)
        for (int x = 0; x < 16; x++)
            levels[y][x] = x < 6 && y < 6 ? -1 : 1;
    fm_lbm *lbm;
    assert_ok(fm_lbm_new(device, &lbm,
                         FM_LBM(.width = 16, .height = 16, .viscosity = 0.3, .sides = ALL_PERIODIC,
                                .force = { 1e-4, -3e-5 }, .obstacle = FM_SPAN(levels))));
    double force[2], changes[3];
    for (int i = 0; i < 3; i++) {
        assert_ok(fm_lbm_step(lbm, i ? 600 : 10));
        assert_ok(fm_lbm_change(lbm, &changes[i]));
    }
    assert_true(changes[0] == 1 && changes[1] > 0.5 && changes[2] < 1e-4);
    assert_ok(fm_lbm_force(lbm, force));
    assert_true(hypot(force[0] - 220 * 1e-4, force[1] + 220 * 3e-5) < 2e-5);
    fm_lbm_destroy(&lbm);
}

/* The largest pressure that is left of a plane pulse after it has met the outlet, over its own. */
static double echo_of_pulse(fm_device *device, int axis, int direction, double stream, double width)
{
    enum {
        LENGTH = 240,
        ACROSS = 2,
        CELLS = LENGTH * ACROSS * ACROSS
    };
    const double height = 1e-3, sound = sqrt(1.0 / 3);
    fm_lbm_desc plane = { sizeof plane, axis == 0 ? LENGTH : ACROSS, axis == 1 ? LENGTH : ACROSS,
                          0.005, ALL_PERIODIC };
    fm_lbm_3d_desc volume = { sizeof volume, ACROSS, ACROSS, LENGTH, 0.005, ALL_PERIODIC };
    int dimensions = axis == 2 ? 3 : 2, apart = axis == 0   ? 1
                                                : axis == 1 ? ACROSS
                                                            : ACROSS * ACROSS;
    int cells = axis == 2 ? CELLS : LENGTH * ACROSS, outlet = 2 * axis + (direction > 0);
    volume.sides[outlet].type = FM_LBM_OUTLET;
    volume.sides[outlet ^ 1] = (fm_lbm_3d_side){ FM_LBM_INLET, 0, { 0, 0, direction * stream } };
    if (axis < 2) {
        plane.sides[outlet].type = FM_LBM_OUTLET;
        plane.sides[outlet ^ 1].type = FM_LBM_INLET;
        plane.sides[outlet ^ 1].velocity[axis] = direction * stream;
    }
    float velocity[3 * CELLS] = { 0 }, density[CELLS];
    for (int i = 0; i < cells; i++) {
        double pulse = height * exp(-pow((i / apart % LENGTH - 119.5) / width, 2) / 2);
        density[i] = (float)(1 + pulse);
        velocity[dimensions * i + axis] =
            (float)(direction * (stream + (stream + hypot(sound, stream)) * pulse));
    }
    fm_lbm *lbm;
    fm_span densities = fm_span_of(density, (size_t)cells * sizeof(float));
    assert_ok(axis < 2 ? fm_lbm_new(device, &lbm, &plane) : fm_lbm_3d_new(device, &lbm, &volume));
    assert_ok(
        fm_lbm_write(lbm, fm_span_of(velocity, (size_t)dimensions * densities.bytes), densities));
    assert_ok(fm_lbm_step(lbm, 320));
    assert_ok(fm_lbm_read(lbm, none, densities));
    fm_lbm_destroy(&lbm);
    double echo = 0;
    for (int i = 0; i < cells; i++)
        echo = fmax(echo, fabs((double)density[i] - 1) / height);
    printf("echo along %d, stream %g, width %g: %.2g%%\n", axis, stream, width, 100 * echo);
    return echo;
}

static void an_outlet_does_not_echo(void **state)
{
    fm_device *device = *state;
    assert_true(echo_of_pulse(device, 0, 1, 0, 8) < 0.05);
    assert_true(echo_of_pulse(device, 0, 1, 0, 4) < 0.05);
    assert_true(echo_of_pulse(device, 0, 1, 0, 16) < 0.05);
    assert_true(echo_of_pulse(device, 1, -1, 0.08, 8) < 0.05);
    if (device->caps.float_textures)
        assert_true(echo_of_pulse(device, 2, 1, 0.05, 8) < 0.05);
}

/* Once the flow is steady, the force and its moment balance those on the fluid. */
static void triangles_make_a_body_in_three_dimensions(void **state)
{
    fm_device *device = *state;
    float triangles[8][3][3], velocity[10][12][14][3];
    for (int i = 0; i < 72; i++) {
        int face = i / 9, corner = i / 3 % 3, axis = i % 3;
        triangles[face][corner][axis] = (float)(7 - axis) + (corner != axis     ? 0
                                                             : face >> axis & 1 ? 4.2F
                                                                                : -4.2F);
    }
    fm_lbm_3d_desc desc = {
        sizeof desc, 14, 12, 10, 0.4, .force = { 1e-4, 0, -2e-4 }, .triangles = FM_SPAN(triangles)
    };
    for (int side = 0; side < 6; side++)
        desc.sides[side].type = FM_LBM_PERIODIC;
    fm_lbm *lbm;
    if (!device->caps.float_textures) {
        assert_status(fm_lbm_3d_new(device, &lbm, &desc), FM_E_UNSUPPORTED);
        return;
    }
    double force[3], moment[3], fluid = 0;
    assert_ok(fm_lbm_3d_new(device, &lbm, &desc));
    assert_ok(fm_lbm_step(lbm, 400));
    assert_ok(fm_lbm_read(lbm, FM_SPAN(velocity), none));
    assert_ok(fm_lbm_force_and_moment(lbm, (double[]){ 7, 16, 5 }, force, moment));
    for (int i = 0; i < 10 * 12 * 14; i++)
        fluid += velocity[i / 168][i / 14 % 12][i % 14][2] != 0;
    assert_true(10 * 12 * 14 - fluid == 80); /* centres within 4.2 of (7, 6, 5), by taxicab */
    for (int axis = 0; axis < 3; axis++)
        assert_float_equal(force[axis], (fluid * desc.force[axis]), 3e-4);
    assert_float_equal(moment[0], (-10 * force[2]), 1e-3);
    assert_float_equal(moment[2], (10 * force[0]), 1e-3);
    fm_lbm_destroy(&lbm);
    desc.triangles.bytes -= sizeof(float);
    assert_status(fm_lbm_3d_new(device, &lbm, &desc), FM_E_ARGUMENT);
}

static void divergence_is_final_until_new_fields(void **state)
{
    fm_device *device = *state;
    fm_lbm *lbm;
    float density[20 * 24];
    double force[2];
    assert_ok(fm_lbm_new(device, &lbm, CAVITY(.viscosity = 1e-5, .collision = FM_LBM_BGK)));
    assert_status(fm_lbm_step(lbm, 100000), FM_E_DIVERGED);
    assert_in_range(fm_lbm_steps_done(lbm), 1, 5000);
    assert_status(fm_lbm_read(lbm, none, FM_SPAN(density)), FM_E_DIVERGED);
    assert_status(fm_lbm_force(lbm, force), FM_E_DIVERGED);
    assert_status(fm_lbm_step(lbm, 1), FM_E_DIVERGED);
    assert_ok(fm_lbm_write(lbm, none, none));
    assert_ok(fm_lbm_step(lbm, 5));
    assert_ok(fm_lbm_read(lbm, none, FM_SPAN(density)));
    fm_lbm_destroy(&lbm);
}

static int cancel(void *user, const char *task, double done, double total)
{
    (void)user, (void)task, (void)done, (void)total;
    return 1;
}

static void cancelling_stops_between_steps(void **state)
{
    fm_device *device = *state;
    fm_lbm *flows[2];
    float density[2][20 * 24];
    for (int i = 0; i < 2; i++)
        assert_ok(fm_lbm_new(device, &flows[i], CAVITY(.viscosity = 0.002)));
    fm_set_progress(device, cancel, NULL);
    assert_status(fm_lbm_step(flows[0], INT64_MAX), FM_E_CANCELLED);
    fm_set_progress(device, NULL, NULL);
    assert_ok(fm_lbm_step(flows[1], fm_lbm_steps_done(flows[0])));
    for (int i = 0; i < 2; i++) {
        assert_ok(fm_lbm_read(flows[i], none, FM_SPAN(density[i])));
        fm_lbm_destroy(&flows[i]);
    }
    assert_memory_equal(density[0], density[1], sizeof density[0]);
}

static void bad_descriptions_are_named(void **state)
{
    fm_device *device = *state;
    float too_few[3] = { 0 };
    const struct {
        const fm_lbm_desc *desc;
        const char *words;
    } cases[] = {
        { FM_LBM(.viscosity = 0.1), "0x0" },
        { CAVITY(.viscosity = NAN), "viscosity" },
        { CAVITY(.viscosity = 0.1, .sides[FM_LBM_LEFT].type = FM_LBM_PERIODIC), "opposite" },
        { CAVITY(.viscosity = 0.1, .sides[FM_LBM_LEFT] = { FM_LBM_INLET, 0, { 0.1 } }), "outlet" },
        { CAVITY(.viscosity = 0.1, .obstacle = FM_SPAN(too_few)), "480 floats" },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fm_lbm *lbm;
        assert_status(fm_lbm_new(device, &lbm, cases[i].desc), FM_E_ARGUMENT);
        assert_null(lbm);
        assert_non_null(strstr(fm_last_error(device), cases[i].words));
    }
}

static void a_flow_gives_its_memory_back_or_outlives_its_device(void **state)
{
    (void)state;
    fm_device *device = open_device();
    fm_lbm *lbm;
    uint64_t bytes[2];
    for (int i = 0; i < 2; i++) {
        fm_lbm_destroy(i ? &lbm : NULL);
        assert_ok(fm_lbm_new(device, &lbm, CAVITY(.viscosity = 0.1)));
        bytes[i] = device->textures.used_bytes;
    }
    assert_int_equal(bytes[0], bytes[1]);
    fm_close(&device);
    assert_int_equal(fm_lbm_step(lbm, 1), FM_E_ARGUMENT);
    fm_lbm_destroy(&lbm);
    assert_null(lbm);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest full_size[] = { device_test(the_error_is_second_order) };
    const struct CMUnitTest tests[] = {
        device_test(a_vortex_decays_at_the_viscosity),
        device_test(fields_come_back_as_written),
        device_test(the_drag_balances_a_body_force),
        device_test(an_outlet_does_not_echo),
        device_test(triangles_make_a_body_in_three_dimensions),
        device_test(divergence_is_final_until_new_fields),
        device_test(cancelling_stops_between_steps),
        device_test(bad_descriptions_are_named),
        cmocka_unit_test(a_flow_gives_its_memory_back_or_outlives_its_device),
    };
    if (count > 1 && strcmp(arguments[1], "--full-size") == 0)
        return cmocka_run_group_tests(full_size, NULL, NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
