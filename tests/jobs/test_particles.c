/* nbody and pic on drivers that fail silently, and their use of memory. */
#include <epoxy/gl.h>
#include <string.h>

#include "tests/support.h"

static const fm_pic_desc plasma = {
    sizeof plasma, { 16 }, { 10 }, 0.1, { { -1, 1, 1, 50000, 1, { 0 }, 0.1, { 1 } } }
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
    fm_pic *pic;
    assert_ok(square_ones(*state, 1));
    real_enable = epoxy_glEnable;
    epoxy_glEnable = enable_all_but_blending;
    assert_status(fm_pic_new(*state, &pic, &plasma), FM_E_UNSUPPORTED);
    epoxy_glEnable = real_enable;
    assert_non_null(strstr(fm_last_error(*state), "blending"));
}

static void particles_that_go_missing_are_noticed(void **state)
{
    fm_pic *pic;
    assert_ok(fm_pic_new(*state, &pic, &plasma));
    assert_ok(fm_pic_step(pic, 1));
    real_draw = epoxy_glDrawArrays;
    epoxy_glDrawArrays = draw_fewer_points;
    assert_status(fm_pic_get_totals(pic, &(fm_pic_totals){ sizeof(fm_pic_totals) }),
                  FM_E_WRONG_ANSWER);
    epoxy_glDrawArrays = real_draw;
    fm_pic_destroy(&pic);
}

static void a_particle_takes_at_most_48_bytes_and_all_are_given_back(void **state)
{
    fm_device *device = *state;
    fm_pic *pic;
    fm_nbody *nbody;
    fm_body bodies[] = { { 1 }, { 1, { 1 }, { 0, 1 } } };
    double kinetic, potential;
    uint64_t before = device->textures.used_bytes;
    assert_ok(fm_pic_new(device, &pic, &plasma));
    assert_ok(fm_pic_step(pic, 3));
    assert_ok(fm_pic_get_totals(pic, &(fm_pic_totals){ sizeof(fm_pic_totals) }));
    assert_true(device->textures.peak_bytes <= 48 * (uint64_t)plasma.species[0].particles);
    fm_pic_destroy(&pic);

    assert_ok(fm_nbody_new(device, &nbody, FM_NBODY(.bodies = FM_SPAN(bodies), .dt = 0.01)));
    assert_ok(fm_nbody_energy(nbody, &kinetic, &potential));
    assert_float_equal(kinetic, 0.5, 1e-6);
    assert_float_equal(potential, -1, 1e-6);
    fm_nbody_destroy(&nbody);
    assert_int_equal(device->textures.used_bytes, before);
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
