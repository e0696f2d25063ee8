#include "device/texture.h"

#include <string.h>

#include "device/device.h"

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
    store->spare_bytes -= fm_texture_bytes(&spare);
    memmove(&store->spares[index], &store->spares[index + 1],
            (size_t)(store->spare_count - index) * sizeof spare);
    return spare;
}

static void drop_oldest_spare(fm_device *device)
{
    fm_texture oldest = take_spare(&device->textures, 0);
    if (fm_device_wake(device) == FM_OK)
        fm_gl_delete_texture(&oldest);
}

void fm_texture_store_trim(fm_device *device)
{
    while (device->textures.spare_count > 0)
        drop_oldest_spare(device);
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

static fm_status allocate_within_memory(fm_device *device, fm_texture *texture)
{
    fm_texture_store *store = &device->textures;
    uint64_t memory = (uint64_t)device->caps.memory_mb << 20;
    uint64_t needed = store->used_bytes + fm_texture_bytes(texture);
    if (needed > memory)
        return FM_FAIL(FM_E_DEVICE_MEMORY,
                       "this needs more than the %d MiB that %s has for textures",
                       device->caps.memory_mb, device->name);
    while (needed + store->spare_bytes > memory)
        drop_oldest_spare(device);

    /* An error still pending from a draw must not pass for this allocation's, and be retried. */
    FM_TRY(fm_gl_check(&device->gl));
    fm_status status = fm_gl_new_texture(&device->gl, texture);
    if (status != FM_E_DEVICE_MEMORY || store->spare_count == 0)
        return status;
    fm_texture_store_trim(device);
    return fm_gl_new_texture(&device->gl, texture);
}

static fm_status obtain(fm_device *device, fm_texture *texture)
{
    fm_texture_store *store = &device->textures;
    if (FM_MAX(fm_stored_width(texture), texture->height) > device->caps.max_texture)
        return FM_FAIL(FM_E_UNSUPPORTED, "a texture of %d x %d is past the limit of %d",
                       fm_stored_width(texture), texture->height, device->caps.max_texture);
    texture->id = reuse_spare(store, texture);
    if (!texture->id)
        FM_TRY(allocate_within_memory(device, texture));
    store->used_bytes += fm_texture_bytes(texture);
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
                                 int layers, fm_storage storage)
{
    *texture = (fm_texture){ 0, width, height, 4, 4, storage, layers };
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
        drop_oldest_spare(device);
    store->spares[store->spare_count++] = *texture;
    store->spare_bytes += fm_texture_bytes(texture);
    store->used_bytes -= fm_texture_bytes(texture);
    texture->id = 0;
    while (store->spare_bytes > (uint64_t)FM_MIN(MOST_SPARE_MB, device->caps.memory_mb / 4) << 20)
        drop_oldest_spare(device);
}

fm_status fm_texture_write(fm_device *device, const fm_texture *texture, fm_rect area,
                           const void *values, size_t stride)
{
    return fm_gl_write(&device->gl, texture, area, values, stride);
}

fm_status fm_texture_read(fm_device *device, const fm_texture *texture, fm_rect area, void *values,
                          size_t stride)
{
    if (device->batch.open)
        FM_TRY(fm_batch_finish(device));
    FM_TRY(fm_gl_read(&device->gl, texture, area, values, stride));
    /* Again, in case the GPU failed while it was copying. */
    return fm_batch_finish(device);
}

fm_status fm_texture_read_pixels(fm_device *device, const fm_texture *texture, uint8_t *pixels)
{
    FM_TRY(fm_gl_bind_targets(&device->gl, texture, 1));
    fm_gl_read_pixels(texture, pixels);
    return fm_batch_finish(device);
}

fm_status fm_texture_clear(fm_device *device, const fm_texture *texture)
{
    return fm_gl_clear(&device->gl, texture);
}
