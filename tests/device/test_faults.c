/* A driver that fails, imitated by replacing libepoxy's pointers. */
#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

#include "jobs/matmul/job.h"
#include "jobs/matmul/variants.h"
#include "tests/support.h"

static PFNGLDRAWARRAYSPROC real_draw;
static PFNGLREADPIXELSPROC real_read;
static PFNGLGETERRORPROC real_get_error;
static PFNGLTEXIMAGE2DPROC real_allocate;
static PFNGLSHADERSOURCEPROC real_source;

static struct {
    int draws_until_reset; /* counts down; a reset swallows the draws up to the next wait */
    bool swallowing, never_draws, floats_are_bytes, only_mediump;
    GLenum pending_error;
    long most_texels;
    const char *sabotage; /* lines to put into every matmul shader */
} fault;

static void GLAPIENTRY faulty_draw(GLenum mode, GLint first, GLsizei count)
{
    fault.swallowing |= fault.draws_until_reset > 0 && --fault.draws_until_reset == 0;
    if (!fault.swallowing && !fault.never_draws)
        real_draw(mode, first, count);
}

static void GLAPIENTRY faulty_read(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format,
                                   GLenum type, void *pixels)
{
    fault.swallowing &= !pixels;
    real_read(x, y, width, height, format, type, pixels);
}

static GLenum GLAPIENTRY faulty_get_error(void)
{
    GLenum error = fault.pending_error;
    fault.pending_error = GL_NO_ERROR;
    return error ? error : real_get_error();
}

static void GLAPIENTRY faulty_allocate(GLenum target, GLint level, GLint stored, GLsizei width,
                                       GLsizei height, GLint border, GLenum format, GLenum type,
                                       const void *pixels)
{
    if (fault.floats_are_bytes && (stored == GL_RGBA32F || stored == GL_R32F))
        stored = GL_RGBA8;
    if (fault.most_texels && (long)width * height > fault.most_texels)
        fault.pending_error = GL_OUT_OF_MEMORY;
    else
        real_allocate(target, level, stored, width, height, border, format, type, pixels);
}

static void GLAPIENTRY faulty_source(GLuint shader, GLsizei count, const GLchar *const *parts,
                                     const GLint *lengths)
{
    assert_int_equal(count, 4);
    bool sabotaged = fault.sabotage && strstr(parts[3], "earlier");
    const GLchar *changed[] = { parts[0],
                                fault.only_mediump ? "#define highp mediump\n" : "",
                                parts[1],
                                parts[2],
                                sabotaged ? fault.sabotage : "",
                                parts[3] };
    real_source(shader, 6, changed, lengths);
}

/* The first real calls resolve the pointers, which would undo any earlier replacement. */
static int install_faults(void **state)
{
    (void)state;
    fm_device *device = open_device();
    fm_close(&device);
    real_draw = epoxy_glDrawArrays, epoxy_glDrawArrays = faulty_draw;
    real_read = epoxy_glReadPixels, epoxy_glReadPixels = faulty_read;
    real_get_error = epoxy_glGetError, epoxy_glGetError = faulty_get_error;
    real_allocate = epoxy_glTexImage2D, epoxy_glTexImage2D = faulty_allocate;
    real_source = epoxy_glShaderSource, epoxy_glShaderSource = faulty_source;
    return 0;
}

static int set_up(void **state)
{
    memset(&fault, 0, sizeof fault);
    return set_up_device(state);
}

static void a_driver_that_draws_nothing_is_an_error(void **state)
{
    fm_device *second;
    fm_array *array = new_matrix(*state, 1, 1, NULL);
    assert_ok(square_ones(*state, 8));
    fault.never_draws = true;
    assert_status(square_ones(*state, 8), FM_E_LOST);
    assert_status(fm_open(&second, NULL), FM_E_LOST);

    float value[1];
    fault.never_draws = false;
    assert_status(fm_array_read(array, FM_SPAN(value)), FM_E_LOST);
    fm_array_destroy(&array);
    assert_null(array);
}

static void a_silent_reset_at_any_draw_is_noticed(void **state)
{
    (void)state;
    int draw = 1;
    for (; fault.draws_until_reset == 0; draw++) {
        fm_device *device = open_device();
        assert_ok(square_ones(device, 8));
        fault.draws_until_reset = draw;
        fm_status status = square_ones(device, 9);
        assert_status(status, fault.draws_until_reset == 0 ? FM_E_LOST : FM_OK);
        fm_close(&device);
    }
    assert_true(draw > 5);
}

static void a_reported_reset_is_named(void **state)
{
    fault.pending_error = GL_CONTEXT_LOST;
    assert_status(square_ones(*state, 8), FM_E_LOST);
    assert_status(square_ones(*state, 8), FM_E_LOST);
}

static void the_drivers_lack_of_memory_shrinks_the_panels(void **state)
{
    fm_array *array;
    fault.most_texels = 5000;
    assert_ok(square_ones(*state, 150));
    assert_status(fm_array_new(*state, &array, FM_ARRAY(.ndim = 2, .shape = { 150, 150 })),
                  FM_E_DEVICE_MEMORY);
    fault.most_texels = 1;
    assert_status(square_ones(*state, 31), FM_E_DEVICE_MEMORY);
    fault.most_texels = 0;
    assert_ok(square_ones(*state, 31));
}

static void a_variant_that_miscomputes_is_passed_over(void **state)
{
    int variant;
    fault.sabotage = "#define dFdy(value) (2.0 * (value))\n";
    assert_ok(square_ones(*state, 40));
    assert_ok(fm_pick_variant(*state, &fm_matmul_job, &variant));
    const fm_device *device = *state;
    assert_int_equal(variant, device->caps.draw_buffers < 8 ? FM_TILE
                              : device->software            ? FM_TALL
                                                            : FM_STRIP);
    assert_status(fm_test_variant(*state, &fm_matmul_job, FM_QUAD), FM_E_WRONG_ANSWER);
}

static void a_dummy_shader_never_gives_a_result(void **state)
{
    fault.sabotage = "#define fm_fetch(source, at) vec4(0.0, 0.0, 0.0, 1.0)\n"
                     "#define fm_number(source, at) 0.0\n";
    assert_status(square_ones(*state, 8), FM_E_WRONG_ANSWER);
}

static void float_targets_that_fail_their_probe_lead_to_rgba8(void **state)
{
    (void)state;
    fault.floats_are_bytes = true;
    fm_device *device = open_device();
    assert_int_equal(device->profile, FM_PROFILE_RGBA8);
    assert_ok(square_ones(device, 40));
    fm_close(&device);
}

/* It claims highp, as some chips do. llvmpipe then computes with half floats, if the CPU has them.
 */
static void a_chip_with_only_mediump_is_refused(void **state)
{
    (void)state;
    fm_device *device;
    fault.only_mediump = true;
    if (fm_open(&device, FM_DEVICE(.api = FM_API_ES2)) == FM_OK)
        assert_ok(square_ones(device, 40));
    else
        assert_true(strstr(fm_last_error(NULL), "significant bits") ||
                    strstr(fm_last_error(NULL), "do not keep their values"));
    print_message("%s\n", device ? "this driver's mediump is float32" : fm_last_error(NULL));
    fm_close(&device);
}

#define fault_test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down_device)

int main(void)
{
    const struct CMUnitTest tests[] = {
        fault_test(a_driver_that_draws_nothing_is_an_error),
        fault_test(a_silent_reset_at_any_draw_is_noticed),
        fault_test(a_reported_reset_is_named),
        fault_test(the_drivers_lack_of_memory_shrinks_the_panels),
        fault_test(a_variant_that_miscomputes_is_passed_over),
        fault_test(a_dummy_shader_never_gives_a_result),
        fault_test(float_targets_that_fail_their_probe_lead_to_rgba8),
        fault_test(a_chip_with_only_mediump_is_refused),
    };
    return cmocka_run_group_tests(tests, install_faults, NULL);
}
