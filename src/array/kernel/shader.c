/* A whole fragment shader around a kernel's text. */
#include <stdlib.h>
#include <string.h>

#include "array/kernel/plan.h"
#include "array/kernel/template.h"
#include "base/glsl.h"

typedef struct writer {
    fm_template out;
    const fm_device *device;
    const fm_source *source;
    const fm_kernel_plan *plan;
    fm_shader_role role;
} writer;

static void section_if(writer *w, bool wanted, const char *section)
{
    if (wanted)
        fm_template_section(&w->out, section);
}

static void numbered_section(writer *w, const char *section, int number)
{
    fm_template_fill(&w->out, "number", "%d", number);
    fm_template_section(&w->out, section);
}

static int as_int(size_t number)
{
    return (int)FM_MIN(number, INT32_MAX);
}

static void fill_layout(writer *w, const fm_layout *l)
{
    size_t last[3], across[3] = { 0 }, up[3] = { 0 }, step = 1;
    for (int axis = 0; axis < 3; axis++) {
        last[axis] = l->size[axis] - 1 - (axis == l->split ? (l->runs - 1) * l->run : 0);
        (axis <= l->split ? across : up)[axis] = step;
        step = axis == l->split ? l->runs : step * l->size[axis];
    }
    fm_template_fill(&w->out, "size", "%d, %d, %d", as_int(l->size[0]), as_int(l->size[1]),
                     as_int(l->size[2]));
    fm_template_fill(
        &w->out, "layout",
        "fm_layout(ivec3(%d, %d, %d), vec3(%d, %d, %d), %zu.0, %zu.0,\n"
        "    vec3(%zu, %zu, %zu), vec3(%zu, %zu, %zu), vec3(%zu, %zu, %zu), vec2(%d, %zu))",
        as_int(l->size[0]), as_int(l->size[1]), as_int(l->size[2]), l->split == 0, l->split == 1,
        l->split == 2, l->run, l->runs, last[0], last[1], last[2], across[0], across[1], across[2],
        up[0], up[1], up[2], l->width, l->height);
}

static void fill_array(writer *w, const char *name, const fm_operand_form *form)
{
    static const char *const types[] = {
        [FM_FLOAT32] = "float", [FM_INT32] = "int", [FM_UINT32] = "uint"
    };
    fm_template_fill(&w->out, "name", "%s", name);
    fm_template_fill(&w->out, "type", "%s", types[form->type]);
    fm_template_fill(&w->out, "sampler", "%s", form->type ? "usampler2D" : "sampler2D");
    fm_template_fill(&w->out, "texel", "%s", form->type ? "uvec4" : "vec4");
    fm_template_fill(&w->out, "shape", "%s", fm_format_shape(form->ndim, form->shape).text);
}

static bool offsets_fit_a_float(const writer *w)
{
    const size_t *shape = w->plan->outputs->shape;
    return w->device->caps.glsl < 130 || FM_MAX(shape[0], FM_MAX(shape[1], shape[2])) <= 1 << 22;
}

static void write_loader(writer *w, int index, const fm_layout *layout)
{
    static const char *const edges[] = { "fm_error", "fm_clamped", "fm_wrapped", "fm_zero" };
    static const char *const parameters[] = { "int x", "int y, int x", "int z, int y, int x" };
    static const char *const arguments[] = { "x, 0, 0", "x, y, 0", "x, y, z" };
    int ndim = w->plan->inputs[index].ndim, window = w->plan->windows[index];
    fm_template_fill(&w->out, "edge", "%s", edges[w->source->inputs[index].edge]);
    fm_template_fill(&w->out, "parameters", "%s", parameters[ndim - 1]);
    fm_template_fill(&w->out, "arguments", "%s", arguments[ndim - 1]);
    fm_template_fill(&w->out, "code", "%d", 4 * index + FM_FAULT_FLAT);
    fm_template_fill(&w->out, "count", "%d", as_int(layout->count));
    fm_template_fill(&w->out, "block", "%d",
                     as_int(fm_has_gaps(layout) ? fm_block_of(layout) : layout->count));
    fm_template_fill(&w->out, "side", "%d", layout->side);
    fm_template_fill(&w->out, "tiles", "%zu", layout->tile_count);
    fm_template_fill(&w->out, "window", "%d", window);
    fm_template_section(&w->out, "layout");
    fm_template_section(&w->out, layout->tile_count > 1 ? "many tiles" : "one tile");
    for (int slot = 0; slot < window && layout->tile_count > 1; slot++)
        numbered_section(w, "each tile", slot);
    section_if(w, layout->tile_count > 1, "after the tiles");
    fm_template_section(&w->out, "edge");
}

static void write_input(writer *w, int index)
{
    const fm_source_input *input = &w->source->inputs[index];
    fm_layout layout = fm_layout_of(w->device, &w->plan->inputs[index]);
    bool gathers = w->plan->windows[index] > 0;
    fill_array(w, input->name, &w->plan->inputs[index]);
    fill_layout(w, &layout);
    fm_template_section(&w->out, "size");
    if (gathers)
        write_loader(w, index, &layout);
    section_if(w, input->reads[0],
               gathers && layout.tile_count == 1 ? "own, from the one tile" : "own");
    section_if(w, input->reads[1], "flat");
    section_if(w, input->reads[2] || input->reads[3], "by axes");
    section_if(w, fm_is_read_nearby(input),
               offsets_fit_a_float(w) ? "near" : "near, on an axis too long for a float offset");
}

static void write_helpers(writer *w)
{
    const fm_source *source = w->source;
    bool has_integers = w->device->caps.glsl >= 130, by_index = false, nearby = false;
    for (int i = 0; i < source->input_count; i++) {
        by_index |= fm_is_indexed(&source->inputs[i]);
        nearby |= fm_is_read_nearby(&source->inputs[i]);
    }
    by_index |= nearby && !offsets_fit_a_float(w);
    if (by_index || source->division || source->min_or_max)
        fm_template_open(&w->out, "kernel/whole.glsl");
    section_if(w, by_index || source->division,
               has_integers ? "real integers" : "floats for integers");
    section_if(w, source->division, has_integers ? "real fm_div" : "float fm_div");
    section_if(w, source->min_or_max, "fm_min");

    fm_layout layout = fm_layout_of(w->device, w->plan->outputs);
    fill_layout(w, &layout);
    fm_template_open(&w->out, "kernel/thread.glsl");
    fm_template_section(&w->out, "thread");
    section_if(w, by_index || nearby, "edges");
    section_if(w, by_index, "by index");
    section_if(w, nearby && offsets_fit_a_float(w), "near");
    if (!by_index && !nearby && !w->plan->is_checked)
        return;

    fm_template_open(&w->out, "kernel/check.glsl");
    fm_template_section(&w->out, w->role.diagnoses ? "diagnosis" : "flag");
    fm_template_fill(&w->out, "limit", "%d", w->plan->turn_limit);
    section_if(w, w->plan->turn_limit, "turns");
    for (int i = 0;
         w->plan->turn_limit && i <= (w->plan->limit_is_per_loop ? source->loop_count : 0); i++)
        numbered_section(w, "counter", i);
    section_if(w, w->plan->has_canary, "canary");
}

static void write_outputs(writer *w)
{
    fm_template_open(&w->out, "kernel/main.glsl");
    for (int i = 0; i < w->source->output_count; i++) {
        int target = i - w->role.first_output;
        fill_array(w, w->source->outputs[i], &w->plan->outputs[i]);
        fm_template_section(&w->out, "output");
        section_if(w, fm_resumes(w->source, w->role.stage), "resume");
        if (w->source->version >= 130 && target >= 0 && target < w->role.output_count)
            numbered_section(w, "target", target);
    }
    section_if(w, w->role.stage == FM_FOLD, "fold uniforms");
    fm_template_section(&w->out, "kernel");
}

static void write_token(writer *w, const fm_token *t)
{
    bool guarded = w->plan->turn_limit > 0, per_loop = w->plan->limit_is_per_loop;
    if (t->starts_loop && guarded && per_loop)
        fm_template_print(&w->out, "FM_LOOP(fm_turns_%d) ", t->loop);
    fm_template_print(&w->out, "%s", t->calls_input ? "fm_read_" : t->closes_float ? ")" : "");
    fm_template_add(&w->out, t->text, (size_t)t->length);
    if (t->opens_float)
        fm_template_print(&w->out, "1.0 * (");
    if (t->zeroed_as)
        fm_template_print(&w->out, " = %.*s(0)", t->zeroed_as->length, t->zeroed_as->text);
    if (t->ends_loop_head && guarded)
        fm_template_print(&w->out, " FM_TURN(fm_turns_%d, %d.0) ", per_loop ? t->loop : 0, t->line);
}

/* All that lay between the typed tokens is kept, so the driver's line numbers lead back to the
 * user's. */
static void write_kernel(writer *w)
{
    const fm_token *typed = w->source->typed_tokens, *t = w->source->tokens + 1;
    do {
        const char *gap = typed->text + typed->length;
        typed++;
        fm_template_add(&w->out, gap, (size_t)(typed->text - gap));
        for (; t->kind != FM_TOKEN_END && t->origin == typed->origin; t++) {
            const char *apart = t->text == typed->text ? "" : " ";
            fm_template_print(&w->out, "%s", t[-1].origin == t->origin ? "" : apart);
            write_token(w, t);
            fm_template_print(&w->out, "%s", apart);
        }
    } while (typed->kind != FM_TOKEN_END);
    fm_template_print(&w->out, "\n");
}

static void call(writer *w, const char *function)
{
    fm_template_fill(&w->out, "function", "%s", function);
    fm_template_section(&w->out, "call");
}

static void write_main(writer *w)
{
    const fm_source *source = w->source;
    fm_shader_role role = w->role;
    fm_template_section(&w->out, "main");
    for (int i = 0; i < source->output_count; i++) {
        fill_array(w, source->outputs[i], &w->plan->outputs[i]);
        section_if(w, fm_resumes(source, role.stage), "call resume");
    }
    if (role.stage != FM_FOLD)
        call(w, fm_stage_names[role.stage]);
    else if (w->device->caps.loop_limit)
        fm_template_section(&w->out, "fold in a loop");
    else
        for (int turn = 0; turn < w->plan->fold_turns; turn++)
            numbered_section(w, "fold once", turn);
    if (source->stages[FM_FINISH] && !source->stages[FM_FOLD])
        call(w, fm_stage_names[FM_FINISH]);
    if (w->plan->has_canary)
        call(w, "fm_check_loops");
    section_if(w, role.discards, "discard");
    for (int target = 0; target < role.output_count; target++) {
        int i = role.first_output + target;
        fill_array(w, source->outputs[i], &w->plan->outputs[i]);
        numbered_section(w, source->version >= 130 ? "store by name" : "store", target);
    }
    section_if(w, role.output_count == 0, role.diagnoses ? "store the fault" : "store nothing");
    for (int i = 0; i < source->output_count && role.diagnoses && w->plan->has_canary; i++) {
        fm_template_fill(&w->out, "name", "%s", source->outputs[i]);
        fm_template_section(&w->out, "keep alive");
    }
    fm_template_section(&w->out, "end");
}

char *fm_kernel_shader(const fm_kernel *kernel, const fm_kernel_plan *plan, fm_shader_role role,
                       int *lines_before_kernel)
{
    writer w = { .device = kernel->device, .source = &kernel->source, .plan = plan, .role = role };

    fm_template_print(&w.out, "#version %d\n#define FM_UNIFORM_BLOCKS 0\n#define FM_FLOAT_BITS 0\n",
                      FM_MIN(w.source->version, w.device->unlimited.glsl));
    if (!w.device->caps.float_textures)
        fm_template_print(&w.out, "#define FM_PART 0\n#define FM_INFINITIES %d\n",
                          w.device->caps.infinities);
    const char *preludes[] = { fm_glsl_text("prelude/dialect.glsl"), fm_storage_prelude(w.device),
                               w.source->extended ? fm_glsl_text("kernel/extended.glsl") : "" };
    for (size_t i = 0; i < FM_COUNT(preludes) && *preludes[i]; i++) {
        fm_template_add(&w.out, preludes[i], strlen(preludes[i]));
        fm_template_print(&w.out, "\n");
    }
    write_helpers(&w);
    if (w.source->input_count)
        fm_template_open(&w.out, "kernel/input.glsl");
    for (int i = 0; i < w.source->input_count; i++)
        write_input(&w, i);
    write_outputs(&w);
    *lines_before_kernel = 0;
    for (const char *at = w.out.bytes.text; at && *at; at++)
        *lines_before_kernel += *at == '\n';
    write_kernel(&w);
    write_main(&w);
    return fm_template_finish(&w.out);
}

char *fm_kernel_all_shaders(const fm_kernel *kernel, const fm_kernel_plan *plan)
{
    fm_template out = { 0 };
    for (fm_stage stage = 0; stage < FM_STAGE_COUNT; stage++) {
        if (!fm_has_pass(&kernel->source, stage))
            continue;
        int lines;
        char *shader = fm_kernel_shader(
            kernel, plan, (fm_shader_role){ stage, 0, plan->outputs_per_pass, plan->is_checked },
            &lines);
        if (!shader) {
            free(out.bytes.text);
            return NULL;
        }
        if (out.bytes.length)
            fm_template_print(
                &out, "\n// ======== Another shader, for the passes that call %s ========\n",
                fm_stage_names[stage]);
        fm_template_add(&out, shader, strlen(shader));
        free(shader);
    }
    return fm_template_finish(&out);
}
