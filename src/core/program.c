#include "core/program.h"

#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

#include "compat/os.h"
#include "core/device.h"
#include "core/glsl.h"

enum {
    SOURCE_PARTS = 3,
    LOG_BYTES = 1024
};

static const char *glsl_text(const char *name)
{
    const fm_glsl_file *file = fm_glsl_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    return file->name ? file->text : "#error no such shader file\n";
}

static void write_header(const fm_caps *caps, const fm_define *defines, char *header, size_t size)
{
    const char *dialect = caps->glsl >= 130 ? "130" : caps->glsl >= 120 ? "120" : "110";
    for (const fm_define *define = defines; define && define->name; define++)
        if (strcmp(define->name, "FM_INT64") == 0 && define->value)
            dialect = "400 compatibility";
    int used =
        snprintf(header, size, "#version %s\n#define FM_LOOPS %d\n#define FM_UNIFORM_BLOCKS %d\n",
                 dialect, caps->loop_limit > 0, caps->glsl >= 130 && caps->uniform_block > 0);
    for (; defines && defines->name && (size_t)used < size; defines++)
        used += snprintf(header + used, size - (size_t)used, "#define %s %d\n", defines->name,
                         defines->value);
}

/* FRAGMILL_SAVE_GLSL names a folder for the shaders as the driver gets them. */
static void save_source(const fm_program *program, const char *extension,
                        const char *const parts[SOURCE_PARTS])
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
                        const char *prelude, const char *body)
{
    const char *const parts[SOURCE_PARTS] = { program->header, prelude, body };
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
    if (!compiled)
        return FM_FAIL(&device->error, FM_E_SHADER, "%s does not compile: %s", program->file, log);
    return FM_OK;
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
    glBindAttribLocation(program->id, 0, "fm_corner");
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
    for (GLint i = 0; i < count; i++) {
        if (program->slot_count == FM_MAX_UNIFORMS)
            return FM_FAIL(&device->error, FM_E_SHADER, "%s has too many uniforms", program->file);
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

static fm_status build(fm_device *device, fm_program *program)
{
    FM_TRY(attach(device, program, GL_VERTEX_SHADER, "", glsl_text("prelude/cover.vert")));
    FM_TRY(attach(device, program, GL_FRAGMENT_SHADER, glsl_text("prelude/dialect.glsl"),
                  program->text));
    FM_TRY(link_program(device, program));
    return find_slots(device, program);
}

fm_status fm_program_get(fm_device *device, const char *file, const fm_define *defines,
                         fm_program **program)
{
    return fm_program_from_text(device, file, glsl_text(file), defines, program);
}

fm_status fm_program_from_text(fm_device *device, const char *name, const char *text,
                               const fm_define *defines, fm_program **program)
{
    char header[sizeof(*program)->header];
    write_header(&device->caps, defines, header, sizeof header);
    for (*program = device->programs; *program; *program = (*program)->next)
        if ((*program)->text == text && strcmp((*program)->header, header) == 0)
            return FM_OK;

    fm_program *built = calloc(1, sizeof *built);
    if (!built)
        return FM_FAIL(&device->error, FM_E_HOST_MEMORY, "out of memory");
    built->file = name;
    built->text = text;
    built->id = glCreateProgram();
    memcpy(built->header, header, sizeof header);
    fm_status status = build(device, built);
    if (status != FM_OK) {
        glDeleteProgram(built->id);
        free(built);
        return status;
    }
    built->next = device->programs;
    *program = device->programs = built;
    return FM_OK;
}

void fm_programs_free(fm_device *device)
{
    while (device->programs) {
        fm_program *next = device->programs->next;
        free(device->programs);
        device->programs = next;
    }
}
