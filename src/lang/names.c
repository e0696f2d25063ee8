/* The words that GLSL and the kernel language keep, and the names that are left for arrays. */
#include <stdio.h>
#include <string.h>

#include "lang/source.h"

static const char types[] =
    "void bool int uint float vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 "
    "mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 ";

static const char new_in_130[] =
    "uint uvec2 uvec3 uvec4 switch case default round roundEven trunc modf isnan isinf sinh cosh "
    "tanh asinh acosh atanh ";

static const char keywords[] =
    "active asm attribute break cast centroid class common const continue discard do double dvec2 "
    "dvec3 dvec4 else enum extern external false filter fixed flat for fvec2 fvec3 fvec4 goto half "
    "highp hvec2 hvec3 hvec4 if in inline inout input interface invariant layout long lowp mediump "
    "namespace noinline noperspective out output packed partition precision public return "
    "row_major "
    "short sizeof smooth static struct superp template this true typedef uniform union unsigned "
    "using "
    "varying volatile while defined main kernel fold finish ";

static const char functions[] =
    "abs acos all any asin atan ceil clamp cos cross dFdx dFdy degrees distance dot equal exp exp2 "
    "faceforward floor fract ftransform fwidth greaterThan greaterThanEqual inversesqrt length "
    "lessThan lessThanEqual log log2 matrixCompMult max min mix mod noise1 noise2 noise3 noise4 "
    "normalize not notEqual outerProduct pow radians reflect refract sign sin smoothstep sqrt step "
    "tan "
    "texture transpose ";

bool fm_is_type(const fm_token *word)
{
    return fm_token_is_among(word, types);
}

bool fm_is_built_in(const fm_token *word)
{
    return fm_token_is_among(word, functions) || fm_came_with_130(word);
}

bool fm_came_with_130(const fm_token *word)
{
    return fm_token_is_among(word, new_in_130);
}

static bool is_in_a_family(const fm_token *word, const char *const *prefixes)
{
    while (*prefixes && !fm_token_starts(word, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

static const char *objection(const char *name)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    static const char *const of_glsl[] = {
        "gl_",           "GL_",         "sampler",     "isampler",    "usampler",    "texelFetch",
        "texture1D",     "texture2D",   "texture3D",   "textureCube", "textureGrad", "textureLod",
        "textureOffset", "textureProj", "textureSize", "shadow1D",    "shadow2D",    "image1D",
        "image2D",       "image3D",     NULL
    };
    static const char *const of_ours[] = { "fm_", "FM_", "thread", NULL };
    size_t length = strspn(name, letters);
    if (name[length] || length == 0 || length > FM_LONGEST_NAME || strchr("0123456789_", *name))
        return "a name is a letter and then up to 39 letters, digits or underscores";
    fm_token word = { name, (int)length };
    if (fm_is_type(&word) || fm_came_with_130(&word) || fm_token_is_among(&word, keywords) ||
        fm_token_is_among(&word, functions) || is_in_a_family(&word, of_glsl) || strstr(name, "__"))
        return "that is a reserved word or a built-in; choose another";
    const char *suffix = name + (length > 5 ? length - 5 : 0);
    if (is_in_a_family(&word, of_ours) || strcmp(suffix, "_size") == 0 ||
        strcmp(suffix, "_near") == 0)
        return "names like fm_*, thread*, *_size and *_near are kept for the library";
    return NULL;
}

int fm_source_find_input(const fm_source *source, const fm_token *word, const char *suffix)
{
    fm_token stem = { word->text, word->length - (int)strlen(suffix) };
    if (stem.length < 1 || strncmp(stem.text + stem.length, suffix, strlen(suffix)) != 0)
        return -1;
    for (int i = 0; i < source->input_count; i++)
        if (fm_token_is(&stem, source->inputs[i].name))
            return i;
    return -1;
}

int fm_source_find_output(const fm_source *source, const fm_token *word)
{
    for (int i = 0; i < source->output_count; i++)
        if (fm_token_is(word, source->outputs[i]))
            return i;
    return -1;
}

static fm_token word_of(const char *name)
{
    return (fm_token){ name, (int)FM_MIN(strlen(name), FM_LONGEST_NAME + 1) };
}

static fm_status take_name(const fm_source *source, const char *name, char *copy)
{
    const char *problem = objection(name);
    fm_token word = word_of(name);
    if (fm_source_find_input(source, &word, "") >= 0 || fm_source_find_output(source, &word) >= 0)
        problem = "it is taken. Each input and output needs its own, and a feed can join two";
    if (problem)
        return FM_FAIL(FM_E_ARGUMENT, "'%.80s' cannot name an array: %s", name, problem);
    snprintf(copy, FM_LONGEST_NAME + 1, "%s", name);
    return FM_OK;
}

fm_status fm_source_take_names(fm_source *source, const fm_kernel_desc *desc)
{
    for (int i = 0; i < FM_MAX_ARRAYS && desc->outputs[i]; i++, source->output_count++)
        FM_TRY(take_name(source, desc->outputs[i], source->outputs[i]));
    if (source->output_count == 0)
        return FM_FAIL(FM_E_ARGUMENT, "a kernel needs an output");
    for (int i = 0; i < FM_MAX_ARRAYS && desc->inputs[i].name; i++, source->input_count++) {
        const fm_kernel_input *given = &desc->inputs[i];
        fm_token feeder = word_of(given->fed_by ? given->fed_by : "");
        FM_TRY(take_name(source, given->name, source->inputs[i].name));
        source->inputs[i].edge = given->edge;
        source->inputs[i].fed_by = fm_source_find_output(source, &feeder);
        if ((unsigned)given->edge > FM_EDGE_ZERO)
            return FM_FAIL(FM_E_ARGUMENT, "the edge rule of '%s' is not one that exists",
                           given->name);
        if (given->fed_by && source->inputs[i].fed_by < 0)
            return FM_FAIL(FM_E_ARGUMENT, "'%.80s' is to feed '%s', but is not an output",
                           given->fed_by, given->name);
    }
    return FM_OK;
}
