/* Complex numbers, as pairs of real terms: enough to filter with a Fourier transform. */
#include <math.h>

#include "array/tensor/call.h"

#define RE(z) ((z).of[0])
#define IM(z) ((z).of[1])
#define PLUS(a, b) fm_of_both(FM_ADD, a, b)
#define MINUS(a, b) fm_of_both(FM_SUBTRACT, a, b)
#define TIMES(a, b) fm_of_both(FM_MULTIPLY, a, b)

static fm_parts real(fm_term *term)
{
    return (fm_parts){ { term } };
}

static fm_parts pair(fm_term *re, fm_term *im)
{
    return (fm_parts){ { re, im } };
}

fm_parts fm_converted_parts(fm_parts z, fm_type type)
{
    if (type == FM_COMPLEX64 && !IM(z))
        return pair(fm_converted(RE(z), FM_FLOAT32),
                    fm_filled(RE(z)->shop, FM_FLOAT32, &RE(z)->shape, 0));
    if (type == FM_COMPLEX64)
        return z;
    if (IM(z) && type != FM_BOOL)
        FM_REFUSE(RE(z)->shop, FM_E_TYPE,
                  "complex64 cannot be cast to %s; take its real part or its size",
                  fm_name_of_type(type));
    return real(IM(z) ? fm_of_both(FM_LOGICAL_OR, RE(z), IM(z)) : fm_converted(RE(z), type));
}

static fm_parts product(fm_parts a, fm_parts b)
{
    return pair(MINUS(TIMES(RE(a), RE(b)), TIMES(IM(a), IM(b))),
                PLUS(TIMES(RE(a), IM(b)), TIMES(IM(a), RE(b))));
}

static fm_parts scaled(fm_operation operation, fm_parts z, fm_term *factor)
{
    return pair(fm_of_both(operation, RE(z), factor), fm_of_both(operation, IM(z), factor));
}

/* Dividing by the size twice keeps its square from overflowing. */
static fm_parts quotient(fm_parts a, fm_parts b)
{
    fm_term *size = fm_of_both(FM_HYPOT, RE(b), IM(b));
    fm_parts turn = scaled(FM_DIVIDE, pair(RE(b), fm_of(FM_NEGATIVE, IM(b))), size);
    return scaled(FM_DIVIDE, product(a, turn), size);
}

static fm_parts of_one(fm_operation operation, fm_parts z)
{
    switch (operation) {
    case FM_NEGATIVE:
    case FM_POSITIVE:
    case FM_ROUND:
        return pair(fm_of(operation, RE(z)), fm_of(operation, IM(z)));
    case FM_CONJ:
        return pair(RE(z), fm_of(FM_NEGATIVE, IM(z)));
    case FM_ABS:
        return real(fm_of_both(FM_HYPOT, RE(z), IM(z)));
    case FM_SQUARE:
        return product(z, z);
    case FM_RECIPROCAL:
        return quotient(pair(fm_like(RE(z), 1), fm_like(RE(z), 0)), z);
    case FM_EXP:
        return scaled(FM_MULTIPLY, pair(fm_of(FM_COS, IM(z)), fm_of(FM_SIN, IM(z))),
                      fm_of(FM_EXP, RE(z)));
    case FM_ISNAN:
    case FM_ISINF:
    case FM_ISFINITE:
        return real(fm_of_both(operation == FM_ISFINITE ? FM_LOGICAL_AND : FM_LOGICAL_OR,
                               fm_of(operation, RE(z)), fm_of(operation, IM(z))));
    default:
        return real(NULL);
    }
}

/* By squaring. */
static fm_parts whole_power(fm_parts z, int exponent)
{
    if (exponent < 0)
        return of_one(FM_RECIPROCAL, whole_power(z, -exponent));
    if (exponent <= 1)
        return exponent ? z : pair(fm_like(RE(z), 1), fm_like(RE(z), 0));
    fm_parts even = of_one(FM_SQUARE, whole_power(z, exponent / 2));
    return exponent % 2 ? product(even, z) : even;
}

static fm_parts of_two(fm_operation operation, fm_parts a, fm_parts b)
{
    if (operation == FM_POW && !IM(b) && RE(b)->form == FM_TERM_CONSTANT && !RE(b)->shape.ndim &&
        fabs(RE(b)->number) <= 1024 && RE(b)->number == floor(RE(b)->number))
        return whole_power(a, (int)RE(b)->number);
    if (!IM(b) && (operation == FM_MULTIPLY || operation == FM_DIVIDE))
        return scaled(operation, a, RE(b));
    if (!IM(a) && operation == FM_MULTIPLY)
        return scaled(operation, b, RE(a));
    a = fm_converted_parts(a, FM_COMPLEX64), b = fm_converted_parts(b, FM_COMPLEX64);
    if (operation == FM_MULTIPLY || operation == FM_DIVIDE)
        return (operation == FM_MULTIPLY ? product : quotient)(a, b);
    bool compares = operation == FM_EQUAL || operation == FM_NOT_EQUAL;
    if (!compares && operation != FM_ADD && operation != FM_SUBTRACT)
        return real(NULL);
    fm_parts each = pair(fm_of_both(operation, RE(a), RE(b)), fm_of_both(operation, IM(a), IM(b)));
    return compares ? real(fm_of_both(operation == FM_EQUAL ? FM_LOGICAL_AND : FM_LOGICAL_OR,
                                      RE(each), IM(each)))
                    : each;
}

fm_parts fm_operated_parts(fm_operation operation, fm_parts a, fm_parts b, fm_parts c)
{
    fm_workshop *shop = RE(a)->shop;
    bool is_real = !IM(a) && !IM(b) && !IM(c);
    if (is_real && operation == FM_COMPLEX) {
        const fm_shape shape = fm_common_shape(shop, &RE(a)->shape, &RE(b)->shape);
        return pair(RE(fm_fitted(a, FM_FLOAT32, &shape)), RE(fm_fitted(b, FM_FLOAT32, &shape)));
    }
    if (is_real)
        return real(fm_operated(operation, RE(a), RE(b), RE(c)));
    if (operation == FM_WHERE && !IM(a)) {
        b = fm_converted_parts(b, FM_COMPLEX64), c = fm_converted_parts(c, FM_COMPLEX64);
        return pair(fm_where(RE(a), RE(b), RE(c)), fm_where(RE(a), IM(b), IM(c)));
    }
    fm_parts result = RE(b) ? of_two(operation, a, b) : of_one(operation, a);
    if (!RE(result))
        FM_REFUSE(shop, FM_E_TYPE, "%s does not take complex64", fm_operation_name(operation));
    return result;
}
