/* A paragraph calls only those before it, so one walk from the last to the first finds them all. */
#include "lang/emit/library.h"

#include <string.h>

#include "lang/functions.h"

static const char *const files[] = { "kernel/special.glsl",      "prelude/packed.glsl",
                                     "kernel/whole.glsl",        "kernel/exponential.glsl",
                                     "kernel/trigonometry.glsl", "kernel/random.glsl" };

typedef struct linker {
    fm_unit *unit;
    fm_schedule *schedule;
    fm_list wanted; /* names */
    fm_list chosen; /* texts, last first */
} linker;

static size_t name_length(const char *at)
{
    return strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789_");
}

static bool is_wanted(const linker *l, const char *at)
{
    size_t length = name_length(at);
    for (int i = 0; i < l->wanted.count; i++)
        if (strncmp(l->wanted.items[i], at, length) == 0 &&
            name_length(l->wanted.items[i]) == length)
            return true;
    return false;
}

static void want_names_in(linker *l, const char *text)
{
    for (const char *at = text; (at = strstr(at, "fm_")) != NULL; at += name_length(at))
        if (!is_wanted(l, at))
            fm_append(l->unit, &l->wanted, at);
}

/* A definition starts its line, and its names come before any bracket. NULL if none is wanted. */
static const char *wanted_definition(const linker *l, const char *line, const char *end)
{
    for (; line < end; line += strcspn(line, "\n") + 1) {
        size_t head = *line >= 'a' && *line <= 'z' ? strcspn(line, "({=/\n") : 0;
        for (const char *at = line; at < line + head; at++)
            if (strncmp(at, "fm_", 3) == 0 && is_wanted(l, at))
                return at;
    }
    return NULL;
}

static void choose(linker *l, const char *start, const char *end)
{
    fm_text *text = FM_NEW(l->unit, text, 1);
    fm_text_add(l->unit, text, start, (size_t)(end - start));
    fm_append(l->unit, &l->chosen, text);
}

static void choose_definition(linker *l, const char *name, const char *start, const char *end)
{
    const fm_target *target = l->unit->target;
    const fm_function *function =
        fm_find_function(fm_intern(l->unit, name + 3, name_length(name) - 3)->text);
    unsigned bit = function && function - fm_functions < FM_MEASURED_FUNCTIONS
                       ? 1U << (function - fm_functions)
                       : 0;
    l->schedule->functions |= bit;
    if (target->trusted & bit) {
        start = fm_name_of(
                    l->unit,
                    "float fm_%s(float x) { return %s%s(x); } // the driver's is good enough\n\n",
                    function->name, target->has_infinities ? "fm_one * " : "", function->name)
                    ->text;
        end = start + strlen(start);
    }
    choose(l, start, end);
    want_names_in(l, ((const fm_text *)l->chosen.items[l->chosen.count - 1])->letters);
}

static void link_file(linker *l, const char *file)
{
    fm_list starts = { 0 };
    for (const char *at = file; (at = strstr(at, "\n\n")) != NULL;)
        fm_append(l->unit, &starts, at += 2);
    const char *end = file + strlen(file);
    int chosen_before = l->chosen.count;
    for (int i = starts.count - 1; i >= 0; end = starts.items[i--]) {
        const char *name = wanted_definition(l, starts.items[i], end);
        if (name)
            choose_definition(l, name, starts.items[i], end);
    }
    if (l->chosen.count > chosen_before) /* its first paragraph says what it is */
        choose(l, file, end);
}

void fm_link_library(fm_unit *unit, const fm_text *code, fm_text *shader, fm_schedule *schedule)
{
    linker l = { unit, schedule };
    want_names_in(&l, code->letters);
    schedule->draws_random_numbers |= is_wanted(&l, "fm_draw");
    if (strstr(code->letters, "= fm_ext_")) {
        const char *extended = fm_glsl_text("kernel/extended.glsl");
        choose(&l, extended, extended + strlen(extended));
        want_names_in(&l, extended);
    }
    for (size_t i = FM_COUNT(files); i-- > 0;)
        link_file(&l, fm_glsl_text(files[i]));
    for (int i = l.chosen.count - 1; i >= 0; i--) {
        const fm_text *text = l.chosen.items[i];
        fm_text_add(unit, shader, text->letters, text->length);
        fm_text_add(unit, shader, "\n", text->letters[text->length - 2] != '\n');
    }
}
