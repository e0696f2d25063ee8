/* Giving a kernel's uniforms their values. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/glsl.h"
#include "lang/source.h"

static bool suits(fm_kind kind, double number)
{
    if (kind == FM_REAL)
        return !isfinite(number) || fabs(number) <= (double)FLT_MAX;
    double most = kind == FM_SIGNED ? INT32_MAX : kind == FM_UNSIGNED ? (double)UINT32_MAX : 1;
    return number == floor(number) && number >= (kind == FM_SIGNED ? INT32_MIN : 0) &&
           number <= most;
}

static fm_status set(fm_source *source, fm_source_uniform *uniform, const double *numbers,
                     int count)
{
    int each = uniform->each, wanted = each * uniform->length;
    if (!numbers || count < 1 || count > FM_LONGEST_UNIFORM)
        return FM_FAIL(FM_E_ARGUMENT, "'%s' takes 1 to %d numbers; pass more as an input",
                       uniform->name, FM_LONGEST_UNIFORM);
    if (wanted ? count != wanted : count % each != 0)
        return FM_FAIL(FM_E_ARGUMENT, "the uniform '%s' takes %s%d number%s, not %d", uniform->name,
                       wanted ? "" : "a multiple of ", wanted ? wanted : each,
                       wanted == 1 ? "" : "s", count);
    for (int i = 0; i < count; i++)
        if (!suits(uniform->kind, numbers[i]))
            return FM_FAIL(FM_E_ARGUMENT, "the uniform '%s' is of type %s, which cannot hold %.15g",
                           uniform->name, uniform->type, numbers[i]);
    if (count != uniform->count ||
        (fm_is_whole(uniform->kind) &&
         memcmp(uniform->numbers, numbers, (size_t)count * sizeof *numbers) != 0))
        source->generation++;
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
            return set(source, &source->uniforms[i], numbers, count);
    fm_error_set("%s declares no uniform '%.80s'; it has", source->name, name ? name : "");
    for (int i = 0; i < source->uniform_count; i++)
        fm_error_append("%s %s", i ? "," : "", source->uniforms[i].name);
    fm_error_append("%s", source->uniform_count ? "" : " none");
    return FM_E_ARGUMENT;
}
