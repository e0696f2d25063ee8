/* Chains two kernels and a sum to find pi. The arrays never leave the device.
 *
 *     cc chain.c $(pkg-config --cflags --libs fragmill) */
#include <fragmill/fragmill.h>
#include <stdio.h>

enum {
    POINTS = 100000
};

static const char spread_source[] =
    "void kernel() { x = (float(thread.x) + 0.5) / float(threads.x); }";
static const char curve_source[] = "uniform float top;\n"
                                   "void kernel() { y = top / (1.0 + x() * x()); }";

int main(void)
{
    fm_device *gpu;
    fm_kernel *spread = NULL, *curve = NULL;
    fm_array *x = NULL, *y = NULL;
    fm_reduced sum;

    /* FM_OK is 0, so || stops at the first failure. */
    int failed =
        fm_open(&gpu, NULL) || fm_array_new(gpu, &x, FM_ARRAY(.ndim = 1, .shape = { POINTS })) ||
        fm_array_new(gpu, &y, FM_ARRAY(.ndim = 1, .shape = { POINTS })) ||
        fm_kernel_new(gpu, &spread, FM_KERNEL(.source = spread_source, .outputs = { "x" })) ||
        fm_kernel_new(
            gpu, &curve,
            FM_KERNEL(.source = curve_source, .inputs = { { "x" } }, .outputs = { "y" })) ||
        fm_kernel_set(curve, "top", (double[]){ 4 }, 1) ||
        fm_kernel_run(spread, FM_RUN(.outputs = { x })) ||
        fm_kernel_run(curve, FM_RUN(.inputs = { x }, .outputs = { y })) ||
        fm_reduce(y, FM_REDUCE_SUM, &sum);
    if (failed)
        fprintf(stderr, "%s\n", fm_last_error(gpu));
    else
        printf("pi is about %.4f\n", sum.value / POINTS);

    fm_kernel_destroy(&spread);
    fm_kernel_destroy(&curve);
    fm_array_destroy(&x);
    fm_array_destroy(&y);
    fm_close(&gpu);
    return failed;
}
