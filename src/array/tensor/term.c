/* The lives of terms. */
#include "array/tensor/term.h"

#include "base/buffer.h"
#include "compat/os.h"

void fm_escape(fm_workshop *shop, fm_status status)
{
    shop->status = status;
    longjmp(shop->escape, 1);
}

void *fm_scratch(fm_workshop *shop, size_t bytes)
{
    void *memory = fm_arena_take(&shop->scratch, FM_MAX(1, bytes));
    if (!memory)
        fm_escape(shop, FM_OUT_OF_MEMORY());
    return memory;
}

fm_term *fm_new_term(fm_workshop *shop, fm_term_form form, fm_type type, const fm_shape *shape)
{
    /* With room for what fm_keep_only adds. */
    fm_term **made = fm_grow(shop->made, shop->made_count + 3, &shop->made_room, sizeof(fm_term *));
    shop->made = made ? made : shop->made;
    fm_term *term = made ? malloc(sizeof *term) : NULL;
    if (!term)
        fm_escape(shop, FM_OUT_OF_MEMORY());
    *term = (fm_term){ shop, form, type, .view = { *shape }, .users = 1 };
    return made[shop->made_count++] = term;
}

fm_term *fm_retain(fm_term *term)
{
    if (term)
        term->users++;
    return term;
}

void fm_release_buffer(fm_buffer *buffer)
{
    if (!buffer || --buffer->users > 0)
        return;
    fm_array *array = buffer->array;
    if (array && array->device && (array->device->gl.lost || fm_forked_after_gl()))
        fm_untie(&array->tie); /* its textures are out of reach */
    fm_array_free(&array);
    free(buffer->why);
    free(buffer);
}

void fm_release(fm_term *term)
{
    if (!term || --term->users > 0)
        return;
    for (size_t i = 0; i < FM_COUNT(term->in); i++)
        fm_release(term->in[i]);
    fm_release_buffer(term->buffer);
    free(term);
}

void fm_keep_only(fm_workshop *shop, size_t first, fm_term *one, fm_term *other)
{
    if (shop->made_count == first)
        return;
    fm_term *kept[] = { fm_retain(one), fm_retain(other) };
    while (shop->made_count > first)
        fm_release(shop->made[--shop->made_count]);
    for (size_t i = 0; i < FM_COUNT(kept); i++)
        if (kept[i])
            shop->made[shop->made_count++] = kept[i];
}
