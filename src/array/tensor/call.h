/* Between the public tensors and terms. */
#ifndef FM_ARRAY_TENSOR_CALL_H
#define FM_ARRAY_TENSOR_CALL_H

#include "array/tensor/term.h"

/* The real part and the imaginary, which is NULL unless the type is complex. */
typedef struct fm_parts {
    fm_term *of[2];
} fm_parts;

/* What a tensor shares with its views. Writing replaces the terms, so no pending formula changes.
 */
typedef struct fm_variable_terms {
    int users;
    fm_parts now;
} fm_variable_terms;

struct fm_tensor {
    fm_device *device; /* NULL once that is closed */
    fm_tie tie;
    fm_type type;
    size_t shape[FM_MAX_AXES];
    fm_variable_terms *base;
    fm_view view;
    int part; /* 1 if it shows only the imaginary one */
    fm_buffer *lent;
};

#ifndef __clang__
#pragma GCC diagnostic ignored "-Wclobbered" /* after the jump only `shop` is used */
#endif

/* A public call starts with this, and returns one of the next three. It declares `shop`. */
#define FM_START_CALL(shop, device)             \
    fm_workshop *shop;                          \
    FM_TRY(fm_enter_workshop(device, &(shop))); \
    if (setjmp((shop)->escape))                 \
    return fm_end_call(shop)

fm_status fm_end_call(fm_workshop *shop);
fm_status fm_give(fm_tensor **result, fm_parts parts);
fm_status fm_give_view(fm_tensor **result, const fm_tensor *tensor, const fm_view *view, int part,
                       fm_type type);
static inline fm_status fm_give_term(fm_tensor **result, fm_term *term)
{
    return fm_give(result, (fm_parts){ { term } });
}

fm_status fm_enter_workshop(fm_device *device, fm_workshop **shop);
static inline fm_device *fm_device_of(const fm_tensor *tensor)
{
    return tensor ? tensor->device : NULL;
}

/* These check their arguments. `what` is the operation, which does not take complex numbers. */
fm_parts fm_parts_of(fm_workshop *shop, const fm_tensor *tensor);
fm_term *fm_term_of(fm_workshop *shop, const fm_tensor *tensor, const char *what);
fm_shape fm_given_shape(fm_workshop *shop, int ndim, const size_t *shape);
/* Also that such a tensor would fit the device. */
fm_shape fm_shape_to_make(fm_workshop *shop, fm_type type, int ndim, const size_t *shape);
void fm_check_axis(const fm_term *term, int axis);

/* The source is cast and broadcast, as for an assignment. */
fm_parts fm_fitted(fm_parts source, fm_type type, const fm_shape *shape);
void fm_replace_elements(fm_workshop *shop, fm_tensor *target, fm_parts source);

/* complex.c. They take other types too. */
static inline fm_type fm_type_of(fm_parts parts)
{
    return parts.of[1] ? FM_COMPLEX64 : parts.of[0]->type;
}
fm_parts fm_converted_parts(fm_parts parts, fm_type type);
fm_parts fm_operated_parts(fm_operation operation, fm_parts a, fm_parts b, fm_parts c);
static inline fm_parts fm_of_parts(fm_operation operation, fm_parts a, fm_parts b)
{
    return fm_operated_parts(operation, a, b, (fm_parts){ 0 });
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `p` is declared here */
#define FM_EACH_PART(p, parts) for (int p = 0; p < ((parts).of[1] ? 2 : 1); p++)

#endif
