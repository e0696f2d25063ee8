/* A term is an array of real numbers, ints or bools that never changes: either stored on the
 * device, or pending, as a formula in other terms. Every operation on tensors is composed of these.
 *
 * So that such code reads as its formula does, a new term lasts to the end of the public call with
 * no one freeing it, and a failure jumps out of that call. */
#ifndef FM_ARRAY_TENSOR_TERM_H
#define FM_ARRAY_TENSOR_TERM_H

#include <setjmp.h>

#include "array/array.h"
#include "array/tensor/view.h"
#include "lang/arena.h"

enum {
    FM_MOST_TERMS = 256 /* in one formula */
};

/* The elements in C order, in an array of any shape. */
typedef struct fm_buffer {
    int users;
    fm_array *array;
    /* An error that the device found, which passes on to whatever is computed from this. */
    fm_status fault;
    fm_message *why;
} fm_buffer;

typedef enum fm_term_form {
    FM_TERM_STORED,    /* in `buffer` */
    FM_TERM_CONSTANT,  /* `number` */
    FM_TERM_POSITION,  /* what `view` maps each position to */
    FM_TERM_VIEW,      /* the operand's elements of those numbers */
    FM_TERM_GATHER,    /* from `buffer`, with an index for each of its axes, or a flat one */
    FM_TERM_CAST,      /* of the operand */
    FM_TERM_OPERATION, /* `detail` */
    FM_TERM_CHECK      /* the first operand, or the complaint `detail` unless the second holds */
} fm_term_form;

typedef enum fm_complaint {
    FM_BAD_INDEX, /* shows the axis's length too */
    FM_BAD_SUM,
    FM_BAD_PRODUCT,
    FM_BAD_EXPONENT,
    FM_BAD_SIGNED,
    FM_BAD_WHOLE
} fm_complaint;

typedef struct fm_term {
    struct fm_workshop *shop;
    fm_term_form form;
    fm_type type;
    union {
        fm_shape shape; /* which its operands have too, unless it is a view */
        fm_view view;
    };
    struct fm_term *in[3];
    int detail;
    double number;
    fm_buffer *buffer;

    int users, holders; /* of which tensors */
    bool was_computed;  /* as part of another, while a tensor held it */
    uint64_t mark;      /* of the last search that met it, which notes its `place` */
    int place;
} fm_term;

/* What a device keeps for its tensors. */
typedef struct fm_workshop {
    fm_device *device;
    bool has_integers; /* or else they are stored as floats */
    int exact_range;
    uint64_t mark;
    struct fm_fusion *fusion;
    struct fm_kernel_cache *kernels;

    /* Of the present call. */
    jmp_buf escape;
    fm_status status;
    fm_term **made;
    size_t made_count, made_room;
    fm_arena scratch;
} fm_workshop;

/* term.c */
_Noreturn void fm_escape(fm_workshop *shop, fm_status status);
#define FM_REFUSE(shop, status, ...) fm_escape(shop, FM_FAIL(status, __VA_ARGS__))
static inline void fm_must(fm_workshop *shop, fm_status status)
{
    if (status != FM_OK)
        fm_escape(shop, status);
}
/* Zeros, which last to the end of the call. */
void *fm_scratch(fm_workshop *shop, size_t bytes);

fm_term *fm_new_term(fm_workshop *shop, fm_term_form form, fm_type type, const fm_shape *shape);
fm_term *fm_retain(fm_term *term);
void fm_release(fm_term *term);
void fm_release_buffer(fm_buffer *buffer);
/* Lets go of the terms made since `made_count` was `first`, but for two, which may be NULL. */
void fm_keep_only(fm_workshop *shop, size_t first, fm_term *one, fm_term *other);

/* stored.c */
const char *fm_name_of_type(fm_type type);
fm_shape fm_shape_of_array(const fm_array *array);
/* With an empty buffer; with undefined elements. */
fm_term *fm_new_stored(fm_workshop *shop, fm_type type, const fm_shape *shape);
fm_term *fm_allocated(fm_workshop *shop, fm_type type, const fm_shape *storage, int lanes);
/* Complex numbers' parts are every second float, so there is a `stride`. */
fm_term *fm_uploaded(fm_workshop *shop, fm_type type, const fm_shape *shape, const void *values,
                     size_t stride);
void fm_download(fm_term *term, void *values, size_t stride);
double fm_number_in(fm_term *single);
/* The same elements in an array of another shape, however many they are. */
fm_term *fm_laid_out(fm_term *stored, const fm_shape *storage);
void fm_note_fault_in(fm_term *stored, fm_status status, const fm_message *why);
/* True if there is one. */
bool fm_inherit_fault(fm_term *stored, const fm_buffer *source);
void fm_raise_fault(fm_term *stored);

/* evaluate.c. These make the term a stored one, and give it back. */
fm_term *fm_stored(fm_term *term);
fm_term *fm_stored_as(fm_term *term, fm_shape storage);
/* With one element to a texel, as the primitives and the jobs need. */
fm_array *fm_flat_array(fm_term *term, fm_shape storage);
/* Stores some of its operands, if it has grown too large. */
fm_term *fm_bounded(fm_term *term);
/* One level of a tree: for each i below `blocks`, it combines every element i + k * blocks of the
 * axis. `upper`, unless it is NULL, is the upper half of a sum of 64 bits. */
void fm_combine_blocks(fm_operation operation, int axis, int64_t blocks, fm_term **term,
                       fm_term **upper);

/* shapes.c */
fm_term *fm_filled(fm_workshop *shop, fm_type type, const fm_shape *shape, double number);
static inline fm_term *fm_like(const fm_term *model, double number)
{
    return fm_filled(model->shop, model->type, &model->shape, number);
}
fm_term *fm_numbered(fm_workshop *shop, const fm_view *view);
/* Each element's place along that axis. */
fm_term *fm_positions(fm_workshop *shop, fm_shape shape, int axis);
fm_term *fm_viewed(fm_term *term, const fm_view *view);
fm_term *fm_reshaped(fm_term *term, fm_shape shape);
fm_term *fm_flattened(fm_term *term);
fm_view fm_broadcast_view(fm_workshop *shop, const fm_view *view, const fm_shape *shape);
fm_term *fm_broadcast(fm_term *term, const fm_shape *shape);
fm_term *fm_sliced(fm_term *term, int axis, int64_t first, int64_t count, int64_t step);
fm_term *fm_flipped(fm_term *term, int axis);
fm_term *fm_swapped(fm_term *term, int axis, int other);
fm_shape fm_common_shape(fm_workshop *shop, const fm_shape *one, const fm_shape *other);
void fm_check_shape(fm_workshop *shop, const fm_shape *shape);

/* operations.c. They promote and broadcast. */
fm_term *fm_converted(fm_term *term, fm_type type);
/* The same, but a uint may not wrap, since NumPy would go on in int64. */
fm_term *fm_promoted(fm_term *term, fm_type type);
fm_term *fm_operated(fm_operation operation, fm_term *a, fm_term *b, fm_term *c);
#define fm_of(operation, a) fm_operated(operation, a, NULL, NULL)
#define fm_of_both(operation, a, b) fm_operated(operation, a, b, NULL)
#define fm_where(condition, yes, no) fm_operated(FM_WHERE, condition, yes, no)
/* The number takes the term's type. */
static inline fm_term *fm_with(fm_operation operation, fm_term *term, double number)
{
    return fm_of_both(operation, term, fm_like(term, number));
}
fm_term *fm_checked(fm_term *term, fm_term *is_sound, fm_complaint complaint, fm_term *shown);
int fm_operand_count(fm_operation operation);
/* In the kernel language, with $0, $1 and $2 for operands of this type. */
const char *fm_operation_text(fm_operation operation, fm_type type);

/* gather.c. The indices have one shape, and lie within their axes. */
fm_term *fm_gathered(fm_term *source, fm_term *const *indices);
/* Those for one axis, with each other index being the element's own. */
fm_term *fm_taken(fm_term *source, int axis, fm_term *indices);
fm_term *fm_joined(fm_term *const *terms, int count, int axis);
/* A negative index counts from the end. */
fm_term *fm_from_either_end(fm_term *index, int64_t length);
/* `base`, but with `values` in the places of the view. */
fm_term *fm_overwritten(fm_term *base, fm_view view, fm_term *values);

/* reduce.c, scan.c, sort.c */
fm_term *fm_reduced_by(fm_operation operation, fm_term *term, int axes);
/* The first axis that is not 1 long, cut into rows that an old chip can count: (rows, width, rest).
 * The constant `filler` ends the last row, or with NULL the first element does. */
fm_term *fm_folded(fm_term *term, int axis, fm_term *filler);
/* `product` has wrapped, and `estimate` is the same in floats. */
fm_term *fm_checked_product(fm_term *product, fm_term *estimate);
fm_term *fm_scanned(fm_operation operation, fm_term *term, int axis);
fm_term *fm_sorted(fm_term *term, int axis, bool gives_order);
fm_term *fm_searched(fm_term *sorted, fm_term *values, bool or_equal);

/* scatter.c: base[:, places, :] = values, or += */
fm_term *fm_scattered(fm_term *base, fm_term *places, fm_term *values, bool adds);

/* blend.c: for each number below `length`, the sum of the weights at that place, or with no weights
 * their count. Both are vectors, and a place of -1 is left out. NULL if the device cannot. */
fm_term *fm_blended(fm_term *places, fm_term *weights, int64_t length);

#endif
