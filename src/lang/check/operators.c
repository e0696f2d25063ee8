/* Which types each operator takes, and what it gives. */
#include "lang/check/checker.h"

static const char on_bits[] = "& | ^ ~ << >> ";

static bool is_numeric(const fm_value_type *type)
{
    return fm_is_basic(type) && type->kind != FM_BOOLEAN;
}

static const fm_value_type *as_kind(const fm_value_type *type, fm_kind kind)
{
    return type->family == FM_MATRIX ? type : fm_vector_type(kind, type->size);
}

static const fm_value_type *of_matrix_product(const fm_value_type *a, const fm_value_type *b)
{
    if (a->length != (b->family == FM_MATRIX ? b->element->size : b->size))
        return NULL;
    if (a->family != FM_MATRIX)
        return fm_vector_type(FM_REAL, b->length);
    return b->family == FM_MATRIX ? fm_matrix_type(b->length, a->element->size) : a->element;
}

static const fm_value_type *of_arithmetic(const fm_expression *e, const fm_value_type *a,
                                          const fm_value_type *b)
{
    if (!is_numeric(a) || !is_numeric(b) || (a->kind != b->kind && e->operand_kind != FM_REAL))
        return NULL;
    a = as_kind(a, e->operand_kind);
    b = as_kind(b, e->operand_kind);
    if (a->size == 1 || b->size == 1)
        return a->size == 1 ? b : a;
    if (fm_operation_is(e, "* ") && (a->family == FM_MATRIX || b->family == FM_MATRIX))
        return of_matrix_product(a, b);
    return a == b ? a : NULL;
}

/* NULL if it does not take them. */
static const fm_value_type *of_binary(const fm_expression *e, const fm_value_type *a,
                                      const fm_value_type *b)
{
    const fm_value_type *truth = fm_scalar_type(FM_BOOLEAN);
    bool are_whole = is_numeric(a) && is_numeric(b) && e->operand_kind != FM_REAL;
    if (fm_operation_is(e, "+ - * / "))
        return of_arithmetic(e, a, b);
    if (fm_operation_is(e, "< > <= >= "))
        return a->size == 1 && b->size == 1 && of_arithmetic(e, a, b) ? truth : NULL;
    if (fm_operation_is(e, "== != "))
        return fm_converts_to(a, b) || fm_converts_to(b, a) ? truth : NULL;
    if (fm_operation_is(e, "&& || ^^ "))
        return a == truth && b == truth ? truth : NULL;
    if (fm_operation_is(e, "<< >> "))
        return are_whole && (b->size == 1 || b->size == a->size) ? a : NULL;
    return are_whole ? of_arithmetic(e, a, b) : NULL;
}

static const fm_value_type *check_unary(fm_checker *c, const fm_expression *e)
{
    const fm_value_type *type = e->first->type;
    bool fits = fm_operation_is(e, "! ")   ? type == fm_scalar_type(FM_BOOLEAN)
                : fm_operation_is(e, "~ ") ? is_numeric(type) && type->kind != FM_REAL
                                           : is_numeric(type);
    if (!fits)
        FM_WRONG(c, e->token, "%s does not take a %s", fm_spelling(e->token), type->name);
    return type;
}

static const fm_value_type *check_binary(fm_checker *c, fm_expression *e)
{
    fm_expression *left = e->first, *right = left->next;
    if (fm_operation_is(e, "% ") || (e->form == FM_ASSIGN && left->type->kind == FM_SIGNED)) {
        fm_make_whole(left);
        fm_make_whole(right);
    }
    e->operand_kind = right->type->kind == FM_REAL ? FM_REAL : left->type->kind;
    const fm_value_type *type = of_binary(e, left->type, right->type);
    if (!type)
        FM_WRONG(c, e->token, "%s does not take %s and %s%s", fm_spelling(e->token),
                 left->type->name, right->type->name,
                 fm_operation_is(e, "% ") && e->operand_kind == FM_REAL
                     ? ". For floats, use mod(a, b)"
                 : left->type->family == FM_SCALAR && right->type->family == FM_SCALAR
                     ? ". Convert one of them"
                     : "");
    if (e->form == FM_ASSIGN && type != left->type)
        FM_WRONG(c, e->token, "this gives %s, which does not fit in %s", type->name,
                 left->type->name);
    for (fm_expression *operand = left; operand && e->operand_kind == FM_REAL;
         operand = operand->next)
        fm_expect_real(c, operand);
    return type;
}

const fm_value_type *fm_check_operator(fm_checker *c, fm_expression *e)
{
    if (c->unit->version < 130 && fm_operation_is(e, on_bits))
        FM_WRONG(c, e->token,
                 "GLSL 1.20 has no %s. For operators on bits, start the kernel with #version 130%s",
                 fm_spelling(e->token), fm_operation_is(e, "^ ") ? "; for a power, use pow" : "");
    if (e->form == FM_ASSIGN || e->form == FM_COUNTER)
        fm_require_changeable(c, e->first);
    if (!e->first->next)
        return check_unary(c, e);
    if (fm_operation_is(e, ", "))
        return e->first->next->type;
    if (*e->operation)
        return check_binary(c, e);
    fm_require_type(c, e->first->next, e->first->type, "this value");
    return e->first->type;
}
