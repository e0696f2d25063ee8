/* Preloaded by `seventeen`. Each fragment shader is rewritten once, and then found by its hash. */
#include <epoxy/egl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/util.h"

static void rewrite(const char *path, GLsizei count, const GLchar *const *parts)
{
    setenv("SEVENTEEN_OUTPUT", path, 1);
    /* NOLINTNEXTLINE(cert-env33-c): the command is fixed */
    FILE *pipe =
        popen("LD_PRELOAD= \"$SEVENTEEN_REWRITE\" $SEVENTEEN_ROUNDING \"$SEVENTEEN_OUTPUT\"", "w");
    for (GLsizei i = 0; pipe && i < count; i++)
        fputs(parts[i], pipe);
    if (!pipe || pclose(pipe) != 0)
        abort();
}

static void GLAPIENTRY shader_source(GLuint shader, GLsizei count, const GLchar *const *parts,
                                     const GLint *lengths)
{
    static char text[1 << 20];
    PFNGLSHADERSOURCEPROC real = (PFNGLSHADERSOURCEPROC)eglGetProcAddress("glShaderSource");
    GLint stage;
    glGetShaderiv(shader, GL_SHADER_TYPE, &stage);
    if (stage != GL_FRAGMENT_SHADER) {
        real(shader, count, parts, lengths);
        return;
    }

    uint64_t hash = FM_HASH_START;
    for (GLsizei i = 0; i < count; i++)
        hash = fm_hash(hash, parts[i], strlen(parts[i]));
    char path[4096];
    snprintf(path, sizeof path, "%s/%016" PRIx64 ".frag", getenv("SEVENTEEN_SHADERS"), hash);
    if (access(path, R_OK) != 0)
        rewrite(path, count, parts);
    FILE *file = fopen(path, "r");
    if (!file)
        abort();
    GLint length = (GLint)fread(text, 1, sizeof text, file);
    fclose(file);
    real(shader, 1, &(const GLchar *){ text }, &length);
}

__attribute__((constructor)) static void install(void)
{
    epoxy_glShaderSource = shader_source;
}
