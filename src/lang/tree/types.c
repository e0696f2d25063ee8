#include "lang/tree/types.h"

#define VECTORS(kind, scalar, prefix)                                   \
    [kind] = { { scalar, FM_SCALAR, kind, 1 },                          \
               { prefix "vec2", FM_VECTOR, kind, 2, 2, vectors[kind] }, \
               { prefix "vec3", FM_VECTOR, kind, 3, 3, vectors[kind] }, \
               { prefix "vec4", FM_VECTOR, kind, 4, 4, vectors[kind] } }
#define MATRIX(name, columns, rows)                                                        \
    {                                                                                      \
        name, FM_MATRIX, FM_REAL, (columns) * (rows), columns, &vectors[FM_REAL][(rows)-1] \
    }

const fm_value_type fm_void = { "void", FM_VOID };

static const fm_value_type vectors[4][4] = { VECTORS(FM_BOOLEAN, "bool", "b"),
                                             VECTORS(FM_SIGNED, "int", "i"),
                                             VECTORS(FM_UNSIGNED, "uint", "u"),
                                             VECTORS(FM_REAL, "float", "") };

static const fm_value_type matrices[3][3] = {
    { MATRIX("mat2", 2, 2), MATRIX("mat2x3", 2, 3), MATRIX("mat2x4", 2, 4) },
    { MATRIX("mat3x2", 3, 2), MATRIX("mat3", 3, 3), MATRIX("mat3x4", 3, 4) },
    { MATRIX("mat4x2", 4, 2), MATRIX("mat4x3", 4, 3), MATRIX("mat4", 4, 4) }
};

const fm_value_type *fm_vector_type(fm_kind kind, int length)
{
    return &vectors[kind][length - 1];
}

const fm_value_type *fm_matrix_type(int columns, int rows)
{
    return &matrices[columns - 2][rows - 2];
}

const fm_value_type *fm_array_of(fm_unit *unit, const fm_value_type *element, int length)
{
    fm_value_type *array = FM_NEW(unit, array, 1);
    const fm_name *name = fm_name_of(unit, "%.80s[%.0d]", element->name, length);
    *array = (fm_value_type){ name->text, FM_ARRAY_OF, element->kind, length * element->size,
                              length,     element,     NULL,          element->depth };
    return array;
}

bool fm_same_type(const fm_value_type *one, const fm_value_type *other)
{
    return one == other || (one->family == FM_ARRAY_OF && other->family == FM_ARRAY_OF &&
                            one->length == other->length && one->element == other->element);
}

bool fm_converts_to(const fm_value_type *given, const fm_value_type *wanted)
{
    return fm_same_type(given, wanted) || (fm_is_basic(given) && fm_is_whole(given->kind) &&
                                           wanted == fm_vector_type(FM_REAL, given->size));
}
