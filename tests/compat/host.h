/* The guest tests' host: a program with a context of its own, which must keep drawing. */
#ifndef FM_TESTS_COMPAT_HOST_H
#define FM_TESTS_COMPAT_HOST_H

#include <epoxy/gl.h>

#include "tests/support.h"

static const GLubyte host_colour[4] = { 255, 0, 255, 255 };

static inline void host_set_state(void)
{
    glClearColor(1, 0, 1, 1);
}

/* Through libepoxy, to the host's own surface, with the state that it set before. */
static inline void assert_host_draws(void)
{
    GLubyte pixel[4] = { 0 };
    glClear(GL_COLOR_BUFFER_BIT);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    assert_memory_equal(pixel, host_colour, 3);
    assert_false(glIsEnabled(GL_SCISSOR_TEST));
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static inline int draw_in_callback(void *calls, const char *task, double done, double total)
{
    (void)task, (void)done, (void)total;
    assert_host_draws();
    ++*(int *)calls;
    return 0;
}

static inline void visit_host(void)
{
    int calls = 0;
    fm_device *missing, *device = open_device();
    assert_host_draws();
    fm_set_progress(device, draw_in_callback, &calls);
    assert_ok(square_ones(device, 50));
    assert_true(calls > 0);
    assert_host_draws();
    assert_status(fm_open(&missing, FM_DEVICE(.device = "no such device")), FM_E_ARGUMENT);
    assert_host_draws();
    fm_close(&device);
    assert_host_draws();
}

#endif
