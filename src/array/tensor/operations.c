/* Element by element: what each operation takes and gives, and how a kernel spells it. Functions
 * that the kernel language lacks are in glsl/tensor/elementwise.glsl. */
#include <string.h>

#include "array/tensor/term.h"

/* In place of a text: the operands become floats, ints or bools. With NULL they are refused. */
static const char AS_FLOATS[] = "", AS_INTS[] = "", AS_BOOLS[] = "";

typedef struct meaning {
    const char *name;
    const char *of_floats, *of_ints, *of_bools;
    bool gives_bools;
} meaning;

#define MATHS(name, text)                \
    {                                    \
        name, text, AS_FLOATS, AS_FLOATS \
    }
#define BUILT_IN(name) MATHS(name, name "($0)")
#define ROUNDING(name, text)   \
    {                          \
        name, text, "$0", "$0" \
    }
#define ORDER(name, text)               \
    {                                   \
        name, text, text, AS_INTS, true \
    }
#define LOGIC(name, text)                    \
    {                                        \
        name, AS_BOOLS, AS_BOOLS, text, true \
    }

/* clang-format off */
static const meaning meanings[] = {
    [FM_NEGATIVE] = { "negative", "-$0", "-$0" },
    [FM_POSITIVE] = { "positive", "$0", "$0" },
    [FM_ABS] = { "abs", "abs($0)", "size_of($0)", "$0" },
    [FM_SIGN] = { "sign", "sign_of($0)", "sign_of($0)" },
    [FM_SQUARE] = { "square", "$0 * $0", "$0 * $0", AS_INTS },
    [FM_RECIPROCAL] = MATHS("reciprocal", "fm_divide(1.0, $0)"),
    [FM_CONJ] = { "conj", "$0", "$0", "$0" },
    [FM_FLOOR] = ROUNDING("floor", "floor($0)"),
    [FM_CEIL] = ROUNDING("ceil", "ceil($0)"),
    [FM_TRUNC] = ROUNDING("trunc", "trunc($0)"),
    [FM_ROUND] = ROUNDING("round", "copy_sign(round($0), $0)"),

    [FM_SQRT] = BUILT_IN("sqrt"),   [FM_ERF] = BUILT_IN("erf"),
    [FM_EXP] = BUILT_IN("exp"),     [FM_LOG] = BUILT_IN("log"),
    [FM_EXP2] = BUILT_IN("exp2"),   [FM_LOG2] = BUILT_IN("log2"),
    [FM_EXPM1] = BUILT_IN("expm1"), [FM_LOG1P] = BUILT_IN("log1p"),
    [FM_SIN] = BUILT_IN("sin"),     [FM_ASIN] = BUILT_IN("asin"),
    [FM_COS] = BUILT_IN("cos"),     [FM_ACOS] = BUILT_IN("acos"),
    [FM_TAN] = BUILT_IN("tan"),     [FM_ATAN] = BUILT_IN("atan"),
    [FM_SINH] = BUILT_IN("sinh"),   [FM_ASINH] = BUILT_IN("asinh"),
    [FM_COSH] = BUILT_IN("cosh"),   [FM_ACOSH] = BUILT_IN("acosh"),
    [FM_TANH] = BUILT_IN("tanh"),   [FM_ATANH] = BUILT_IN("atanh"),
    [FM_LOG10] = MATHS("log10", "log_10($0)"),

    [FM_ISNAN] = { "isnan", "isnan($0)", "false", "false", true },
    [FM_ISINF] = { "isinf", "isinf($0)", "false", "false", true },
    [FM_ISFINITE] = { "isfinite", "is_finite($0)", "true", "true", true },
    [FM_SIGNBIT] = { "signbit", "has_minus($0)", AS_FLOATS, "false", true },
    [FM_LOGICAL_NOT] = LOGIC("logical_not", "!$0"),
    [FM_BITWISE_INVERT] = { "bitwise_invert", NULL, "~$0", "!$0" },

    [FM_ADD] = { "add", "$0 + $1", "$0 + $1", "$0 || $1" },
    [FM_SUBTRACT] = { "subtract", "$0 - $1", "$0 - $1" },
    [FM_MULTIPLY] = { "multiply", "$0 * $1", "$0 * $1", "$0 && $1" },
    [FM_DIVIDE] = MATHS("divide", "fm_divide($0, $1)"),
    [FM_FLOOR_DIVIDE] = { "floor_divide", "floor_divide($0, $1)", "whole_quotient($0, $1)", AS_INTS },
    [FM_REMAINDER] = { "remainder", "remainder($0, $1)", "whole_remainder($0, $1)", AS_INTS },
    [FM_POW] = { "pow", "pow($0, $1)", "whole_power($0, $1)", AS_INTS },
    [FM_MINIMUM] = { "minimum", "min($0, $1)", "least($0, $1)", "$0 && $1" },
    [FM_MAXIMUM] = { "maximum", "max($0, $1)", "greatest($0, $1)", "$0 || $1" },
    [FM_ATAN2] = MATHS("atan2", "atan($0, $1)"),
    [FM_HYPOT] = MATHS("hypot", "hypot($0, $1)"),
    [FM_LOGADDEXP] = MATHS("logaddexp", "log_add_exp($0, $1)"),
    [FM_COPYSIGN] = MATHS("copysign", "copy_sign($0, $1)"),

    [FM_EQUAL] = ORDER("equal", "$0 == $1"),    [FM_NOT_EQUAL] = ORDER("not_equal", "$0 != $1"),
    [FM_LESS] = ORDER("less", "$0 < $1"),       [FM_LESS_EQUAL] = ORDER("less_equal", "$0 <= $1"),
    [FM_GREATER] = ORDER("greater", "$0 > $1"), [FM_GREATER_EQUAL] = ORDER("greater_equal", "$0 >= $1"),
    [FM_LOGICAL_AND] = LOGIC("logical_and", "$0 && $1"),
    [FM_LOGICAL_OR] = LOGIC("logical_or", "$0 || $1"),
    [FM_LOGICAL_XOR] = LOGIC("logical_xor", "$0 != $1"),
    [FM_BITWISE_AND] = { "bitwise_and", NULL, "$0 & $1", "$0 && $1" },
    [FM_BITWISE_OR] = { "bitwise_or", NULL, "$0 | $1", "$0 || $1" },
    [FM_BITWISE_XOR] = { "bitwise_xor", NULL, "$0 ^ $1", "$0 != $1" },
    [FM_BITWISE_LEFT_SHIFT] = { "bitwise_left_shift", NULL, "shift_left($0, $1)", AS_INTS },
    [FM_BITWISE_RIGHT_SHIFT] = { "bitwise_right_shift", NULL, "shift_right($0, $1)", AS_INTS },
    [FM_COMPLEX] = { "complex" },
    [FM_WHERE] = { "where", "$0 ? $1 : $2", "$0 ? $1 : $2", "$0 ? $1 : $2" }
};
/* clang-format on */

int fm_operand_count(fm_operation operation)
{
    return operation < FM_ADD ? 1 : operation < FM_WHERE ? 2 : 3;
}

const char *fm_operation_name(fm_operation operation)
{
    return meanings[operation].name;
}

const char *fm_operation_text(fm_operation operation, fm_type type)
{
    const meaning *m = &meanings[operation];
    return type == FM_FLOAT32 ? m->of_floats : type == FM_BOOL ? m->of_bools : m->of_ints;
}

fm_type fm_promote(fm_type a, fm_type b)
{
    static const fm_type widest_first[] = { FM_COMPLEX64, FM_FLOAT32, FM_INT32, FM_UINT32 };
    for (size_t i = 0; i < FM_COUNT(widest_first); i++)
        if (a == widest_first[i] || b == widest_first[i])
            return widest_first[i];
    return FM_BOOL;
}

static fm_term *formula(fm_term_form form, int detail, fm_type type, fm_term *const in[3])
{
    if (fm_count_of(&in[0]->shape) == 0)
        return fm_filled(in[0]->shop, type, &in[0]->shape, 0);
    fm_term *term = fm_new_term(in[0]->shop, form, type, &in[0]->shape);
    term->detail = detail;
    for (int i = 0; i < 3; i++)
        term->in[i] = fm_retain(in[i]);
    return fm_bounded(term);
}

fm_term *fm_checked(fm_term *term, fm_term *is_sound, fm_complaint complaint, fm_term *shown)
{
    return formula(FM_TERM_CHECK, (int)complaint, term->type,
                   (fm_term *[]){ term, is_sound, shown });
}

static bool is_whole(fm_type type)
{
    return type == FM_INT32 || type == FM_UINT32;
}

/* Without 32 bits, a uint cannot wrap. */
static fm_term *not_below_zero(fm_term *term)
{
    if (term->type != FM_UINT32 || term->shop->has_integers)
        return term;
    return fm_checked(term, fm_with(FM_GREATER_EQUAL, term, 0), FM_BAD_WHOLE, NULL);
}

fm_term *fm_converted(fm_term *term, fm_type type)
{
    fm_workshop *shop = term->shop;
    if (term->type == type)
        return term;
    if (term->type == FM_FLOAT32 && is_whole(type) && !shop->has_integers)
        term = fm_checked(term, fm_with(FM_LESS_EQUAL, fm_of(FM_ABS, term), shop->exact_range),
                          FM_BAD_WHOLE, NULL);
    return not_below_zero(formula(FM_TERM_CAST, 0, type, (fm_term *[3]){ term }));
}

fm_term *fm_promoted(fm_term *term, fm_type type)
{
    if (term->type == FM_UINT32 && type == FM_INT32 && term->shop->has_integers)
        term = fm_checked(term, fm_with(FM_LESS_EQUAL, term, INT32_MAX), FM_BAD_SIGNED, NULL);
    return fm_converted(term, type);
}

static fm_type working_type(fm_workshop *shop, fm_operation operation, fm_type type)
{
    const char *text = fm_operation_text(operation, type), *name = fm_operation_name(operation);
    if (!text)
        FM_REFUSE(shop, FM_E_TYPE, "%s does not take %s", name, fm_name_of_type(type));
    type = text == AS_FLOATS  ? FM_FLOAT32
           : text == AS_INTS  ? FM_INT32
           : text == AS_BOOLS ? FM_BOOL
                              : type;
    if (is_whole(type) && !shop->has_integers && strncmp(name, "bitwise", 7) == 0)
        FM_REFUSE(shop, FM_E_UNSUPPORTED, "%s of ints needs profile gl3, and this is %s", name,
                  fm_profile_name(shop->device->profile));
    return type;
}

/* The commonest powers are exact, as in NumPy. NULL for any other. */
static fm_term *simple_power(fm_term *base, double exponent)
{
    if (exponent == 2 || exponent == 3)
        return fm_of_both(FM_MULTIPLY, exponent == 2 ? base : fm_of(FM_SQUARE, base), base);
    if (base->type == FM_FLOAT32 && (exponent == 0.5 || exponent == -1))
        return fm_of(exponent > 0 ? FM_SQRT : FM_RECIPROCAL, base);
    return exponent == 1 ? base : NULL;
}

fm_term *fm_operated(fm_operation operation, fm_term *a, fm_term *b, fm_term *c)
{
    fm_workshop *shop = a->shop;
    fm_term *in[3] = { a, b, c };
    int first = operation == FM_WHERE, count = fm_operand_count(operation);
    fm_type type = FM_BOOL;
    fm_shape shape = a->shape;
    for (int i = first; i < count; i++) {
        if (!in[i])
            FM_REFUSE(shop, FM_E_ARGUMENT, "an operand is missing");
        type = fm_promote(type, in[i]->type);
        shape = fm_common_shape(shop, &shape, &in[i]->shape);
    }
    type = working_type(shop, operation, type);
    for (int i = 0; i < count; i++)
        in[i] = fm_broadcast(fm_promoted(in[i], i < first ? FM_BOOL : type), &shape);

    if (operation == FM_POW) {
        fm_term *simple = b->form == FM_TERM_CONSTANT ? simple_power(in[0], b->number) : NULL;
        if (simple)
            return simple;
        if (type == FM_INT32)
            in[1] = fm_checked(in[1], fm_with(FM_GREATER_EQUAL, in[1], 0), FM_BAD_EXPONENT, NULL);
    }
    fm_term *result = formula(FM_TERM_OPERATION, (int)operation,
                              meanings[operation].gives_bools ? FM_BOOL : type, in);
    return operation == FM_SUBTRACT || operation == FM_NEGATIVE ? not_below_zero(result) : result;
}
