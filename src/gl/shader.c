#include "gl/shader.h"

#include <string.h>

#include "compat/opengl.h"
#include "compat/os.h"

enum {
    LOG_BYTES = 1536
};

/* FRAGMILL_SAVE_GLSL names a folder for the shaders as the driver gets them. */
static void save_source(const fm_shader *program, const char *file, const char *extension,
                        const char *const *parts)
{
    const char *folder = getenv("FRAGMILL_SAVE_GLSL");
    if (!folder || !*folder)
        return;
    char path[FM_PATH_MAX];
    const char *slash = strrchr(file, '/');
    const char *name = slash ? slash + 1 : file;
    snprintf(path, sizeof path, "%s/%.*s-%u.%s", folder, (int)strcspn(name, "."), name, program->id,
             extension);
    FILE *copy = fopen(path, "w");
    if (!copy)
        return;
    for (int i = 0; i < FM_SOURCE_PARTS; i++)
        fputs(parts[i], copy);
    fclose(copy);
}

static fm_status attach(fm_gl *gl, const fm_shader *program, const char *file, GLenum stage,
                        const char *const parts[FM_SOURCE_PARTS])
{
    char log[LOG_BYTES] = "";
    GLint compiled = 0;
    save_source(program, file, stage == GL_VERTEX_SHADER ? "vert" : "frag", parts);

    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, FM_SOURCE_PARTS, parts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program->id, shader);
    glDeleteShader(shader);
    FM_TRY(fm_gl_check(gl));
    return compiled ? FM_OK : FM_FAIL(FM_E_SHADER, "%s", log);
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

static fit_report link_and_listen(const fm_gl *gl, GLuint program)
{
    fit_report report = { 0 };
    bool listening = gl->caps->glsl < 130 && epoxy_has_gl_extension("GL_KHR_debug");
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

/* Our own shaders have an array of outputs. A kernel's may differ in type, so each has a name. */
static void place_outputs(GLuint program)
{
    glBindFragDataLocation(program, 0, "fm_out");
    for (int i = 0; i < FM_MAX_TARGETS; i++) {
        char name[24];
        snprintf(name, sizeof name, "fm_out_%d", i);
        glBindFragDataLocation(program, (GLuint)i, name);
    }
}

/* Mesa's r300 and i915 link a shader that is too large, and then draw with a dummy. They report
 * statistics for each shader that they keep, so once a driver has done that, silence is a no. */
static fm_status link_program(fm_gl *gl, const fm_shader *program, const char *file)
{
    enum {
        MOST_INDIRECTIONS = 4
    }; /* i915 keeps a shader with more, but cannot run it */
    char log[LOG_BYTES] = "";
    GLint linked = 0;
    /* A vertex shader has just one of these. */
    glBindAttribLocation(program->id, 0, "fm_point");
    glBindAttribLocation(program->id, 0, "fm_corner");
    if (!fm_api_is_es(gl->context.api) && fm_is_modern(fm_gl_dialect(gl)))
        place_outputs(program->id);
    fit_report report = link_and_listen(gl, program->id);
    glGetProgramiv(program->id, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program->id, sizeof log, NULL, log);
    FM_TRY(fm_gl_check(gl));
    if (!linked)
        return FM_FAIL(FM_E_NO_FIT, "%s does not link: %s", file, log);
    if (!gl->has_linked)
        gl->reports_fit = report.heard && !gl->software;
    gl->has_linked = true;
    if ((gl->reports_fit && !report.heard) || report.indirections > MOST_INDIRECTIONS)
        return FM_FAIL(FM_E_NO_FIT, "%s is too large for %s", file, gl->name);
    return FM_OK;
}

static void describe_type(GLenum type, fm_slot *slot)
{
    static const struct {
        char kind;
        GLenum types[4]; /* by their size */
    } kinds[] = { { 'f', { GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4 } },
                  { 'i', { GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4 } },
                  { 'b', { GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4 } },
                  { 'u',
                    { GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3,
                      GL_UNSIGNED_INT_VEC4 } },
                  { 'm', { 0, GL_FLOAT_MAT2, GL_FLOAT_MAT3, GL_FLOAT_MAT4 } },
                  { 's', { GL_SAMPLER_2D, GL_SAMPLER_2D_ARRAY, GL_SAMPLER_3D } },
                  { 's', { GL_UNSIGNED_INT_SAMPLER_2D, GL_UNSIGNED_INT_SAMPLER_2D_ARRAY } } };
    slot->kind = 0;
    for (size_t i = 0; i < FM_COUNT(kinds); i++) {
        for (int size = 1; size <= 4; size++) {
            if (kinds[i].types[size - 1] == type) {
                slot->kind = kinds[i].kind;
                slot->numbers = slot->kind == 's' ? 1 : slot->kind == 'm' ? size * size : size;
            }
        }
    }
}

static fm_status find_slots(fm_gl *gl, fm_shader *program)
{
    GLint count = 0;
    glGetProgramiv(program->id, GL_ACTIVE_UNIFORMS, &count);
    program->slots = calloc((size_t)count + 1, sizeof *program->slots);
    if (!program->slots)
        return FM_OUT_OF_MEMORY();
    for (GLint i = 0; i < count; i++) {
        fm_slot *slot = &program->slots[program->slot_count];
        GLenum type = 0;
        glGetActiveUniform(program->id, (GLuint)i, sizeof slot->name, NULL, &slot->count, &type,
                           slot->name);
        describe_type(type, slot);
        slot->name[strcspn(slot->name, "[")] = '\0';
        slot->location = glGetUniformLocation(program->id, slot->name);
        if (slot->location >= 0)
            program->slot_count++;
    }
    if (gl->caps->uniform_block > 0) {
        GLuint block = glGetUniformBlockIndex(program->id, "band_constants");
        if (block != GL_INVALID_INDEX)
            glGetActiveUniformBlockiv(program->id, block, GL_UNIFORM_BLOCK_DATA_SIZE,
                                      &program->block_bytes);
    }
    return fm_gl_check(gl);
}

fm_status fm_gl_new_shader(fm_gl *gl, fm_shader *shader, const char *name,
                           const char *const vertex[FM_SOURCE_PARTS],
                           const char *const fragment[FM_SOURCE_PARTS])
{
    *shader = (fm_shader){ glCreateProgram() };
    FM_TRY(attach(gl, shader, name, GL_VERTEX_SHADER, vertex));
    FM_TRY(attach(gl, shader, name, GL_FRAGMENT_SHADER, fragment));
    FM_TRY(link_program(gl, shader, name));
    return find_slots(gl, shader);
}

void fm_gl_delete_shader(const fm_shader *shader)
{
    glDeleteProgram(shader->id);
}

bool fm_gl_set_uniform(const fm_slot *slot, const double *numbers, int count)
{
    int n = slot->numbers;
    if (!slot->kind || n * slot->count > count)
        return false;

    union {
        GLfloat floats[FM_LONGEST_UNIFORM];
        GLint ints[FM_LONGEST_UNIFORM];
        GLuint words[FM_LONGEST_UNIFORM];
    } as;
    for (int i = 0; i < n * slot->count; i++) {
        if (slot->kind == 'f' || slot->kind == 'm')
            as.floats[i] = (GLfloat)numbers[i];
        else
            as.words[i] = (GLuint)(int64_t)numbers[i];
    }
    /* clang-format off */
    if (slot->kind == 'f')
        (n == 1 ? glUniform1fv : n == 2 ? glUniform2fv : n == 3 ? glUniform3fv : glUniform4fv)
            (slot->location, slot->count, as.floats);
    else if (slot->kind == 'm')
        (n == 4 ? glUniformMatrix2fv : n == 9 ? glUniformMatrix3fv : glUniformMatrix4fv)
            (slot->location, slot->count, GL_FALSE, as.floats);
    else if (slot->kind == 'u')
        (n == 1 ? glUniform1uiv : n == 2 ? glUniform2uiv : n == 3 ? glUniform3uiv : glUniform4uiv)
            (slot->location, slot->count, as.words);
    else
        (n == 1 ? glUniform1iv : n == 2 ? glUniform2iv : n == 3 ? glUniform3iv : glUniform4iv)
            (slot->location, slot->count, as.ints);
    /* clang-format on */
    return true;
}
