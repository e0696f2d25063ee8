/* Needs an X server; test_programs.py starts Xvfb. */
#include <epoxy/glx.h>

#include "tests/compat/host.h"

static void a_glx_host_keeps_drawing(void **state)
{
    (void)state;
    Display *display = XOpenDisplay(NULL);
    assert_non_null(display);
    int count;
    GLXFBConfig *configs = glXChooseFBConfig(
        display, DefaultScreen(display),
        (int[]){ GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, GLX_RED_SIZE, 8, None }, &count);
    assert_true(count > 0);
    GLXPbuffer surface = glXCreatePbuffer(
        display, configs[0], (int[]){ GLX_PBUFFER_WIDTH, 4, GLX_PBUFFER_HEIGHT, 4, None });
    GLXContext context = glXCreateNewContext(display, configs[0], GLX_RGBA_TYPE, NULL, True);
    assert_true(glXMakeContextCurrent(display, surface, surface, context));
    host_set_state();

    visit_host();
    assert_ptr_equal(glXGetCurrentContext(), context);
    assert_int_equal(glXGetCurrentDrawable(), surface);
    XFree(configs);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(a_glx_host_keeps_drawing) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
