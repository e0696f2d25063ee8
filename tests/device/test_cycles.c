/* Creating, running and destroying, over and over, must leave nothing behind. */
#include <epoxy/gl.h>
#include <fragmill/tensor.h>
#include <malloc.h>
#include <string.h>

#include "tests/support.h"

enum {
    SIZES = 50
}; /* more than the store keeps spares for, so textures really come and go */

static size_t cycles_per_kernel = 100; /* compiling is slow; --full-size makes it 1 */

static void run_a_kernel(fm_device *device, const fm_array *a, fm_array *z)
{
    fm_kernel *kernel;
    assert_ok(fm_kernel_new(device, &kernel,
                            FM_KERNEL(.source = "void fold(int k) { z += a(k); }",
                                      .inputs = { { "a" } }, .outputs = { "z" })));
    assert_ok(fm_kernel_run(kernel, FM_RUN(.inputs = { a }, .outputs = { z }, .fold = 3)));
    fm_kernel_destroy(&kernel);
}

static void run_cycles(fm_device *device, size_t count)
{
    for (size_t cycle = 0; cycle < count; cycle++) {
        size_t side = 1 + cycle % SIZES;
        fm_array *a = new_matrix(device, side, 3, NULL), *b = new_matrix(device, 3, 4, NULL);
        fm_array *c = new_matrix(device, side, 4, NULL);
        assert_ok(fm_matmul(device, a, b, c));
        if (cycle % cycles_per_kernel == 0)
            run_a_kernel(device, a, c);
        fm_array_destroy(&a), fm_array_destroy(&b), fm_array_destroy(&c);
    }
}

static int count_gl_objects(fm_device *device)
{
    int count = 0;
    assert_ok(fm_device_enter(device));
    for (GLuint name = 1; name < 200000; name++)
        count += glIsTexture(name) + glIsBuffer(name) + glIsFramebuffer(name) + glIsProgram(name) +
                 glIsShader(name);
    assert_ok(fm_device_leave(device, FM_OK));
    return count;
}

static size_t heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void ten_thousand_cycles_stay_flat(void **state)
{
    fm_device *device = *state;
    run_cycles(device, (size_t)20 * SIZES);
    int objects = count_gl_objects(device);
    uint64_t texture_bytes = device->textures.used_bytes;
    size_t heap = heap_bytes();
    run_cycles(device, 10000);
    assert_int_equal(count_gl_objects(device), objects);
    assert_int_equal(device->textures.used_bytes, texture_bytes);
    assert_in_range(heap_bytes(), 0, heap + (2 << 20));
}

/* Each round has another shape, and only the last is waited for. */
static void run_tensors(fm_device *device, fm_tensor **total, size_t rounds)
{
    fm_tensor *x = NULL;
    for (size_t round = 0; round < rounds; round++) {
        assert_ok(fm_tensor_range(&x, device, FM_FLOAT32, 2 + round % SIZES, 1, 0));
        assert_ok(fm_tensor_apply(&x, FM_SQUARE, x, NULL, NULL));
        assert_ok(fm_tensor_reduce(&x, x, FM_REDUCE_MAX, FM_ALL_AXES));
        assert_ok(fm_tensor_apply(total, FM_ADD, *total, x, NULL));
    }
    assert_ok(fm_tensor_compute(*total));
    fm_tensor_destroy(&x);
}

static void operations_on_tensors_stay_flat(void **state)
{
    fm_device *device = *state;
    fm_tensor *total = NULL;
    const size_t first = (size_t)4 * SIZES, more = cycles_per_kernel == 1 ? 25000 : first;
    assert_ok(fm_tensor_full(&total, device, FM_FLOAT32, 0, NULL, 0));
    run_tensors(device, &total, first);
    int objects = count_gl_objects(device);
    size_t heap = heap_bytes();
    run_tensors(device, &total, more);
    assert_in_range(count_gl_objects(device), 0, objects + 16); /* a few more spares and shaders */
    assert_in_range(heap_bytes(), 0, heap + (2 << 20));
    float sum = 0;
    assert_ok(fm_tensor_read(total, fm_span_of(&sum, sizeof sum)));
    assert_int_equal(sum, first + more);
    fm_tensor_destroy(&total);
}

int main(int count, char **arguments)
{
    if (count > 1 && strcmp(arguments[1], "--full-size") == 0)
        cycles_per_kernel = 1;
    const struct CMUnitTest tests[] = { device_test(ten_thousand_cycles_stay_flat),
                                        device_test(operations_on_tensors_stay_flat) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
