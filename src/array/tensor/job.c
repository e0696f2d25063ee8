/* Known answers for the kernels behind tensors: sorts, searches, random integers and formulas. */
#include <fragmill/tensor.h>

#include "array/unstable.h"
#include "device/tuner.h"

enum {
    COUNT = 5
};

enum {
    GIVEN,
    SORTED,
    RESULT,
    TENSORS
};

static fm_status expect(const fm_tensor *tensor, const int32_t right[COUNT])
{
    int32_t got[COUNT];
    FM_TRY(fm_tensor_read(tensor, FM_SPAN(got)));
    for (int i = 0; i < COUNT; i++)
        if (got[i] != right[i])
            return FM_FAIL(FM_E_WRONG_ANSWER, "tensors got a known answer wrong");
    return FM_OK;
}

static fm_status try_known(fm_device *device, fm_tensor *t[TENSORS])
{
    static const int32_t given[COUNT] = { 7, -2, 9, 0, 4 };
    const size_t shape[] = { COUNT };
    FM_TRY(fm_tensor_new(&t[GIVEN], device, FM_INT32, 1, shape, FM_SPAN(given)));
    FM_TRY(fm_tensor_argsort(&t[RESULT], t[GIVEN], 0, false));
    FM_TRY(expect(t[RESULT], (int32_t[]){ 1, 3, 4, 0, 2 }));
    FM_TRY(fm_tensor_sort(&t[SORTED], t[GIVEN], 0, false));
    FM_TRY(fm_tensor_search(&t[RESULT], t[SORTED], t[GIVEN], false));
    FM_TRY(expect(t[RESULT], (int32_t[]){ 3, 0, 4, 1, 2 }));
    FM_TRY(fm_tensor_integers(&t[RESULT], device, &(fm_generator){ 0 }, 1, shape, FM_INT32, 3, 4));
    FM_TRY(fm_tensor_apply(&t[RESULT], FM_REMAINDER, t[GIVEN], t[RESULT], NULL));
    return expect(t[RESULT], (int32_t[]){ 1, 1, 0, 0, 1 });
}

static fm_status check(fm_device *device, int variant)
{
    (void)variant;
    if (device->compile_only)
        return FM_FAIL(FM_E_UNSUPPORTED, "tensors compile their kernels only as they run");
    fm_tensor *tensors[TENSORS] = { NULL };
    FM_TRY(fm_device_leave(device, FM_OK)); /* the public calls enter it themselves */
    fm_status status = try_known(device, tensors);
    for (int i = 0; i < TENSORS; i++)
        fm_tensor_destroy(&tensors[i]);
    FM_TRY(fm_device_enter(device));
    return status;
}

const fm_job fm_tensor_job = { "tensors", 1, fm_only_variant, .check = check };
