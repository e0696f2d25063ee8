#include "core/texture.h"

#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

#include "core/device.h"
#include "core/packing.h"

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

static uint64_t bytes_of(const fm_texture *texture)
{
    return (uint64_t)texture->width * (uint64_t)texture->height *
           (uint64_t)FM_MAX(1, texture->layers) * (uint64_t)texture->stored_channels *
           formats[texture->storage].bytes;
}

static int stored_width(const fm_texture *texture)
{
    return texture->width * (texture->storage == FM_PACKED ? texture->channels : 1);
}

double fm_texture_room(const fm_device *device)
{
    return 0x1p20 * device->caps.memory_mb - (double)device->textures.used_bytes;
}

int fm_widest_of_four(const fm_device *device)
{
    return device->caps.max_texture / (device->caps.float_textures ? 1 : 4);
}

static fm_texture take_spare(fm_texture_store *store, int index)
{
    fm_texture spare = store->spares[index];
    store->spare_count--;
    store->spare_bytes -= bytes_of(&spare);
    memmove(&store->spares[index], &store->spares[index + 1],
            (size_t)(store->spare_count - index) * sizeof spare);
    return spare;
}

static void drop_oldest_spare(fm_texture_store *store)
{
    fm_texture oldest = take_spare(store, 0);
    glDeleteTextures(1, &oldest.id);
}

void fm_texture_store_trim(fm_device *device)
{
    while (device->textures.spare_count > 0)
        drop_oldest_spare(&device->textures);
}

static unsigned reuse_spare(fm_texture_store *store, const fm_texture *wanted)
{
    for (int i = store->spare_count - 1; i >= 0; i--) {
        const fm_texture *spare = &store->spares[i];
        if (spare->width == wanted->width && spare->height == wanted->height &&
            spare->stored_channels == wanted->stored_channels &&
            spare->storage == wanted->storage && spare->layers == wanted->layers)
            return take_spare(store, i).id;
    }
    return 0;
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

unsigned fm_texture_kind(const fm_device *device, const fm_texture *texture)
{
    return !texture->layers           ? GL_TEXTURE_2D
           : device->caps.glsl >= 130 ? GL_TEXTURE_2D_ARRAY
                                      : GL_TEXTURE_3D;
}

static fm_status allocate(fm_device *device, fm_texture *texture)
{
    GLenum kind = fm_texture_kind(device, texture);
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
        glTexImage3D(kind, 0, GL_RGBA32F, texture->width, texture->height, texture->layers, 0,
                     GL_RGBA, GL_FLOAT, NULL);
    } else {
        glTexImage2D(GL_TEXTURE_2D, 0,
                     texture->stored_channels == 1 ? formats[texture->storage].one_channel
                                                   : formats[texture->storage].four_channels,
                     stored_width(texture), texture->height, 0, host_format(texture),
                     host_type(texture), NULL);
    }
    fm_status status = fm_device_check(device);
    if (status != FM_OK) {
        glDeleteTextures(1, &texture->id);
        texture->id = 0;
    }
    return status;
}

static fm_status allocate_within_memory(fm_device *device, fm_texture *texture)
{
    fm_texture_store *store = &device->textures;
    uint64_t memory = (uint64_t)device->caps.memory_mb << 20;
    uint64_t needed = store->used_bytes + bytes_of(texture);
    if (needed > memory)
        return FM_FAIL(&device->error, FM_E_DEVICE_MEMORY,
                       "this needs more than the %d MiB that %s has for textures",
                       device->caps.memory_mb, device->name);
    while (needed + store->spare_bytes > memory)
        drop_oldest_spare(store);

    /* An error still pending from a draw must not pass for this allocation's, and be retried. */
    FM_TRY(fm_device_check(device));
    fm_status status = allocate(device, texture);
    if (status != FM_E_DEVICE_MEMORY || store->spare_count == 0)
        return status;
    fm_texture_store_trim(device);
    return allocate(device, texture);
}

static fm_status obtain(fm_device *device, fm_texture *texture)
{
    fm_texture_store *store = &device->textures;
    if (FM_MAX(stored_width(texture), texture->height) > device->caps.max_texture)
        return FM_FAIL(&device->error, FM_E_UNSUPPORTED,
                       "a texture of %d x %d is past the limit of %d", stored_width(texture),
                       texture->height, device->caps.max_texture);
    texture->id = reuse_spare(store, texture);
    if (!texture->id)
        FM_TRY(allocate_within_memory(device, texture));
    store->used_bytes += bytes_of(texture);
    store->peak_bytes = FM_MAX(store->peak_bytes, store->used_bytes + store->spare_bytes);
    return FM_OK;
}

fm_status fm_texture_new(fm_device *device, fm_texture *texture, int width, int height,
                         int channels)
{
    return fm_texture_new_as(device, texture, width, height, channels, FM_SINGLE);
}

fm_status fm_texture_new_as(fm_device *device, fm_texture *texture, int width, int height,
                            int channels, fm_storage storage)
{
    if (storage == FM_SINGLE && !device->caps.float_textures)
        storage = FM_PACKED;
    *texture = (fm_texture){ .width = width,
                             .height = height,
                             .channels = channels,
                             .stored_channels =
                                 device->caps.single_channel || storage == FM_PACKED ? channels : 4,
                             .storage = storage };
    return obtain(device, texture);
}

fm_status fm_texture_new_layered(fm_device *device, fm_texture *texture, int width, int height,
                                 int layers)
{
    *texture = (fm_texture){ 0, width, height, 4, 4, FM_SINGLE, layers };
    return obtain(device, texture);
}

void fm_texture_free(fm_device *device, fm_texture *texture)
{
    enum {
        MOST_SPARE_MB = 256
    };
    if (!texture->id)
        return;
    fm_texture_store *store = &device->textures;
    if (store->spare_count == FM_COUNT(store->spares))
        drop_oldest_spare(store);
    store->spares[store->spare_count++] = *texture;
    store->spare_bytes += bytes_of(texture);
    store->used_bytes -= bytes_of(texture);
    texture->id = 0;
    while (store->spare_bytes > (uint64_t)FM_MIN(MOST_SPARE_MB, device->caps.memory_mb / 4) << 20)
        drop_oldest_spare(store);
}

fm_status fm_bind_targets(fm_device *device, const fm_texture *targets, int count)
{
    GLenum attachments[FM_MAX_TARGETS];
    if (count > FM_MIN(device->caps.draw_buffers, FM_MAX_TARGETS))
        return FM_FAIL(&device->error, FM_E_UNSUPPORTED, "%d targets are past the limit of %d",
                       count, device->caps.draw_buffers);
    fm_hold_fence(&device->fences);
    for (int i = 0; i < FM_MAX(count, device->attached_targets); i++) {
        attachments[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
        if (i >= count || !targets->layers)
            glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D,
                                   i < count ? targets[i].id : 0, 0);
        else if (fm_texture_kind(device, targets) == GL_TEXTURE_3D)
            glFramebufferTexture3D(GL_FRAMEBUFFER, attachments[i], GL_TEXTURE_3D, targets->id, 0,
                                   i);
        else
            glFramebufferTextureLayer(GL_FRAMEBUFFER, attachments[i], targets->id, 0, i);
    }
    device->attached_targets = count;
    glDrawBuffers(count, attachments);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
        return FM_OK;
    FM_TRY(fm_device_check(device));
    return FM_FAIL(&device->error, FM_E_UNSUPPORTED,
                   "the driver cannot render to %d texture(s) of %d x %d", count, targets->width,
                   targets->height);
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
static fm_status move_packed(fm_device *device, const fm_texture *texture, fm_rect area,
                             float *values, size_t stride, bool to_host)
{
    size_t channels = (size_t)texture->channels;
    int rows = FM_MIN(area.height, FM_MAX(1, TRANSFER_TEXELS / 16 / area.width));
    uint8_t(*bytes)[4] = malloc((size_t)rows * (size_t)area.width * sizeof *bytes);
    if (!bytes)
        return FM_OUT_OF_MEMORY(&device->error);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    for (int row = 0; row < area.height; row += rows)
        for (int pane = 0; pane < texture->channels; pane++)
            move_pane((fm_rect){ area.x + pane * texture->width, area.y + row, area.width,
                                 FM_MIN(rows, area.height - row) },
                      values + (size_t)row * stride * channels + pane, stride, channels, bytes,
                      to_host);
    free(bytes);
    return to_host ? fm_batch_finish(device) : fm_device_check(device);
}

fm_status fm_texture_write(fm_device *device, const fm_texture *texture, fm_rect area,
                           const void *values, size_t stride)
{
    int rows = rows_per_transfer(area, stride);
    glBindTexture(GL_TEXTURE_2D, texture->id);
    if (texture->storage == FM_PACKED)
        return move_packed(device, texture, area, (float *)values, stride, false);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, rows > 1 ? (GLint)stride : 0);
    for (int row = 0; row < area.height; row += rows)
        glTexSubImage2D(GL_TEXTURE_2D, 0, area.x, area.y + row, area.width,
                        FM_MIN(rows, area.height - row), host_format(texture), host_type(texture),
                        (const char *)values +
                            4 * (size_t)row * stride * (size_t)texture->channels);
    return fm_device_check(device);
}

fm_status fm_texture_read(fm_device *device, const fm_texture *texture, fm_rect area, void *values,
                          size_t stride)
{
    int rows = rows_per_transfer(area, stride);
    FM_TRY(fm_batch_finish(device));
    FM_TRY(fm_bind_targets(device, texture, 1));
    if (texture->storage == FM_PACKED)
        return move_packed(device, texture, area, values, stride, true);
    glPixelStorei(GL_PACK_ROW_LENGTH, rows > 1 ? (GLint)stride : 0);
    for (int row = 0; row < area.height; row += rows)
        glReadPixels(area.x, area.y + row, area.width, FM_MIN(rows, area.height - row),
                     host_format(texture), host_type(texture),
                     (char *)values + 4 * (size_t)row * stride * (size_t)texture->channels);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    /* Again, in case the GPU failed while it was copying. */
    return fm_batch_finish(device);
}

fm_status fm_texture_clear(fm_device *device, const fm_texture *texture)
{
    FM_TRY(fm_bind_targets(device, texture, 1));
    glScissor(0, 0, stored_width(texture), texture->height);
    if (texture->storage == FM_WORD)
        glClearBufferuiv(GL_COLOR, 0, (GLuint[4]){ 0 });
    else
        glClear(GL_COLOR_BUFFER_BIT);
    return fm_device_check(device);
}
