/* Kernels from C. The language itself is tested through the program. */
#include <pthread.h>
#include <string.h>

#include "array/kernel/plan.h"
#include "lang/random.h"
#include "tests/support.h"

static fm_kernel *new_kernel(fm_device *device, const char *source)
{
    fm_kernel *kernel;
    assert_ok(fm_kernel_new(
        device, &kernel,
        FM_KERNEL(.source = source, .inputs = { { "a", .fed_by = "z" } }, .outputs = { "z" })));
    return kernel;
}

static int count_programs(const fm_device *device)
{
    int count = 0;
    for (const fm_program *program = device->programs; program; program = program->next)
        count++;
    return count;
}

static float last_of(const fm_array *two_by_two)
{
    float values[4] = { 0 };
    assert_ok(fm_array_read(two_by_two, FM_SPAN(values)));
    return values[3];
}

static void results_go_from_kernel_to_product_to_kernel(void **state)
{
    fm_device *device = *state;
    fm_array *a = new_matrix(device, 2, 2, (float[]){ 1, 2, 3, 4 }),
             *b = new_matrix(device, 2, 2, NULL);
    fm_array *c = new_matrix(device, 2, 2, NULL);
    fm_kernel *kernel = new_kernel(device, "void kernel() { z = a() + float(fm_step); }");
    assert_ok(fm_kernel_run(
        kernel, FM_RUN(.inputs = { a }, .outputs = { b }, .steps = 2, .first_step = 10)));
    assert_ok(fm_matmul(device, a, b, c));
    assert_ok(fm_kernel_run(kernel, FM_RUN(.inputs = { c }, .outputs = { b }, .first_step = 1)));
    assert_true(last_of(b) == 3 * 23 + 4 * 25 + 1 && last_of(a) == 4);

    assert_status(fm_kernel_run(kernel, FM_RUN(.inputs = { a }, .outputs = { a })), FM_E_FEEDBACK);
    assert_status(fm_kernel_run(kernel, FM_RUN(.outputs = { a })), FM_E_ARGUMENT);
    assert_status(fm_kernel_run(kernel, FM_RUN(.inputs = { a, c }, .outputs = { b })),
                  FM_E_ARGUMENT);
    fm_kernel_destroy(&kernel), fm_array_destroy(&a), fm_array_destroy(&b), fm_array_destroy(&c);
}

static void new_shapes_and_values_compile_and_allocate_nothing(void **state)
{
    fm_device *device = *state;
    int without = count_programs(device);
    fm_kernel *kernel;
    assert_ok(fm_kernel_new(
        device, &kernel,
        FM_KERNEL(.source = "uniform float x; uniform int n;"
                            "void kernel() { z = a_near(n, 1) + x + n + thread.y + a_size.x; }",
                  .inputs = { { "a", FM_EDGE_WRAP } }, .outputs = { "z" })));
    const size_t shapes[][2] = { { 14, 2 }, { 1, 700 }, { 300, 3 }, { 25, 25 }, { 1, 1 }, { 9, 2 },
                                 { 8, 2 },  { 7, 2 },   { 6, 2 },   { 5, 2 },   { 2, 2 } };
    for (size_t s = 0; s < FM_COUNT(shapes); s++) {
        fm_array *a = new_matrix(device, shapes[s][0], shapes[s][1], NULL);
        fm_array *z = new_matrix(device, shapes[s][0], shapes[s][1], NULL);
        const fm_program *newest = s > 0 ? device->programs : NULL;
        uint64_t peak = device->textures.peak_bytes;
        for (int i = 0; i < 3; i++) {
            assert_ok(fm_kernel_set(kernel, "x", (double[]){ i }, 1));
            assert_ok(fm_kernel_set(kernel, "n", (double[]){ -i }, 1));
            assert_ok(fm_kernel_run(kernel, FM_RUN(.inputs = { a }, .outputs = { z })));
            assert_true(!newest || device->programs == newest);
            assert_true(device->textures.peak_bytes == peak);
            newest = device->programs;
        }
        assert_true(s + 1 < FM_COUNT(shapes) || last_of(z) == 2 - 2 + 1 + 2);
        fm_array_destroy(&a), fm_array_destroy(&z);
    }
    assert_int_equal(count_programs(device), without + 1);
    fm_kernel_destroy(&kernel);
    assert_int_equal(count_programs(device), without);
}

static void a_kernel_describes_its_parameters(void **state)
{
    fm_kernel *kernel =
        new_kernel(*state, "const int N = 1 + 1; uniform ivec2 steps[N];"
                           "uniform vec2 middle = vec2(N, 0.5); uniform float each[a_size.x];"
                           "void kernel() { z = a(); }");
    fm_kernel_parameter p[6];
    assert_int_equal(fm_kernel_parameter_count(kernel), 5);
    assert_ok(fm_kernel_set(kernel, "steps", (double[]){ 1, 2, 3, 4 }, 4));
    for (int i = 0; i < 6; i++) {
        p[i].size = sizeof *p;
        assert_int_equal(fm_kernel_get_parameter(kernel, i, &p[i]), i < 5 ? FM_OK : FM_E_ARGUMENT);
    }
    assert_true(p[0].role == FM_PARAMETER_INPUT && p[1].role == FM_PARAMETER_OUTPUT &&
                p[2].role == FM_PARAMETER_UNIFORM);
    assert_string_equal(p[0].fed_by, p[1].name);
    assert_string_equal(p[2].type, "ivec2");
    assert_true(p[2].is_array && p[2].count == 4 && p[2].numbers[3] == 4);
    assert_string_equal(p[3].name, "middle");
    assert_true(!p[3].is_array && p[3].count == 2 && p[3].numbers[0] == 2 &&
                p[3].numbers[1] == 0.5);
    assert_true(p[4].is_array && p[4].count == 0 && !p[4].numbers);
    fm_kernel_destroy(&kernel);
}

static void a_check_that_was_left_out_comes_back_with_another_value(void **state)
{
    fm_device *device = *state;
    fm_array *a = new_matrix(device, 2, 2, (float[]){ 1, 2, 3, 4 }),
             *z = new_matrix(device, 2, 2, NULL);
    fm_kernel *kernel = new_kernel(
        device, "uniform int n; void kernel() { for (int i = 0; i < n; i++) z += a(i); }");
    for (int n = 3; n <= 6; n++) {
        assert_ok(fm_kernel_set(kernel, "n", (double[]){ n < 6 ? n : 4 }, 1));
        assert_status(fm_kernel_run(kernel, FM_RUN(.inputs = { a }, .outputs = { z })),
                      n == 5 ? FM_E_INDEX : FM_OK);
    }
    assert_true(last_of(z) == 10);
    fm_kernel_destroy(&kernel), fm_array_destroy(&a), fm_array_destroy(&z);
}

static void steps_end_when_an_output_is_zero(void **state)
{
    fm_device *device = *state;
    fm_array *a = new_matrix(device, 2, 2, (float[]){ 1, 7, 3, 4 }),
             *z = new_matrix(device, 2, 2, NULL);
    fm_kernel *kernel = new_kernel(device, "void kernel() { z = max(a() - 1.0, 0.0); }");
    for (int64_t limit = 0; limit <= 8; limit += 2) {
        fm_run_info info = { sizeof info };
        assert_ok(fm_kernel_run(kernel, FM_RUN(.inputs = { a }, .outputs = { z }, .steps = limit,
                                               .until = "z", .info = &info)));
        assert_int_equal(info.reached_until, limit % 8 == 0);
        assert_int_equal(info.steps, limit % 8 ? limit : 7);
        assert_true(last_of(z) == (limit == 2 ? 2 : 0));
    }
    fm_kernel_destroy(&kernel), fm_array_destroy(&a), fm_array_destroy(&z);
}

static void packed_arrays_serve_every_other_call(void **state)
{
    fm_device *device = *state;
    fm_array *a = new_matrix(device, 2, 2, (float[]){ 1, 2, 3, 4 }),
             *z = new_matrix(device, 2, 2, NULL);
    fm_array *c = new_matrix(device, 2, 2, NULL), *d = new_matrix(device, 2, 2, NULL);
    fm_kernel *kernel = new_kernel(device, "void kernel() { z = 2.0 * a(); }");
    fm_kernel *plain = new_kernel(device, "void kernel() { z = a() + 1.0; }");
    int lanes = kernel->lanes = device->caps.float_textures ? 4 : 1;
    for (int call = 0; call < 7; call++) {
        fm_reduced sum = { 0 };
        assert_ok(fm_kernel_run(kernel, FM_RUN(.inputs = { a }, .outputs = { c })));
        assert_ok(fm_kernel_run(kernel, FM_RUN(.inputs = { a }, .outputs = { z })));
        assert_true(fm_array_lanes(a) == lanes && fm_array_lanes(z) == lanes && last_of(z) == 8);
        assert_ok(call == 0   ? fm_reduce(z, FM_REDUCE_SUM, &sum)
                  : call == 1 ? fm_scan(z, c)
                  : call == 2 ? fm_matmul(device, a, z, c)
                  : call == 3 ? fm_fft(z, a, c, d, FM_FFT_FORWARD)
                  : call == 4 ? fm_blur(a, c, 0)
                  : call == 5 ? fm_array_write(c, FM_SPAN(((float[]){ 0, 0, 0, 5 })))
                              : fm_kernel_run(plain, FM_RUN(.inputs = { z }, .outputs = { c })));
        assert_true((call ? last_of(c) : (float)sum.value) ==
                    ((float[]){ 20, 20, 44, 0, 4, 5, 9 })[call]);
    }
    fm_kernel_destroy(&kernel), fm_kernel_destroy(&plain);
    fm_array_destroy(&a), fm_array_destroy(&z), fm_array_destroy(&c), fm_array_destroy(&d);
}

static void a_kernel_that_runs_long_is_compiled_for_its_shapes(void **state)
{
    fm_device *device = *state;
    fm_array *a = new_matrix(device, 64, 64, NULL), *z = new_matrix(device, 64, 64, NULL);
    fm_kernel *kernel = new_kernel(device, "void kernel() { z = a() + 1.0; }");
    for (int is_long = 0; is_long < 2; is_long++) {
        assert_ok(fm_kernel_run(kernel, FM_RUN(.inputs = { a }, .outputs = { z })));
        assert_int_equal(kernel->plans[0]->schedule.strategy.fixes_shapes, is_long);
        kernel->plans[0]->work_done = 1e10;
    }
    fm_kernel_destroy(&kernel), fm_array_destroy(&a), fm_array_destroy(&z);
}

/* For Widynski's sample key, from the documentation of Rust's SquaresRng. The shaders are held to
 * this function by the self-test, and by tests/lang/test_random.py. */
static void squares_gives_its_published_answers(void **state)
{
    (void)state;
    const uint32_t published[] = { 0x36d88366, 0x944716e0, 0xc8a8f4e0 };
    for (size_t counter = 0; counter < FM_COUNT(published); counter++)
        assert_int_equal(fm_squares(counter, 0x548c9decbce65297), published[counter]);
}

static void *end_from_another_thread(void *device)
{
    return fm_end(device) == FM_E_BUSY ? device : NULL;
}

static void between_begin_and_end_calls_queue_and_still_check(void **state)
{
    fm_device *device = *state;
    fm_array *arrays[] = { new_matrix(device, 2, 2, NULL), new_matrix(device, 2, 2, NULL) };
    fm_kernel *add = new_kernel(device, "void kernel() { z = a() + 1.0; }");
    fm_kernel *stray = new_kernel(device, "void kernel() { z = a_near(1, 0); }");
    assert_status(fm_end(device), FM_E_ARGUMENT);
    assert_ok(fm_begin(device));
    assert_status(fm_begin(device), FM_E_ARGUMENT);
    for (int i = 0; i < 100; i++)
        assert_ok(fm_kernel_run(
            add, FM_RUN(.inputs = { arrays[i % 2] }, .outputs = { arrays[1 - i % 2] })));
    assert_status(fm_kernel_run(stray, FM_RUN(.inputs = { arrays[0] }, .outputs = { arrays[1] })),
                  FM_E_INDEX);
    assert_non_null(strstr(fm_last_error(device), "thread 2 (x = 0, y = 1)"));
    assert_true(last_of(arrays[0]) == 100);

    pthread_t thread;
    void *refused = NULL;
    assert_int_equal(pthread_create(&thread, NULL, end_from_another_thread, device), 0);
    pthread_join(thread, &refused);
    assert_non_null(refused);
    assert_ok(fm_end(device));
    fm_kernel_destroy(&add), fm_kernel_destroy(&stray);
    fm_array_destroy(&arrays[0]), fm_array_destroy(&arrays[1]);
}

static void a_timeout_leaves_the_device_usable_and_a_kernel_outlives_it(void **state)
{
    (void)state;
    fm_device *device = open_device();
    fm_array *a = new_matrix(device, 2, 2, NULL), *z = new_matrix(device, 2, 2, NULL);
    fm_kernel *kernel = new_kernel(device, "void kernel() { z = a(0) + 1.0; }");
    assert_status(fm_kernel_run(kernel, FM_RUN(.inputs = { a }, .outputs = { z },
                                               .steps = INT32_MAX, .timeout = 0.01)),
                  FM_E_TIMEOUT);
    assert_ok(fm_kernel_run(kernel, FM_RUN(.inputs = { a }, .outputs = { z }, .steps = 7)));
    assert_true(last_of(z) == 7);
    assert_ok(fm_begin(device));
    fm_close(&device);
    assert_null(device);
    assert_int_equal(fm_kernel_run(kernel, FM_RUN(.inputs = { a }, .outputs = { z })),
                     FM_E_ARGUMENT);
    fm_kernel_destroy(&kernel), fm_array_destroy(&a), fm_array_destroy(&z);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        device_test(results_go_from_kernel_to_product_to_kernel),
        device_test(new_shapes_and_values_compile_and_allocate_nothing),
        device_test(a_kernel_describes_its_parameters),
        device_test(a_check_that_was_left_out_comes_back_with_another_value),
        device_test(steps_end_when_an_output_is_zero),
        device_test(packed_arrays_serve_every_other_call),
        device_test(a_kernel_that_runs_long_is_compiled_for_its_shapes),
        cmocka_unit_test(squares_gives_its_published_answers),
        device_test(between_begin_and_end_calls_queue_and_still_check),
        cmocka_unit_test(a_timeout_leaves_the_device_usable_and_a_kernel_outlives_it)
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
