#include <epoxy/egl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compat/backend.h"
#include "tests/compat/host.h"

/* The host takes the very display that the library will choose. */
static EGLDisplay first_display(void)
{
    fm_adapter adapters[FM_MAX_ADAPTERS] = { { 0 } };
    assert_true(fm_list_adapters(adapters) > 0 && adapters[0].backend == &fm_egl_backend);
    EGLDisplay display = eglGetPlatformDisplayEXT(
        adapters[0].native ? EGL_PLATFORM_DEVICE_EXT : EGL_PLATFORM_SURFACELESS_MESA,
        adapters[0].native, NULL);
    assert_true(eglInitialize(display, NULL, NULL));
    return display;
}

static void visit_egl_host(EGLenum api, EGLint api_bit, const EGLint *context_wanted)
{
    const EGLint wanted[] = { EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                              api_bit,          EGL_RED_SIZE,    8,
                              EGL_NONE };
    EGLDisplay display = first_display();
    EGLConfig config = NULL;
    EGLint count;
    assert_true(eglBindAPI(api) && eglChooseConfig(display, wanted, &config, 1, &count) &&
                count == 1);
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){ EGL_WIDTH, 4, EGL_HEIGHT, 4, EGL_NONE });
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, context_wanted);
    assert_true(eglMakeCurrent(display, surface, surface, context));
    host_set_state();

    visit_host();
    assert_ptr_equal(eglGetCurrentContext(), context);
    assert_ptr_equal(eglGetCurrentSurface(EGL_DRAW), surface);
    assert_int_equal(eglQueryAPI(), api);
    assert_non_null(eglQueryString(display, EGL_VERSION)); /* NULL once terminated */

    assert_true(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
    assert_true(eglDestroyContext(display, context) && eglDestroySurface(display, surface));
}

/* First of all, so that only the host has started the driver. */
static void a_child_of_a_host_that_started_egl_gets_an_error(void **state)
{
    (void)state;
    first_display();
    pid_t child = fork();
    if (child == 0) {
        fm_device *device;
        alarm(60);
        _exit(fm_open(&device, NULL) == FM_E_FORKED ? 0 : 1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

/* Next, so that libepoxy resolves the library's functions with no context of ours seen before. */
static void an_opengl_es_host_keeps_drawing(void **state)
{
    (void)state;
    visit_egl_host(EGL_OPENGL_ES_API, EGL_OPENGL_ES2_BIT,
                   (EGLint[]){ EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE });
}

static void an_opengl_host_keeps_drawing(void **state)
{
    (void)state;
    visit_egl_host(EGL_OPENGL_API, EGL_OPENGL_BIT, NULL);
}

static void a_thread_with_no_context_is_left_with_none(void **state)
{
    assert_ok(square_ones(*state, 5));
    assert_null(eglGetCurrentContext());
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(
                                            a_child_of_a_host_that_started_egl_gets_an_error),
                                        cmocka_unit_test(an_opengl_es_host_keeps_drawing),
                                        cmocka_unit_test(an_opengl_host_keeps_drawing),
                                        device_test(a_thread_with_no_context_is_left_with_none) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
