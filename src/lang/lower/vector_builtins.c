/* The built-ins that take whole vectors and matrices, by GLSL's own formulas. */
#include "lang/lower/builtins.h"

#define WHOLE(name) static void name(const fm_builtin_call *c, fm_value result)

static fm_node *dot_of(const fm_builtin_call *c, fm_value a, fm_value b)
{
    fm_node *sum = fm_multiply(c->g, a[0], b[0]);
    for (int i = 1; i < c->size; i++)
        sum = fm_add(c->g, sum, fm_multiply(c->g, a[i], b[i]));
    return sum;
}

static fm_node *length_of(const fm_builtin_call *c, fm_value a)
{
    return c->size == 1 ? fm_abs(c->g, *a) : fm_call_library(c, "sqrt", dot_of(c, a, a), NULL);
}

WHOLE(dot)
{
    *result = dot_of(c, c->arguments[0], c->arguments[1]);
}

WHOLE(length)
{
    *result = length_of(c, c->arguments[0]);
}

WHOLE(distance)
{
    fm_node *apart[4] = { NULL };
    for (int i = 0; i < c->size; i++)
        apart[i] = fm_subtract(c->g, c->arguments[0][i], c->arguments[1][i]);
    *result = length_of(c, apart);
}

WHOLE(normalize)
{
    fm_node *size = length_of(c, c->arguments[0]);
    for (int i = 0; i < c->size; i++)
        result[i] = fm_divide(c->g, c->arguments[0][i], size);
}

WHOLE(cross)
{
    fm_value a = c->arguments[0], b = c->arguments[1];
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3, last = (i + 2) % 3;
        result[i] = fm_subtract(c->g, fm_multiply(c->g, a[next], b[last]),
                                fm_multiply(c->g, b[next], a[last]));
    }
}

WHOLE(face_forward)
{
    fm_graph *g = c->g;
    fm_node *faces = fm_less(g, dot_of(c, c->arguments[2], c->arguments[1]), fm_real(g, 0));
    for (int i = 0; i < c->size; i++)
        result[i] = fm_select(g, faces, c->arguments[0][i], fm_negate(g, c->arguments[0][i]));
}

WHOLE(reflect)
{
    fm_graph *g = c->g;
    fm_value ray = c->arguments[0], normal = c->arguments[1];
    fm_node *twice = fm_multiply(g, fm_real(g, 2), dot_of(c, normal, ray));
    for (int i = 0; i < c->size; i++)
        result[i] = fm_subtract(g, ray[i], fm_multiply(g, twice, normal[i]));
}

WHOLE(refract)
{
    fm_graph *g = c->g;
    fm_value ray = c->arguments[0], normal = c->arguments[1];
    fm_node *ratio = *c->arguments[2], *along = dot_of(c, normal, ray), *one = fm_real(g, 1);
    fm_node *across = fm_subtract(g, one, fm_multiply(g, along, along));
    fm_node *k = fm_subtract(g, one, fm_multiply(g, fm_multiply(g, ratio, ratio), across));
    fm_node *bend = fm_add(g, fm_multiply(g, ratio, along), fm_call_library(c, "sqrt", k, NULL));
    for (int i = 0; i < c->size; i++)
        result[i] = fm_select(
            g, fm_less(g, k, fm_real(g, 0)), fm_real(g, 0),
            fm_subtract(g, fm_multiply(g, ratio, ray[i]), fm_multiply(g, bend, normal[i])));
}

WHOLE(any_or_all)
{
    fm_op op = fm_token_is(c->e->token, "any") ? FM_OP_OR : FM_OP_AND;
    *result = c->arguments[0][0];
    for (int i = 1; i < c->size; i++)
        *result = fm_apply(c->g, op, *result, c->arguments[0][i]);
}

WHOLE(transpose)
{
    int rows = c->e->type->element->size, columns = c->e->type->length;
    for (int i = 0; i < c->size; i++)
        result[i] = c->arguments[0][i % rows * columns + i / rows];
}

WHOLE(outer_product)
{
    for (int i = 0; i < c->e->type->size; i++)
        result[i] = fm_multiply(c->g, c->arguments[0][i % c->size], c->arguments[1][i / c->size]);
}

WHOLE(extended)
{
    fm_value a = c->arguments[0], b = c->arguments[1];
    const char *name = fm_spelling(c->e->token) + strlen("fm_");
    fm_node *pair = fm_make(c->g, (fm_node){ FM_OP_CALL,
                                             FM_REAL,
                                             { a[0], a[1], b ? b[0] : NULL, b ? b[1] : NULL },
                                             .about = fm_find_function(name),
                                             .width = 2 });
    for (int i = 0; i < 2; i++)
        result[i] = fm_channel(c->g, pair, i);
}

const fm_builtin fm_vector_builtins[] = { { "dot", "fFF ", NULL, dot },
                                          { "length", "fF ", NULL, length },
                                          { "distance", "fFF ", NULL, distance },
                                          { "normalize", "FF ", NULL, normalize },
                                          { "cross", "333 ", NULL, cross },
                                          { "faceforward", "FFFF ", NULL, face_forward },
                                          { "reflect", "FFF ", NULL, reflect },
                                          { "refract", "FFFf ", NULL, refract },
                                          { "any", "+bB ", NULL, any_or_all },
                                          { "all", "+bB ", NULL, any_or_all },
                                          { "transpose", "TM ", NULL, transpose },
                                          { "outerProduct", "OVV ", NULL, outer_product },
                                          { "fm_ext_add", "222 ", NULL, extended },
                                          { "fm_ext_sub", "222 ", NULL, extended },
                                          { "fm_ext_mul", "222 ", NULL, extended },
                                          { "fm_ext_div", "222 ", NULL, extended },
                                          { "fm_ext_sqrt", "22 ", NULL, extended },
                                          { 0 } };
