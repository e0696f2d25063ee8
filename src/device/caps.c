
#include "device/caps.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "device/unstable.h"

/* A device must reach a profile's figures to have it, and is then held to them, except in gl3. Any
 * device has rgba8. */
static const struct profile {
    const char *name;
    int glsl, max_texture, draw_buffers, loop_limit, mantissa_bits;
} profiles[] = {
    [FM_PROFILE_BEST] = { .name = "best" },
    [FM_PROFILE_GL3] = { "gl3", 130, 4096, 4, 255, 24 },
    [FM_PROFILE_GL2] = { "gl2", 120, 4096, 4, 255, 24 },
    [FM_PROFILE_SM2] = { "sm2", 110, 2048, 4, 0, 17 },
    [FM_PROFILE_RGBA8] = { "rgba8", 110, 2048, 1, 255, 24 },
};

const char *fm_profile_name(fm_profile profile)
{
    return profiles[profile].name;
}

fm_status fm_profile_parse(const char *name, fm_profile *profile)
{
    for (*profile = FM_PROFILE_GL3; *profile <= FM_PROFILE_RGBA8; ++*profile)
        if (strcmp(name, profiles[*profile].name) == 0)
            return FM_OK;
    return FM_FAIL(FM_E_ARGUMENT, "there is no profile '%s'; choose gl3, gl2, sm2 or rgba8", name);
}

const char *fm_api_name(fm_api api)
{
    static const char *const names[] = { "any", "gl", "core", "es3", "es2" };
    return names[api];
}

fm_status fm_api_parse(const char *name, fm_api *api)
{
    for (*api = FM_API_GL; *api <= FM_API_ES2; ++*api)
        if (strcmp(name, fm_api_name(*api)) == 0)
            return FM_OK;
    return FM_FAIL(FM_E_ARGUMENT, "there is no API '%s'; choose gl, core, es3 or es2", name);
}

fm_profile fm_best_profile(const fm_caps *caps)
{
    for (fm_profile profile = FM_PROFILE_GL3; profile < FM_PROFILE_RGBA8 && caps->float_textures;
         profile++) {
        const struct profile *needs = &profiles[profile];
        if (caps->glsl >= needs->glsl && caps->max_texture >= needs->max_texture &&
            caps->draw_buffers >= needs->draw_buffers && caps->loop_limit >= needs->loop_limit &&
            caps->mantissa_bits >= needs->mantissa_bits)
            return profile;
    }
    return FM_PROFILE_RGBA8;
}

int fm_exact_range(const fm_caps *caps, fm_profile profile)
{
    return caps->glsl >= 130 ? INT_MAX
                             : 1 << FM_MIN(caps->mantissa_bits, profiles[profile].mantissa_bits);
}

void fm_apply_profile(fm_caps *caps, fm_profile profile)
{
    const struct profile *most = &profiles[profile];
    if (profile == FM_PROFILE_GL3)
        return;
    caps->glsl = FM_MIN(caps->glsl, most->glsl);
    caps->max_texture = FM_MIN(caps->max_texture, most->max_texture);
    caps->draw_buffers = FM_MIN(caps->draw_buffers, most->draw_buffers);
    caps->loop_limit = FM_MIN(caps->loop_limit, most->loop_limit);
    caps->texture_units = FM_MIN(caps->texture_units, 16);
    caps->uniform_block = caps->float_bits = 0;
    caps->vertex_textures *= profile == FM_PROFILE_GL2;
    caps->float_textures = profile != FM_PROFILE_RGBA8;
    caps->half_textures &= caps->float_textures;
}

static fm_status apply_limit(fm_caps *caps, const char *item, int length)
{
    const struct {
        const char *name;
        int *value, least;
    } limits[] = {
#define ROW(name, least, meaning) { #name "=", &caps->name, least },
        FM_LIMITS(ROW)
    };
    for (size_t i = 0; i < FM_COUNT(limits); i++) {
        if (strncmp(item, limits[i].name, strlen(limits[i].name)) != 0)
            continue;
        const char *digits = item + strlen(limits[i].name);
        char *end;
        long value = strtol(digits, &end, 10);
        if (!isdigit((unsigned char)*digits) || end != item + length || value < limits[i].least)
            return FM_FAIL(FM_E_ARGUMENT,
                           "FRAGMILL_LIMITS: '%.*s' needs a whole number, %d or more", length, item,
                           limits[i].least);
        *limits[i].value = (int)FM_MIN(*limits[i].value, value);
        return FM_OK;
    }
    fm_error_set("FRAGMILL_LIMITS: '%.*s' is not one of", length, item);
    for (size_t i = 0; i < FM_COUNT(limits); i++)
        fm_error_append(" %sN", limits[i].name);
    return FM_E_ARGUMENT;
}

fm_status fm_apply_limits(fm_caps *caps, const char *limits)
{
    static const char separators[] = ", ";
    while (limits && *(limits += strspn(limits, separators))) {
        int length = (int)strcspn(limits, separators);
        FM_TRY(apply_limit(caps, limits, length));
        limits += length;
    }
    return FM_OK;
}
