/* Loops. One that merely counts is given its length beforehand, which bounds its counter and lets
 * neighbouring threads go through it in step. Any other runs until it breaks. */
#include "lang/lower/survey.h"

typedef struct carried {
    fm_cell *cell;
    fm_node *node;
} carried;

typedef struct loop {
    fm_lowering *l;
    const fm_token *token;
    fm_loop_survey survey;

    /* If it counts: the counter is first + step * turn, up to `last`. */
    fm_node *turns, *first, *step, *last;

    fm_list carried;
    int changes_before;
    fm_node *is_running;
    fm_cell *outer_broke, *outer_continued;
} loop;

static void carry(loop *p, fm_cell *cell, fm_interval change)
{
    fm_lowering *l = p->l;
    fm_node *initial = fm_settled(l->g, cell->value);
    fm_interval range = fm_whole_range(initial->kind);
    if (initial->kind == FM_SIGNED) {
        double turns = fmax(1, l->g->region->turns.high);
        fm_interval reached = { initial->range.low + (change.low < 0 ? turns * change.low : 0),
                                initial->range.high + (change.high > 0 ? turns * change.high : 0) };
        range = fm_exact_ints(l->unit->target);
        bool may_wrap =
            l->unit->wraps_ints && (reached.low < range.low || reached.high > range.high);
        if (!may_wrap && reached.low <= range.high && reached.high >= range.low)
            range = (fm_interval){ fmax(range.low, reached.low), fmin(range.high, reached.high) };
    }
    carried *c = FM_NEW(l->unit, c, 1);
    *c = (carried){ cell, fm_carry(l->g, initial, range) };
    c->node->follows_launch = initial->follows_launch || (p->turns && p->turns->follows_launch);
    fm_append(l->unit, &p->carried, c);
    fm_set(l, cell, c->node);
}

static void carry_variable(loop *p, fm_variable *variable, fm_interval change)
{
    for (int i = 0; i < variable->cell_count; i++)
        carry(p, &variable->cells[i], change);
}

static void begin_loop(loop *p)
{
    const fm_interval any_change = { -HUGE_VAL, HUGE_VAL };
    fm_lowering *l = p->l;
    fm_region *region = fm_open_region(l->g, FM_LOOP, p->turns);
    p->changes_before = l->changes.count;
    region->offset = p->token->offset;
    region->turns = p->turns ? p->turns->range : (fm_interval){ 0, HUGE_VAL };
    p->is_running = fm_carry(l->g, fm_truth(l->g, true), fm_whole_range(FM_BOOLEAN));
    p->is_running->name = "running";
    for (int i = 0; i < p->survey.changed.count; i++) {
        fm_variable *variable = p->survey.changed.items[i];
        carry_variable(p, variable, variable->change);
    }
    if (p->survey.draws)
        carry(p, &l->draws, (fm_interval){ 0, HUGE_VAL });
    if (p->survey.returns) {
        carry_variable(p, l->result, any_change);
        carry(p, l->returned, any_change);
        fm_set(l, l->returned, fm_truth(l->g, false));
    }
    fm_continue_while(l->g, p->is_running);

    p->outer_broke = l->broke, p->outer_continued = l->continued;
    l->broke = FM_NEW(l->unit, l->broke, 2);
    l->continued = l->broke + 1;
    *l->broke = *l->continued = fm_new_flag(l);
}

static void end_loop(loop *p)
{
    fm_lowering *l = p->l;
    p->is_running->in[1] = fm_has_not_jumped(l);
    l->g->region->may_end_early = !fm_equals(p->is_running->in[1], true);
    for (int i = 0; i < p->carried.count; i++) {
        const carried *c = p->carried.items[i];
        c->node->in[1] = c->cell->value;
    }
    fm_close_region(l->g);
    fm_undo_changes(l, p->changes_before); /* only what the loop carries outlives it */
    for (int i = 0; i < p->carried.count; i++) {
        const carried *c = p->carried.items[i];
        fm_set(l, c->cell, c->node);
    }
    l->broke = p->outer_broke, l->continued = p->outer_continued;
}

/* The counter's value in this iteration. It may outgrow an old chip's ints, unless it is read. */
static fm_node *count(loop *p, bool is_read)
{
    fm_lowering *l = p->l;
    fm_graph *g = l->g;
    fm_node *turn = fm_make(g, (fm_node){ FM_OP_TURN, FM_SIGNED,
                                          .range = { 0, fmax(0, p->turns->range.high - 1) },
                                          .follows_launch = p->turns->follows_launch });
    fm_node *value =
        fm_add(g, p->first, fm_multiply(g, fm_convert(g, turn, p->first->kind), p->step));
    fm_node *low = p->step->range.low > 0 ? p->first : p->last,
            *high = low == p->last ? p->first : p->last;
    fm_narrow(g, value, (fm_interval){ low->range.low, high->range.high },
              low->follows_launch || high->follows_launch);
    double limit = l->unit->target->exact_range;
    if (is_read && !l->unit->target->has_integers && !fm_lies_within(value, -limit, limit))
        fm_check(l, fm_at_most(g, fm_int(g, limit), fm_abs(g, value)), FM_OVERFLOWS, p->token, "+",
                 (fm_node *[FM_FAULT_VALUES]){ value, p->step });
    return value;
}

/* for (...; i < bound; i += amount), or downward. */
static bool has_counting_form(loop *p, const fm_statement *s, fm_increment increment)
{
    const fm_expression *test = s->expression, *amount = increment.amount;
    if (!increment.variable || !test || test->form != FM_BINARY || test->first->form != FM_NAME ||
        test->first->symbol != increment.variable || !fm_is_whole(test->operand_kind) ||
        !fm_operation_is(test, increment.sign > 0 ? "< <= " : "> >= "))
        return false;
    if (increment.variable->mark == p->survey.mark ||
        (increment.sign < 0 && test->operand_kind == FM_UNSIGNED))
        return false;
    fm_survey_expression(&p->survey, s->step);
    return fm_is_invariant(&p->survey, test->first->next) &&
           (!amount || amount->is_constant ||
            (amount->form == FM_NAME && fm_is_invariant(&p->survey, amount)));
}

/* Only if none of the arithmetic here can overflow. */
static void find_length(loop *p, const fm_statement *s, fm_increment increment)
{
    fm_lowering *l = p->l;
    fm_graph *g = l->g;
    fm_node *first = *fm_lower_expression(l, s->expression->first);
    fm_node *bound = *fm_lower_expression(l, s->expression->first->next);
    fm_node *one = fm_constant(g, first->kind, 1);
    fm_node *stride = increment.amount ? *fm_lower_expression(l, increment.amount) : one;
    fm_node *low = increment.sign > 0 ? first : bound, *high = increment.sign > 0 ? bound : first;
    bool includes_bound = s->expression->operation[1] == '=';
    double room = fm_is_constant(first) && fm_is_constant(bound) && fm_is_constant(stride)
                      ? INT32_MAX
                      : l->unit->target->exact_range;
    if (stride->range.low < 1 ||
        high->range.high - fmin(0, low->range.low) + stride->range.high - !includes_bound > room)
        return;

    fm_node *end = includes_bound ? fm_add(g, high, one) : high;
    fm_node *span = fm_subtract(g, fm_max(g, end, low), low);
    fm_narrow(g, span, (fm_interval){ 0, HUGE_VAL }, false);
    fm_node *turns =
        fm_divide_sizes(g, fm_add(g, span, fm_subtract(g, stride, one)), stride).quotient;
    p->turns = fm_convert(g, turns, FM_SIGNED);
    p->first = first;
    p->step = increment.sign > 0 ? stride : fm_negate(g, stride);
    p->last = includes_bound
                  ? bound
                  : fm_apply(g, increment.sign > 0 ? FM_OP_SUBTRACT : FM_OP_ADD, bound, one);
}

static bool declares(const fm_statement *start, const fm_symbol *symbol)
{
    const fm_declaration *d = start ? start->declarations : NULL;
    while (d && d->symbol != symbol)
        d = d->next;
    return d != NULL;
}

static void break_unless(fm_lowering *l, const fm_statement *s)
{
    if (s->declarations)
        fm_lower_declaration(l, s->declarations);
    if (s->expression)
        fm_set(l, l->broke, fm_not(l->g, *fm_lower_expression(l, s->expression)));
}

void fm_lower_loop(fm_lowering *l, const fm_statement *s)
{
    fm_lower_statements(l, s->start);
    loop p = { l, s->token, fm_start_survey(l) };
    fm_increment increment = s->step ? fm_as_increment(s->step) : (fm_increment){ NULL };
    fm_survey_declarations(&p.survey, s->declarations);
    fm_survey_statements(&p.survey, s->body);
    bool is_read = increment.variable && increment.variable->read_mark == p.survey.mark;
    fm_survey_expression(&p.survey, s->expression);
    if (has_counting_form(&p, s, increment))
        find_length(&p, s, increment);
    if (!p.turns)
        fm_survey_expression(&p.survey, s->step);
    bool counter_ends_here = p.turns && declares(s->start, increment.variable);

    begin_loop(&p);
    if (increment.variable && p.turns)
        fm_set(l, increment.variable->variable->cells, count(&p, is_read || !counter_ends_here));
    else if (s->form != FM_DO)
        break_unless(l, s);
    fm_lower_statements(l, s->body);
    fm_set(l, l->continued, fm_truth(l->g, false));
    fm_branch branch;
    if (fm_begin_branch(l, &branch, fm_has_not_jumped(l))) {
        if (s->step && !counter_ends_here)
            fm_lower_expression(l, s->step);
        if (s->form == FM_DO)
            break_unless(l, s);
        fm_end_branch(l, &branch);
    }
    end_loop(&p);
}

void fm_lower_fold(fm_lowering *l, fm_symbol *fold)
{
    fm_graph *g = l->g;
    loop p = { l, fold->token, fm_start_survey(l) };
    fm_survey_function(&p.survey, fold);
    p.turns = fm_shape_number(g, "length", "fold", (size_t)FM_MAX(0, l->unit->launch->fold));
    p.first = fm_int(g, 0);
    p.step = fm_int(g, 1);
    p.last = fm_subtract(g, p.turns, p.step);
    begin_loop(&p);
    fm_node *k = count(&p, fold->function->parameters->symbol->read_mark == p.survey.mark);
    fm_call_function(l, fold, (fm_value[]){ &k });
    end_loop(&p);
}
