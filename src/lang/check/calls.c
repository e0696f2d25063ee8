/* Calls of constructors, inputs, the user's functions and built-ins. */
#include "lang/check/checker.h"

static int count_arguments(const fm_expression *e)
{
    int count = 0;
    for (const fm_expression *argument = e->first; argument; argument = argument->next)
        count++;
    return count;
}

static _Noreturn void refuse_arguments(fm_checker *c, const fm_expression *e, const char *advice)
{
    fm_message types = { "" };
    int shown = 0;
    for (const fm_expression *given = e->first; given && shown++ < 16; given = given->next)
        fm_message_add(&types, "%.40s%s", given->type->name, given->next ? ", " : "");
    FM_WRONG(c, e->token, "there is no %.80s(%.700s)%s", fm_spelling(e->token), types.text, advice);
}

static void check_components(fm_checker *c, const fm_expression *e, const fm_value_type *type)
{
    int given = 0;
    bool is_sound = e->first && type != &fm_void;
    for (fm_expression *part = e->first; part && is_sound; part = part->next) {
        bool is_matrix_from_matrix = type->family == FM_MATRIX && part->type->family == FM_MATRIX;
        is_sound = fm_is_basic(part->type) && given < type->size &&
                   !(is_matrix_from_matrix && e->first->next);
        given += is_matrix_from_matrix ? type->size : part->type->size;
        if (type->kind == FM_REAL)
            fm_expect_real(c, part);
    }
    if (!is_sound || (given < type->size && given != 1))
        refuse_arguments(c, e, ". Give it one number, or just enough for each component");
}

static const fm_value_type *check_constructor(fm_checker *c, fm_expression *e)
{
    const fm_value_type *type = fm_with_extent(c, e->symbol->type, e->extent);
    e->is_constant = true;
    if (type->family != FM_ARRAY_OF && type->family != FM_STRUCT) {
        check_components(c, e, type);
        return type;
    }
    int count = count_arguments(e), wanted = type->length;
    for (const fm_member *member = type->members; member; member = member->next)
        wanted++;
    if (wanted == 0 && count > 0 && (double)count * type->element->size <= FM_LARGEST_VALUE)
        type = fm_array_of(c->unit, type->element, wanted = count);
    if (count != wanted || count == 0)
        FM_WRONG(c, e->token, "%s takes %d value(s), not %d", type->name, FM_MAX(1, wanted), count);
    const fm_member *member = type->members;
    for (fm_expression *part = e->first; part; part = part->next) {
        fm_require_type(c, part, member ? member->type : type->element, "this value");
        member = member ? member->next : NULL;
    }
    return type;
}

static bool have_one_shape(const fm_form *one, const fm_form *other)
{
    return one->ndim == other->ndim && memcmp(one->shape, other->shape, sizeof one->shape) == 0;
}

static void check_shape(fm_checker *c, const fm_expression *e)
{
    const fm_form *form = &c->unit->launch->inputs[e->symbol->number];
    const fm_form *output = c->unit->launch->outputs;
    const char *name = c->unit->source->inputs[e->symbol->number].name;
    fm_shape_text shape = fm_format_shape(form->ndim, form->shape);
    int count = count_arguments(e), offset = e->token->offset;
    bool is_near = e->symbol->role == FM_IS_NEIGHBOUR;
    if (count != form->ndim && (is_near || count > 1))
        fm_refuse(c->unit, offset, FM_E_ARGUMENT, "'%s' has the shape %s, so %s() takes %d %s",
                  name, shape.text, fm_spelling(e->token), form->ndim,
                  is_near ? (form->ndim > 1 ? "offsets" : "offset")
                          : (form->ndim > 1 ? "indices, or a flat one" : "index"));
    if ((is_near || count == 0) && !have_one_shape(form, output))
        fm_refuse(
            c->unit, offset, FM_E_ARGUMENT,
            "%s() and %s_near() need '%s' to have the output's shape, %s, but it has %s. Read "
            "it by index instead",
            name, name, name, fm_format_shape(output->ndim, output->shape).text, shape.text);
    if (!is_near && count > 0 && form->layout.count == 0 && output->layout.count > 0)
        fm_refuse(c->unit, offset, FM_E_ARGUMENT, "'%s' has no elements to read", name);
}

static const fm_value_type *check_read(fm_checker *c, fm_expression *e)
{
    if (count_arguments(e) > 3)
        FM_WRONG(c, e->token, "an input has at most 3 axes");
    for (fm_expression *index = e->first; index; index = index->next)
        fm_require_type(c, index, fm_scalar_type(FM_SIGNED), "an index");
    if (c->unit->launch)
        check_shape(c, e);
    return e->symbol->type;
}

/* The ways in which arguments may fit a function, best first. */
typedef enum fit {
    EXACTLY,
    CONVERTED,
    EXACTLY_AS_WHOLE,
    CONVERTED_AS_WHOLE
} fit;

static bool takes(const fm_symbol *function, const fm_expression *argument, fit how)
{
    const fm_declaration *d = function->function->parameters;
    for (; d && argument; d = d->next, argument = argument->next) {
        const fm_value_type *wanted = d->symbol->type;
        const fm_value_type *given =
            how <= CONVERTED ? fm_type_as_real(argument) : fm_type_as_whole(argument);
        if (how == EXACTLY || how == EXACTLY_AS_WHOLE
                ? !fm_same_type(given, wanted)
                : (fm_is_copied_in(d) && !fm_converts_to(given, wanted)) ||
                      (fm_is_copied_out(d) && !fm_converts_to(wanted, given)))
            return false;
    }
    return !d && !argument;
}

static fm_symbol *choose_overload(fm_checker *c, const fm_expression *e)
{
    fm_symbol *chosen = NULL;
    for (fit how = EXACTLY; how <= CONVERTED_AS_WHOLE && !chosen; how++) {
        for (fm_symbol *f = e->symbol; f && f->role == FM_IS_FUNCTION; f = f->hidden) {
            fm_spend(c->unit, 1);
            if (!takes(f, e->first, how))
                continue;
            if (chosen)
                refuse_arguments(c, e, ", and more than one function would take those as floats");
            chosen = f;
        }
    }
    return chosen;
}

static const fm_value_type *check_arguments(fm_checker *c, fm_expression *e)
{
    fm_expression *argument = e->first;
    for (const fm_declaration *d = e->symbol->function->parameters; d; d = d->next) {
        if (fm_is_copied_out(d))
            fm_require_changeable(c, argument);
        else
            fm_require_type(c, argument, d->symbol->type, "this argument");
        argument = argument->next;
    }
    fm_append(c->unit, &c->function->calls, e);
    return e->symbol->type;
}

static const fm_value_type *check_builtin(fm_checker *c, fm_expression *e)
{
    const fm_builtin *builtin = e->symbol->builtin;
    const fm_value_type *type = fm_match_builtin(c, e, builtin);
    if (!type)
        refuse_arguments(c, e, *builtin->signatures == '*' ? " without #version 130" : "");
    for (fm_expression *given = e->first; given && e->operand_kind == FM_REAL; given = given->next)
        fm_expect_real(c, given);
    if (e->first && fm_token_is(e->token, "modf")) {
        fm_require_changeable(c, e->first->next);
        if (e->first->next->type != type)
            refuse_arguments(c, e, "");
    }
    if (strncmp(builtin->name, "fm_ext", 6) == 0 && c->unit->extended_at == FM_NOWHERE)
        c->unit->extended_at = e->token->offset;
    e->is_constant = !fm_draws_random_numbers(builtin) &&
                     !fm_token_is_among(e->token, "modf fm_assert ") &&
                     strncmp(builtin->name, "fm_ext", 6) != 0;
    return type;
}

const fm_value_type *fm_check_call(fm_checker *c, fm_expression *e)
{
    const char *text = fm_spelling(e->token);
    fm_symbol *symbol = e->symbol = fm_look_up(c, e->token, true);
    for (fm_expression *argument = e->first; argument; argument = argument->next)
        fm_check_value(c, argument);
    if (symbol->role == FM_IS_TYPE)
        return check_constructor(c, e);
    if (symbol->role == FM_IS_OUTPUT)
        FM_WRONG(c, e->token, "an output is a plain variable: each thread sets its own element");
    if (symbol->role >= FM_IS_VARIABLE || e->extent)
        FM_WRONG(c, e->token, "'%.80s' is not a function here", text);

    if (symbol->role == FM_IS_FUNCTION && !(e->symbol = choose_overload(c, e))) {
        while (symbol && symbol->role == FM_IS_FUNCTION)
            symbol = symbol->hidden;
        if (!symbol || symbol->role != FM_IS_BUILTIN)
            refuse_arguments(c, e, "");
        e->symbol = symbol;
    }
    if (!c->function && (!symbol->builtin || fm_draws_random_numbers(symbol->builtin)))
        FM_WRONG(c, e->token,
                 "a global is set before its thread starts, so it cannot use %.80s. Move it into a "
                 "function",
                 text);
    return symbol->role == FM_IS_FUNCTION  ? check_arguments(c, e)
           : symbol->role == FM_IS_BUILTIN ? check_builtin(c, e)
                                           : check_read(c, e);
}
