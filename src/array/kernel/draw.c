/* Binding what a kernel's shader reads, a tile at a time. */
#include <math.h>
#include <stdio.h>

#include "array/kernel/run.h"

enum {
    OWN_SETTINGS = 3 + FM_MAX_ARRAYS
};

typedef struct bindings {
    fm_pass *pass;
    int input_count, texture_count, name_count;
    fm_texture textures[FM_MAX_UNITS];
    char names[FM_MAX_UNITS + FM_MAX_ARRAYS][FM_LONGEST_NAME + 16];
    fm_setting settings[FM_MOST_USER_UNIFORMS + OWN_SETTINGS];
    double numbers[OWN_SETTINGS];
} bindings;

static const char *name_of(bindings *b, const char *role, const char *array)
{
    snprintf(b->names[b->name_count], sizeof *b->names, "fm_%s_%s", role, array);
    return b->names[b->name_count++];
}

static void bind_tiles(bindings *b, const char *name, const fm_array *array, size_t first,
                       int count)
{
    b->pass->inputs[b->input_count++] = (fm_input){ name, &b->textures[b->texture_count] };
    for (size_t i = 0; i < (size_t)count; i++)
        b->textures[b->texture_count++] =
            array->grid
                .textures[first + i -
                          (first + i < array->layout.tile_count ? 0 : array->layout.tile_count)];
}

static void set(bindings *b, const char *name, double number)
{
    int i = b->pass->setting_count++;
    b->numbers[i] = number;
    b->settings[i] = (fm_setting){ name, &b->numbers[i], 1 };
}

/* Where not all of an input's tiles can be bound, those around the same share of the way are. */
static void bind_input(bindings *b, const fm_kernel_pass *p, int index, size_t tile)
{
    const fm_source_input *input = &p->kernel->source.inputs[index];
    const fm_array *array = p->inputs[index];
    size_t window = (size_t)p->plan->windows[index], tiles = array->layout.tile_count, first = 0;
    if (tiles == 0)
        return;
    if (window && window < tiles)
        first =
            ((2 * tile + 1) * tiles / (2 * p->targets[0]->layout.tile_count) + tiles - window / 2) %
            tiles;
    if (window)
        bind_tiles(b, name_of(b, "tiles", input->name), array, first, (int)window);
    if (window && tiles > 1)
        set(b, name_of(b, "window", input->name), (double)first);
    if (input->reads[0] && !(window && tiles == 1))
        bind_tiles(b, name_of(b, "own", input->name), array, tile, 1);
}

/* Nothing is known of how long the user's loops run, and one thread may take far longer than the
 * last. So they start out dear, and no batch holds so many threads that a surprise would be
 * serious. */
static void estimate_cost(const fm_kernel_pass *p, fm_pass *pass)
{
    const double guessed_turns = 1000;
    const fm_source *source = &p->kernel->source;
    double turns = p->stage == FM_FOLD ? (double)p->turns : 1;
    pass->cost =
        4 * FM_FETCH_COST + turns * source->token_count * (source->loop_count ? guessed_turns : 1);
    if (source->loop_count)
        pass->program->most_work = pass->cost * (p->kernel->device->software ? 1 << 16 : 1 << 19);
}

fm_status fm_kernel_draw_tile(const fm_kernel_pass *p, size_t tile, int first_row, fm_pass *pass)
{
    const fm_source *source = &p->kernel->source;
    const fm_texture *own = &p->targets[0]->grid.textures[tile];
    bindings b;
    b.pass = pass;
    b.input_count = b.texture_count = b.name_count = pass->setting_count = 0;
    set(&b, "fm_step", (double)p->step);
    set(&b, "fm_first_k", (double)p->first_k);
    set(&b, "fm_fold_turns", (double)p->turns);
    for (int i = 0; i < source->input_count; i++)
        bind_input(&b, p, i, tile);
    for (int i = 0; i < source->output_count && fm_resumes(source, p->stage); i++)
        bind_tiles(&b, name_of(&b, "earlier", source->outputs[i]), p->earlier[i], tile, 1);
    for (const fm_source_uniform *u = source->uniforms;
         u < source->uniforms + source->uniform_count; u++)
        b.settings[pass->setting_count++] = (fm_setting){ u->name, u->numbers, u->count };

    fm_pass bound = *pass;
    bound.settings = b.settings;
    bound.uniforms[0] = (fm_uniform){ "fm_row_in_tile", { (float)first_row } };
    bound.uniforms[3] =
        (fm_uniform){ "fm_row_in_array", { (float)(tile * (size_t)p->targets[0]->layout.side) } };
    bound.uniforms[1] =
        (fm_uniform){ "fm_tile_texel", { 1 / (float)own->width, 1 / (float)own->height } };
    bound.uniforms[2] = (fm_uniform){ "fm_two", { 2 } };
    estimate_cost(p, &bound);
    return fm_pass_run(p->kernel->device, &bound);
}

fm_status fm_kernel_draw(const fm_kernel_pass *p, double progress)
{
    const fm_kernel_plan *plan = p->plan;
    const fm_layout *layout = &p->targets[0]->layout;
    int outputs = p->kernel->source.output_count;
    for (size_t tile = 0; tile < layout->tile_count; tile++) {
        fm_texture targets[FM_MAX_ARRAYS];
        for (int i = 0; i < outputs; i++)
            targets[i] = p->targets[i]->grid.textures[tile];
        fm_pass pass = { plan->checks[p->stage], .targets = targets, .target_count = 1,
                         .area = fm_whole(&p->targets[0]->grid.textures[tile]),
                         .checked = plan->is_checked };
        if (plan->checks_apart)
            FM_TRY(fm_kernel_draw_tile(p, tile, 0, &pass));
        for (int first = 0; first < outputs; first += plan->outputs_per_pass) {
            pass.program = plan->programs[p->stage][first];
            pass.targets = targets + first;
            pass.target_count = FM_MIN(plan->outputs_per_pass, outputs - first);
            pass.progress =
                progress * pass.area.height / (double)layout->height * pass.target_count / outputs;
            FM_TRY(fm_kernel_draw_tile(p, tile, 0, &pass));
        }
    }
    return FM_OK;
}
