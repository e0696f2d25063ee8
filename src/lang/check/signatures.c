/* Matching a call against the signatures of lower/builtins.h. */
#include "lang/check/checker.h"

typedef struct match {
    int length;                 /* of the vectors; 0 until one is seen */
    const fm_value_type *first; /* argument */
} match;

static fm_kind kind_of(char letter)
{
    return strchr("iI", letter)   ? FM_SIGNED
           : strchr("uU", letter) ? FM_UNSIGNED
           : strchr("bB", letter) ? FM_BOOLEAN
                                  : FM_REAL;
}

/* What the letter stands for, where the argument has this type. */
static const fm_value_type *type_for(match *m, char letter, const fm_value_type *given)
{
    if (letter == 'M')
        return m->first->family == FM_MATRIX ? m->first : &fm_void;
    if (letter == 'T')
        return fm_matrix_type(m->first->element->size, m->first->length);
    if (letter == 'O')
        return fm_matrix_type(given->size, m->first->size);
    if (letter == 'V')
        return given->family == FM_VECTOR ? fm_vector_type(FM_REAL, given->size) : &fm_void;
    if (!strchr("FIUB", letter))
        return fm_vector_type(kind_of(letter), letter == '2' ? 2 : letter == '3' ? 3 : 1);
    if (!m->length)
        m->length = given->family == FM_VECTOR ? given->size : 1;
    return fm_vector_type(kind_of(letter), m->length);
}

static const fm_value_type *try_signature(const fm_checker *c, fm_expression *e,
                                          const char *signature, bool may_make_whole)
{
    match m = { 0, e->first ? e->first->type : &fm_void };
    const char *result = signature + strspn(signature, "+*"), *letter = result + 1;
    const fm_value_type *given = m.first;
    fm_expression *argument = e->first;
    for (; argument && *letter != ' '; argument = argument->next, letter++) {
        given = may_make_whole ? fm_type_as_whole(argument) : argument->type;
        if (!fm_converts_to(given, type_for(&m, *letter, given)))
            return NULL;
    }
    if (argument || *letter != ' ' || (*signature == '+' && m.length < 2) ||
        (*signature == '*' && c->unit->version < 130))
        return NULL;
    e->operand_kind = kind_of(result[1]);
    for (argument = e->first; argument && may_make_whole; argument = argument->next)
        fm_make_whole(argument);
    return type_for(&m, *result, given);
}

const fm_value_type *fm_match_builtin(fm_checker *c, fm_expression *e, const fm_builtin *builtin)
{
    const fm_value_type *type = NULL;
    for (int may_make_whole = 0; may_make_whole <= 1; may_make_whole++)
        for (const char *s = builtin->signatures; *s && !type; s = strchr(s, ' ') + 1)
            type = try_signature(c, e, s, may_make_whole);
    return type;
}
