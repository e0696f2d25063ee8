/* Operations on constants, worked out as the device would. */
#include "lang/graph/graph.h"

static double as_kind(fm_kind kind, int64_t bits)
{
    return kind == FM_BOOLEAN  ? (double)(bits & 1)
           : kind == FM_SIGNED ? (double)(int32_t)(uint32_t)bits
                               : (double)(uint32_t)bits;
}

static int64_t of_wholes(fm_op op, int64_t a, int64_t b)
{
    switch (op) {
    case FM_OP_NEGATE:
        return -a;
    case FM_OP_ABS:
        return a < 0 ? -a : a;
    case FM_OP_NOT:
        return ~a;
    case FM_OP_AND:
        return a & b;
    case FM_OP_OR:
        return a | b;
    case FM_OP_XOR:
        return a ^ b;
    case FM_OP_ADD:
        return a + b;
    case FM_OP_SUBTRACT:
        return a - b;
    case FM_OP_MULTIPLY:
        return (uint32_t)((uint64_t)a * (uint64_t)b);
    case FM_OP_QUOTIENT:
        return b ? (uint32_t)a / (uint32_t)b : 0;
    case FM_OP_REMAINDER:
        return b ? (uint32_t)a % (uint32_t)b : 0;
    case FM_OP_MIN:
        return FM_MIN(a, b);
    case FM_OP_MAX:
        return FM_MAX(a, b);
    case FM_OP_SHIFT_LEFT:
        return (uint32_t)a << (b & 31);
    case FM_OP_SHIFT_RIGHT:
        return a >> (b & 31);
    default:
        return a;
    }
}

static double of_reals(const fm_node *node, double a, double b)
{
    const fm_function *function = node->about;
    switch (node->op) {
    case FM_OP_NEGATE:
        return -a;
    case FM_OP_ABS:
        return fabs(a);
    case FM_OP_FLOOR:
        return floor(a);
    case FM_OP_ADD:
        return a + b;
    case FM_OP_SUBTRACT:
        return a - b;
    case FM_OP_MULTIPLY:
        return a * b;
    case FM_OP_DIVIDE:
        return a / b;
    case FM_OP_MIN:
        return a < b || isnan(a) ? a : b;
    case FM_OP_MAX:
        return a > b || isnan(a) ? a : b;
    case FM_OP_CALL:
        return function->of_one ? function->of_one(a) : function->of_two(a, b);
    default:
        return a;
    }
}

bool fm_evaluate(const fm_target *target, const fm_node *node, double *value)
{
    const fm_function *function = node->about;
    if (!node->in[0] || node->op > FM_OP_CALL || node->op == FM_OP_SELECT ||
        (node->op == FM_OP_CALL && !function->of_one && !function->of_two))
        return false;
    for (int i = 0; i < FM_MOST_OPERANDS && node->in[i]; i++)
        if (!fm_is_constant(node->in[i]))
            return false;

    double a = node->in[0]->number, b = node->in[1] ? node->in[1]->number : 0;
    if (node->op == FM_OP_OVERFLOWS)
        *value = fm_find_range(target, node).low;
    else if (node->op >= FM_OP_LESS && node->op <= FM_OP_EQUAL)
        *value = (node->op != FM_OP_EQUAL && a < b) || (node->op != FM_OP_LESS && a == b);
    else if (node->kind == FM_REAL)
        *value = (double)(float)of_reals(node, a, b);
    else /* a float that is too large has been caught, so any number will do */
        *value =
            as_kind(node->kind, of_wholes(node->op, fabs(a) < 0x1p33 ? (int64_t)a : 0, (int64_t)b));
    return true;
}
