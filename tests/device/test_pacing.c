/* No batch may last long enough to wake a watchdog. The linker swaps the library's clock for one
 * that only draws advance, so this tests the cutting and not this machine's speed. */
#include <epoxy/gl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "device/program.h"
#include "tests/support.h"

static struct {
    fm_device *device;
    double work_per_second, now, last_wait, longest_batch, work_seen;
    int batches;
} chip;

double pretend_seconds(void) __asm__("__wrap_fm_os_seconds");

double pretend_seconds(void)
{
    return chip.now;
}

static PFNGLDRAWARRAYSPROC real_draw;
static PFNGLREADPIXELSPROC real_read;

static void GLAPIENTRY slow_draw(GLenum mode, GLint first, GLsizei count)
{
    double work = 0;
    for (const fm_program *program = chip.device->programs; program; program = program->next)
        work += program->work_in_batch;
    chip.now += fmax(0, work - chip.work_seen) / chip.work_per_second;
    chip.work_seen = work;
    real_draw(mode, first, count);
}

static void GLAPIENTRY waiting_read(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format,
                                    GLenum type, void *pixels)
{
    if (pixels && chip.now > chip.last_wait) {
        chip.longest_batch = fmax(chip.longest_batch, chip.now - chip.last_wait);
        chip.last_wait = chip.now;
        chip.work_seen = 0;
        chip.batches++;
    }
    real_read(x, y, width, height, format, type, pixels);
}

static void square_on_chip(int n, double work_per_second)
{
    memset(&chip, 0, sizeof chip);
    chip.work_per_second = work_per_second;
    chip.device = open_device();
    real_draw = epoxy_glDrawArrays;
    real_read = epoxy_glReadPixels;
    epoxy_glDrawArrays = slow_draw;
    epoxy_glReadPixels = waiting_read;
    /* With this clock every program first looks infinitely fast, unless it starts afresh. */
    for (fm_program *program = chip.device->programs; program; program = program->next)
        program->work_per_second = 0;
    fm_status status = square_ones(chip.device, n);
    epoxy_glDrawArrays = real_draw;
    epoxy_glReadPixels = real_read;
    assert_ok(status);
    fm_close(&chip.device);
}

static void batches_stay_short_on_a_slow_chip(void **state)
{
    (void)state;
    square_on_chip(600, 1e8); /* ten times slower than the first guess */
    assert_true(chip.now > 1);
    assert_true(chip.longest_batch < 0.7);
    assert_true(chip.now / chip.batches < 0.1);
}

static void batches_grow_on_a_fast_one(void **state)
{
    (void)state;
    square_on_chip(700, 1e10);
    assert_true(chip.longest_batch < 0.07);
    assert_true(chip.batches < 25 + chip.now / 0.02);
}

static void ones_3900_squared(void **state)
{
    (void)state;
    square_on_chip(3900, 2e9);
    assert_true(chip.now > 30);
    assert_true(chip.longest_batch < 0.07);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest quick[] = { cmocka_unit_test(batches_stay_short_on_a_slow_chip),
                                        cmocka_unit_test(batches_grow_on_a_fast_one) };
    const struct CMUnitTest full_size[] = { cmocka_unit_test(ones_3900_squared) };
    if (argc > 1 && strcmp(argv[1], "--full-size") == 0)
        return cmocka_run_group_tests(full_size, NULL, NULL);
    return cmocka_run_group_tests(quick, NULL, NULL);
}
