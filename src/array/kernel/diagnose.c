/* The first thread that went wrong, and what it did. */
#include <inttypes.h>
#include <stdlib.h>

#include "array/kernel/run.h"

enum {
    BAND_ROWS = 64
};

typedef struct fault {
    float code, at[3]; /* x first; for a loop, its line */
} fault;

static fm_message name_thread(const fm_kernel_pass *p, size_t index, bool name_the_step)
{
    const fm_array *output = p->targets[0];
    const size_t *size = output->layout.size,
                 place[3] = { index % size[0], index / size[0] % size[1],
                              index / size[0] / size[1] };
    fm_message name = { "" };
    fm_message_add(&name, "thread %zu", index);
    if (output->ndim == 2)
        fm_message_add(&name, " (x = %zu, y = %zu)", place[0], place[1]);
    if (output->ndim == 3)
        fm_message_add(&name, " (x = %zu, y = %zu, z = %zu)", place[0], place[1], place[2]);
    if (name_the_step)
        fm_message_add(&name, " of step %" PRId64, p->step);
    return name;
}

static fm_status report_loop(const fm_kernel_pass *p, int line, const char *thread)
{
    const fm_source *source = &p->kernel->source;
    fm_device *device = p->kernel->device;
    bool is_sure = line > 0; /* the canary speaks for a group of threads */
    for (const fm_token *t = source->tokens + 1; !line && source->loop_count == 1 && t->kind; t++)
        line = t->starts_loop ? t->line : 0;
    bool per_loop = is_sure && p->plan->limit_is_per_loop;
    return fm_source_fail(
        source, line, FM_E_LOOP,
        "in %s%s, %s past the limit of %d turns on %s under profile %s. If it is meant to end, "
        "write it as a fold, which may be of any length",
        thread, is_sure ? "" : " or its neighbours",
        per_loop ? "this loop runs" : "the loops together run",
        is_sure ? p->plan->turn_limit : device->unlimited.loop_limit, device->name,
        fm_profile_name(device->profile));
}

static fm_status report(const fm_kernel_pass *p, fault f, const char *thread)
{
    const fm_source *source = &p->kernel->source;

    if (f.code < 0)
        return report_loop(p, (int)f.at[0], thread);
    if (!(f.code >= 1 && f.code <= 4 * (float)source->input_count))
        return FM_FAIL(FM_E_WRONG_ANSWER, "%s drew nonsense", p->kernel->device->name);
    int index = ((int)f.code - 1) / 4, how = (int)f.code - 4 * index;
    const fm_array *array = p->inputs[index];
    const char *name = source->inputs[index].name;
    if (how == FM_FAULT_TOO_FAR)
        return fm_source_fail(source, 0, FM_E_UNSUPPORTED,
                              "'%s' takes %zu textures, of which a pass can read %d, and %s reads "
                              "beyond those. Split the array",
                              name, array->layout.tile_count, p->plan->windows[index], thread);
    fm_message call = { "" };
    fm_message_add(&call, "%s%s(", name, how == FM_FAULT_NEAR ? "_near" : "");
    for (int axis = how == FM_FAULT_FLAT ? 0 : array->ndim - 1; axis >= 0; axis--)
        fm_message_add(&call, "%.7g%s", (double)f.at[axis], axis ? ", " : ")");
    return fm_source_fail(
        source, 0, FM_E_INDEX,
        "%s reads %s, outside the input '%s' of shape %s. Keep the index inside, or give "
        "'%s' an edge rule: clamp, wrap or zero",
        thread, call.text, name, fm_format_shape(array->ndim, array->shape).text, name);
}

/* Draws a band from `row` on, and reads one of the four numbers of the faults in part of it. */
static fm_status ask(const fm_kernel_pass *p, fm_pass *pass, size_t row, fm_rect part, int number,
                     float *answers)
{
    size_t side = (size_t)p->targets[0]->layout.side;
    pass->area = part;
    pass->uniforms[FM_KERNEL_OWN_UNIFORMS] = (fm_uniform){ "fm_wanted" };
    pass->uniforms[FM_KERNEL_OWN_UNIFORMS].value[number] = 1;
    FM_TRY(fm_kernel_draw_tile(p, row / side, (int)(row % side), pass));
    return fm_texture_read(p->kernel->device, pass->targets, part, answers, (size_t)part.width);
}

static fm_status describe(const fm_kernel_pass *p, fm_pass *pass, size_t row, fm_rect texel,
                          float code, bool name_the_step)
{
    fault found = { code };
    for (int axis = 0; axis < 3; axis++)
        FM_TRY(ask(p, pass, row, texel, 1 + axis, &found.at[axis]));
    size_t index = fm_row_start(&p->targets[0]->layout, row + (size_t)texel.y) + (size_t)texel.x;
    return report(p, found, name_thread(p, index, name_the_step).text);
}

/* Every thread may loop to its limit, so the pieces start small, and with loops they stay so. */
static fm_status search(const fm_kernel_pass *p, fm_pass *pass, float *codes, bool name_the_step)
{
    const fm_layout *layout = &p->targets[0]->layout;
    int width = layout->width, side = layout->side, x = 0, threads = 16;
    int most_threads = p->kernel->source.loop_count ? 4096 : width * BAND_ROWS;
    for (size_t row = 0; row < layout->height; threads = FM_MIN(2 * threads, most_threads)) {
        int rows = (int)FM_MIN(layout->height - row, (size_t)side - row % (size_t)side);
        rows = FM_MIN(FM_MIN(rows, BAND_ROWS), x == 0 ? FM_MAX(1, threads / width) : 1);
        fm_rect piece = { x, 0, FM_MIN(threads, width - x), rows };
        FM_TRY(ask(p, pass, row, piece, 0, codes));
        for (int i = 0; i < piece.width * piece.height; i++)
            if (codes[i] != 0)
                return describe(p, pass, row,
                                (fm_rect){ x + i % piece.width, i / piece.width, 1, 1 }, codes[i],
                                name_the_step);
        x = (x + piece.width) % width;
        row += x == 0 ? (size_t)rows : 0;
    }
    return FM_FAIL(FM_E_WRONG_ANSWER,
                   "%s left some elements of %s undrawn; try the device 'software'",
                   p->kernel->device->name, p->kernel->source.name);
}

fm_status fm_kernel_diagnose(const fm_kernel_pass *p, bool name_the_step)
{
    fm_device *device = p->kernel->device;
    const fm_layout *layout = &p->targets[0]->layout;
    fm_texture band = { 0 };
    fm_pass pass = { .targets = &band, .target_count = 1 };
    float *codes = malloc((size_t)layout->width * BAND_ROWS * sizeof *codes);
    fm_status status =
        codes ? fm_texture_new(device, &band, layout->width, FM_MIN(BAND_ROWS, layout->side), 1)
              : FM_OUT_OF_MEMORY();
    if (status == FM_OK)
        status = fm_kernel_compile(p->kernel, p->plan,
                                   (fm_shader_role){ p->stage, .diagnoses = true }, &pass.program);
    if (status == FM_OK)
        status = search(p, &pass, codes, name_the_step);
    fm_program_free(device, &pass.program);
    fm_texture_free(device, &band);
    free(codes);
    if (status != FM_E_NO_FIT)
        return status;
    return fm_source_fail(
        &p->kernel->source, 0, FM_E_INDEX,
        "a thread reads outside an input or loops too long, and this chip has no room "
        "to find out which. The device 'software' will say");
}
