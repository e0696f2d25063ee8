#include "gl/texture.h"

#include "gl/formats.h"

static const struct {
    unsigned bytes;
    GLint one_channel, four_channels;
} formats[] = { [FM_SINGLE] = { 4, GL_R32F, GL_RGBA32F },
                [FM_HALF] = { 2, GL_R16F, GL_RGBA16F },
                [FM_BYTE] = { 1, GL_R8, GL_RGBA8 },
                [FM_WORD] = { 4, GL_R32UI, GL_RGBA32UI },
                [FM_PACKED] = { 4, GL_RGBA8, GL_RGBA8 } };

uint64_t fm_texture_bytes(const fm_texture *texture)
{
    return (uint64_t)texture->width * (uint64_t)texture->height *
           (uint64_t)FM_MAX(1, texture->layers) * (uint64_t)texture->stored_channels *
           formats[texture->storage].bytes;
}

int fm_stored_width(const fm_texture *texture)
{
    return texture->width * (texture->storage == FM_PACKED ? texture->channels : 1);
}

static GLenum kind_of(const fm_gl *gl, const fm_texture *texture)
{
    return !texture->layers                  ? GL_TEXTURE_2D
           : fm_is_modern(fm_gl_dialect(gl)) ? GL_TEXTURE_2D_ARRAY
                                             : GL_TEXTURE_3D;
}

/* In ES 2, the type of the data says how a texel is stored. But a driver that has ES 3's extension
 * for float targets draws only into its formats. */
static GLint internal_format(const fm_gl *gl, const fm_texture *texture)
{
    bool is_unsized =
        gl->context.api == FM_API_ES2 &&
        (texture->storage != FM_SINGLE || !epoxy_has_gl_extension("GL_EXT_color_buffer_float"));
    return is_unsized                      ? GL_RGBA
           : texture->stored_channels == 1 ? formats[texture->storage].one_channel
                                           : formats[texture->storage].four_channels;
}

fm_status fm_gl_new_texture(fm_gl *gl, fm_texture *texture)
{
    GLenum kind = kind_of(gl, texture);
    glGenTextures(1, &texture->id);
    glBindTexture(kind, texture->id);
    /* The defaults would want mipmaps, and cost r300 an instruction to wrap around. */
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(kind, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(kind, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (gl->context.api != FM_API_ES2)
        glTexParameteri(kind, GL_TEXTURE_MAX_LEVEL, 0);
    fm_wire wire = fm_wire_to_device(gl, texture);
    GLint format = internal_format(gl, texture);
    if (texture->layers) {
        glTexParameteri(kind, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
        glTexImage3D(kind, 0, format, texture->width, texture->height, texture->layers, 0,
                     wire.format, wire.type, NULL);
    } else {
        glTexImage2D(kind, 0, format, fm_stored_width(texture), texture->height, 0, wire.format,
                     wire.type, NULL);
    }
    fm_status status = fm_gl_check(gl);
    if (status != FM_OK)
        fm_gl_delete_texture(texture);
    return status;
}

void fm_gl_delete_texture(fm_texture *texture)
{
    glDeleteTextures(1, &texture->id);
    texture->id = 0;
}

void fm_gl_bind_input(const fm_gl *gl, int unit, const fm_texture *texture)
{
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(kind_of(gl, texture), texture->id);
}

/* In a browser, asking waits for another process, so each form of targets is asked about once. */
static bool is_complete(fm_gl *gl, const fm_texture *targets, int count)
{
    uint64_t form = fm_hash(FM_HASH_START, &count, sizeof count);
    for (int i = 0; i < (targets->layers ? 1 : count); i++) {
        const fm_texture *t = &targets[i];
        const int facts[] = { fm_stored_width(t), t->height, t->stored_channels, (int)t->storage,
                              t->layers };
        form = fm_hash(form, facts, sizeof facts);
    }
    uint64_t *known = &gl->complete_forms[form % FM_COUNT(gl->complete_forms)];
    if (*known != form && glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return false;
    *known = form;
    return true;
}

fm_status fm_gl_bind_targets(fm_gl *gl, const fm_texture *targets, int count)
{
    GLenum attachments[FM_MAX_TARGETS];
    if (count > FM_MIN(gl->caps->draw_buffers, FM_MAX_TARGETS))
        return FM_FAIL(FM_E_UNSUPPORTED, "%d targets are past the limit of %d", count,
                       gl->caps->draw_buffers);
    fm_hold_fence(&gl->fences);
    for (int i = 0; i < FM_MAX(count, gl->attached_targets); i++) {
        attachments[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
        if (i >= count || !targets->layers)
            glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D,
                                   i < count ? targets[i].id : 0, 0);
        else if (kind_of(gl, targets) == GL_TEXTURE_3D)
            glFramebufferTexture3D(GL_FRAMEBUFFER, attachments[i], GL_TEXTURE_3D, targets->id, 0,
                                   i);
        else
            glFramebufferTextureLayer(GL_FRAMEBUFFER, attachments[i], targets->id, 0, i);
    }
    if (count != FM_MAX(1, gl->attached_targets)) /* so never in plain ES 2, which lacks it */
        glDrawBuffers(count, attachments);
    gl->attached_targets = count;
    if (is_complete(gl, targets, count))
        return FM_OK;
    FM_TRY(fm_gl_check(gl));
    return FM_FAIL(FM_E_UNSUPPORTED, "the driver cannot render to %d texture(s) of %d x %d", count,
                   targets->width, targets->height);
}

fm_status fm_gl_clear(fm_gl *gl, const fm_texture *texture)
{
    FM_TRY(fm_gl_bind_targets(gl, texture, 1));
    glScissor(0, 0, fm_stored_width(texture), texture->height);
    if (texture->storage == FM_WORD)
        glClearBufferuiv(GL_COLOR, 0, (GLuint[4]){ 0 });
    else
        glClear(GL_COLOR_BUFFER_BIT);
    return fm_gl_check(gl);
}
