/* What a device can do. Code above this folder asks these, and never who made the chip. */
#ifndef FM_GL_CAPS_H
#define FM_GL_CAPS_H

enum {
    FM_MAX_TARGETS = 8,
    FM_MAX_UNITS = 32,
    FM_CONSTANTS_ALIGNMENT = 256, /* bytes */
    FM_LONGEST_LOOP = 70000 /* one this long is taken to have no limit; no pass asks for more */
};

/* name, the least that FRAGMILL_LIMITS may set, meaning */
#define FM_CAPS(X)                                                \
    X(glsl, 110, "GLSL version, or the one that ES matches")      \
    X(max_texture, 32, "texels along a texture's side")           \
    X(max_3d_texture, 32, "the same in three dimensions")         \
    X(draw_buffers, 1, "render targets in a pass")                \
    X(texture_units, 8, "textures that a shader may read")        \
    X(vertex_textures, 0, "those that a vertex shader may")       \
    X(loop_limit, 0, "iterations that a shader's loops may make") \
    X(operations, 8, "operations in one pass of a kernel")        \
    X(uniform_block, 0, "bytes in a uniform block")               \
    X(float_bits, 0, "a float's bits as an integer")              \
    X(derivatives, 0, "dFdx and dFdy")                            \
    X(oblong_matrices, 0, "matrices such as mat2x4")              \
    X(count_bits, 0, "bits for counting fragments")               \
    X(float_textures, 0, "float textures")                        \
    X(half_textures, 0, "half-float textures")                    \
    X(single_channel, 0, "one-channel float textures")            \
    X(mantissa_bits, 1, "significant bits")                       \
    X(max_exponent, 15, "largest power of two")                   \
    X(infinities, 0, "infinity and NaN")                          \
    X(memory_mb, 1, "MiB that textures may take")

/* FRAGMILL_LIMITS may also lower a threshold of ours, which is no fact about the device. */
#define FM_LIMITS(X) \
    FM_CAPS(X)       \
    X(untuned_work, 0, "operations that a kernel may do untuned")

typedef struct fm_caps {
#define FM_CAP_FIELD(name, least, meaning) int name;
    FM_LIMITS(FM_CAP_FIELD)
} fm_caps;

#endif
