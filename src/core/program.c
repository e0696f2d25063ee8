#include "core/program.h"

#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

#include "compat/os.h"
#include "core/device.h"
#include "core/glsl.h"

enum {
    SOURCE_PARTS = 4,
    LOG_BYTES = 1536
};

const char *fm_glsl_text(const char *name)
{
    const fm_glsl_file *file = fm_glsl_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    return file->name ? file->text : "#error no such shader file\n";
}

const char *fm_storage_prelude(const fm_device *device)
{
    return fm_glsl_text(device->caps.float_textures ? "prelude/floats.glsl"
                                                    : "prelude/packed.glsl");
}

static int value_of(const fm_define *defines, const char *name)
{
    for (; defines && defines->name; defines++)
        if (strcmp(defines->name, name) == 0)
            return defines->value;
    return 0;
}

static void write_header(const fm_caps *caps, const fm_define *defines, int part, char *header,
                         size_t size)
{
    const char *dialect = value_of(defines, "FM_INT64") ? "400 compatibility"
                          : caps->glsl >= 130           ? "130"
                          : caps->glsl >= 120           ? "120"
                                                        : "110";
    int used = snprintf(header, size,
                        "#version %s\n#define FM_LOOPS %d\n#define FM_UNIFORM_BLOCKS %d\n"
                        "#define FM_FLOAT_BITS %d\n#define FM_PACKED %d\n#define FM_PART %d\n"
                        "#define FM_INFINITIES %d\n",
                        dialect, caps->loop_limit > 0, caps->glsl >= 130 && caps->uniform_block > 0,
                        caps->glsl >= 130 && caps->float_bits, !caps->float_textures, part,
                        caps->infinities);
    for (; defines && defines->name && (size_t)used < size; defines++)
        used += snprintf(header + used, size - (size_t)used, "#define %s %d\n", defines->name,
                         defines->value);
}

/* FRAGMILL_SAVE_GLSL names a folder for the shaders as the driver gets them. */
static void save_source(const fm_program *program, const char *extension, const char *const *parts)
{
    const char *folder = getenv("FRAGMILL_SAVE_GLSL");
    if (!folder || !*folder)
        return;
    char path[FM_PATH_MAX];
    const char *slash = strrchr(program->file, '/');
    const char *name = slash ? slash + 1 : program->file;
    snprintf(path, sizeof path, "%s/%.*s-%u.%s", folder, (int)strcspn(name, "."), name, program->id,
             extension);
    FILE *copy = fopen(path, "w");
    if (!copy)
        return;
    for (int i = 0; i < SOURCE_PARTS; i++)
        fputs(parts[i], copy);
    fclose(copy);
}

static fm_status attach(fm_device *device, const fm_program *program, GLenum stage,
                        const char *const parts[SOURCE_PARTS])
{
    char log[LOG_BYTES] = "";
    GLint compiled = 0;
    save_source(program, stage == GL_VERTEX_SHADER ? "vert" : "frag", parts);

    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, SOURCE_PARTS, parts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program->id, shader);
    glDeleteShader(shader);
    FM_TRY(fm_device_check(device));
    return compiled ? FM_OK : FM_FAIL(&device->error, FM_E_KERNEL, "%s", log);
}

typedef struct fit_report {
    bool heard;
    long indirections;
} fit_report;

static void GLAPIENTRY listen(GLenum source, GLenum type, GLuint id, GLenum severity,
                              GLsizei length, const GLchar *text, const void *user)
{
    (void)type, (void)id, (void)severity, (void)length;
    fit_report *report = (fit_report *)user;
    if (source != GL_DEBUG_SOURCE_SHADER_COMPILER || !strstr(text, "FS shader:"))
        return;
    report->heard = true;
    const char *fetches = strstr(text, " tex, ");
    if (fetches && strstr(text, " tex_indirect"))
        report->indirections = strtol(fetches + strlen(" tex, "), NULL, 10);
}

static fit_report link_and_listen(const fm_device *device, GLuint program)
{
    fit_report report = { 0 };
    bool listening = device->caps.glsl < 130 && epoxy_has_gl_extension("GL_KHR_debug");
    if (listening) {
        glDebugMessageCallback(listen, &report);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        glEnable(GL_DEBUG_OUTPUT);
    }
    glLinkProgram(program);
    if (listening) {
        glDisable(GL_DEBUG_OUTPUT);
        glDebugMessageCallback(NULL, NULL);
    }
    return report;
}

/* Mesa's r300 and i915 link a shader that is too large, and then draw with a dummy. They report
 * statistics for each shader that they keep, so once a driver has done that, silence is a no. */
static fm_status link_program(fm_device *device, const fm_program *program)
{
    enum {
        MOST_INDIRECTIONS = 4
    }; /* i915 keeps a shader with more, but cannot run it */
    char log[LOG_BYTES] = "";
    GLint linked = 0;
    glBindAttribLocation(program->id, 0, program->vertex_file ? "fm_point" : "fm_corner");
    for (int i = 0; i < FM_MAX_TARGETS && device->caps.glsl >= 130; i++) {
        char name[24];
        snprintf(name, sizeof name, "fm_out_%d", i);
        glBindFragDataLocation(program->id, (GLuint)i, name);
    }
    fit_report report = link_and_listen(device, program->id);
    glGetProgramiv(program->id, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program->id, sizeof log, NULL, log);
    FM_TRY(fm_device_check(device));
    if (!linked)
        return FM_FAIL(&device->error, FM_E_SHADER, "%s does not link: %s", program->file, log);
    if (!device->programs)
        device->reports_fit = report.heard && !device->software;
    if ((device->reports_fit && !report.heard) || report.indirections > MOST_INDIRECTIONS)
        return FM_FAIL(&device->error, FM_E_SHADER, "%s is too large for %s", program->file,
                       device->name);
    return FM_OK;
}

static fm_status find_slots(fm_device *device, fm_program *program)
{
    GLint count = 0;
    glGetProgramiv(program->id, GL_ACTIVE_UNIFORMS, &count);
    program->slots = calloc((size_t)count + 1, sizeof *program->slots);
    if (!program->slots)
        return FM_OUT_OF_MEMORY(&device->error);
    for (GLint i = 0; i < count; i++) {
        fm_slot *slot = &program->slots[program->slot_count];
        glGetActiveUniform(program->id, (GLuint)i, sizeof slot->name, NULL, &slot->count,
                           &slot->type, slot->name);
        slot->name[strcspn(slot->name, "[")] = '\0';
        slot->location = glGetUniformLocation(program->id, slot->name);
        if (slot->location >= 0)
            program->slot_count++;
    }
    if (device->caps.uniform_block > 0) {
        GLuint block = glGetUniformBlockIndex(program->id, "band_constants");
        if (block != GL_INVALID_INDEX)
            glGetActiveUniformBlockiv(program->id, block, GL_UNIFORM_BLOCK_DATA_SIZE,
                                      &program->block_bytes);
    }
    return fm_device_check(device);
}

static fm_status build(fm_device *device, fm_program *program,
                       const char *const fragment[SOURCE_PARTS])
{
    FM_TRY(attach(device, program, GL_VERTEX_SHADER,
                  (const char *[]){ program->header, "", "",
                                    fm_glsl_text(program->vertex_file ? program->vertex_file
                                                                      : "prelude/cover.vert") }));
    FM_TRY(attach(device, program, GL_FRAGMENT_SHADER, fragment));
    FM_TRY(link_program(device, program));
    return find_slots(device, program);
}

static fm_status add(fm_device *device, const fm_program *wanted,
                     const char *const fragment[SOURCE_PARTS], fm_program **program)
{
    *program = malloc(sizeof **program);
    if (!*program)
        return FM_OUT_OF_MEMORY(&device->error);
    **program = *wanted;
    (*program)->id = glCreateProgram();
    fm_status status = build(device, *program, fragment);
    (*program)->next = device->programs;
    device->programs = *program;
    if (status != FM_OK)
        fm_program_free(device, program);
    return status;
}

fm_status fm_program_get(fm_device *device, const char *file, const fm_define *defines,
                         fm_program **program)
{
    return fm_program_from_text(device, file, fm_glsl_text(file), defines, program);
}

static fm_status get_part(fm_device *device, fm_program wanted, const fm_define *defines, int part,
                          fm_program **program)
{
    const char *name = wanted.file, *text = wanted.text;
    write_header(&device->caps, defines, part, wanted.header, sizeof wanted.header);
    for (*program = device->programs; *program; *program = (*program)->next)
        if ((*program)->text == text && strcmp((*program)->header, wanted.header) == 0)
            return FM_OK;
    fm_status status =
        add(device, &wanted,
            (const char *[]){ wanted.header,
                              wanted.vertex_file ? "" : fm_glsl_text("prelude/dialect.glsl"),
                              wanted.vertex_file ? "" : fm_storage_prelude(device), text },
            program);
    if (status == FM_E_KERNEL)
        return FM_FAIL(&device->error, FM_E_SHADER, "%s does not compile: %s", name,
                       device->error.text);
    return status;
}

fm_status fm_program_from_text(fm_device *device, const char *name, const char *text,
                               const fm_define *defines, fm_program **program)
{
    int parts = device->caps.float_textures ? 1 : FM_MAX(1, value_of(defines, "FM_NUMBERS"));
    for (int part = 0; part < parts; part++, program = &(*program)->next_part)
        FM_TRY(
            get_part(device, (fm_program){ .file = name, .text = text }, defines, part, program));
    return FM_OK;
}

fm_status fm_program_for_points(fm_device *device, const char *vertex_file, const char *file,
                                fm_program **program)
{
    fm_program wanted = { .file = file, .text = fm_glsl_text(file), .vertex_file = vertex_file };
    return get_part(device, wanted, NULL, 0, program);
}

fm_status fm_program_new(fm_device *device, const char *name, const char *shader,
                         fm_program **program)
{
    fm_program wanted = { .file = name };
    snprintf(wanted.header, sizeof wanted.header, "%.*s\n", (int)strcspn(shader, "\n"), shader);
    return add(device, &wanted, (const char *[]){ shader, "", "", "" }, program);
}

static void drop(fm_program **link)
{
    fm_program *program = *link;
    *link = program->next;
    free(program->slots);
    free(program);
}

void fm_program_free(fm_device *device, fm_program **program)
{
    if (!*program)
        return;
    fm_program **link = &device->programs;
    while (*link != *program)
        link = &(*link)->next;
    glDeleteProgram((*program)->id);
    drop(link);
    *program = NULL;
}

void fm_programs_free(fm_device *device)
{
    while (device->programs)
        drop(&device->programs);
}
