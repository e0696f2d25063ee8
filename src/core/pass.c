#include "core/pass.h"

#include <epoxy/gl.h>
#include <math.h>
#include <string.h>

fm_status fm_passes_start(fm_device *device)
{
    static const float corners[] = { -1, -1, 3, -1, -1, 3 };
    glGenFramebuffers(1, &device->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, device->framebuffer);
    glGenBuffers(1, &device->constants);
    glGenBuffers(1, &device->corners);
    glBindBuffer(GL_ARRAY_BUFFER, device->corners);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glEnable(GL_SCISSOR_TEST);
    glDisable(GL_DITHER);
    /* Asks for a derivative per pixel, not per quad. */
    glHint(GL_FRAGMENT_SHADER_DERIVATIVE_HINT, GL_NICEST);

    FM_TRY(fm_batches_start(device));
    if (device->compile_only)
        return FM_OK;
    FM_TRY(fm_texture_new_as(device, &device->zero, 1, 1, 4, FM_BYTE));
    return fm_texture_clear(device, &device->zero);
}

/* The input called `name` less its `suffix`. */
static const fm_texture *find_input(const fm_pass *pass, const char *name, const char *suffix)
{
    for (size_t i = 0; i < FM_COUNT(pass->inputs) && pass->inputs[i].name; i++) {
        size_t length = strlen(pass->inputs[i].name);
        if (strncmp(name, pass->inputs[i].name, length) == 0 && strcmp(name + length, suffix) == 0)
            return pass->inputs[i].textures;
    }
    return NULL;
}

static bool bind_samplers(const fm_device *device, const fm_pass *pass, const fm_slot *slot,
                          GLint *next_unit)
{
    const fm_texture *textures = find_input(pass, slot->name, "");
    GLint units[FM_MAX_UNITS];
    if (!textures || slot->count > FM_MAX_UNITS)
        return false;
    for (int i = 0; i < slot->count; i++) {
        units[i] = (*next_unit)++;
        glActiveTexture(GL_TEXTURE0 + (GLenum)units[i]);
        glBindTexture(fm_texture_kind(device, &textures[i]), textures[i].id);
    }
    glUniform1iv(slot->location, slot->count, units);
    return true;
}

static bool set_uniform(const fm_slot *slot, const float *value)
{
    const double numbers[] = { (double)value[0], (double)value[1], (double)value[2],
                               (double)value[3] };
    return fm_set_uniform(slot, numbers, 4);
}

static bool bind_value(const fm_pass *pass, const fm_slot *slot)
{
    for (size_t i = 0; i < FM_COUNT(pass->uniforms) && pass->uniforms[i].name; i++)
        if (strcmp(slot->name, pass->uniforms[i].name) == 0)
            return set_uniform(slot, pass->uniforms[i].value);
    for (int i = 0; i < pass->setting_count; i++) {
        const fm_setting *setting = &pass->settings[i];
        if (strcmp(slot->name, setting->name) == 0)
            return !setting->numbers || fm_set_uniform(slot, setting->numbers, setting->count);
    }

    const fm_texture *input = find_input(pass, slot->name, "_texel");
    if (input)
        return set_uniform(slot, (float[4]){ 1 / (float)input->width, 1 / (float)input->height });
    if (strcmp(slot->name, "fm_nan") == 0)
        return set_uniform(slot, (float[4]){ NAN });
    if (strcmp(slot->name, "fm_first_point") == 0)
        return true; /* fm_scatter sets it for each draw */
    if (strcmp(slot->name, "fm_one_and_nought") == 0)
        return set_uniform(slot, (float[4]){ 1, 0 });
    return strcmp(slot->name, "fm_target_size") == 0 &&
           set_uniform(slot,
                       (float[4]){ (float)pass->targets->width, (float)pass->targets->height });
}

fm_status fm_pass_bind(fm_device *device, const fm_pass *pass)
{
    const fm_program *program = pass->program;
    GLint next_unit = 0;
    glUseProgram(program->id);
    for (int i = 0; i < program->slot_count; i++) {
        const fm_slot *slot = &program->slots[i];
        bool is_sampler = slot->type == GL_SAMPLER_2D || slot->type == GL_UNSIGNED_INT_SAMPLER_2D ||
                          slot->type == GL_SAMPLER_2D_ARRAY || slot->type == GL_SAMPLER_3D;
        if (!(is_sampler ? bind_samplers(device, pass, slot, &next_unit) : bind_value(pass, slot)))
            return FM_FAIL(&device->error, FM_E_SHADER, "%s: nothing fills the uniform '%s'",
                           program->file, slot->name);
    }
    if (pass->target_count > 0)
        FM_TRY(fm_bind_targets(device, pass->targets, pass->target_count));
    glViewport(pass->pane * pass->targets->width, 0, pass->targets->width, pass->targets->height);
    return FM_OK;
}

void fm_draw(fm_rect area)
{
    glScissor(area.x, area.y, area.width, area.height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static GLintptr constants_row_bytes(const fm_pass *pass)
{
    return (GLintptr)pass->constants->width * 4 * (GLintptr)sizeof(float);
}

/* Reading pixels into a buffer object is a copy within the device. */
static fm_status load_constants(fm_device *device, const fm_pass *pass)
{
    const fm_texture *rows = pass->constants;
    FM_TRY(fm_bind_targets(device, rows, 1));
    glBindBuffer(GL_PIXEL_PACK_BUFFER, device->constants);
    /* A bound range must span the whole block, even where the rows are shorter. */
    GLsizeiptr needed = rows->height * constants_row_bytes(pass) + pass->program->block_bytes;
    GLint allocated = 0;
    glGetBufferParameteriv(GL_PIXEL_PACK_BUFFER, GL_BUFFER_SIZE, &allocated);
    if (allocated < needed)
        glBufferData(GL_PIXEL_PACK_BUFFER, needed, NULL, GL_STATIC_COPY);
    fm_status status = fm_device_check(device);
    if (status == FM_OK)
        glReadPixels(0, 0, rows->width, rows->height, GL_RGBA, GL_FLOAT, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    return status;
}

/* Cuts fall on the 64-pixel tiles that llvmpipe deals to its threads, and never inside a quad. */
static int cut_length(double wanted, int remaining)
{
    enum {
        TILE = 64,
        QUAD = 2
    };
    if (wanted >= remaining)
        return remaining;
    int unit = wanted >= TILE ? TILE : QUAD;
    return FM_MIN(remaining, FM_MAX(QUAD, (int)wanted / unit * unit));
}

static double fragments_per_draw(const fm_pass *pass)
{
    enum {
        FEWEST = 64
    }; /* a GPU takes as long over fewer */
    return fmax(FEWEST, fm_batch_capacity(pass->program) / pass->cost);
}

static int row_height(const fm_pass *pass, int width, int remaining)
{
    if (pass->constants)
        return pass->band_height;
    double fragments = fragments_per_draw(pass);
    double whole_rows = fragments / width;
    return cut_length(fmax(whole_rows, fmin(64, sqrt(fragments))), remaining);
}

static fm_status draw_piece(fm_device *device, const fm_pass *pass, fm_rect piece)
{
    double fragments = (double)piece.width * piece.height;
    if (!fm_batch_has_room(device, pass->program, fragments * pass->cost)) {
        FM_TRY(fm_batch_finish(device));
        FM_TRY(fm_pass_bind(device, pass));
    }
    if (pass->constants)
        glBindBufferRange(GL_UNIFORM_BUFFER, 0, device->constants,
                          (piece.y - pass->area.y) / pass->band_height * constants_row_bytes(pass),
                          pass->program->block_bytes);
    fm_batch_add(device, pass->program, fragments * pass->cost);
    fm_batch_count(device, pass->checked, fragments);
    piece.x += pass->pane * pass->targets->width;
    fm_draw(piece);
    device->progress.done += pass->progress * fragments / pass->area.width / pass->area.height;
    return FM_OK;
}

static fm_status draw_area(fm_device *device, const fm_pass *pass, fm_rect area)
{
    int right = area.x + area.width, top = area.y + area.height;
    for (fm_rect piece = area; piece.y < top; piece.y += piece.height) {
        piece.height = row_height(pass, area.width, top - piece.y);
        for (piece.x = area.x; piece.x < right; piece.x += piece.width) {
            piece.width = cut_length(fragments_per_draw(pass) / piece.height, right - piece.x);
            FM_TRY(draw_piece(device, pass, piece));
        }
    }
    return FM_OK;
}

static fm_status draw_areas(fm_device *device, const fm_pass *pass, const fm_rect *areas, int count)
{
    FM_TRY(fm_pass_bind(device, pass));
    for (int i = 0; i < count; i++)
        FM_TRY(draw_area(device, pass, areas[i]));
    return FM_OK;
}

/* See FM_WRITE in glsl/prelude/packed.glsl. */
static fm_status draw_in_parts(fm_device *device, const fm_pass *pass, const fm_rect *areas,
                               int count)
{
    fm_pass part = *pass;
    part.target_count = 1;
    for (int number = 0; part.program; number++, part.program = part.program->next_part) {
        part.targets = &pass->targets[number / 4];
        part.pane = number % 4;
        part.progress = part.program->next_part ? 0 : pass->progress;
        FM_TRY(draw_areas(device, &part, areas, count));
    }
    return FM_OK;
}

fm_status fm_pass_run_over(fm_device *device, const fm_pass *pass, const fm_rect *areas, int count)
{
    if (pass->loop_turns > device->caps.loop_limit)
        return FM_FAIL(&device->error, FM_E_LOOP, "%s loops %d times, and %s would stop after %d",
                       pass->program->file, pass->loop_turns, device->name,
                       device->caps.loop_limit);
    if (pass->constants)
        FM_TRY(load_constants(device, pass));
    return (pass->program->next_part ? draw_in_parts : draw_areas)(device, pass, areas, count);
}

fm_status fm_pass_run(fm_device *device, const fm_pass *pass)
{
    return fm_pass_run_over(device, pass, &pass->area, 1);
}
