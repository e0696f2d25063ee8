/* Operators and conversions on single numbers, each with its check. */
#include <stdio.h>

#include "lang/lower/lower.h"

#define VALUES(...) ((fm_node *[FM_FAULT_VALUES]){ __VA_ARGS__ })

static bool is_ruled_out(const fm_source *source, fm_fault_kind kind)
{
    return source->is_generated && kind != FM_OVERFLOWS && kind != FM_INEXACT_CONSTANT &&
           kind != FM_OUTSIDE_DOMAIN && kind != FM_ASSERTION_FAILS;
}

void fm_check(fm_lowering *l, fm_node *wrong, fm_fault_kind kind, const fm_token *at,
              const char *subject, fm_node *const values[FM_FAULT_VALUES])
{
    if (fm_lies_within(wrong, false, false))
        return;
    if (is_ruled_out(l->unit->source, kind)) {
        fm_assume(l->g, wrong, false);
        return;
    }
    fm_fault *fault = FM_NEW(l->unit, fault, 1);
    *fault = (fm_fault){ kind, at->offset };
    snprintf(fault->subject, sizeof fault->subject, "%s", subject);
    for (int i = 0; i < l->unit->source->input_count; i++)
        if (strcmp(subject, l->unit->source->inputs[i].name) == 0)
            fault->input = i;

    double numbers[FM_FAULT_VALUES] = { 0 };
    for (; fault->value_count < FM_FAULT_VALUES && values[fault->value_count];
         fault->value_count++) {
        fault->value_kinds[fault->value_count] = values[fault->value_count]->kind;
        numbers[fault->value_count] = values[fault->value_count]->number;
    }
    if (l->only_constants) {
        fm_report_fault(l->unit->source, l->unit->target, NULL, fault, numbers, "this constant");
        fm_abandon(l->unit, FM_E_KERNEL);
    }
    fm_make(l->g, (fm_node){ FM_OP_CHECK, .in = { wrong, values[0], values[1], values[2] },
                             .about = fault });
    fm_assume(l->g, wrong, false);
}

fm_node *fm_is_outside(fm_graph *g, fm_node *index, fm_node *length)
{
    return fm_or(g, fm_less(g, index, fm_constant(g, index->kind, 0)),
                 fm_not(g, fm_less(g, index, length)));
}

/* Constants are worked out here, in 32 bits, and so may be too large for an old chip to use. */
fm_node *fm_keep_exact(fm_lowering *l, fm_node *number, const fm_token *at)
{
    fm_interval exact = fm_exact_ints(l->unit->target);
    if (number->kind != FM_SIGNED || l->only_constants ||
        (number->range.low <= exact.high && number->range.high >= exact.low))
        return number;
    fm_check(l, fm_truth(l->g, true), FM_INEXACT_CONSTANT, at, "", VALUES(number));
    return fm_int(l->g, 0);
}

static bool wraps(const fm_lowering *l, const fm_node *number)
{
    return number->kind != FM_SIGNED || l->unit->wraps_ints;
}

static fm_node *checked(fm_lowering *l, fm_op op, const char *operation, fm_node *a, fm_node *b,
                        const fm_token *at)
{
    fm_graph *g = l->g;
    if (wraps(l, a))
        return fm_apply(g, op, a, b);
    if (fm_is_constant(a) && fm_is_constant(b)) {
        double exact = fm_exact_result(op, a->range, b->range).low;
        fm_check(l, fm_truth(g, exact < INT32_MIN || exact > INT32_MAX), FM_OVERFLOWS, at,
                 operation, VALUES(a, b));
        return fm_apply(g, op, a, b);
    }
    a = fm_keep_exact(l, a, at);
    b = fm_keep_exact(l, b, at);
    fm_check(l, fm_make(g, (fm_node){ FM_OP_OVERFLOWS, FM_BOOLEAN, { a, b }, (int)op }),
             FM_OVERFLOWS, at, operation, VALUES(a, b));
    fm_node *result = fm_apply(g, op, a, b);
    fm_narrow(g, result, fm_exact_result(op, a->range, b->range),
              a->follows_launch || b->follows_launch);
    fm_narrow(g, result, fm_exact_ints(l->unit->target), false);
    return result;
}

/* The least int of 32 bits has no opposite. */
static fm_node *is_least_int(fm_lowering *l, fm_node *a)
{
    if (wraps(l, a) || (!l->unit->target->has_integers && !fm_is_constant(a)))
        return fm_truth(l->g, false);
    return fm_equal(l->g, a, fm_int(l->g, INT32_MIN));
}

fm_node *fm_checked_negation(fm_lowering *l, fm_node *a, const fm_token *at)
{
    fm_check(l, is_least_int(l, a), FM_OVERFLOWS, at, "-", VALUES(fm_int(l->g, 0), a));
    return fm_negate(l->g, a);
}

fm_division fm_checked_division(fm_lowering *l, fm_node *a, fm_node *b, bool floors,
                                const fm_token *at)
{
    fm_graph *g = l->g;
    if (!fm_is_constant(a) || !fm_is_constant(b)) {
        a = fm_keep_exact(l, a, at);
        b = fm_keep_exact(l, b, at);
    }
    fm_check(l, fm_equal(g, b, fm_constant(g, b->kind, 0)), FM_DIVIDES_BY_ZERO, at, "", VALUES(a));
    if (!wraps(l, a) && !fm_token_is_among(at, "% %= fm_mod "))
        fm_check(l, fm_and(g, is_least_int(l, a), fm_equal(g, b, fm_int(g, -1))), FM_OVERFLOWS, at,
                 "/", VALUES(a, b));
    return fm_divide_whole(g, a, b, floors);
}

static fm_node *shift(fm_lowering *l, fm_op op, fm_node *a, fm_node *count, const fm_token *at)
{
    fm_check(l, fm_is_outside(l->g, count, fm_constant(l->g, count->kind, 32)), FM_SHIFTS_TOO_FAR,
             at, "", VALUES(count));
    return fm_apply(l->g, op, a, count);
}

fm_node *fm_operate(fm_lowering *l, const char *operation, fm_node *a, fm_node *b,
                    const fm_token *at)
{
    fm_graph *g = l->g;
    bool is_doubled = operation[1] == operation[0], or_equal = operation[1] == '=';
    switch (operation[0]) {
    case '+':
        return checked(l, FM_OP_ADD, operation, a, b, at);
    case '-':
        return checked(l, FM_OP_SUBTRACT, operation, a, b, at);
    case '*':
        return checked(l, FM_OP_MULTIPLY, operation, a, b, at);
    case '/':
        return a->kind == FM_REAL ? fm_divide(g, a, b)
                                  : fm_checked_division(l, a, b, false, at).quotient;
    case '%':
        return fm_checked_division(l, a, b, false, at).remainder;
    case '<':
        return is_doubled ? shift(l, FM_OP_SHIFT_LEFT, a, b, at)
                          : fm_apply(g, or_equal ? FM_OP_AT_MOST : FM_OP_LESS, a, b);
    case '>':
        return is_doubled ? shift(l, FM_OP_SHIFT_RIGHT, a, b, at)
                          : fm_apply(g, or_equal ? FM_OP_AT_MOST : FM_OP_LESS, b, a);
    case '=':
        return fm_equal(g, a, b);
    case '!':
        return fm_not(g, fm_equal(g, a, b));
    case '&':
        return fm_and(g, a, b);
    case '|':
        return fm_or(g, a, b);
    default:
        return fm_apply(g, FM_OP_XOR, a, b);
    }
}

static fm_node *real_to_whole(fm_lowering *l, fm_node *x, fm_kind kind, const fm_token *at)
{
    fm_graph *g = l->g;
    fm_interval held = fm_whole_range(kind);
    fm_node *fits;
    if (l->unit->target->has_integers || fm_is_constant(x)) {
        fits = fm_and(g,
                      kind == FM_UNSIGNED ? fm_less(g, fm_real(g, -1), x)
                                          : fm_at_most(g, fm_real(g, held.low), x),
                      fm_less(g, x, fm_real(g, held.high + 1)));
    } else {
        held = fm_exact_ints(l->unit->target);
        fits = fm_at_most(g, fm_abs(g, x), fm_real(g, held.high));
    }
    fm_check(l, fm_not(g, fits), FM_NO_SUCH_WHOLE, at, fm_scalar_type(kind)->name, VALUES(x));
    fm_node *whole = fm_convert(g, x, kind);
    fm_narrow(g, whole, held, false);
    return whole;
}

fm_node *fm_cast(fm_lowering *l, fm_node *number, fm_kind kind, const fm_token *at)
{
    fm_graph *g = l->g;
    if (number->kind == kind)
        return number;
    if (kind == FM_BOOLEAN)
        return fm_not(g, fm_equal(g, number, fm_constant(g, number->kind, 0)));
    if (number->kind == FM_BOOLEAN)
        return fm_select(g, number, fm_constant(g, kind, 1), fm_constant(g, kind, 0));
    return number->kind == FM_REAL ? real_to_whole(l, number, kind, at)
                                   : fm_convert(g, number, kind);
}
