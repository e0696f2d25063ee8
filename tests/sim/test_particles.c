/* nbody and pic on drivers that fail silently, and their use of memory. */
#include <epoxy/gl.h>
#include <string.h>

#include "sim/nbody/job.h"
#include "sim/nbody/models.h"
#include "sim/pic/pic.h"
#include "tests/support.h"

static const fm_pic_desc plasma = {
    { 16, 1 }, { 10, 1 }, 0.1, 1, { { -1, 1, 1, 50000, 1, { 0 }, 0.1, { 1 } } }
};

static PFNGLENABLEPROC real_enable;
static PFNGLDRAWARRAYSPROC real_draw;

static void GLAPIENTRY enable_all_but_blending(GLenum feature)
{
    if (feature != GL_BLEND)
        real_enable(feature);
}

static void GLAPIENTRY draw_fewer_points(GLenum mode, GLint first, GLsizei count)
{
    real_draw(mode, first, mode == GL_POINTS ? count - count / 1000 : count);
}

static void a_chip_that_cannot_blend_floats_is_refused(void **state)
{
    fm_device *device = *state;
    assert_ok(device, fm_device_enter(device));
    real_enable = epoxy_glEnable;
    epoxy_glEnable = enable_all_but_blending;
    assert_status(device, fm_check_variant(device, &fm_pic_job, 0), FM_E_UNSUPPORTED);
    epoxy_glEnable = real_enable;
    assert_non_null(strstr(fm_last_error(device), "blending"));
    assert_ok(device, fm_device_leave(device, FM_OK));
}

static void particles_that_go_missing_are_noticed(void **state)
{
    fm_device *device = *state;
    fm_pic pic;
    fm_pic_totals totals;
    assert_ok(device, fm_device_enter(device));
    assert_ok(device, fm_pic_start(&pic, device, &plasma));
    assert_ok(device, fm_pic_advance(&pic, 1));
    real_draw = epoxy_glDrawArrays;
    epoxy_glDrawArrays = draw_fewer_points;
    assert_status(device, fm_pic_measure(&pic, &totals), FM_E_WRONG_ANSWER);
    epoxy_glDrawArrays = real_draw;
    fm_pic_free(&pic);
    assert_ok(device, fm_device_leave(device, FM_OK));
}

static void a_particle_takes_at_most_48_bytes_and_all_are_given_back(void **state)
{
    fm_device *device = *state;
    fm_pic pic;
    fm_nbody nbody;
    fm_body bodies[100];
    fm_pic_totals totals;
    uint64_t before = device->textures.used_bytes;
    assert_ok(device, fm_device_enter(device));
    assert_ok(device, fm_pic_start(&pic, device, &plasma));
    assert_ok(device, fm_pic_advance(&pic, 3));
    assert_ok(device, fm_pic_measure(&pic, &totals));
    assert_true(device->textures.peak_bytes <= 48 * (uint64_t)fm_pic_particles(&plasma));
    fm_pic_free(&pic);

    fm_plummer_sphere(bodies, FM_COUNT(bodies));
    assert_ok(device, fm_nbody_start(&nbody, device,
                                     &(fm_nbody_desc){ FM_COUNT(bodies), bodies, 1, 0, 0.01 },
                                     FM_NBODY_TWO));
    assert_ok(device, fm_nbody_measure(&nbody, &totals.energy));
    fm_nbody_free(&nbody);
    assert_int_equal(device->textures.used_bytes, before);
    assert_ok(device, fm_device_leave(device, FM_OK));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        device_test(a_chip_that_cannot_blend_floats_is_refused),
        device_test(particles_that_go_missing_are_noticed),
        device_test(a_particle_takes_at_most_48_bytes_and_all_are_given_back)
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
