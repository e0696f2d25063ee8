#include "lang/check/checker.h"

bool fm_has_known_value(fm_checker *c, const fm_expression *e, double *value)
{
    if (!e->is_constant || (e->depends_on_shapes && !c->unit->strategy.fixes_shapes))
        return false;
    *value = (*fm_lower_expression(&c->constants, e))->number;
    return true;
}

static const char *way_to_convert(const fm_value_type *given, const fm_value_type *wanted)
{
    if (wanted == fm_scalar_type(FM_BOOLEAN) && given->family == FM_SCALAR)
        return ". Compare it with 0";
    if (wanted == fm_scalar_type(FM_SIGNED) && given->family == FM_SCALAR)
        return ". Convert it with int()";
    return fm_is_basic(given) && fm_is_basic(wanted) ? ". A constructor converts it" : "";
}

void fm_require_type(fm_checker *c, fm_expression *e, const fm_value_type *wanted, const char *role)
{
    if (wanted->kind == FM_SIGNED)
        fm_make_whole(e);
    if (!fm_converts_to(e->type, wanted))
        FM_WRONG(c, e->token, "%s must be %s, and is %s%s", role, wanted->name, e->type->name,
                 way_to_convert(e->type, wanted));
    if (wanted->kind == FM_REAL)
        fm_expect_real(c, e);
}

static bool repeats_a_component(const char *letters)
{
    for (; *letters; letters++)
        if (strchr(letters + 1, *letters))
            return true;
    return false;
}

void fm_require_changeable(fm_checker *c, const fm_expression *e)
{
    for (; e->form == FM_INDEX || e->form == FM_MEMBER; e = e->first)
        if (e->form == FM_MEMBER && e->first->type->family != FM_STRUCT &&
            repeats_a_component(fm_spelling(e->token)))
            FM_WRONG(c, e->token, "this would set a component twice");
    if (e->form == FM_CALL &&
        (e->symbol->role == FM_IS_INPUT || e->symbol->role == FM_IS_NEIGHBOUR))
        FM_WRONG(c, e->token, "an input never changes. Assign to an output");
    if (e->form != FM_NAME)
        FM_WRONG(c, e->token, "only a variable, or a part of one, can be changed");
    if (e->symbol->role > FM_IS_OUTPUT)
        FM_WRONG(c, e->token, "'%.80s' is %s, and cannot be changed", fm_spelling(e->token),
                 e->symbol->role == FM_IS_UNIFORM    ? "a uniform"
                 : e->symbol->role <= FM_IS_CONSTANT ? "const"
                                                     : "set by the library");
}

static const fm_value_type *check_name(fm_checker *c, fm_expression *e)
{
    const char *text = fm_spelling(e->token);
    const fm_symbol *symbol = e->symbol = fm_look_up(c, e->token, false);
    if (symbol->role == FM_IS_INPUT || symbol->role == FM_IS_NEIGHBOUR)
        FM_WRONG(c, e->token, "an input is read with parentheses, as in %s() or %s(i)", text, text);
    if (symbol->role < FM_IS_VARIABLE)
        FM_WRONG(c, e->token, "'%.80s' is a %s, and needs parentheses here", text,
                 symbol->role == FM_IS_TYPE ? "type" : "function");
    if (!c->function && (symbol->role == FM_IS_OUTPUT || symbol->role == FM_IS_THREAD ||
                         symbol->role == FM_IS_THREAD_INDEX))
        FM_WRONG(c, e->token,
                 "a global is set before its thread starts, so it cannot use %s. Move it into a "
                 "function",
                 text);
    e->is_constant = symbol->role == FM_IS_CONSTANT || symbol->role == FM_IS_SIZE;
    e->depends_on_shapes = symbol->depends_on_shapes;
    return symbol->type;
}

static void check_bounds(fm_checker *c, const fm_expression *e)
{
    const fm_expression *whole = e->first, *index = whole->next;
    fm_value_type *type = (fm_value_type *)whole->type;
    double value;
    bool is_known = !index->depends_on_shapes && fm_has_known_value(c, index, &value);
    if (!is_known && type->is_open)
        FM_WRONG(c, e->token, "give this array a length, or index it by constants alone");
    if (!is_known && whole->form == FM_NAME)
        whole->symbol->is_indexed_by_variable = true;
    if (is_known && type->is_open && (value + 1) * type->element->size <= FM_LARGEST_VALUE) {
        type->length = (int)fmax(type->length, value + 1);
        type->size = type->length * type->element->size;
    }
    if (is_known && (value < 0 || value >= type->length))
        FM_WRONG(c, index->token, "the index is %.0f, and those of this %s run from 0 to %d", value,
                 type->name, type->length - 1);
}

static const fm_value_type *check_index(fm_checker *c, fm_expression *e)
{
    const fm_value_type *type = fm_check_expression(c, e->first);
    fm_expression *index = e->first->next;
    if (!type->element && e->first->form == FM_NAME && e->first->symbol->role == FM_IS_OUTPUT)
        FM_WRONG(c, e->token, "an output is a plain variable: each thread sets its own element");
    if (!type->element)
        FM_WRONG(c, e->token, "a %s takes no index", type->name);
    if (fm_check_value(c, index) != fm_scalar_type(FM_UNSIGNED))
        fm_require_type(c, index, fm_scalar_type(FM_SIGNED), "an index");
    check_bounds(c, e);
    return type->element;
}

static bool is_a_swizzle(const char *letters, int components)
{
    size_t length = strlen(letters);
    bool fits =
        length <= 4 && (strspn(letters, "xyzw") == length || strspn(letters, "rgba") == length ||
                        strspn(letters, "stpq") == length);
    for (size_t i = 0; fits && i < length; i++)
        fits = fm_swizzled(letters[i]) < components;
    return fits;
}

static const fm_value_type *check_member(fm_checker *c, fm_expression *e)
{
    const fm_value_type *type = fm_check_value(c, e->first);
    const char *text = fm_spelling(e->token);
    for (const fm_member *member = type->members; member; member = member->next) {
        fm_spend(c->unit, 1);
        e->number = member->first;
        if (member->name == e->token->name)
            return member->type;
    }
    if (type->family != FM_VECTOR || !is_a_swizzle(text, type->size))
        FM_WRONG(c, e->token, "a %s has no .%.80s", type->name, text);
    return fm_vector_type(type->kind, (int)strlen(text));
}

static const fm_value_type *check_choice(fm_checker *c, fm_expression *e)
{
    fm_expression *yes = e->first->next, *no = yes->next;
    fm_check_value(c, e->first);
    fm_require_type(c, e->first, fm_scalar_type(FM_BOOLEAN), "a condition");
    fm_check_expression(c, yes);
    fm_check_expression(c, no);
    if ((!fm_converts_to(yes->type, no->type) && !fm_converts_to(no->type, yes->type)) ||
        yes->type->is_open || no->type->is_open)
        FM_WRONG(c, e->token, "the two sides of ?: are %s and %s, and must be of one type",
                 yes->type->name, no->type->name);
    return fm_converts_to(yes->type, no->type) ? no->type : yes->type;
}

static void finish(fm_checker *c, fm_expression *e, const fm_value_type *type)
{
    e->type = type;
    if (e->form == FM_LITERAL || e->form == FM_LENGTH) {
        e->is_constant = true;
    } else if (e->form != FM_NAME) {
        e->is_constant |= e->form != FM_CALL && e->form != FM_ASSIGN && e->form != FM_COUNTER &&
                          !fm_operation_is(e, ", ");
        for (const fm_expression *operand = e->first; operand; operand = operand->next) {
            e->is_constant &= operand->is_constant;
            e->depends_on_shapes |= operand->depends_on_shapes;
        }
    }
    fm_note_ambiguity(c, e);
}

static void require_value(fm_checker *c, const fm_expression *e)
{
    if (e->type == &fm_void)
        FM_WRONG(c, e->token, "this has no value");
    if (e->type->is_open)
        FM_WRONG(c, e->token, "give this array a length, or index it by constants alone");
}

static const fm_value_type *check_binary(fm_checker *c, fm_expression *whole)
{
    fm_expression *e = fm_leftmost(whole);
    for (fm_check_expression(c, e);; finish(c, e, e->type)) {
        e = e->outer;
        fm_check_expression(c, e->first->next);
        if (!fm_operation_is(e, ", "))
            require_value(c, e->first);
        if (e->first->next->type->is_open)
            require_value(c, e->first->next);
        e->type = fm_check_operator(c, e);
        if (e == whole)
            return e->type;
    }
}

static const fm_value_type *check(fm_checker *c, fm_expression *e)
{
    switch (e->form) {
    case FM_LITERAL:
        return e->type;
    case FM_NAME:
        return check_name(c, e);
    case FM_BINARY:
        return check_binary(c, e);
    case FM_CHOICE:
        return check_choice(c, e);
    case FM_CALL:
        return fm_check_call(c, e);
    case FM_INDEX:
        return check_index(c, e);
    case FM_MEMBER:
        return check_member(c, e);
    case FM_LENGTH:
        if (fm_check_value(c, e->first)->family != FM_ARRAY_OF)
            FM_WRONG(c, e->token, "only an array has .length()");
        return fm_scalar_type(FM_SIGNED);
    default:
        for (fm_expression *operand = e->first; operand; operand = operand->next)
            fm_check_value(c, operand);
        return fm_check_operator(c, e);
    }
}

const fm_value_type *fm_check_expression(fm_checker *c, fm_expression *e)
{
    fm_descend(c->unit, e->token->offset);
    finish(c, e, check(c, e));
    fm_ascend(c->unit);
    return e->type;
}

const fm_value_type *fm_check_value(fm_checker *c, fm_expression *e)
{
    fm_check_expression(c, e);
    require_value(c, e);
    return e->type;
}
