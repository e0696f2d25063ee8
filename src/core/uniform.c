#include "core/uniform.h"

#include <epoxy/gl.h>

const fm_uniform_type fm_uniform_types[] = { { "float", GL_FLOAT, 'f', 1 },
                                             { "vec2", GL_FLOAT_VEC2, 'f', 2 },
                                             { "vec3", GL_FLOAT_VEC3, 'f', 3 },
                                             { "vec4", GL_FLOAT_VEC4, 'f', 4 },
                                             { "int", GL_INT, 'i', 1 },
                                             { "ivec2", GL_INT_VEC2, 'i', 2 },
                                             { "ivec3", GL_INT_VEC3, 'i', 3 },
                                             { "ivec4", GL_INT_VEC4, 'i', 4 },
                                             { "bool", GL_BOOL, 'b', 1 },
                                             { "bvec2", GL_BOOL_VEC2, 'b', 2 },
                                             { "bvec3", GL_BOOL_VEC3, 'b', 3 },
                                             { "bvec4", GL_BOOL_VEC4, 'b', 4 },
                                             { "uint", GL_UNSIGNED_INT, 'u', 1 },
                                             { "uvec2", GL_UNSIGNED_INT_VEC2, 'u', 2 },
                                             { "uvec3", GL_UNSIGNED_INT_VEC3, 'u', 3 },
                                             { "uvec4", GL_UNSIGNED_INT_VEC4, 'u', 4 },
                                             { "mat2", GL_FLOAT_MAT2, 'm', 4 },
                                             { "mat3", GL_FLOAT_MAT3, 'm', 9 },
                                             { "mat4", GL_FLOAT_MAT4, 'm', 16 },
                                             { 0 } };

bool fm_set_uniform(const fm_slot *slot, const double *numbers, int count)
{
    const fm_uniform_type *type = fm_uniform_types;
    while (type->name && type->gl != slot->type)
        type++;
    int n = type->numbers;
    if (!type->name || n * slot->count > count)
        return false;

    union {
        GLfloat floats[FM_LONGEST_UNIFORM];
        GLint ints[FM_LONGEST_UNIFORM];
        GLuint words[FM_LONGEST_UNIFORM];
    } as;
    for (int i = 0; i < n * slot->count; i++) {
        if (type->kind == 'f' || type->kind == 'm')
            as.floats[i] = (GLfloat)numbers[i];
        else
            as.words[i] = (GLuint)(int64_t)numbers[i];
    }
    /* clang-format off */
    if (type->kind == 'f')
        (n == 1 ? glUniform1fv : n == 2 ? glUniform2fv : n == 3 ? glUniform3fv : glUniform4fv)
            (slot->location, slot->count, as.floats);
    else if (type->kind == 'm')
        (n == 4 ? glUniformMatrix2fv : n == 9 ? glUniformMatrix3fv : glUniformMatrix4fv)
            (slot->location, slot->count, GL_FALSE, as.floats);
    else if (type->kind == 'u')
        (n == 1 ? glUniform1uiv : n == 2 ? glUniform2uiv : n == 3 ? glUniform3uiv : glUniform4uiv)
            (slot->location, slot->count, as.words);
    else
        (n == 1 ? glUniform1iv : n == 2 ? glUniform2iv : n == 3 ? glUniform3iv : glUniform4iv)
            (slot->location, slot->count, as.ints);
    /* clang-format on */
    return true;
}
