/* Each of these says whether the next statement can be reached. */
#include "lang/check/checker.h"

static bool check_statement(fm_checker *c, fm_statement *s);

static bool check_in_scope(fm_checker *c, fm_statement *first)
{
    fm_enter_scope(c);
    bool goes_on = fm_check_statements(c, first);
    fm_leave_scope(c);
    return goes_on;
}

/* Says whether it may be false. */
static bool check_condition(fm_checker *c, fm_expression *e)
{
    if (!e || c->lacks_shapes)
        return false;
    fm_check_value(c, e);
    fm_require_type(c, e, fm_scalar_type(FM_BOOLEAN), "a condition");
    double value;
    return e->depends_on_shapes || !fm_has_known_value(c, e, &value) || value == 0;
}

static bool check_if(fm_checker *c, fm_statement *s)
{
    bool may_skip = check_condition(c, s->expression), goes_on = check_in_scope(c, s->body);
    return (check_in_scope(c, s->otherwise) && may_skip) || goes_on;
}

static bool check_loop(fm_checker *c, fm_statement *s)
{
    const fm_checker outer = *c;
    bool breaks = false, may_end = false;
    fm_enter_scope(c);
    fm_check_statements(c, s->start);
    if (s->declarations)
        fm_check_declaration(c, s->declarations);
    if (s->form == FM_REPEAT)
        may_end = check_condition(c, s->expression);
    if (s->step && !c->lacks_shapes)
        fm_check_expression(c, s->step);

    c->breaks = &breaks;
    c->is_in_loop = true;
    if (s->form == FM_DO) {
        check_in_scope(c, s->body);
        may_end = check_condition(c, s->expression);
    } else {
        fm_check_statements(c, s->body->form == FM_BLOCK ? s->body->body : s->body);
    }
    c->breaks = outer.breaks;
    c->is_in_loop = outer.is_in_loop;
    fm_leave_scope(c);
    return may_end || breaks;
}

/* Its value; infinity for `default`; NaN if that depends on a shape. */
static double check_label(fm_checker *c, fm_statement *label, const fm_value_type *type)
{
    double value = HUGE_VAL;
    if (!label->expression)
        return value;
    if (fm_check_value(c, label->expression) != type || !label->expression->is_constant)
        FM_WRONG(c, label->token, "a case here must be a constant %s", type->name);
    return fm_has_known_value(c, label->expression, &value) ? value : (double)NAN;
}

static bool check_switch(fm_checker *c, fm_statement *s)
{
    const fm_value_type *type = fm_check_value(c, s->expression);
    fm_statement *first = s->body->body;
    if (type->family != FM_SCALAR || !fm_is_whole(type->kind) || (first && first->form != FM_CASE))
        FM_WRONG(c, s->token, "a switch takes an int or a uint, and starts with a case");

    bool *outer = c->breaks, breaks = false, has_default = false, goes_on = true;
    c->breaks = &breaks;
    fm_enter_scope(c);
    for (fm_statement *part = first; part; part = part->next) {
        for (fm_declaration *d = part->declarations; d && part->form == FM_DECLARE; d = d->next)
            d->may_be_skipped = true;
        if (part->form != FM_CASE) {
            goes_on &= check_statement(c, part);
            continue;
        }
        part->label = check_label(c, part, type);
        for (const fm_statement *other = first; other != part; other = other->next) {
            fm_spend(c->unit, 1);
            if (other->form == FM_CASE && other->label == part->label)
                FM_WRONG(c, part->token, "the switch already has this case");
        }
        has_default |= !part->expression;
        goes_on = true;
    }
    fm_leave_scope(c);
    c->breaks = outer;
    return goes_on || breaks || !has_default;
}

static void check_return(fm_checker *c, fm_statement *s)
{
    const fm_value_type *wanted = c->function->type;
    if (!s->expression != (wanted == &fm_void))
        FM_WRONG(c, s->token, "%.80s returns %s", c->function->name->text,
                 s->expression ? "nothing. A kernel assigns its results to the outputs"
                               : wanted->name);
    if (s->expression) {
        fm_check_value(c, s->expression);
        fm_require_type(c, s->expression, wanted, "the result");
    }
}

static bool check(fm_checker *c, fm_statement *s)
{
    switch (s->form) {
    case FM_BLOCK:
        return check_in_scope(c, s->body);
    case FM_DECLARE:
        for (fm_declaration *d = s->declarations; d; d = d->next)
            fm_check_declaration(c, d);
        return true;
    case FM_EVALUATE:
        if (s->expression)
            fm_check_expression(c, s->expression);
        return true;
    case FM_IF:
        return check_if(c, s);
    case FM_REPEAT:
    case FM_DO:
        return check_loop(c, s);
    case FM_SWITCH:
        return check_switch(c, s);
    case FM_CASE:
        FM_WRONG(c, s->token, "%s belongs directly inside a switch", fm_spelling(s->token));
    case FM_BREAK:
    case FM_CONTINUE:
        if (s->form == FM_BREAK ? !c->breaks : !c->is_in_loop)
            FM_WRONG(c, s->token, "%s belongs inside a loop", fm_spelling(s->token));
        *c->breaks |= s->form == FM_BREAK;
        return false;
    case FM_RETURN:
        check_return(c, s);
    }
    return false;
}

static bool check_statement(fm_checker *c, fm_statement *s)
{
    fm_descend(c->unit, s->token->offset);
    bool goes_on = c->lacks_shapes || check(c, s);
    fm_ascend(c->unit);
    return goes_on;
}

bool fm_check_statements(fm_checker *c, fm_statement *first)
{
    bool goes_on = true;
    for (fm_statement *s = first; s; s = s->next)
        goes_on &= check_statement(c, s);
    return goes_on;
}
