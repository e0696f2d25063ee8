#include "array/tensor/call.h"

#include <math.h>

#include "array/tensor/fusion.h"

static void close_workshop(fm_workshop *shop)
{
    fm_forget_kernels(shop);
    if (shop->fusion) {
        free(shop->fusion->body.text);
        free(shop->fusion->text.text);
    }
    free(shop->fusion);
    free(shop->made);
    free(shop);
}

fm_status fm_enter_workshop(fm_device *device, fm_workshop **shop)
{
    FM_TRY(fm_device_claim(device));
    if (!device->workshop) {
        device->workshop = malloc(sizeof **shop);
        if (!device->workshop)
            return fm_device_leave(device, FM_OUT_OF_MEMORY());
        *device->workshop = (fm_workshop){ device, device->caps.glsl >= 130,
                                           fm_exact_range(&device->caps, device->profile) };
        device->close_workshop = close_workshop;
    }
    *shop = device->workshop;
    (*shop)->status = FM_OK;
    return FM_OK;
}

fm_status fm_end_call(fm_workshop *shop)
{
    fm_keep_only(shop, 0, NULL, NULL);
    fm_arena_free(&shop->scratch);
    return fm_device_leave(shop->device, shop->status);
}

static void hold(fm_term **place, fm_term *term)
{
    if (term)
        fm_retain(term)->holders++;
    if (*place)
        (*place)->holders--;
    fm_release(*place);
    *place = term;
}

void fm_tensor_destroy(fm_tensor **tensor)
{
    if (!tensor || !*tensor)
        return;
    fm_tensor *t = *tensor;
    fm_device *device = t->device;
    fm_status status = device ? fm_device_claim(device) : FM_E_ARGUMENT;
    if (status == FM_E_BUSY)
        return;
    if (--t->base->users == 0) {
        hold(&t->base->now.of[0], NULL);
        hold(&t->base->now.of[1], NULL);
        free(t->base);
    }
    fm_release_buffer(t->lent);
    fm_untie(&t->tie);
    free(t);
    *tensor = NULL;
    if (status == FM_OK)
        fm_device_leave(device, FM_OK);
}

static fm_status give(fm_workshop *shop, fm_tensor **result, fm_tensor made)
{
    if (!result)
        FM_REFUSE(shop, FM_E_ARGUMENT, "there is no place for the result");
    fm_tensor *tensor = malloc(sizeof *tensor);
    fm_variable_terms *base = made.base;
    if (tensor && base->users == 0) { /* a new one, on the caller's stack */
        made.base = calloc(1, sizeof *base);
        for (int p = 0; made.base && p < 2; p++)
            hold(&made.base->now.of[p], base->now.of[p]);
    }
    if (!tensor || !made.base) {
        free(tensor);
        fm_escape(shop, FM_OUT_OF_MEMORY());
    }
    *tensor = made;
    tensor->base->users++;
    for (int axis = 0; axis < made.view.shape.ndim; axis++)
        tensor->shape[axis] = (size_t)made.view.shape.size[axis];
    fm_tie_to(shop->device, &tensor->tie, &tensor->device);

    fm_status status = fm_end_call(shop);
    fm_tensor *spare = status == FM_OK ? *result : tensor;
    *result = status == FM_OK ? tensor : *result;
    fm_tensor_destroy(&spare);
    return status;
}

fm_status fm_give(fm_tensor **result, fm_parts parts)
{
    return give(parts.of[0]->shop, result,
                (fm_tensor){ .type = fm_type_of(parts),
                             .base = &(fm_variable_terms){ 0, parts },
                             fm_whole_view(&parts.of[0]->shape) });
}

fm_status fm_give_view(fm_tensor **result, const fm_tensor *tensor, const fm_view *view, int part,
                       fm_type type)
{
    return give(tensor->device->workshop, result,
                (fm_tensor){ .type = type, .base = tensor->base, *view, part });
}

fm_parts fm_parts_of(fm_workshop *shop, const fm_tensor *tensor)
{
    if (fm_device_of(tensor) != shop->device)
        FM_REFUSE(shop, FM_E_ARGUMENT, "an operand is missing, or belongs to another device");
    fm_term *const *now = tensor->base->now.of;
    return (fm_parts){ { fm_viewed(now[tensor->part], &tensor->view),
                         tensor->type == FM_COMPLEX64 ? fm_viewed(now[1], &tensor->view) : NULL } };
}

fm_term *fm_term_of(fm_workshop *shop, const fm_tensor *tensor, const char *what)
{
    fm_parts parts = fm_parts_of(shop, tensor);
    if (parts.of[1])
        FM_REFUSE(shop, FM_E_TYPE, "%s does not take complex64", what);
    return parts.of[0];
}

fm_shape fm_given_shape(fm_workshop *shop, int ndim, const size_t *shape)
{
    if (ndim < 0 || ndim > FM_MAX_AXES || (ndim > 0 && !shape))
        FM_REFUSE(shop, FM_E_ARGUMENT, "a shape has 0 to %d axes, not %d", FM_MAX_AXES, ndim);
    fm_shape given = { ndim };
    for (int axis = 0; axis < ndim; axis++)
        given.size[axis] = (int64_t)fmin((double)shape[axis], 0x1p62);
    fm_check_shape(shop, &given);
    return given;
}

fm_shape fm_shape_to_make(fm_workshop *shop, fm_type type, int ndim, const size_t *shape)
{
    const fm_shape given = fm_given_shape(shop, ndim, shape);
    if ((unsigned)type > FM_COMPLEX64)
        FM_REFUSE(shop, FM_E_TYPE, "there is no type number %d", (int)type);
    if (ndim > 0)
        fm_must(shop, fm_check_room(shop->device, 4 * (double)fm_count_of(&given)));
    return given;
}

void fm_check_axis(const fm_term *term, int axis)
{
    if (axis < 0 || axis >= term->shape.ndim)
        FM_REFUSE(term->shop, FM_E_ARGUMENT, "the shape %s has no axis %d",
                  fm_shape_words(&term->shape).text, axis);
}

fm_parts fm_fitted(fm_parts source, fm_type type, const fm_shape *shape)
{
    source = fm_converted_parts(source, type);
    fm_shape trimmed = source.of[0]->shape;
    for (; trimmed.ndim > shape->ndim && trimmed.size[0] == 1; trimmed.ndim--)
        for (int axis = 1; axis < trimmed.ndim; axis++)
            trimmed.size[axis - 1] = trimmed.size[axis];
    FM_EACH_PART (p, source)
        source.of[p] = fm_broadcast(fm_reshaped(source.of[p], trimmed), shape);
    return source;
}

void fm_replace_elements(fm_workshop *shop, fm_tensor *target, fm_parts source)
{
    if (fm_repeats_elements(&target->view))
        FM_REFUSE(shop, FM_E_ARGUMENT, "a broadcast view is read-only");
    fm_term **now = target->base->now.of + target->part;
    source = fm_fitted(source, target->type, &target->view.shape);
    FM_EACH_PART (p, source)
        source.of[p] = fm_overwritten(now[p], target->view, source.of[p]);
    FM_EACH_PART (p, source)
        hold(&now[p], source.of[p]);
}
