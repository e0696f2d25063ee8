#include "lang/compiler.h"

#include <stdio.h>

#include "lang/check/check.h"
#include "lang/emit/emit.h"
#include "lang/lower/lower.h"

enum {
    MOST_WARNINGS = 20,
    MOST_UNROLLED = 16,
    SMALL_ARRAY = 16,
    LEAST_BUDGET_FOR_ARRAYS = 256
};

/* Runs a stage that may jump out, and frees its memory. */
static fm_status attempt(fm_unit *unit, void (*work)(fm_unit *unit, void *result), void *result)
{
    unit->extended_at = FM_NOWHERE;
    if (setjmp(unit->escape) == 0)
        work(unit, result);
    fm_arena_free(&unit->arena);
    return unit->status;
}

static fm_tree *parse(fm_unit *unit)
{
    return fm_parse(unit, fm_preprocess(unit, fm_tokenise(unit)));
}

static void survey(fm_unit *unit, void *result)
{
    fm_source *source = result;
    fm_list uniforms = fm_check_tree(unit, parse(unit));
    if (unit->version >= 130 && !unit->target->has_integers)
        fm_refuse(unit, (int)(strstr(source->text, "version") - source->text), FM_E_UNSUPPORTED,
                  "#version 130 needs profile gl3, and this is %s, which has no operators on bits. "
                  "Without that line, ints still have / and %%",
                  unit->target->profile);
    source->version = unit->version;
    for (; source->uniform_count < uniforms.count; source->uniform_count++) {
        const fm_declaration *d = uniforms.items[source->uniform_count];
        const fm_value_type *type = d->symbol->type;
        const fm_value_type *element = type->family == FM_ARRAY_OF ? type->element : type;
        fm_source_uniform *uniform = &source->uniforms[source->uniform_count];
        *uniform = (fm_source_uniform){ .kind = element->kind,
                                        d->name->offset,
                                        element->size,
                                        type->is_open ? 0 : type->size / element->size,
                                        type != element,
                                        d->initialiser != NULL };
        size_t bytes = (size_t)type->size * sizeof *d->defaults;
        if (d->defaults && !(uniform->defaults = malloc(bytes)))
            fm_abandon(unit, FM_OUT_OF_MEMORY());
        if (d->defaults)
            memcpy(uniform->defaults, d->defaults, bytes);
        snprintf(uniform->name, sizeof uniform->name, "%s", fm_spelling(d->name));
        snprintf(uniform->type, sizeof uniform->type, "%s", element->name);
    }
}

fm_status fm_survey(fm_source *source, const fm_target *target)
{
    fm_unit unit = { source, target };
    return attempt(&unit, survey, source);
}

static void check_fold(fm_unit *unit, const fm_symbol *fold)
{
    if (!unit->launch->fold != !fold)
        fm_refuse(unit, fold ? fold->token->offset : FM_NOWHERE, FM_E_ARGUMENT, "%s",
                  fold ? "this fold needs its length: --fold N, or .fold in C"
                       : "a fold's length is given, but it has no function `void fold(int k)`");
}

/* A large kernel, or one with real arrays, would crowd the registers and gain nothing. */
static bool suits_four_lanes(const fm_graph *thread)
{
    int size = 0;
    for (const fm_node *node = thread->first; node; node = node->next) {
        size += fm_cost(thread->unit->target, node);
        if (node->length || size > thread->unit->strategy.budget / FM_MOST_LANES)
            return false;
    }
    return true;
}

static void compile(fm_unit *unit, void *result)
{
    fm_schedule *schedule = result;
    fm_tree *tree = parse(unit);
    fm_check_tree(unit, tree);
    check_fold(unit, tree->entries[FM_FOLD]);
    unit->warnings_left = 0;

    fm_graph thread = { unit }, fragment = { unit };
    fm_node *outputs[FM_MAX_ARRAYS];
    fm_lower_program(&thread, tree, outputs);
    if (unit->launch->outputs->layout.count == 0)
        return;

    if (!unit->strategy.diagnoses && !suits_four_lanes(&thread))
        unit->strategy.lanes = 1;

    fm_results results = { 0 };
    fm_expand(&thread, outputs, &fragment, &results, schedule);
    fm_emit(&fragment, &results, schedule);
    schedule->has_hasty_loops |= unit->keeps_loops_whole;
}

fm_status fm_compile(const fm_source *source, const fm_target *target, const fm_launch *launch,
                     fm_strategy strategy, bool warns, fm_schedule *schedule)
{
    bool has_arrays = target->longest_loop > 0 && !target->misplaces_stores &&
                      target->dialect != FM_GLSL_110 && target->dialect != FM_GLSL_ES_100 &&
                      strategy.budget >= LEAST_BUDGET_FOR_ARRAYS;
    fm_unit unit = { .strategy = strategy,
                     .most_unrolled = MOST_UNROLLED,
                     .most_scalarised = has_arrays ? SMALL_ARRAY : INT32_MAX,
                     .warnings_left = warns ? MOST_WARNINGS : 0 };
    *schedule = (fm_schedule){ 0 };
    do {
        fm_schedule_free(schedule);
        unit = (fm_unit){ source,
                          target,
                          launch,
                          unit.strategy,
                          .most_unrolled = unit.most_unrolled,
                          unit.most_scalarised,
                          unit.keeps_loops_whole,
                          unit.parts_loops,
                          .warnings_left = unit.warnings_left };
        FM_TRY(attempt(&unit, compile, schedule));
    } while (unit.wants_another_try);
    schedule->strategy = unit.strategy;
    schedule->extended_at = unit.extended_at;
    return FM_OK;
}

void fm_schedule_free(fm_schedule *schedule)
{
    fm_arena_free(&schedule->memory);
    *schedule = (fm_schedule){ .status = FM_NO_STORE };
}
