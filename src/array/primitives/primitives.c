/* The public calls: checking the arguments, and that the device can give the right answer. */
#include "array/primitives/primitives.h"

#include <math.h>

static fm_status check_pair(const char *call, const fm_array *array, const fm_array *result)
{
    if (!result || result->device != array->device || result->type != array->type ||
        !fm_same_shape(array, result))
        return FM_FAIL(FM_E_ARGUMENT, "%s needs two arrays of one device, type and shape", call);
    return array == result ? FM_FAIL(FM_E_FEEDBACK, "%s cannot write the array that it reads", call)
                           : FM_OK;
}

static fm_status check_comparable(const fm_array *array)
{
    if (!array->has_subnormals)
        return FM_OK;
    return FM_FAIL(FM_E_RANGE,
                   "the array has numbers below 1.2e-38, which cannot be told from 0 under profile "
                   "%s; scale them up, or set them to 0",
                   fm_profile_name(array->device->profile));
}

static fm_status reduce(const fm_array *array, fm_reduction reduction, fm_reduced *result)
{
    fm_device *device = array->device;
    if ((unsigned)reduction > FM_REDUCE_MAX || !result)
        return FM_FAIL(FM_E_ARGUMENT,
                       "fm_reduce needs FM_REDUCE_SUM, FM_REDUCE_MIN or FM_REDUCE_MAX, and a place "
                       "for the result");
    if (reduction != FM_REDUCE_SUM && array->layout.count == 0)
        return FM_FAIL(FM_E_ARGUMENT, "an empty array has no least or greatest element");
    FM_TRY(reduction == FM_REDUCE_SUM ? fm_array_check_sum_range(array) : check_comparable(array));
    FM_TRY(fm_check_variant(device, &fm_reduce_job, 0));
    FM_TRY(fm_array_flatten(array));
    return fm_reduce_array(array, reduction, result);
}

fm_status fm_reduce(const fm_array *array, fm_reduction reduction, fm_reduced *result)
{
    FM_TRY(array ? fm_device_enter(array->device) : FM_E_ARGUMENT);
    return fm_device_leave(array->device, reduce(array, reduction, result));
}

static fm_status scan(const fm_array *array, fm_array *sums)
{
    FM_TRY(check_pair("fm_scan", array, sums));
    FM_TRY(fm_array_check_sum_range(array));
    FM_TRY(fm_check_variant(array->device, &fm_scan_job, 0));
    FM_TRY(fm_array_flatten(array));
    FM_TRY(fm_array_prepare_target(sums, 1));
    return fm_scan_array(array, sums);
}

fm_status fm_scan(const fm_array *array, fm_array *sums)
{
    FM_TRY(array ? fm_device_enter(array->device) : FM_E_ARGUMENT);
    return fm_device_leave(array->device, scan(array, sums));
}

static fm_status sort(const fm_array *array, fm_array *sorted)
{
    FM_TRY(check_pair("fm_sort", array, sorted));
    if (array->ndim != 1)
        return FM_FAIL(FM_E_ARGUMENT, "fm_sort needs arrays with one axis");
    FM_TRY(check_comparable(array));
    FM_TRY(fm_check_variant(array->device, &fm_sort_job, 0));
    FM_TRY(fm_array_flatten(array));
    FM_TRY(fm_array_prepare_target(sorted, 1));
    return array->layout.count ? fm_sort_array(array, sorted) : FM_OK;
}

fm_status fm_sort(const fm_array *array, fm_array *sorted)
{
    FM_TRY(array ? fm_device_enter(array->device) : FM_E_ARGUMENT);
    return fm_device_leave(array->device, sort(array, sorted));
}

static fm_status blur(const fm_array *image, fm_array *blurred, double sigma)
{
    FM_TRY(check_pair("fm_blur", image, blurred));
    if (image->ndim < 2 || image->type != FM_FLOAT32 || !(sigma >= 0 && sigma <= 1e300))
        return FM_FAIL(FM_E_ARGUMENT,
                       "fm_blur needs float32 with two or three axes, and a sigma of 0 or more");
    return image->layout.count ? fm_blur_array(image, blurred, sigma) : FM_OK;
}

fm_status fm_blur(const fm_array *image, fm_array *blurred, double sigma)
{
    FM_TRY(image ? fm_device_enter(image->device) : FM_E_ARGUMENT);
    return fm_device_leave(image->device, blur(image, blurred, sigma));
}
