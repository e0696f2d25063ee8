/* Reading and writing parts of variables. Old chips cannot index by a variable, so a small array,
 * like a vector, is a row of cells, and an index selects among them. */
#include "lang/lower/lower.h"

fm_part fm_whole_variable(fm_lowering *l, fm_variable *variable, const fm_value_type *type,
                          const fm_symbol *symbol)
{
    fm_place_option *only = FM_NEW(l->unit, only, 1);
    only->condition = fm_truth(l->g, true);
    return (fm_part){ type, symbol, variable, .options = only, .option_count = 1 };
}

static fm_part temporary(fm_lowering *l, fm_value value, const fm_value_type *type,
                         const fm_symbol *symbol)
{
    fm_variable *variable = fm_new_variable(l, type, NULL);
    for (int i = 0; i < type->size; i++)
        variable->cells[i].value = value[i];
    return fm_whole_variable(l, variable, type, symbol);
}

static int place_of(const fm_part *part, int number)
{
    return part->is_swizzled ? part->swizzle[number] : number;
}

static bool takes_a_variable_index(const fm_lowering *l, const fm_part *part)
{
    if (part->type->family != FM_ARRAY_OF || part->element)
        return false;
    return part->variable
               ? part->variable->is_real_array
               : l->unit->target->longest_loop > 0 && l->unit->target->dialect != FM_GLSL_ES_100;
}

static void choose_element(fm_lowering *l, fm_part *part, fm_node *index)
{
    bool is_known = fm_is_constant(index);
    int length = part->type->length, choices = is_known ? 1 : length, count = 0;
    fm_place_option *options = FM_NEW(l->unit, options, part->option_count * choices);
    for (const fm_place_option *old = part->options; old < part->options + part->option_count;
         old++) {
        for (int choice = 0; choice < choices; choice++) {
            int i = is_known ? (int)fmax(0, fmin(index->number, length - 1)) : choice;
            fm_node *matches = is_known ? fm_truth(l->g, true)
                                        : fm_equal(l->g, index, fm_constant(l->g, index->kind, i));
            options[count++] =
                (fm_place_option){ fm_and(l->g, old->condition, matches),
                                   old->first + place_of(part, i * part->type->element->size) };
        }
    }
    part->options = options;
    part->option_count = count;
}

static void take_index(fm_lowering *l, fm_part *part, const fm_expression *e)
{
    fm_node *index = fm_settled(l->g, *fm_lower_expression(l, e->first->next));
    fm_node *length = fm_constant(l->g, index->kind, part->type->length);
    fm_check(l, fm_is_outside(l->g, index, length), FM_INDEX_OUTSIDE, e->token,
             e->first->form == FM_MEMBER ? fm_spelling(e->first->token)
             : part->symbol              ? part->symbol->name->text
                                         : part->type->name,
             (fm_node *[FM_FAULT_VALUES]){ index, length });
    if (takes_a_variable_index(l, part))
        part->element = fm_convert(l->g, index, FM_SIGNED);
    else
        choose_element(l, part, index);
    part->is_swizzled = false;
}

static void take_member(fm_part *part, const fm_expression *e)
{
    if (part->type->family == FM_STRUCT) {
        for (int i = 0; i < part->option_count; i++)
            part->options[i].first += (int)e->number;
        return;
    }
    const fm_part before = *part;
    for (int i = 0; i < e->type->size; i++)
        part->swizzle[i] = place_of(&before, fm_swizzled(fm_spelling(e->token)[i]));
    part->is_swizzled = true;
}

fm_part fm_find_part(fm_lowering *l, const fm_expression *e)
{
    if (e->form == FM_NAME && e->symbol->role > FM_IS_UNIFORM)
        return temporary(l, fm_lower_given(l, e), e->type, e->symbol);
    if (e->form == FM_NAME)
        return fm_whole_variable(l, e->symbol->variable, e->type, e->symbol);
    if (e->form != FM_INDEX && e->form != FM_MEMBER)
        return temporary(l, fm_lower_expression(l, e), e->type, NULL);

    fm_descend(l->unit, e->token->offset);
    fm_part part = fm_find_part(l, e->first);
    if (e->form == FM_INDEX)
        take_index(l, &part, e);
    else
        take_member(&part, e);
    part.type = e->type;
    fm_ascend(l->unit);
    return part;
}

/* An int's value is known at launch, but does not become a constant: it may change at the next. */
static fm_node *read_uniform(fm_lowering *l, const fm_part *part, int place)
{
    const fm_source_uniform *uniform = &l->unit->source->uniforms[part->symbol->number];
    fm_node *element = part->element;
    if (uniform->is_a_shape && l->unit->strategy.fixes_shapes &&
        (!element || fm_is_constant(element)))
        return fm_int(
            l->g, uniform->numbers[place + (element ? (int)element->number * uniform->each : 0)]);
    if (!element && part->symbol->type->family == FM_ARRAY_OF)
        element = fm_int(l->g, floor((double)place / uniform->each));
    fm_node wanted = { FM_OP_UNIFORM,         uniform->kind,
                       { element },           place % uniform->each,
                       .about = part->symbol, .range = fm_whole_range(uniform->kind) };
    if (fm_is_whole(uniform->kind)) {
        wanted.range = (fm_interval){ HUGE_VAL, -HUGE_VAL };
        wanted.follows_launch = true;
        for (int i = place; i < (part->element ? uniform->count : place + 1); i += uniform->each) {
            wanted.range.low = fmin(wanted.range.low, uniform->numbers[i]);
            wanted.range.high = fmax(wanted.range.high, uniform->numbers[i]);
            fm_spend(l->unit, 1);
        }
    }
    return fm_make(l->g, wanted);
}

static fm_cell *cell_at(const fm_part *part, int place)
{
    return &part->variable->cells[place % part->variable->cell_count];
}

static fm_node *element_at(fm_lowering *l, const fm_part *part, int place)
{
    return part->element ? part->element
                         : fm_int(l->g, floor((double)place / part->variable->cell_count));
}

static fm_node *read_number(fm_lowering *l, const fm_part *part, int place)
{
    if (!part->variable)
        return read_uniform(l, part, place);
    fm_node *held = cell_at(part, place)->value;
    if (!part->variable->is_real_array)
        return fm_settled(l->g, held);
    return fm_make(l->g, (fm_node){ FM_OP_LOAD, held->kind, { held, element_at(l, part, place) } });
}

fm_value fm_read(fm_lowering *l, const fm_part *part)
{
    fm_value value = fm_new_value(l, part->type->size);
    for (int i = 0; i < part->type->size; i++) {
        for (const fm_place_option *option = part->options;
             option < part->options + part->option_count; option++) {
            fm_node *number = read_number(l, part, option->first + place_of(part, i));
            value[i] = value[i] ? fm_select(l->g, option->condition, number, value[i]) : number;
        }
    }
    return value;
}

static void check_output(fm_lowering *l, const fm_part *part, fm_node *whole, const fm_token *at)
{
    fm_graph *g = l->g;
    double exact = ldexp(1, l->unit->target->mantissa_bits);
    if (!part->symbol || part->symbol->role != FM_IS_OUTPUT ||
        fm_lies_within(whole, -exact, exact) || !l->unit->target->has_integers)
        return;
    fm_node *rounded = fm_convert(g, whole, FM_REAL);
    fm_node *is_in_range = fm_less(g, rounded, fm_real(g, fm_whole_range(whole->kind).high + 1));
    fm_node *back =
        fm_convert(g, fm_is_constant(rounded) ? rounded : fm_opaque(g, rounded), whole->kind);
    fm_check(l, fm_not(g, fm_and(g, is_in_range, fm_equal(g, back, whole))), FM_OUTPUT_ROUNDS, at,
             part->symbol->name->text, (fm_node *[FM_FAULT_VALUES]){ whole });
}

static void write_number(fm_lowering *l, const fm_part *part, int place, fm_node *condition,
                         fm_node *number)
{
    fm_cell *cell = cell_at(part, place);
    if (!part->variable->is_real_array) {
        fm_set(l, cell, fm_select(l->g, condition, number, cell->value));
        return;
    }
    fm_set(l, cell,
           fm_make(l->g, (fm_node){ FM_OP_STORE,
                                    number->kind,
                                    { cell->value, element_at(l, part, place), number, condition },
                                    .length = cell->value->length }));
}

void fm_write(fm_lowering *l, const fm_part *part, fm_value value, const fm_token *at)
{
    bool is_constant = part->symbol && part->symbol->role == FM_IS_CONSTANT;
    for (int i = 0; i < part->type->size; i++) {
        fm_node *number = value[i];
        if (fm_is_basic(part->type) && part->type->kind != number->kind) {
            check_output(l, part, number, at);
            number = fm_convert(l->g, number, FM_REAL);
        }
        if (!is_constant || part->type->size > 1)
            number = fm_keep_exact(l, number, at);
        for (const fm_place_option *option = part->options;
             option < part->options + part->option_count; option++)
            write_number(l, part, option->first + place_of(part, i), option->condition, number);
    }
}
