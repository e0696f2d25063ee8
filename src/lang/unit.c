#include "lang/unit.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    DEEPEST_RECURSION = 1000,
    MOST_WORK = 1 << 22,
    BYTES_PER_WORK = 64
};

void fm_abandon(fm_unit *unit, fm_status status)
{
    unit->status = status;
    longjmp(unit->escape, 1);
}

void fm_warn_at(fm_unit *unit, int offset, const char *message)
{
    if (unit->warnings_left > 0 && unit->warnings_left--)
        fm_warn("%s", fm_source_quote(unit->source, offset, message).text);
}

void fm_refuse(fm_unit *unit, int offset, fm_status status, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fm_abandon(unit, fm_source_fail(unit->source, offset, status, "%s", message));
}

void fm_try_again(fm_unit *unit)
{
    unit->wants_another_try = true;
    longjmp(unit->escape, 1);
}

void fm_descend(fm_unit *unit, int offset)
{
    if (++unit->depth > DEEPEST_RECURSION)
        fm_refuse(unit, offset, FM_E_KERNEL,
                  "statements, operators and calls are nested more than %d deep here; split them "
                  "up with variables",
                  DEEPEST_RECURSION);
}

void fm_spend(fm_unit *unit, int work)
{
    if (work > MOST_WORK - unit->work)
        fm_refuse(unit, FM_NOWHERE, FM_E_KERNEL,
                  "it is too large: with its functions, arrays and short loops written out, it "
                  "passes the limit of about 200,000 operations. Split it into several kernels");
    unit->work += work;
}

void *fm_allocate(fm_unit *unit, size_t bytes)
{
    fm_spend(unit, (int)FM_MIN(bytes / BYTES_PER_WORK, INT32_MAX));
    void *memory = fm_arena_take(&unit->arena, bytes);
    if (!memory)
        fm_refuse(unit, FM_NOWHERE, FM_E_HOST_MEMORY, "out of memory");
    return memory;
}

void fm_append(fm_unit *unit, fm_list *list, const void *item)
{
    if (list->count == list->room) {
        list->room = FM_MAX(8, 2 * list->room);
        void **items = FM_NEW(unit, items, list->room);
        for (int i = 0; i < list->count; i++)
            items[i] = list->items[i];
        list->items = items;
    }
    list->items[list->count++] = (void *)item;
}

static fm_name **bucket_of(const fm_unit *unit, const char *text, size_t length)
{
    return &unit->names[(fm_hash(FM_HASH_START, text, length) >> 20) & (unit->name_room - 1)];
}

static void grow_names(fm_unit *unit)
{
    fm_name **old = unit->names;
    size_t old_room = unit->name_room;
    unit->name_room = FM_MAX(1024, 4 * old_room);
    unit->names = FM_NEW(unit, unit->names, unit->name_room);
    for (size_t i = 0; i < old_room; i++) {
        for (fm_name *name = old[i], *next; name; name = next) {
            fm_name **bucket = bucket_of(unit, name->text, strlen(name->text));
            next = name->next;
            name->next = *bucket;
            *bucket = name;
        }
    }
}

fm_name *fm_intern(fm_unit *unit, const char *text, size_t length)
{
    if (unit->name_count == unit->name_room)
        grow_names(unit);
    fm_name **link = bucket_of(unit, text, length);
    for (; *link; link = &(*link)->next, fm_spend(unit, 1))
        if (strncmp((*link)->text, text, length) == 0 && !(*link)->text[length])
            return *link;
    *link = fm_allocate(unit, sizeof **link + length + 1);
    memcpy((*link)->text, text, length);
    unit->name_count++;
    return *link;
}

fm_name *fm_name_of(fm_unit *unit, const char *format, ...)
{
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return fm_intern(unit, text, strlen(text));
}
