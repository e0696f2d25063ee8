/* Arithmetic that may not mean what it seems to.
 *
 * By GLSL 1.20's rules max(i, 1) is a float, and here it is an int. That shows when it is divided,
 * or overflows. So such an expression is marked as ambiguous, and is worked out in floats, as in
 * GLSL, where it is divided or a float is wanted, unless the place where it stands needs an int. */
#include "lang/check/checker.h"

static bool passes_ambiguity_on(const fm_expression *e)
{
    if (e->form == FM_CALL)
        return e->symbol->builtin && fm_token_is_among(e->token, "min max abs clamp sign ");
    return ((e->form == FM_UNARY || e->form == FM_BINARY) && fm_operation_is(e, "+ - * / ")) ||
           e->form == FM_CHOICE || e->form == FM_MEMBER || e->form == FM_INDEX;
}

static fm_expression *first_number_of(const fm_expression *e)
{
    return e->form == FM_CHOICE ? e->first->next : e->first;
}

void fm_note_ambiguity(fm_checker *c, fm_expression *e)
{
    if (c->unit->version >= 130 || !passes_ambiguity_on(e) || !fm_is_basic(e->type))
        return;
    bool any = e->form == FM_CALL, all_could_be_whole = true;
    for (const fm_expression *operand = first_number_of(e); operand;
         operand = e->form == FM_INDEX ? NULL : operand->next) {
        any |= operand->is_ambiguous;
        all_could_be_whole &= operand->is_ambiguous || operand->type->kind == FM_SIGNED;
    }
    e->is_ambiguous = any && all_could_be_whole;
    if (e->is_ambiguous && fm_operation_is(e, "/ ")) {
        e->type = fm_type_as_real(e);
        e->operand_kind = FM_REAL;
        fm_append(c->unit, &c->ambiguous_divisions, e);
    }
}

const fm_value_type *fm_type_as_real(const fm_expression *e)
{
    return e->is_ambiguous ? fm_vector_type(FM_REAL, e->type->size) : e->type;
}

const fm_value_type *fm_type_as_whole(const fm_expression *e)
{
    return e->is_ambiguous ? fm_vector_type(FM_SIGNED, e->type->size) : e->type;
}

void fm_make_whole(fm_expression *e)
{
    for (; e->is_ambiguous && e->type->kind == FM_REAL; e = first_number_of(e)) {
        e->type = fm_type_as_whole(e);
        e->operand_kind = FM_SIGNED;
        for (fm_expression *other = first_number_of(e)->next; other; other = other->next)
            fm_make_whole(other);
    }
}

void fm_warn_of_ambiguous_divisions(fm_checker *c)
{
    for (int i = 0; i < c->ambiguous_divisions.count; i++) {
        const fm_expression *e = c->ambiguous_divisions.items[i];
        if (e->type->kind == FM_REAL)
            fm_warn_at(c->unit, e->token->offset,
                       "this divides floats, since GLSL 1.20's min, max, abs and clamp give them. "
                       "Say which you mean with float() or fm_div()");
    }
}

static bool is_plain_constant(const fm_expression *e)
{
    return (e->form == FM_LITERAL || e->form == FM_NAME) && e->is_constant && !e->depends_on_shapes;
}

/* As in 1 / 2 * x. */
static void warn_of_whole_division(fm_checker *c, const fm_expression *e)
{
    for (; (e->form == FM_BINARY || e->form == FM_UNARY) && fm_is_whole(e->type->kind);
         e = e->first) {
        const fm_expression *top = e->first->form == FM_UNARY ? e->first->first : e->first;
        double a, b;
        if (fm_operation_is(e, "/ ") && is_plain_constant(top) &&
            is_plain_constant(e->first->next) && fm_has_known_value(c, top, &a) &&
            fm_has_known_value(c, e->first->next, &b) && b != 0 && fmod(a, b) != 0)
            fm_warn_at(c->unit, e->token->offset,
                       "this divides ints, and so drops the fraction. For a float, write a number "
                       "with a point, as in 1.0 / 2.0");
    }
}

/* abs(i) * abs(j) is a product of floats in GLSL, so it must not overflow on its way to one. */
static void make_real(fm_expression *e)
{
    for (; e->is_ambiguous && e->form == FM_BINARY && e->type->kind == FM_SIGNED; e = e->first) {
        e->type = fm_type_as_real(e);
        e->operand_kind = FM_REAL;
        make_real(e->first->next);
    }
}

void fm_expect_real(fm_checker *c, fm_expression *e)
{
    warn_of_whole_division(c, e);
    make_real(e);
}
