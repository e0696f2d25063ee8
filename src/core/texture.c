#include "core/texture.h"

#include <epoxy/gl.h>
#include <string.h>

#include "core/device.h"

/* Drivers stage a transfer in memory of their own, so a large one goes in pieces. */
enum {
    TRANSFER_TEXELS = 1 << 20
};

static uint64_t bytes_of(const fm_texture *texture)
{
    return (uint64_t)texture->width * (uint64_t)texture->height *
           (uint64_t)texture->stored_channels * sizeof(float);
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

static unsigned reuse_spare(fm_texture_store *store, const fm_texture *wanted)
{
    for (int i = store->spare_count - 1; i >= 0; i--) {
        const fm_texture *spare = &store->spares[i];
        if (spare->width == wanted->width && spare->height == wanted->height &&
            spare->stored_channels == wanted->stored_channels)
            return take_spare(store, i).id;
    }
    return 0;
}

static fm_status allocate(fm_device *device, fm_texture *texture)
{
    glGenTextures(1, &texture->id);
    glBindTexture(GL_TEXTURE_2D, texture->id);
    /* The defaults would want mipmaps, and cost r300 an instruction to wrap around. */
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, texture->stored_channels == 1 ? GL_R32F : GL_RGBA32F,
                 texture->width, texture->height, 0,
                 texture->stored_channels == 1 ? GL_RED : GL_RGBA, GL_FLOAT, NULL);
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
    while (store->spare_count > 0)
        drop_oldest_spare(store);
    return allocate(device, texture);
}

fm_status fm_texture_new(fm_device *device, fm_texture *texture, int width, int height,
                         int channels)
{
    fm_texture_store *store = &device->textures;
    *texture = (fm_texture){ .width = width,
                             .height = height,
                             .channels = channels,
                             .stored_channels = device->caps.single_channel ? channels : 4 };
    if (FM_MAX(width, height) > device->caps.max_texture)
        return FM_FAIL(&device->error, FM_E_UNSUPPORTED,
                       "a texture of %d x %d is past the limit of %d", width, height,
                       device->caps.max_texture);
    texture->id = reuse_spare(store, texture);
    if (!texture->id)
        FM_TRY(allocate_within_memory(device, texture));
    store->used_bytes += bytes_of(texture);
    store->peak_bytes = FM_MAX(store->peak_bytes, store->used_bytes + store->spare_bytes);
    return FM_OK;
}

void fm_texture_free(fm_device *device, fm_texture *texture)
{
    enum {
        MOST_SPARE_MB = 256
    };
    fm_texture_store *store = &device->textures;
    if (!texture->id)
        return;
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
    for (int i = 0; i < FM_MAX(count, device->attached_targets); i++) {
        attachments[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D,
                               i < count ? targets[i].id : 0, 0);
    }
    device->attached_targets = count;
    glDrawBuffers(count, attachments);
    glViewport(0, 0, targets->width, targets->height);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
        return FM_OK;
    FM_TRY(fm_device_check(device));
    return FM_FAIL(&device->error, FM_E_UNSUPPORTED,
                   "the driver cannot render to %d float texture(s) of %d x %d", count,
                   targets->width, targets->height);
}

/* Drivers hold a stride in 32 bits, so rows very far apart go one at a time. */
static int rows_per_transfer(fm_rect area, size_t stride)
{
    return stride > TRANSFER_TEXELS / 16 ? 1 : FM_MAX(1, TRANSFER_TEXELS / area.width);
}

static GLenum host_format(const fm_texture *texture)
{
    return texture->channels == 1 ? GL_RED : GL_RGBA;
}

fm_status fm_texture_write(fm_device *device, const fm_texture *texture, fm_rect area,
                           const float *values, size_t stride)
{
    int rows = rows_per_transfer(area, stride);
    glBindTexture(GL_TEXTURE_2D, texture->id);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, rows > 1 ? (GLint)stride : 0);
    for (int row = 0; row < area.height; row += rows)
        glTexSubImage2D(GL_TEXTURE_2D, 0, area.x, area.y + row, area.width,
                        FM_MIN(rows, area.height - row), host_format(texture), GL_FLOAT,
                        values + (size_t)row * stride * (size_t)texture->channels);
    return fm_device_check(device);
}

fm_status fm_texture_read(fm_device *device, const fm_texture *texture, fm_rect area, float *values,
                          size_t stride)
{
    int rows = rows_per_transfer(area, stride);
    FM_TRY(fm_batch_finish(device));
    FM_TRY(fm_bind_targets(device, texture, 1));
    glPixelStorei(GL_PACK_ROW_LENGTH, rows > 1 ? (GLint)stride : 0);
    for (int row = 0; row < area.height; row += rows)
        glReadPixels(area.x, area.y + row, area.width, FM_MIN(rows, area.height - row),
                     host_format(texture), GL_FLOAT,
                     values + (size_t)row * stride * (size_t)texture->channels);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    /* Again, in case the GPU failed while it was copying. */
    return fm_batch_finish(device);
}

fm_status fm_texture_clear(fm_device *device, const fm_texture *texture)
{
    FM_TRY(fm_bind_targets(device, texture, 1));
    glScissor(0, 0, texture->width, texture->height);
    glClear(GL_COLOR_BUFFER_BIT);
    return fm_device_check(device);
}
