/* Kernels from C. The language itself is tested through the program. */
#include <pthread.h>
#include <string.h>

#include "device/program.h"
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

static void running_again_compiles_and_allocates_nothing(void **state)
{
    fm_device *device = *state;
    int without = count_programs(device);
    fm_kernel *kernel = new_kernel(device, "uniform float x; void kernel() { z = a() + x; }");
    for (size_t rows = 14; rows >= 2; rows--) {
        fm_array *a = new_matrix(device, rows, 2, NULL), *z = new_matrix(device, rows, 2, NULL);
        const fm_program *newest = NULL;
        uint64_t peak = device->textures.peak_bytes;
        for (int i = 0; i < 3; i++) {
            assert_ok(fm_kernel_set(kernel, "x", (double[]){ i }, 1));
            assert_ok(fm_kernel_run(kernel, FM_RUN(.inputs = { a }, .outputs = { z })));
            assert_true(i == 0 ||
                        (device->programs == newest && device->textures.peak_bytes == peak));
            newest = device->programs;
        }
        assert_true(rows > 2 || last_of(z) == 2);
        fm_array_destroy(&a), fm_array_destroy(&z);
    }
    assert_int_equal(count_programs(device), without + 8);
    fm_kernel_destroy(&kernel);
    assert_int_equal(count_programs(device), without);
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
        device_test(running_again_compiles_and_allocates_nothing),
        device_test(between_begin_and_end_calls_queue_and_still_check),
        cmocka_unit_test(a_timeout_leaves_the_device_usable_and_a_kernel_outlives_it)
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
