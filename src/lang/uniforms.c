/* A kernel's uniforms, and their values. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lang/source.h"

/* clang-format off */
const fm_uniform_type fm_uniform_types[] = {
    { "float", 'f', 1 }, { "vec2", 'f', 2 }, { "vec3", 'f', 3 }, { "vec4", 'f', 4 },
    { "int", 'i', 1 }, { "ivec2", 'i', 2 }, { "ivec3", 'i', 3 }, { "ivec4", 'i', 4 },
    { "bool", 'b', 1 }, { "bvec2", 'b', 2 }, { "bvec3", 'b', 3 }, { "bvec4", 'b', 4 },
    { "uint", 'u', 1 }, { "uvec2", 'u', 2 }, { "uvec3", 'u', 3 }, { "uvec4", 'u', 4 },
    { "mat2", 'm', 4 }, { "mat3", 'm', 9 }, { "mat4", 'm', 16 },
    { 0 }
};
/* clang-format on */

/* 0 unless it is a number, or a constant that is one. */
static int length_of(const fm_source *source, const fm_token *bracket)
{
    const fm_token *constant = fm_source_find_constant(source, bracket + 1), *number = bracket + 1;
    if (constant && fm_token_is(constant + 1, "=") && fm_token_is_among(constant + 3, "; , "))
        number = constant + 2;
    long length = bracket->partner == 2 && number->kind == FM_TOKEN_NUMBER
                      ? strtol(number->text, NULL, 0)
                      : 0;
    return (int)FM_MIN(length, FM_LONGEST_UNIFORM + 1);
}

fm_status fm_source_add_uniform(fm_source *source, const fm_token *type, const fm_token *name)
{
    const fm_uniform_type *known = fm_uniform_types;
    while (known->name && !fm_token_is(type, known->name))
        known++;
    const fm_token *after = name + 1, *size = fm_token_is(after, "[") ? after : type + 1;
    int length = fm_token_is(size, "[") ? length_of(source, size) : 1;
    const char *problem =
        !known->name ? "a uniform is a number, a vector, a square matrix or an array of them. Pass "
                       "other data as an input"
        : source->uniform_count == FM_MOST_USER_UNIFORMS || name->length > FM_LONGEST_NAME
            ? "a kernel may have 64 uniforms, with names of up to 40 characters"
            : NULL;
    if (problem)
        return fm_source_fail(source, name->line, FM_E_KERNEL, "%s", problem);

    fm_source_uniform *uniform = &source->uniforms[source->uniform_count++];
    *uniform = (fm_source_uniform){ .type = known, .line = name->line, .length = length };
    snprintf(uniform->name, sizeof uniform->name, "%.*s", name->length, name->text);
    uniform->has_initialiser = fm_token_is(size == after ? after + after->partner + 1 : after, "=");
    return FM_OK;
}

static bool suits(char kind, double number)
{
    if (kind == 'f' || kind == 'm')
        return !isfinite(number) || fabs(number) <= (double)FLT_MAX;
    return number == floor(number) && number >= (kind == 'i' ? INT32_MIN : 0) &&
           number <= (kind == 'i'   ? INT32_MAX
                      : kind == 'u' ? (double)UINT32_MAX
                                    : 1);
}

static fm_status set(fm_source_uniform *uniform, const double *numbers, int count)
{
    int each = uniform->type->numbers, wanted = each * uniform->length;
    if (!numbers || count < 1 || count > FM_LONGEST_UNIFORM)
        return FM_FAIL(FM_E_ARGUMENT, "'%s' takes 1 to %d numbers; pass more as an input",
                       uniform->name, FM_LONGEST_UNIFORM);
    if (wanted ? count != wanted : count % each != 0)
        return FM_FAIL(FM_E_ARGUMENT, "the uniform '%s' takes %s%d number%s, not %d", uniform->name,
                       wanted ? "" : "a multiple of ", wanted ? wanted : each,
                       wanted == 1 ? "" : "s", count);
    for (int i = 0; i < count; i++)
        if (!suits(uniform->type->kind, numbers[i]))
            return FM_FAIL(FM_E_ARGUMENT, "the uniform '%s' is of type %s, which cannot hold %.15g",
                           uniform->name, uniform->type->name, numbers[i]);
    if (count > uniform->count) {
        double *room = realloc(uniform->numbers, (size_t)count * sizeof *room);
        if (!room)
            return FM_OUT_OF_MEMORY();
        uniform->numbers = room;
    }
    uniform->count = count;
    memcpy(uniform->numbers, numbers, (size_t)count * sizeof *numbers);
    return FM_OK;
}

fm_status fm_source_set(fm_source *source, const char *name, const double *numbers, int count)
{
    for (int i = 0; name && i < source->uniform_count; i++)
        if (strcmp(name, source->uniforms[i].name) == 0)
            return set(&source->uniforms[i], numbers, count);
    fm_error_set("%s declares no uniform '%.80s'; it has", source->name, name ? name : "");
    for (int i = 0; i < source->uniform_count; i++)
        fm_error_append("%s %s", i ? "," : "", source->uniforms[i].name);
    fm_error_append("%s", source->uniform_count ? "" : " none");
    return FM_E_ARGUMENT;
}
