/* Multiplies two matrices twice: from host memory, then with arrays that stay on the device.
 *
 *     cc -Isrc/include examples/multiply.c build/libfragmill.a -lepoxy -ldl -lm -o multiply
 */
#include <fragmill/fragmill.h>
#include <stdio.h>

static const float a[2][3] = { { 1, 2, 3 }, { 4, 5, 6 } };
static const float b[3][2] = { { 7, 8 }, { 9, 10 }, { 11, 12 } };

static void print(const char *label, float c[2][2])
{
    printf("%s: %g %g / %g %g\n", label, (double)c[0][0], (double)c[0][1], (double)c[1][0],
           (double)c[1][1]);
}

static fm_status from_host_memory(fm_device *gpu)
{
    float c[2][2];
    fm_status status = fm_sgemm(gpu, FM_ROW_MAJOR, FM_NO_TRANS, FM_NO_TRANS, 2, 2, 3, 1, a[0], 3,
                                b[0], 2, 0, c[0], 2);
    if (status == FM_OK)
        print("fm_sgemm", c);
    return status;
}

static fm_status on_the_device(fm_device *gpu)
{
    fm_array *left = NULL, *right = NULL, *product = NULL;
    float c[2][2];
    fm_status status =
        fm_array_new(gpu, &left, FM_ARRAY(.ndim = 2, .shape = { 2, 3 }, .data = FM_SPAN(a)));
    if (status == FM_OK)
        status =
            fm_array_new(gpu, &right, FM_ARRAY(.ndim = 2, .shape = { 3, 2 }, .data = FM_SPAN(b)));
    if (status == FM_OK)
        status = fm_array_new(gpu, &product, FM_ARRAY(.ndim = 2, .shape = { 2, 2 }));
    if (status == FM_OK)
        status = fm_matmul(gpu, left, right, product);
    if (status == FM_OK)
        status = fm_array_read(product, FM_SPAN(c));
    if (status == FM_OK)
        print("fm_matmul", c);
    fm_array_destroy(&left);
    fm_array_destroy(&right);
    fm_array_destroy(&product);
    return status;
}

int main(void)
{
    fm_device *gpu;
    int failed = fm_open(&gpu, NULL) || from_host_memory(gpu) || on_the_device(gpu);
    if (failed)
        fprintf(stderr, "%s\n", fm_last_error(gpu));
    fm_close(&gpu);
    return failed;
}
