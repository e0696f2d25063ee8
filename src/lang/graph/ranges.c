/* Interval arithmetic: what an operation can give, from what its operands can be. */
#include <string.h>

#include "lang/graph/graph.h"

static const fm_interval unknown = { -HUGE_VAL, HUGE_VAL };

fm_interval fm_whole_range(fm_kind kind)
{
    return kind == FM_BOOLEAN    ? (fm_interval){ 0, 1 }
           : kind == FM_SIGNED   ? (fm_interval){ INT32_MIN, INT32_MAX }
           : kind == FM_UNSIGNED ? (fm_interval){ 0, UINT32_MAX }
                                 : unknown;
}

static fm_interval around(double a, double b, double c, double d)
{
    return (fm_interval){ fmin(fmin(a, b), fmin(c, d)), fmax(fmax(a, b), fmax(c, d)) };
}

fm_interval fm_exact_result(fm_op op, fm_interval a, fm_interval b)
{
    if (op == FM_OP_MULTIPLY)
        return around(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
    return op == FM_OP_ADD ? (fm_interval){ a.low + b.low, a.high + b.high }
                           : (fm_interval){ a.low - b.high, a.high - b.low };
}

static fm_interval verdict(bool always, bool never)
{
    return (fm_interval){ always, !never };
}

static fm_interval of_logic(const fm_target *target, const fm_node *node, fm_interval a,
                            fm_interval b)
{
    fm_interval exact = fm_exact_ints(target);
    bool is_rounded = node->in[0]->kind == FM_REAL;
    switch (node->op) {
    case FM_OP_NOT:
        return (fm_interval){ 1 - a.high, 1 - a.low };
    case FM_OP_AND:
        return (fm_interval){ fmin(a.low, b.low), fmin(a.high, b.high) };
    case FM_OP_OR:
        return (fm_interval){ fmax(a.low, b.low), fmax(a.high, b.high) };
    case FM_OP_XOR:
        return a.low == a.high && b.low == b.high ? verdict(a.low != b.low, a.low == b.low)
                                                  : unknown;
    case FM_OP_LESS:
    case FM_OP_AT_MOST: /* which only floats use */
        return verdict(a.high<b.low, a.low> b.high || (a.low == b.high && !is_rounded));
    case FM_OP_EQUAL:
        return verdict(!is_rounded && a.low == b.high && a.high == b.low,
                       a.high < b.low || a.low > b.high);
    case FM_OP_OVERFLOWS:
        a = fm_exact_result((fm_op)node->detail, a, b);
        return verdict(a.high < exact.low || a.low > exact.high,
                       a.low >= exact.low && a.high <= exact.high);
    default:
        return unknown;
    }
}

/* The size of the least int is that int again, and counts as 2^31. */
static fm_interval as_size(fm_interval a)
{
    return a.low < 0 ? (fm_interval){ 0, 0x1p31 } : a;
}

static double all_ones_over(double number)
{
    return number < 1 ? 0 : ldexp(2, ilogb(number)) - 1;
}

static fm_interval of_call(const fm_function *function, const fm_node *argument)
{
    if (strcmp(function->name, "draw") == 0)
        return (fm_interval){ 0, 1 };
    if (fm_is_finite(argument) && (function->of_one == sin || function->of_one == cos))
        return (fm_interval){ -1.01, 1.01 };
    return unknown;
}

static fm_interval of_numbers(const fm_node *node, fm_interval a, fm_interval b)
{
    switch (node->op) {
    case FM_OP_NEGATE:
        return (fm_interval){ -a.high, -a.low };
    case FM_OP_ABS:
        return (fm_interval){ fmax(0, fmax(a.low, -a.high)), fmax(-a.low, a.high) };
    case FM_OP_FLOOR:
        return (fm_interval){ floor(a.low), floor(a.high) };
    case FM_OP_CONVERT:
        return node->kind == FM_REAL ? a : (fm_interval){ trunc(a.low), trunc(a.high) };
    case FM_OP_AND:
        return a.low < 0 && b.low < 0 ? unknown
                                      : (fm_interval){ 0, fmin(as_size(a).high, as_size(b).high) };
    case FM_OP_OR:
    case FM_OP_XOR:
        return a.low < 0 || b.low < 0 ? unknown
                                      : (fm_interval){ 0, all_ones_over(fmax(a.high, b.high)) };
    case FM_OP_ADD:
    case FM_OP_SUBTRACT:
    case FM_OP_MULTIPLY:
        return fm_exact_result(node->op, a, b);
    case FM_OP_DIVIDE:
        return b.low <= 0x1p-60 && b.high >= -0x1p-60
                   ? unknown
                   : around(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high);
    case FM_OP_QUOTIENT:
        return (fm_interval){ floor(as_size(a).low / fmax(1, as_size(b).high)),
                              floor(as_size(a).high / fmax(1, b.low)) };
    case FM_OP_REMAINDER:
        return (fm_interval){ 0, fmin(as_size(a).high, fmax(0, as_size(b).high - 1)) };
    case FM_OP_MIN:
        return (fm_interval){ fmin(a.low, b.low), fmin(a.high, b.high) };
    case FM_OP_MAX:
        return (fm_interval){ fmax(a.low, b.low), fmax(a.high, b.high) };
    case FM_OP_SHIFT_LEFT:
    case FM_OP_SHIFT_RIGHT: {
        double way = node->op == FM_OP_SHIFT_LEFT ? 1 : -1;
        b = (fm_interval){ exp2(way * fmax(0, fmin(b.low, 31))),
                           exp2(way * fmax(0, fmin(b.high, 31))) };
        a = fm_exact_result(FM_OP_MULTIPLY, a, b);
        return (fm_interval){ floor(a.low), floor(a.high) };
    }
    default:
        return unknown;
    }
}

static fm_interval unrounded_range(const fm_target *target, const fm_node *node)
{
    if (node->op > FM_OP_CALL)
        return unknown;
    if (node->op == FM_OP_CALL)
        return of_call(node->about, node->in[0]);
    fm_interval a = node->in[0]->range, b = node->in[1] ? node->in[1]->range : a;
    if (node->op == FM_OP_SELECT) {
        fm_interval c = node->in[2]->range;
        return a.low == 1 ? b : a.high == 0 ? c : around(b.low, b.high, c.low, c.high);
    }
    if (!isfinite(a.low + a.high + b.low + b.high))
        return unknown;
    return node->kind == FM_BOOLEAN ? of_logic(target, node, a, b) : of_numbers(node, a, b);
}

fm_interval fm_find_range(const fm_target *target, const fm_node *node)
{
    fm_interval range = unrounded_range(target, node), whole = fm_whole_range(node->kind);
    if (node->kind == FM_REAL) {
        /* Room for any chip's rounding, and for small numbers that it takes for 0. */
        const double slack = 0x1p-12, tiny = 0x1p-60;
        range.low = range.low > 0 && range.low < tiny ? 0 : range.low - fabs(range.low) * slack;
        range.high =
            range.high < 0 && range.high > -tiny ? 0 : range.high + fabs(range.high) * slack;
        return fmax(-range.low, range.high) < 1 / tiny ? range : unknown;
    }
    return range.low >= whole.low && range.high <= whole.high ? range : whole;
}
