/* The kernel as a whole, and the names that we declare for it. */
#include <inttypes.h>

#include "lang/lower/lower.h"

fm_node *fm_thread_index(fm_lowering *l)
{
    fm_value sizes = fm_lower_sizes(l, -1);
    fm_node *index = fm_int(l->g, 0);
    for (int axis = 2; axis >= 0; axis--)
        index = fm_add(l->g, fm_multiply(l->g, index, sizes[axis]), fm_thread_along(l, axis));
    return index;
}

static fm_node *step_number(fm_lowering *l, const fm_token *at)
{
    const fm_target *target = l->unit->target;
    int64_t last = l->unit->launch->last_step;
    if (last > target->exact_range)
        fm_refuse(l->unit, at->offset, FM_E_RANGE,
                  "the steps count too far: under profile %s whole numbers are exact only up to %d",
                  target->profile, target->exact_range);
    return fm_parameter(l->g, "fm_step", (fm_interval){ 0, (double)last }, true);
}

fm_value fm_lower_given(fm_lowering *l, const fm_expression *name)
{
    const fm_launch *launch = l->unit->launch;
    const fm_symbol *symbol = name->symbol;
    fm_value value = fm_new_value(l, 3);
    if (symbol->role == FM_IS_STEP) {
        *value = step_number(l, name->token);
        return value;
    }
    bool is_of_input = symbol->role == FM_IS_SIZE && symbol->number >= 0;
    if (symbol->role != FM_IS_THREAD || !l->unit->source->is_generated)
        fm_require_exact(l, name->token,
                         is_of_input ? &launch->inputs[symbol->number] : launch->outputs,
                         symbol->role == FM_IS_THREAD_INDEX);
    if (symbol->role == FM_IS_SIZE)
        return fm_lower_sizes(l, symbol->number);
    for (int axis = 0; axis < name->type->size; axis++)
        value[axis] = symbol->role == FM_IS_THREAD ? fm_thread_along(l, axis) : fm_thread_index(l);
    return value;
}

void fm_lower_program(fm_graph *g, const fm_tree *tree, fm_node **outputs)
{
    fm_lowering l = { g->unit, g };
    int output_count = g->unit->source->output_count;
    l.draws.value = fm_constant(g, g->unit->target->has_integers ? FM_UNSIGNED : FM_SIGNED, 0);
    for (int i = 0; i < output_count; i++)
        tree->outputs[i]->variable = fm_new_variable(&l, tree->outputs[i]->type, tree->outputs[i]);
    for (const fm_declaration *d = tree->globals; d; d = d->next)
        fm_lower_declaration(&l, d);

    if (tree->entries[FM_START])
        fm_call_function(&l, tree->entries[FM_START], NULL);
    if (tree->entries[FM_FOLD])
        fm_lower_fold(&l, tree->entries[FM_FOLD]);
    if (tree->entries[FM_FINISH])
        fm_call_function(&l, tree->entries[FM_FINISH], NULL);

    for (int i = 0; i < output_count; i++)
        outputs[i] = tree->outputs[i]->variable->cells->value;
    fm_forget_facts(g, 0);
}
