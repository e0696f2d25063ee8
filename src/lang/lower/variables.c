/* Variables, and what a branch does to them: afterwards each holds a selection between its new
 * value and its old one. */
#include "lang/lower/lower.h"

typedef struct change {
    fm_cell *cell, before;
} change;

fm_value fm_new_value(fm_lowering *l, int size)
{
    fm_value value = FM_NEW(l->unit, value, size);
    return value;
}

fm_cell fm_new_flag(fm_lowering *l)
{
    return (fm_cell){ fm_truth(l->g, false), NULL, l->branch };
}

static void fill_with_zeros(fm_lowering *l, const fm_value_type *type, fm_cell *cells)
{
    fm_spend(l->unit, 1);
    if (type->family == FM_SCALAR)
        cells->value = fm_constant(l->g, type->kind, 0);
    for (int i = 0; i < type->length; i++)
        fill_with_zeros(l, type->element, &cells[(size_t)i * (size_t)type->element->size]);
    for (const fm_member *member = type->members; member; member = member->next)
        fill_with_zeros(l, member->type, cells + member->first);
}

fm_variable *fm_new_variable(fm_lowering *l, const fm_value_type *type, const fm_symbol *symbol)
{
    fm_variable *variable = FM_NEW(l->unit, variable, 1);
    variable->is_real_array = symbol && symbol->is_indexed_by_variable && !l->only_constants &&
                              type->length > l->unit->most_scalarised;
    const fm_value_type *held = variable->is_real_array ? type->element : type;
    variable->cell_count = held->size;
    variable->cells = FM_NEW(l->unit, variable->cells, held->size);
    fill_with_zeros(l, held, variable->cells);
    for (fm_cell *cell = variable->cells; cell < variable->cells + held->size; cell++) {
        cell->name = symbol && symbol->name ? symbol->name->text : NULL;
        cell->saved_for = l->branch;
        if (variable->is_real_array)
            cell->value = fm_make(l->g, (fm_node){ FM_OP_ARRAY, cell->value->kind,
                                                   .length = type->length, .name = cell->name });
    }
    return variable;
}

void fm_set(fm_lowering *l, fm_cell *cell, fm_node *value)
{
    /* A real array needs no selection, since a store in a branch not taken does nothing. */
    if (cell->saved_for != l->branch && !value->length) {
        change *noted = FM_NEW(l->unit, noted, 1);
        *noted = (change){ cell, *cell };
        fm_append(l->unit, &l->changes, noted);
        cell->saved_for = l->branch;
    }
    cell->value = fm_give_name(value, cell->name);
}

void fm_undo_changes(fm_lowering *l, int first)
{
    for (int i = first; i < l->changes.count; i++) {
        const change *noted = l->changes.items[i];
        noted->cell->value = noted->before.value;
    }
}

bool fm_begin_branch(fm_lowering *l, fm_branch *branch, fm_node *condition)
{
    *branch = (fm_branch){ fm_settled(l->g, condition), l->branch, l->changes.count };
    if (fm_is_constant(branch->condition))
        return fm_equals(branch->condition, true);
    l->branch = fm_open_region(l->g, FM_BRANCH, branch->condition);
    fm_assume(l->g, branch->condition, true);
    return true;
}

void fm_end_branch(fm_lowering *l, const fm_branch *branch)
{
    if (fm_is_constant(branch->condition))
        return;
    fm_close_region(l->g);
    l->branch = branch->outer;

    /* Each change is noted again for the outer branch, at or before its own place in the list. */
    int end = l->changes.count;
    l->changes.count = branch->changes_before;
    for (int i = branch->changes_before; i < end; i++) {
        const change *noted = l->changes.items[i];
        fm_node *changed = noted->cell->value;
        *noted->cell = noted->before;
        fm_set(l, noted->cell, fm_select(l->g, branch->condition, changed, noted->before.value));
    }
}
