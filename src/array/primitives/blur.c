/* A Gaussian blur, as two runs of a kernel. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "array/kernel/kernel.h"
#include "array/primitives/primitives.h"
#include "base/glsl.h"

static fm_status make_kernel(fm_device *device, int ndim, int axis, fm_kernel **kernel)
{
    char text[1024];
    snprintf(text, sizeof text, "#define BESIDE(k) image_near(%s%s)\n%s", axis ? "0, k" : "k, 0",
             ndim == 3 ? ", 0" : "", fm_glsl_text("blur/gaussian.glsl"));
    return fm_kernel_create(
        device, kernel,
        FM_KERNEL(.source = text, .name = "blur/gaussian.glsl",
                  .inputs = { { "image", FM_EDGE_CLAMP }, { "weights", FM_EDGE_CLAMP } },
                  .outputs = { "blurred" }));
}

/* The bell's sum from `first` to `last`. Over very many steps, it is as good as its integral. */
static double bell_sum(double first, double last, double sigma)
{
    if (last - first > 1e6)
        return sigma * sqrt(M_PI / 2) *
               (erf((last + 0.5) / sigma / M_SQRT2) - erf((first - 0.5) / sigma / M_SQRT2));
    double sum = 0;
    for (int step = 0; step <= last - first; step++)
        sum += first + step == 0 ? 1 : exp(-0.5 * pow((first + step) / sigma, 2));
    return sum;
}

/* The bell ends at 4 sigma, as SciPy's does. Past the image's length every step finds the same
 * edge, so the last weight stands for them all, and no sigma costs more than that length. */
static fm_status make_weights(fm_device *device, size_t length, double sigma, fm_array **weights)
{
    double reach = floor(4 * sigma + 0.5), total = 2 * bell_sum(0, reach, sigma) - 1;
    size_t count = (size_t)fmin(reach, (double)length) + 1;
    float *values = malloc(count * sizeof *values);
    if (!values)
        return FM_OUT_OF_MEMORY();
    for (size_t k = 0; k < count; k++)
        values[k] = (float)(bell_sum((double)k, k + 1 < count ? (double)k : reach, sigma) / total /
                            (k ? 1 : 2));
    fm_status status =
        fm_array_create(device, weights,
                        FM_ARRAY(.ndim = 1, .shape = { count },
                                 .data = fm_span_of(values, count * sizeof *values)));
    free(values);
    return status;
}

static fm_status blur_along(const fm_array *image, fm_array *blurred, int axis, double sigma)
{
    fm_kernel *kernel = NULL;
    fm_array *weights = NULL;
    fm_status status = make_weights(image->device, image->shape[axis], sigma, &weights);
    if (status == FM_OK)
        status = make_kernel(image->device, image->ndim, axis, &kernel);
    if (status == FM_OK)
        status =
            fm_kernel_execute(kernel, FM_RUN(.inputs = { image, weights }, .outputs = { blurred },
                                             .fold = (int64_t)weights->shape[0]));
    fm_kernel_free(&kernel);
    fm_array_free(&weights);
    return status;
}

fm_status fm_blur_array(const fm_array *image, fm_array *blurred, double sigma)
{
    fm_array *halfway;
    FM_TRY(fm_array_create_like(image, &halfway));
    fm_status status = blur_along(image, halfway, 1, sigma);
    if (status == FM_OK)
        status = blur_along(halfway, blurred, 0, sigma);
    fm_array_free(&halfway);
    return status;
}

fm_status fm_blur_compile(fm_device *device)
{
    const fm_form image = fm_form_of(device, FM_FLOAT32, 2, (size_t[3]){ 600, 800 });
    const fm_form weights = fm_form_of(device, FM_FLOAT32, 1, (size_t[3]){ 41 });
    fm_kernel *kernel;
    FM_TRY(make_kernel(device, 2, 0, &kernel));
    fm_status status =
        fm_kernel_compile_only(kernel, &(fm_launch){ { image, weights }, { image }, .fold = 41 });
    fm_kernel_free(&kernel);
    return status;
}
