#include "lang/lower/survey.h"

#include "lang/lower/builtins.h"

fm_loop_survey fm_start_survey(fm_lowering *l)
{
    l->mark += 2;
    return (fm_loop_survey){ l, .mark = l->mark };
}

fm_increment fm_as_increment(const fm_expression *e)
{
    if ((e->form != FM_COUNTER && e->form != FM_ASSIGN) || e->first->form != FM_NAME)
        return (fm_increment){ NULL };
    const fm_expression *sum = *e->operation ? e : e->first->next;
    if ((sum != e && sum->form != FM_BINARY) || !fm_operation_is(sum, "+ - ") ||
        sum->first->form != FM_NAME || sum->first->symbol != e->first->symbol)
        return (fm_increment){ NULL };
    return (fm_increment){ e->first->symbol, sum->first->next, *sum->operation == '+' ? 1 : -1 };
}

/* `by` is the assignment, or NULL for an `out` argument. */
static void note_change(fm_loop_survey *s, const fm_expression *target, const fm_expression *by)
{
    while (target->form != FM_NAME)
        target = target->first;
    fm_symbol *symbol = target->symbol;
    if (symbol->mark == s->mark + 1)
        return;
    fm_interval *change = &symbol->variable->change;
    if (symbol->mark != s->mark) {
        symbol->mark = s->mark;
        *change = (fm_interval){ 0, 0 };
        fm_append(s->l->unit, &s->changed, symbol->variable);
    }
    fm_increment increment = by ? fm_as_increment(by) : (fm_increment){ NULL };
    if (!increment.variable || (increment.amount && increment.amount->form != FM_LITERAL)) {
        *change = (fm_interval){ -HUGE_VAL, HUGE_VAL };
        return;
    }
    double added = increment.sign * (increment.amount ? increment.amount->number : 1);
    *(added < 0 ? &change->low : &change->high) +=
        s->loops || s->calls ? copysign(HUGE_VAL, added) : added;
}

static void note_call(fm_loop_survey *s, const fm_expression *call)
{
    if (call->symbol->role == FM_IS_FUNCTION) {
        const fm_expression *argument = call->first;
        for (const fm_declaration *d = call->symbol->function->parameters; d; d = d->next) {
            if (fm_is_copied_out(d))
                note_change(s, argument, NULL);
            argument = argument->next;
        }
        fm_survey_function(s, call->symbol);
    } else if (call->symbol->role == FM_IS_BUILTIN) {
        s->draws |= fm_draws_random_numbers(call->symbol->builtin);
        if (fm_token_is(call->token, "modf"))
            note_change(s, call->first->next, NULL);
    }
}

void fm_survey_expression(fm_loop_survey *s, const fm_expression *e)
{
    for (; e; e = e->first) {
        fm_spend(s->l->unit, 1);
        fm_descend(s->l->unit, e->token->offset);
        if (e->form == FM_ASSIGN || e->form == FM_COUNTER)
            note_change(s, e->first, e);
        else if (e->form == FM_CALL)
            note_call(s, e);
        else if (e->form == FM_NAME)
            e->symbol->read_mark = s->mark;
        for (const fm_expression *other = e->first; other && other->next; other = other->next)
            fm_survey_expression(s, other->next);
        fm_ascend(s->l->unit);
    }
}

void fm_survey_declarations(fm_loop_survey *s, const fm_declaration *first)
{
    for (const fm_declaration *d = first; d; d = d->next) {
        fm_survey_expression(s, d->initialiser);
        if (d->symbol && !d->is_function)
            d->symbol->mark = s->mark + 1;
    }
}

void fm_survey_statements(fm_loop_survey *s, const fm_statement *first)
{
    for (const fm_statement *statement = first; statement; statement = statement->next) {
        bool repeats = statement->form == FM_REPEAT || statement->form == FM_DO;
        fm_spend(s->l->unit, 1);
        fm_descend(s->l->unit, statement->token->offset);
        s->returns |= statement->form == FM_RETURN && !s->calls;
        s->loops += repeats;
        fm_survey_statements(s, statement->start);
        fm_survey_declarations(s, statement->declarations);
        fm_survey_expression(s, statement->expression);
        fm_survey_expression(s, statement->step);
        fm_survey_statements(s, statement->body);
        fm_survey_statements(s, statement->otherwise);
        s->loops -= repeats;
        fm_ascend(s->l->unit);
    }
}

void fm_survey_function(fm_loop_survey *s, fm_symbol *function)
{
    if (function->mark == s->mark + 1)
        return;
    function->mark = s->mark + 1;
    s->calls++;
    fm_survey_declarations(s, function->function->parameters);
    fm_survey_statements(s, function->function->body);
    s->calls--;
}

bool fm_is_invariant(const fm_loop_survey *s, const fm_expression *e)
{
    for (; e; e = e->first) {
        const fm_symbol *symbol = e->form == FM_NAME || e->form == FM_CALL ? e->symbol : NULL;
        if (e->form == FM_ASSIGN || e->form == FM_COUNTER)
            return false;
        if (symbol && (symbol->mark == s->mark || symbol->role == FM_IS_FUNCTION ||
                       (symbol->builtin && (fm_draws_random_numbers(symbol->builtin) ||
                                            fm_token_is(e->token, "modf")))))
            return false;
        for (const fm_expression *other = e->first; other && other->next; other = other->next)
            if (!fm_is_invariant(s, other->next))
                return false;
    }
    return true;
}
