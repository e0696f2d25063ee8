/* What OpenGL calls our kinds of texel, for this folder's own use. */
#ifndef FM_GL_FORMATS_H
#define FM_GL_FORMATS_H

#include "compat/opengl.h"
#include "gl/texture.h"

/* A texel as it passes between the host and the driver. */
typedef struct fm_wire {
    GLenum format, type;
    int channels;
} fm_wire;

static inline fm_wire fm_wire_of(GLenum type, int channels)
{
    GLenum for_words = channels == 1 ? GL_RED_INTEGER : GL_RGBA_INTEGER;
    GLenum for_others = channels == 1 ? GL_RED : GL_RGBA;
    return (fm_wire){ type == GL_UNSIGNED_INT ? for_words : for_others, type, channels };
}

/* Desktop OpenGL converts from any form. ES takes only the texture's own. */
static inline fm_wire fm_wire_to_device(const fm_gl *gl, const fm_texture *texture)
{
    bool is_es = fm_api_is_es(gl->context.api);
    if (texture->storage == FM_PACKED)
        return fm_wire_of(GL_UNSIGNED_BYTE, 4);
    return fm_wire_of(texture->storage == FM_WORD            ? GL_UNSIGNED_INT
                      : texture->storage == FM_BYTE && is_es ? GL_UNSIGNED_BYTE
                                                             : GL_FLOAT,
                      is_es ? texture->stored_channels : texture->channels);
}

#endif
