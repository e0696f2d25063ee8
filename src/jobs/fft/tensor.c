/* Transforms of any length along any axis, made from those of smooth lengths along rows. */
#include <math.h>

#include "array/tensor/call.h"
#include "jobs/fft/fft.h"
#include "jobs/fft/plan.h"

static int last_axis(fm_parts z)
{
    return z.of[0]->shape.ndim - 1;
}

static int64_t length_of(fm_parts z)
{
    return z.of[0]->shape.size[last_axis(z)];
}

/* Cut short, or padded with zeros. */
static fm_parts with_length(fm_parts z, int64_t length)
{
    int axis = last_axis(z);
    int64_t missing = length - length_of(z);
    FM_EACH_PART (p, z) {
        const fm_shape padding = fm_resized(z.of[p]->shape, axis, missing);
        z.of[p] = missing <= 0
                      ? fm_sliced(z.of[p], axis, 0, length, 1)
                      : fm_joined((fm_term *[]){ z.of[p], fm_filled(z.of[p]->shop, FM_FLOAT32,
                                                                    &padding, 0) },
                                  2, axis);
    }
    return z;
}

static fm_parts of_smooth_length(fm_parts z, bool is_inverse)
{
    fm_workshop *shop = z.of[0]->shop;
    const fm_shape shape = z.of[0]->shape, storage = fm_storable(shape);
    fm_fourier t = { .inverse = is_inverse, .lengths = { (size_t)length_of(z), 1, 1 } };
    fm_parts spectrum = { { NULL } };
    FM_EACH_PART (p, z)
        t.in[p] = fm_flat_array(z.of[p], storage);
    for (int p = 0; p < 2; p++) {
        fm_term *part = fm_allocated(shop, FM_FLOAT32, &storage, 1);
        t.out[p] = part->buffer->array;
        FM_EACH_PART (q, z)
            fm_inherit_fault(part, z.of[q]->buffer);
        spectrum.of[p] = fm_reshaped(part, shape);
    }
    fm_must(shop, fm_transform_arrays(&t));
    return spectrum;
}

/* exp(sign pi i j^2 / n) for j from 1 - n to n - 1, wrapped around `count` places. */
static fm_parts chirp(fm_workshop *shop, int64_t n, int64_t count, double sign)
{
    const fm_shape shape = fm_vector_shape(count);
    float(*table)[2] = fm_scratch(shop, (size_t)count * sizeof *table);
    for (int64_t j = count > n ? 1 - n : 0; j < n; j++) {
        double angle = sign * M_PI * (double)(j * j % (2 * n)) / (double)n;
        table[(j + count) % count][0] = (float)cos(angle);
        table[(j + count) % count][1] = (float)sin(angle);
    }
    fm_term *real = fm_uploaded(shop, FM_FLOAT32, &shape, &table[0][0], 2);
    return (fm_parts){ { real, fm_uploaded(shop, FM_FLOAT32, &shape, &table[0][1], 2) } };
}

/* Bluestein: since 2jk = j^2 + k^2 - (k - j)^2, a transform is a convolution with a chirp, and that
 * can be padded to a smooth length. */
static fm_parts of_any_length(fm_parts z, bool is_inverse)
{
    fm_workshop *shop = z.of[0]->shop;
    int64_t n = length_of(z);
    if (fm_fft_next_length((size_t)n) == (size_t)n)
        return of_smooth_length(z, is_inverse);
    int64_t padded = (int64_t)fm_fft_next_length((size_t)(2 * n - 1));
    fm_must(shop, fm_check_room(shop->device, 32 * (double)padded));
    double sign = is_inverse ? 1 : -1;
    fm_parts twist = chirp(shop, n, n, sign),
             filter = of_smooth_length(chirp(shop, n, padded, -sign), false);
    z = of_smooth_length(with_length(fm_of_parts(FM_MULTIPLY, z, twist), padded), false);
    z = with_length(of_smooth_length(fm_of_parts(FM_MULTIPLY, z, filter), true), n);
    z = fm_of_parts(FM_MULTIPLY, z, twist);
    return is_inverse ? fm_of_parts(FM_DIVIDE, z, (fm_parts){ { fm_like(z.of[0], (double)n) } })
                      : z;
}

/* The whole spectrum of real numbers, from its first half. */
static fm_parts mirrored(fm_parts half, int64_t length)
{
    int axis = last_axis(half);
    half = with_length(fm_converted_parts(half, FM_COMPLEX64), length / 2 + 1);
    fm_term *place =
        fm_positions(half.of[0]->shop, fm_resized(half.of[0]->shape, axis, length), axis);
    fm_term *from = fm_of_both(FM_MINIMUM, place,
                               fm_of_both(FM_SUBTRACT, fm_like(place, (double)length), place));
    fm_term *imaginary = fm_taken(half.of[1], axis, from);
    return (fm_parts){ { fm_taken(half.of[0], axis, from),
                         fm_where(fm_of_both(FM_EQUAL, from, place), imaginary,
                                  fm_of(FM_NEGATIVE, imaginary)) } };
}

static fm_parts swapped(fm_parts z, int axis)
{
    int last = last_axis(z);
    FM_EACH_PART (p, z)
        z.of[p] = fm_swapped(z.of[p], axis, last);
    return z;
}

fm_status fm_tensor_fft(fm_tensor **result, const fm_tensor *tensor, fm_transform transform,
                        int axis, size_t length)
{
    FM_START_CALL(shop, fm_device_of(tensor));
    fm_parts z = transform == FM_RFFT ? (fm_parts){ { fm_term_of(shop, tensor, "rfft") } }
                                      : fm_parts_of(shop, tensor);
    fm_check_axis(z.of[0], axis);
    int64_t n = fm_shape_to_make(shop, FM_COMPLEX64, 1, &length).size[0];
    if ((unsigned)transform > FM_IRFFT || n < 1)
        FM_REFUSE(shop, FM_E_ARGUMENT,
                  "a Fourier transform is of one of four kinds, and has a length of 1 or more");
    z = swapped(z.of[1] ? z : fm_converted_parts(z, FM_FLOAT32), axis);
    z = transform == FM_IRFFT ? mirrored(z, n) : with_length(z, n);
    z = n > 1 && fm_count_of(&z.of[0]->shape) > 0
            ? of_any_length(z, transform == FM_IFFT || transform == FM_IRFFT)
            : fm_converted_parts(z, FM_COMPLEX64);
    if (transform == FM_IRFFT)
        z.of[1] = NULL;
    return fm_give(result, swapped(transform == FM_RFFT ? with_length(z, n / 2 + 1) : z, axis));
}
