#include "gl/gl.h"

#include <stdio.h>
#include <string.h>

#include "compat/opengl.h"

static const char *gl_string(GLenum name)
{
    const GLubyte *text = glGetString(name);
    return text ? (const char *)text : "unknown";
}

int fm_gl_integer(unsigned name)
{
    GLint values[2] = { 0 }; /* the viewport has two */
    glGetIntegerv(name, values);
    return values[0];
}

static bool can_hold_fences(bool is_es)
{
    return epoxy_gl_version() >= (is_es ? 30 : 32) || epoxy_has_gl_extension("GL_ARB_sync");
}

void fm_gl_read_names(fm_gl *gl, const char *route)
{
    static const char *const software_renderers[] = { "llvmpipe", "softpipe", "SWR", "SwiftShader",
                                                      "Software Rasterizer" };
    snprintf(gl->name, sizeof gl->name, "%s via %s", gl_string(GL_RENDERER), route);
    bool is_es = fm_api_is_es(gl->context.api); /* whose version string names it */
    snprintf(gl->driver, sizeof gl->driver, "%s%s", is_es ? "" : "OpenGL ", gl_string(GL_VERSION));
    for (size_t i = 0; i < FM_COUNT(software_renderers); i++)
        gl->software |= strstr(gl->name, software_renderers[i]) != NULL;
    gl->fences.needed = strstr(gl->name, "llvmpipe") && can_hold_fences(is_es);
    gl->context.reports_resets &=
        epoxy_has_gl_extension(is_es ? "GL_EXT_robustness" : "GL_ARB_robustness");
}

fm_dialect fm_gl_dialect(const fm_gl *gl)
{
    int version = gl->caps->glsl;
    switch (gl->context.api) {
    case FM_API_CORE:
        return FM_GLSL_150;
    case FM_API_ES3:
        return FM_GLSL_ES_300;
    case FM_API_ES2:
        return FM_GLSL_ES_100;
    default:
        return version >= 130 ? FM_GLSL_130 : version >= 120 ? FM_GLSL_120 : FM_GLSL_110;
    }
}

bool fm_gl_may_have_dialect(const fm_gl *gl, fm_dialect dialect)
{
    switch (gl->context.api) {
    case FM_API_CORE:
        return dialect >= FM_GLSL_150;
    case FM_API_ES3:
        return fm_is_es(dialect);
    case FM_API_ES2:
        return dialect == FM_GLSL_ES_100;
    default:
        return true;
    }
}

fm_status fm_gl_lose(fm_gl *gl, const char *evidence)
{
    gl->lost = true;
    return FM_FAIL(FM_E_LOST,
                   "%s cannot be trusted: %s. Try again, or choose the device 'software'", gl->name,
                   evidence);
}

static bool was_reset(const fm_context *context)
{
    return context->reports_resets &&
           (fm_api_is_es(context->api) ? glGetGraphicsResetStatusEXT()
                                       : glGetGraphicsResetStatusARB()) != GL_NO_ERROR;
}

fm_status fm_gl_check(fm_gl *gl)
{
    GLenum error = glGetError();
    if (error == GL_CONTEXT_LOST || was_reset(&gl->context))
        return fm_gl_lose(gl, "the driver reset the GPU");
    if (error == GL_OUT_OF_MEMORY)
        return FM_FAIL(FM_E_DEVICE_MEMORY, "%s has run out of memory", gl->name);
    if (error != GL_NO_ERROR)
        return FM_FAIL(FM_E_DRIVER, "%s: OpenGL error 0x%04x", gl->name, error);
    return FM_OK;
}
