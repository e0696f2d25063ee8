#include "lang/lower/builtins.h"

fm_value fm_as_kind(fm_lowering *l, fm_value value, const fm_value_type *type, fm_kind kind)
{
    if (kind != FM_REAL || !fm_is_basic(type) || !fm_is_whole(type->kind))
        return value;
    fm_value reals = fm_new_value(l, type->size);
    for (int i = 0; i < type->size; i++)
        reals[i] = fm_convert(l->g, value[i], FM_REAL);
    return reals;
}

static fm_value single(fm_lowering *l, fm_node *number)
{
    fm_value value = fm_new_value(l, 1);
    *value = number;
    return value;
}

static fm_value unary(fm_lowering *l, const fm_expression *e)
{
    fm_value operand = fm_lower_expression(l, e->first), value = fm_new_value(l, e->type->size);
    for (int i = 0; i < e->type->size; i++)
        value[i] = fm_operation_is(e, "+ ")   ? operand[i]
                   : fm_operation_is(e, "- ") ? fm_checked_negation(l, operand[i], e->token)
                                              : fm_not(l->g, operand[i]);
    return value;
}

/* A vector is a row on the left, and a column on the right. */
static fm_value matrix_product(fm_lowering *l, const fm_expression *e, fm_value a, fm_value b)
{
    int inner = e->first->type->length, rows = e->first->type->size / inner;
    fm_value value = fm_new_value(l, e->type->size);
    for (int i = 0; i < e->type->size; i++) {
        for (int k = 0; k < inner; k++) {
            fm_node *term = fm_multiply(l->g, a[k * rows + i % rows], b[i / rows * inner + k]);
            value[i] = k ? fm_add(l->g, value[i], term) : term;
        }
    }
    return value;
}

static fm_value equality(fm_lowering *l, const fm_expression *e, fm_value a, fm_value b)
{
    fm_node *all = fm_truth(l->g, true);
    for (int i = 0; i < e->first->type->size; i++)
        all = fm_and(l->g, all, fm_equal(l->g, a[i], b[i]));
    return single(l, fm_operation_is(e, "== ") ? all : fm_not(l->g, all));
}

/* For a binary expression, or an assignment such as +=. */
static fm_value combine(fm_lowering *l, const fm_expression *e, fm_value a, fm_value b)
{
    const fm_value_type *left = e->first->type, *right = e->first->next->type;
    a = fm_as_kind(l, a, left, e->operand_kind);
    b = fm_as_kind(l, b, right, e->operand_kind);
    if (fm_operation_is(e, "== != "))
        return equality(l, e, a, b);
    if (fm_operation_is(e, "* ") && left->size > 1 && right->size > 1 &&
        (left->family == FM_MATRIX || right->family == FM_MATRIX))
        return matrix_product(l, e, a, b);
    fm_value value = fm_new_value(l, e->type->size);
    for (int i = 0; i < e->type->size; i++)
        value[i] = fm_operate(l, e->operation, a[i % left->size], b[i % right->size], e->token);
    return value;
}

/* NULL if the condition never holds. */
static fm_value lower_if(fm_lowering *l, fm_node *condition, const fm_expression *e, fm_kind kind)
{
    fm_branch branch;
    if (!fm_begin_branch(l, &branch, condition))
        return NULL;
    fm_value value = fm_as_kind(l, fm_lower_expression(l, e), e->type, kind);
    for (int i = 0; i < e->type->size && !fm_is_constant(branch.condition); i++)
        value[i] = fm_keep_exact(l, value[i], e->token);
    fm_end_branch(l, &branch);
    return value;
}

static fm_value short_circuit(fm_lowering *l, const fm_expression *e, fm_node *left)
{
    bool is_or = fm_operation_is(e, "|| ");
    fm_value right = lower_if(l, is_or ? fm_not(l->g, left) : left, e->first->next, FM_BOOLEAN);
    return single(l, right ? fm_apply(l->g, is_or ? FM_OP_OR : FM_OP_AND, left, *right) : left);
}

static fm_value binary(fm_lowering *l, const fm_expression *whole)
{
    const fm_expression *e = fm_leftmost(whole);
    fm_value value = fm_lower_expression(l, e);
    while (e != whole) {
        e = e->outer;
        if (fm_operation_is(e, "&& || "))
            value = short_circuit(l, e, *value);
        else if (fm_operation_is(e, ", "))
            value = fm_lower_expression(l, e->first->next);
        else
            value = combine(l, e, value, fm_lower_expression(l, e->first->next));
    }
    return value;
}

static fm_value choice(fm_lowering *l, const fm_expression *e)
{
    fm_node *condition = *fm_lower_expression(l, e->first);
    fm_value yes = lower_if(l, condition, e->first->next, e->type->kind);
    fm_value no = lower_if(l, fm_not(l->g, condition), e->first->next->next, e->type->kind);
    for (int i = 0; yes && no && i < e->type->size; i++)
        yes[i] = fm_select(l->g, condition, yes[i], no[i]);
    return yes ? yes : no;
}

static fm_value assignment(fm_lowering *l, const fm_expression *e)
{
    fm_part part = fm_find_part(l, e->first);
    fm_value given = fm_lower_expression(l, e->first->next), value = given;
    if (*e->operation)
        value = combine(l, e, fm_read(l, &part), given);
    fm_write(l, &part, value, e->token);
    return *e->operation ? value : fm_as_kind(l, given, e->first->next->type, e->type->kind);
}

static fm_value counter(fm_lowering *l, const fm_expression *e)
{
    fm_part part = fm_find_part(l, e->first);
    fm_value before = fm_read(l, &part), after = fm_new_value(l, e->type->size);
    for (int i = 0; i < e->type->size; i++)
        after[i] =
            fm_operate(l, e->operation, before[i], fm_constant(l->g, e->type->kind, 1), e->token);
    fm_write(l, &part, after, e->token);
    return e->is_postfix ? before : after;
}

/* From one number, which goes on the diagonal, or from another matrix. */
static fm_value fill_matrix(fm_lowering *l, const fm_expression *e)
{
    const fm_value_type *given = e->first->type;
    fm_value from = fm_lower_expression(l, e->first), value = fm_new_value(l, e->type->size);
    fm_node *diagonal = given->size == 1 ? fm_cast(l, *from, FM_REAL, e->token) : fm_real(l->g, 1);
    for (int i = 0; i < e->type->size; i++) {
        int column = i / e->type->element->size, row = i % e->type->element->size;
        if (column < given->length && row < given->element->size)
            value[i] = from[column * given->element->size + row];
        else
            value[i] = column == row ? diagonal : fm_real(l->g, 0);
    }
    return value;
}

static fm_value construct(fm_lowering *l, const fm_expression *e)
{
    const fm_value_type *type = e->type;
    if (type->family == FM_MATRIX && !e->first->next && e->first->type->family != FM_VECTOR)
        return fill_matrix(l, e);
    fm_value value = fm_new_value(l, type->size);
    const fm_member *member = type->members;
    int count = 0;
    for (const fm_expression *part = e->first; part; part = part->next) {
        fm_value given = fm_as_kind(l, fm_lower_expression(l, part), part->type,
                                    member ? member->type->kind : type->kind);
        for (int i = 0; i < part->type->size && count < type->size; i++)
            value[count++] =
                fm_is_basic(type) ? fm_cast(l, given[i], type->kind, e->token) : given[i];
        member = member ? member->next : NULL;
    }
    while (count < type->size)
        value[count++] = *value;
    return value;
}

fm_value fm_call_function(fm_lowering *l, const fm_symbol *function, fm_value *arguments)
{
    const fm_lowering caller = *l;
    for (const fm_declaration *d = function->function->parameters; d; d = d->next, arguments++) {
        d->symbol->variable = fm_new_variable(l, d->symbol->type, d->symbol);
        fm_part whole = fm_whole_variable(l, d->symbol->variable, d->symbol->type, d->symbol);
        if (fm_is_copied_in(d))
            fm_write(l, &whole, *arguments, d->written->token);
    }
    fm_cell *returned = FM_NEW(l->unit, returned, 1);
    *returned = fm_new_flag(l);
    l->returned = returned;
    l->broke = l->continued = NULL;
    l->result_type = function->type;
    l->result = fm_new_variable(l, function->type, NULL);
    fm_lower_statements(l, function->function->body);

    fm_part result = fm_whole_variable(l, l->result, function->type, NULL);
    l->returned = caller.returned, l->broke = caller.broke, l->continued = caller.continued;
    l->result = caller.result, l->result_type = caller.result_type;
    return fm_read(l, &result);
}

static fm_value call(fm_lowering *l, const fm_expression *e)
{
    const fm_declaration *parameters = e->symbol->function->parameters, *d = parameters;
    int count = 0;
    for (const fm_expression *argument = e->first; argument; argument = argument->next)
        count++;
    fm_value *values = FM_NEW(l->unit, values, count);
    fm_part *parts = FM_NEW(l->unit, parts, count);
    int i = 0;
    for (const fm_expression *argument = e->first; argument;
         argument = argument->next, d = d->next, i++) {
        if (fm_is_copied_out(d))
            parts[i] = fm_find_part(l, argument);
        if (fm_is_copied_in(d))
            values[i] =
                fm_is_copied_out(d) ? fm_read(l, &parts[i]) : fm_lower_expression(l, argument);
    }
    fm_value result = fm_call_function(l, e->symbol, values);
    for (i = 0, d = parameters; d; d = d->next, i++) {
        fm_part whole = fm_whole_variable(l, d->symbol->variable, d->symbol->type, d->symbol);
        if (fm_is_copied_out(d))
            fm_write(l, &parts[i], fm_read(l, &whole), e->token);
    }
    return result;
}

static fm_value lower(fm_lowering *l, const fm_expression *e)
{
    switch (e->form) {
    case FM_LITERAL:
        return single(l, fm_constant(l->g, e->type->kind, e->number));
    case FM_LENGTH:
        return single(l, fm_int(l->g, e->first->type->length));
    case FM_UNARY:
        return unary(l, e);
    case FM_BINARY:
        return binary(l, e);
    case FM_ASSIGN:
        return assignment(l, e);
    case FM_COUNTER:
        return counter(l, e);
    case FM_CHOICE:
        return choice(l, e);
    case FM_CALL:
        return e->symbol->role == FM_IS_TYPE       ? construct(l, e)
               : e->symbol->role == FM_IS_FUNCTION ? call(l, e)
               : e->symbol->role == FM_IS_BUILTIN  ? fm_lower_builtin(l, e)
                                                   : single(l, fm_lower_read(l, e));
    default: {
        fm_part part = fm_find_part(l, e);
        return fm_read(l, &part);
    }
    }
}

fm_value fm_lower_expression(fm_lowering *l, const fm_expression *e)
{
    fm_spend(l->unit, 1);
    fm_descend(l->unit, e->token->offset);
    fm_value value = lower(l, e);
    fm_ascend(l->unit);
    return value;
}
