#include "lang/check/check.h"

#include "lang/check/checker.h"

enum {
    UNSEEN,
    ENTERED,
    LEFT
};

static void check_calls(fm_checker *c, fm_symbol *function)
{
    if (function->mark == LEFT)
        return;
    fm_descend(c->unit, function->token->offset);
    function->mark = ENTERED;
    for (int i = 0; i < function->calls.count; i++) {
        const fm_expression *call = function->calls.items[i];
        if (!call->symbol->function->body)
            FM_WRONG(c, call->token, "%.80s is declared, but has no body",
                     fm_spelling(call->token));
        if (call->symbol->mark == ENTERED)
            FM_WRONG(c, call->token, "%.80s calls itself, and GLSL has no recursion. Use a loop",
                     fm_spelling(call->token));
        check_calls(c, call->symbol);
    }
    function->mark = LEFT;
    fm_ascend(c->unit);
}

static void check_entries(fm_checker *c)
{
    fm_symbol **entries = c->tree->entries;
    if (!entries[FM_START] && !entries[FM_FOLD])
        fm_refuse(c->unit, FM_NOWHERE, FM_E_KERNEL,
                  "it needs a function `void kernel()` or `void fold(int k)`");
    for (int i = 0; i < FM_ENTRY_COUNT; i++)
        if (entries[i])
            check_calls(c, entries[i]);
    for (int i = 0; i < c->functions.count; i++)
        ((fm_symbol *)c->functions.items[i])->mark = UNSEEN;
}

fm_list fm_check_tree(fm_unit *unit, fm_tree *tree)
{
    fm_graph constants = { unit };
    fm_checker c = { unit, tree, { unit, &constants, .only_constants = true } };
    fm_declare_ours(&c);
    for (fm_declaration *d = tree->globals; d; d = d->next)
        fm_check_declaration(&c, d);
    check_entries(&c);

    bool has_seen_all = unit->launch || (unit->version < 130 && !c.lacks_shapes);
    for (int i = 0; i < unit->source->output_count && has_seen_all; i++)
        if (!tree->outputs[i]->is_used)
            fm_refuse(unit, FM_NOWHERE, FM_E_KERNEL, "it never assigns to the output '%s'",
                      unit->source->outputs[i]);
    fm_warn_of_ambiguous_divisions(&c);
    return c.uniforms;
}
