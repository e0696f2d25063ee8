#include "lang/lower/lower.h"

static bool is_set_uniform(const fm_lowering *l, const fm_declaration *d)
{
    if (d->symbol->role != FM_IS_UNIFORM)
        return false;
    const fm_source_uniform *uniform = &l->unit->source->uniforms[d->symbol->number];
    if (!uniform->numbers && !d->initialiser)
        fm_refuse(l->unit, d->name->offset, FM_E_ARGUMENT,
                  "the uniform '%s' has no value. Set it, or give it an initialiser",
                  uniform->name);
    if (uniform->numbers && uniform->count != d->symbol->type->size)
        fm_refuse(l->unit, d->name->offset, FM_E_ARGUMENT,
                  "with these shapes the uniform '%s' takes %d numbers, not %d", uniform->name,
                  d->symbol->type->size, uniform->count);
    return uniform->numbers != NULL;
}

void fm_lower_declaration(fm_lowering *l, const fm_declaration *d)
{
    fm_symbol *symbol = d->symbol;
    if (d->is_function || !d->name || is_set_uniform(l, d))
        return;
    fm_value value = d->initialiser ? fm_lower_expression(l, d->initialiser) : NULL;
    if (!d->may_be_skipped || symbol->role == FM_IS_CONSTANT)
        symbol->variable = fm_new_variable(l, symbol->type, symbol);
    fm_part whole = fm_whole_variable(l, symbol->variable, symbol->type, symbol);
    if (value)
        fm_write(l, &whole, value, d->name);
}

fm_node *fm_has_not_jumped(fm_lowering *l)
{
    const fm_cell *flags[] = { l->returned, l->broke, l->continued };
    fm_node *jumped = fm_truth(l->g, false);
    for (size_t i = 0; i < FM_COUNT(flags); i++)
        if (flags[i])
            jumped = fm_or(l->g, jumped, flags[i]->value);
    return fm_not(l->g, jumped);
}

static void lower_branch(fm_lowering *l, fm_node *condition, const fm_statement *body)
{
    fm_branch branch;
    if (body && fm_begin_branch(l, &branch, condition)) {
        fm_lower_statements(l, body);
        fm_end_branch(l, &branch);
    }
}

static fm_node *matches(fm_lowering *l, fm_node *selector, const fm_expression *label)
{
    return fm_equal(l->g, selector,
                    fm_convert(l->g, *fm_lower_expression(l, label), selector->kind));
}

static void lower_switch(fm_lowering *l, const fm_statement *s)
{
    fm_graph *g = l->g;
    fm_node *selector = *fm_lower_expression(l, s->expression);
    fm_node *has_a_case = fm_truth(g, false), *has_entered = has_a_case;
    for (const fm_statement *part = s->body->body; part; part = part->next) {
        for (const fm_declaration *d = part->declarations; d && part->form == FM_DECLARE;
             d = d->next)
            if (d->symbol && d->symbol->role == FM_IS_CONSTANT)
                fm_lower_declaration(l, d);
            else if (d->symbol && !d->is_function)
                d->symbol->variable = fm_new_variable(l, d->symbol->type, d->symbol);
        if (part->form == FM_CASE && part->expression)
            has_a_case = fm_or(g, has_a_case, matches(l, selector, part->expression));
    }

    fm_cell *outer = l->broke;
    l->broke = FM_NEW(l->unit, l->broke, 1);
    *l->broke = fm_new_flag(l);
    for (const fm_statement *part = s->body->body; part; part = part->next) {
        if (part->form != FM_CASE)
            continue;
        has_entered = fm_or(g, has_entered,
                            part->expression ? matches(l, selector, part->expression)
                                             : fm_not(g, has_a_case));
        lower_branch(l, has_entered, part->next);
    }
    l->broke = outer;
}

static void lower_return(fm_lowering *l, const fm_statement *s)
{
    if (s->expression) {
        fm_value value = fm_lower_expression(l, s->expression);
        fm_part result = fm_whole_variable(l, l->result, l->result_type, NULL);
        fm_write(l, &result, value, s->token);
    }
    fm_set(l, l->returned, fm_truth(l->g, true));
}

static void lower_statement(fm_lowering *l, const fm_statement *s)
{
    switch (s->form) {
    case FM_BLOCK:
        fm_lower_statements(l, s->body);
        break;
    case FM_DECLARE:
        for (const fm_declaration *d = s->declarations; d; d = d->next)
            fm_lower_declaration(l, d);
        break;
    case FM_IF: {
        fm_node *condition = *fm_lower_expression(l, s->expression);
        lower_branch(l, condition, s->body);
        lower_branch(l, fm_not(l->g, condition), s->otherwise);
        break;
    }
    case FM_REPEAT:
    case FM_DO:
        fm_lower_loop(l, s);
        break;
    case FM_SWITCH:
        lower_switch(l, s);
        break;
    case FM_BREAK:
    case FM_CONTINUE:
        fm_set(l, s->form == FM_BREAK ? l->broke : l->continued, fm_truth(l->g, true));
        break;
    case FM_RETURN:
        lower_return(l, s);
        break;
    default:
        if (s->expression)
            fm_lower_expression(l, s->expression);
    }
}

/* After each statement that may jump, the rest is a new branch. They follow one another, and do
 * not nest, however many there are. */
void fm_lower_statements(fm_lowering *l, const fm_statement *s)
{
    fm_branch rest = { fm_truth(l->g, true) };
    for (; s && s->form != FM_CASE && !fm_equals(fm_has_not_jumped(l), false); s = s->next) {
        if (!fm_equals(fm_has_not_jumped(l), true)) {
            fm_end_branch(l, &rest);
            if (!fm_begin_branch(l, &rest, fm_has_not_jumped(l)))
                return;
        }
        fm_descend(l->unit, s->token->offset);
        lower_statement(l, s);
        fm_ascend(l->unit);
    }
    fm_end_branch(l, &rest);
}
