#include "gl/texture.h"

#include <epoxy/gl.h>

#include "gl/packing.h"

/* Drivers stage a transfer in memory of their own, so a large one goes in pieces. */
enum {
    TRANSFER_TEXELS = 1 << 20
};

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

static GLenum host_format(const fm_texture *texture)
{
    if (texture->storage == FM_WORD)
        return texture->channels == 1 ? GL_RED_INTEGER : GL_RGBA_INTEGER;
    return texture->channels == 1 && texture->storage != FM_PACKED ? GL_RED : GL_RGBA;
}

static GLenum host_type(const fm_texture *texture)
{
    return texture->storage == FM_WORD ? GL_UNSIGNED_INT : GL_FLOAT;
}

static GLenum kind_of(const fm_gl *gl, const fm_texture *texture)
{
    return !texture->layers        ? GL_TEXTURE_2D
           : gl->caps->glsl >= 130 ? GL_TEXTURE_2D_ARRAY
                                   : GL_TEXTURE_3D;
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
    glTexParameteri(kind, GL_TEXTURE_MAX_LEVEL, 0);
    if (texture->layers) {
        glTexParameteri(kind, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
        glTexImage3D(kind, 0, formats[texture->storage].four_channels, texture->width,
                     texture->height, texture->layers, 0, host_format(texture), host_type(texture),
                     NULL);
    } else {
        glTexImage2D(GL_TEXTURE_2D, 0,
                     texture->stored_channels == 1 ? formats[texture->storage].one_channel
                                                   : formats[texture->storage].four_channels,
                     fm_stored_width(texture), texture->height, 0, host_format(texture),
                     host_type(texture), NULL);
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
    gl->attached_targets = count;
    glDrawBuffers(count, attachments);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
        return FM_OK;
    FM_TRY(fm_gl_check(gl));
    return FM_FAIL(FM_E_UNSUPPORTED, "the driver cannot render to %d texture(s) of %d x %d", count,
                   targets->width, targets->height);
}

/* Drivers hold a stride in 32 bits, so rows very far apart go one at a time. */
static int rows_per_transfer(fm_rect area, size_t stride)
{
    return stride > TRANSFER_TEXELS / 16 ? 1 : FM_MAX(1, TRANSFER_TEXELS / area.width);
}

static void move_pane(fm_rect pane, float *values, size_t stride, size_t channels,
                      uint8_t (*bytes)[4], bool to_host)
{
    if (to_host)
        glReadPixels(pane.x, pane.y, pane.width, pane.height, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    for (size_t y = 0, at = 0; y < (size_t)pane.height; y++) {
        for (size_t x = 0; x < (size_t)pane.width; x++, at++) {
            if (to_host)
                fm_unpack(bytes[at], &values[(y * stride + x) * channels]);
            else
                fm_pack(&values[(y * stride + x) * channels], bytes[at]);
        }
    }
    if (!to_host)
        glTexSubImage2D(GL_TEXTURE_2D, 0, pane.x, pane.y, pane.width, pane.height, GL_RGBA,
                        GL_UNSIGNED_BYTE, bytes);
}

/* To or from the bound texture or framebuffer. */
static fm_status move_packed(fm_gl *gl, const fm_texture *texture, fm_rect area, float *values,
                             size_t stride, bool to_host)
{
    size_t channels = (size_t)texture->channels;
    int rows = FM_MIN(area.height, FM_MAX(1, TRANSFER_TEXELS / 16 / area.width));
    uint8_t(*bytes)[4] = malloc((size_t)rows * (size_t)area.width * sizeof *bytes);
    if (!bytes)
        return FM_OUT_OF_MEMORY();
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    for (int row = 0; row < area.height; row += rows)
        for (int pane = 0; pane < texture->channels; pane++)
            move_pane((fm_rect){ area.x + pane * texture->width, area.y + row, area.width,
                                 FM_MIN(rows, area.height - row) },
                      values + (size_t)row * stride * channels + pane, stride, channels, bytes,
                      to_host);
    free(bytes);
    return fm_gl_check(gl);
}

fm_status fm_gl_write(fm_gl *gl, const fm_texture *texture, fm_rect area, const void *values,
                      size_t stride)
{
    int rows = rows_per_transfer(area, stride);
    glBindTexture(GL_TEXTURE_2D, texture->id);
    if (texture->storage == FM_PACKED)
        return move_packed(gl, texture, area, (float *)values, stride, false);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, rows > 1 ? (GLint)stride : 0);
    for (int row = 0; row < area.height; row += rows)
        glTexSubImage2D(GL_TEXTURE_2D, 0, area.x, area.y + row, area.width,
                        FM_MIN(rows, area.height - row), host_format(texture), host_type(texture),
                        (const char *)values +
                            4 * (size_t)row * stride * (size_t)texture->channels);
    return fm_gl_check(gl);
}

fm_status fm_gl_read(fm_gl *gl, const fm_texture *texture, fm_rect area, void *values,
                     size_t stride)
{
    int rows = rows_per_transfer(area, stride);

    FM_TRY(fm_gl_bind_targets(gl, texture, 1));
    if (texture->storage == FM_PACKED)
        return move_packed(gl, texture, area, values, stride, true);
    glPixelStorei(GL_PACK_ROW_LENGTH, rows > 1 ? (GLint)stride : 0);
    for (int row = 0; row < area.height; row += rows)
        glReadPixels(area.x, area.y + row, area.width, FM_MIN(rows, area.height - row),
                     host_format(texture), host_type(texture),
                     (char *)values + 4 * (size_t)row * stride * (size_t)texture->channels);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    return fm_gl_check(gl);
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
