#include "lang/words.h"

#include <string.h>

#include "lang/source.h"

const char fm_keywords[] =
    "asm attribute break cast centroid class const continue default discard do double dvec2 dvec3 "
    "dvec4 else enum extern external false fixed for fvec2 fvec3 fvec4 goto half highp hvec2 hvec3 "
    "hvec4 if in inline inout input interface invariant long lowp mediump namespace noinline out "
    "output packed precision public return sampler1D sampler1DShadow sampler2D sampler2DRect "
    "sampler2DRectShadow sampler2DShadow sampler3D sampler3DRect samplerCube short sizeof static "
    "struct switch template this true typedef uniform union unsigned using varying volatile while ";

const char fm_keywords_since_130[] =
    "active case common filter flat noperspective partition row_major smooth superp ";

/* Other built-ins give way to an array of their name. */
static const char not_for_arrays[] =
    "void bool int uint float vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 "
    "mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 "
    "defined main kernel fold finish "
    "abs acos all any asin atan ceil clamp cos cross degrees distance dot equal exp exp2 "
    "faceforward floor fract greaterThan greaterThanEqual inversesqrt length lessThan "
    "lessThanEqual log log2 matrixCompMult max min mix mod normalize not notEqual outerProduct pow "
    "radians reflect refract sign sin smoothstep sqrt step tan transpose ";

bool fm_is_among(const char *word, const char *list)
{
    for (; *list; list++) {
        const char *letter = word;
        while (*letter == *list && *list != ' ')
            letter++, list++;
        if (!*letter && *list == ' ')
            return true;
        while (*list != ' ')
            list++;
    }
    return false;
}

const char *fm_objection_to_array_name(const char *name)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    size_t length = strspn(name, letters);
    if (name[length] || length == 0 || length > FM_LONGEST_NAME || strchr("0123456789_", *name))
        return "a name is a letter and then up to 39 letters, digits or underscores";
    if (fm_is_among(name, fm_keywords) || fm_is_among(name, fm_keywords_since_130) ||
        fm_is_among(name, not_for_arrays) || strncmp(name, "gl_", 3) == 0 || strstr(name, "__"))
        return "that is a reserved word or a built-in; choose another";
    if (strncmp(name, "fm_", 3) == 0 || strncmp(name, "FM_", 3) == 0 ||
        strncmp(name, "thread", 6) == 0 ||
        fm_is_among(name + (length > 5 ? length - 5 : 0), "_size _near "))
        return "names like fm_*, thread*, *_size and *_near are kept for the library";
    return NULL;
}
