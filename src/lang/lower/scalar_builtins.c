/* The built-ins that treat each component by itself. */
#include "lang/lower/builtins.h"

#define EACH(name) static fm_node *name(const fm_builtin_call *c, fm_node *const x[3])
#define NUMBER(value) fm_real(c->g, (double)(float)(value))

static bool is_called(const fm_builtin_call *c, const char *names)
{
    return fm_token_is_among(c->e->token, names);
}

/* With no NaN to give, an argument outside the domain is a fault. */
static void check_domain(const fm_builtin_call *c, fm_node *outside, fm_node *argument)
{
    if (!c->l->unit->target->has_infinities)
        fm_check(c->l, outside, FM_OUTSIDE_DOMAIN, c->e->token, fm_spelling(c->e->token),
                 (fm_node *[FM_FAULT_VALUES]){ argument });
}

fm_node *fm_call_library(const fm_builtin_call *c, const char *name, fm_node *a, fm_node *b)
{
    return fm_make(c->g,
                   (fm_node){ FM_OP_CALL, FM_REAL, { a, b }, .about = fm_find_function(name) });
}

EACH(from_library)
{
    const fm_function *function = fm_find_function(fm_spelling(c->e->token));
    if (isfinite(function->least))
        check_domain(c, fm_less(c->g, x[0], NUMBER(function->least)), x[0]);
    if (isfinite(function->most))
        check_domain(c, fm_less(c->g, NUMBER(function->most), x[0]), x[0]);
    return fm_call_library(c, function->name, x[0], NULL);
}

EACH(arc_tangent)
{
    return fm_call_library(c, x[1] ? "atan2" : "atan", x[0], x[1]);
}

EACH(power)
{
    fm_graph *g = c->g;
    for (int times = 2; times <= 4; times++) {
        if (!fm_equals(x[1], times) || fm_is_constant(x[0]))
            continue;
        fm_node *square = fm_multiply(g, x[0], x[0]);
        return times == 2 ? square : fm_multiply(g, square, times == 3 ? x[0] : square);
    }
    check_domain(c, fm_and(g, fm_less(g, x[0], NUMBER(0)), fm_less(g, fm_floor(g, x[1]), x[1])),
                 x[0]);
    return fm_call_library(c, "pow", x[0], x[1]);
}

EACH(modulo)
{
    check_domain(c, fm_equal(c->g, x[1], NUMBER(0)), x[1]);
    return fm_call_library(c, "remainder", x[0], x[1]);
}

EACH(quotient)
{
    return fm_call_library(c, "divide", x[0], x[1]);
}

EACH(angle)
{
    return fm_multiply(c->g, x[0], NUMBER(is_called(c, "radians ") ? M_PI / 180 : 180 / M_PI));
}

EACH(magnitude)
{
    if (x[0]->kind == FM_SIGNED)
        fm_checked_negation(c->l, x[0], c->e->token);
    return fm_abs(c->g, x[0]);
}

EACH(sign)
{
    fm_graph *g = c->g;
    fm_node *zero = fm_constant(g, x[0]->kind, 0), *one = fm_constant(g, x[0]->kind, 1);
    return fm_select(g, fm_less(g, zero, x[0]), one,
                     fm_select(g, fm_less(g, x[0], zero), fm_negate(g, one),
                               x[0]->kind == FM_REAL ? x[0] : zero));
}

EACH(round_down)
{
    return fm_floor(c->g, x[0]);
}

EACH(round_up)
{
    return fm_negate(c->g, fm_floor(c->g, fm_negate(c->g, x[0])));
}

EACH(round_toward_zero)
{
    return fm_select(c->g, fm_less(c->g, x[0], NUMBER(0)), round_up(c, x), round_down(c, x));
}

/* A half goes to the even neighbour, as in NumPy. Adding 0.5 first would itself round. */
EACH(round_to_nearest)
{
    fm_graph *g = c->g;
    fm_node *size = fm_abs(g, x[0]), *below = fm_floor(g, size),
            *rest = fm_subtract(g, size, below);
    fm_node *half = fm_multiply(g, below, NUMBER(0.5));
    fm_node *goes_up = fm_select(g, fm_less(g, fm_floor(g, half), half),
                                 fm_at_most(g, NUMBER(0.5), rest), fm_less(g, NUMBER(0.5), rest));
    fm_node *nearest = fm_select(g, goes_up, fm_add(g, below, NUMBER(1)), below);
    return fm_select(g, fm_less(g, x[0], NUMBER(0)), fm_negate(g, nearest), nearest);
}

EACH(fraction)
{
    return fm_subtract(c->g, x[0], fm_floor(c->g, x[0]));
}

EACH(least)
{
    return fm_min(c->g, x[0], x[1]);
}

EACH(greatest)
{
    return fm_max(c->g, x[0], x[1]);
}

EACH(clamp)
{
    return fm_min(c->g, fm_max(c->g, x[0], x[1]), x[2]);
}

EACH(mix)
{
    fm_graph *g = c->g;
    if (x[2]->kind == FM_BOOLEAN)
        return fm_select(g, x[2], x[1], x[0]);
    return fm_add(g, fm_multiply(g, x[0], fm_subtract(g, NUMBER(1), x[2])),
                  fm_multiply(g, x[1], x[2]));
}

EACH(step)
{
    return fm_select(c->g, fm_less(c->g, x[1], x[0]), NUMBER(0), NUMBER(1));
}

EACH(smooth_step)
{
    fm_graph *g = c->g;
    fm_node *share = fm_divide(g, fm_subtract(g, x[2], x[0]), fm_subtract(g, x[1], x[0]));
    fm_node *t = clamp(c, (fm_node *[]){ share, NUMBER(0), NUMBER(1) });
    return fm_multiply(g, fm_multiply(g, t, t),
                       fm_subtract(g, NUMBER(3), fm_multiply(g, NUMBER(2), t)));
}

EACH(is_special)
{
    fm_graph *g = c->g;
    if (!c->l->unit->target->has_infinities)
        return fm_truth(g, false);
    fm_node *size = fm_abs(g, x[0]);
    return is_called(c, "isnan ") ? fm_not(g, fm_at_most(g, size, NUMBER(HUGE_VAL)))
                                  : fm_equal(g, size, NUMBER(HUGE_VAL));
}

EACH(compare)
{
    const char *operation = is_called(c, "lessThan ")           ? "<"
                            : is_called(c, "lessThanEqual ")    ? "<="
                            : is_called(c, "greaterThan ")      ? ">"
                            : is_called(c, "greaterThanEqual ") ? ">="
                            : is_called(c, "equal ")            ? "=="
                                                                : "!=";
    return fm_operate(c->l, operation, x[0], x[1], c->e->token);
}

EACH(negation)
{
    return fm_not(c->g, x[0]);
}

EACH(product)
{
    return fm_multiply(c->g, x[0], x[1]);
}

EACH(floored)
{
    fm_division division = fm_checked_division(c->l, x[0], x[1], true, c->e->token);
    return is_called(c, "fm_div ") ? division.quotient : division.remainder;
}

EACH(uniform_random)
{
    fm_lowering *l = c->l;
    const fm_target *target = l->unit->target;
    int offset = c->e->token->offset;
    (void)x;
    if (target->mantissa_bits < 24)
        fm_refuse(l->unit, offset, FM_E_UNSUPPORTED,
                  "random numbers need floats of 24 bits, and this chip's have %d. Pass them as an "
                  "input, or use the device 'software'",
                  target->mantissa_bits);
    size_t most = target->has_integers ? INT32_MAX : 1 << 24;
    if (l->unit->launch->outputs->layout.count > most)
        fm_refuse(l->unit, offset, FM_E_RANGE,
                  "under profile %s, at most %zu threads can each have their own random numbers",
                  target->profile, most);
    fm_node *drawn = l->draws.value;
    fm_set(l, &l->draws, fm_operate(l, "+", drawn, fm_constant(c->g, drawn->kind, 1), c->e->token));
    return fm_call_library(c, "draw", fm_thread_index(l), drawn);
}

/* Box and Muller's method, which takes two numbers of the stream. */
EACH(normal_random)
{
    fm_graph *g = c->g;
    fm_node *level = fm_subtract(g, NUMBER(1), uniform_random(c, x));
    fm_node *direction = fm_multiply(g, NUMBER(2 * M_PI), uniform_random(c, x));
    fm_node *square = fm_multiply(g, NUMBER(2), fm_abs(g, fm_call_library(c, "log", level, NULL)));
    fm_node *normal = fm_multiply(g, fm_call_library(c, "sqrt", square, NULL),
                                  fm_call_library(c, "cos", direction, NULL));
    normal->range = (fm_interval){ -6, 6 };
    return normal;
}

EACH(rounded)
{
    return fm_is_constant(x[0]) ? x[0] : fm_call_library(c, "sealed", x[0], NULL);
}

static void assertion(const fm_builtin_call *c, fm_value result)
{
    fm_node *shown[FM_FAULT_VALUES] = { NULL };
    for (int i = 0; i < FM_FAULT_VALUES && c->arguments[i + 1]; i++)
        shown[i] = *c->arguments[i + 1];
    fm_check(c->l, fm_not(c->g, *c->arguments[0]), FM_ASSERTION_FAILS, c->e->token, "", shown);
    *result = fm_truth(c->g, true);
}

static void split_at_point(const fm_builtin_call *c, fm_value result)
{
    fm_part part = fm_find_part(c->l, c->e->first->next);
    fm_value wholes = fm_new_value(c->l, c->size);
    for (int i = 0; i < c->size; i++) {
        fm_node *const x[3] = { c->arguments[0][i] };
        wholes[i] = round_toward_zero(c, x);
        result[i] =
            fm_select(c->g, is_special(c, x), NUMBER(0), fm_subtract(c->g, x[0], wholes[i]));
    }
    fm_write(c->l, &part, wholes, c->e->token);
}

#define EXTREME "III IIi UUU UUu FFF FFf "
#define ORDER "+BII +BUU +BFF "

/* clang-format off */
const fm_builtin fm_scalar_builtins[] = {
    { "sqrt", "FF ", from_library },  { "inversesqrt", "FF ", from_library },
    { "exp", "FF ", from_library },   { "exp2", "FF ", from_library },
    { "expm1", "FF ", from_library }, { "erf", "FF ", from_library },
    { "log", "FF ", from_library },   { "log2", "FF ", from_library },
    { "log1p", "FF ", from_library },
    { "sin", "FF ", from_library },   { "asin", "FF ", from_library },
    { "cos", "FF ", from_library },   { "acos", "FF ", from_library },
    { "tan", "FF ", from_library },   { "atan", "FF FFF ", arc_tangent },
    { "sinh", "FF ", from_library },  { "asinh", "FF ", from_library },
    { "cosh", "FF ", from_library },  { "acosh", "FF ", from_library },
    { "tanh", "FF ", from_library },  { "atanh", "FF ", from_library },
    { "pow", "FFF ", power },         { "mod", "FFF FFf ", modulo },
    { "radians", "FF ", angle },      { "degrees", "FF ", angle },

    { "floor", "FF ", round_down },   { "round", "FF ", round_to_nearest },
    { "ceil", "FF ", round_up },      { "roundEven", "*FF ", round_to_nearest },
    { "fract", "FF ", fraction },     { "trunc", "FF ", round_toward_zero },
    { "modf", "*FFF ", NULL, split_at_point },
    { "isnan", "BF ", is_special },   { "isinf", "BF ", is_special },

    { "abs", "II FF ", magnitude },   { "sign", "II FF ", sign },
    { "min", EXTREME, least },        { "max", EXTREME, greatest },
    { "clamp", "IIII IIii UUUU UUuu FFFF FFff ", clamp },
    { "mix", "FFFF FFFf *FFFB ", mix },
    { "step", "FFF FfF ", step },     { "smoothstep", "FFFF FffF ", smooth_step },

    { "lessThan", ORDER, compare },    { "lessThanEqual", ORDER, compare },
    { "greaterThan", ORDER, compare }, { "greaterThanEqual", ORDER, compare },
    { "equal", ORDER "+BBB ", compare }, { "notEqual", ORDER "+BBB ", compare },
    { "not", "+BB ", negation },       { "matrixCompMult", "MMM ", product },

    { "fm_div", "iii ", floored },    { "fm_mod", "iii ", floored },
    { "fm_min", "iii ", least },      { "fm_max", "iii ", greatest },
    { "fm_abs", "ii ", magnitude },   { "fm_clamp", "iiii ", clamp },
    { "fm_random", "f ", uniform_random }, { "fm_normal", "f ", normal_random },
    { "fm_rounded", "FF ", rounded }, { "fm_divide", "FFF FFf ", quotient },
    { "fm_assert", "bb bbi bbu bbf bbii bbif bbiii ", NULL, assertion },
    { 0 }
};
/* clang-format on */

fm_value fm_lower_builtin(fm_lowering *l, const fm_expression *e)
{
    const fm_builtin *builtin = e->symbol->builtin;
    fm_builtin_call call = { l, l->g, e, .size = e->first ? e->first->type->size : 0 };
    int count = 0, sizes[4];
    for (const fm_expression *given = e->first; given; given = given->next, count++) {
        sizes[count] = given->type->size;
        if (builtin->whole != split_at_point || count == 0)
            call.arguments[count] =
                fm_as_kind(l, fm_lower_expression(l, given), given->type, e->operand_kind);
    }
    fm_value result = fm_new_value(l, e->type->size);
    if (builtin->whole)
        builtin->whole(&call, result);
    for (int i = 0; builtin->each && i < e->type->size; i++) {
        fm_node *x[3] = { NULL };
        for (int j = 0; j < count && call.arguments[j]; j++)
            x[j] = call.arguments[j][i % sizes[j]];
        result[i] = builtin->each(&call, x);
    }
    return result;
}
