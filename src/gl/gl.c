#include "gl/gl.h"

#include <epoxy/gl.h>
#include <float.h>
#include <stdio.h>
#include <string.h>

#include "compat/os.h"

const char fm_way_out[] =
    "Mesa's software renderer (llvmpipe) runs the same shaders on the CPU: install it "
    "(Debian: libgl1-mesa-dri; Windows: Mesa's opengl32.dll beside the program) and choose the "
    "device 'software'";

static const char *gl_string(GLenum name)
{
    const GLubyte *text = glGetString(name);
    return text ? (const char *)text : "unknown";
}

static int gl_integer(GLenum name)
{
    GLint values[2] = { 0 }; /* the viewport has two */
    glGetIntegerv(name, values);
    return values[0];
}

static bool has(int core_version, const char *extension)
{
    return epoxy_gl_version() >= core_version || epoxy_has_gl_extension(extension);
}

void fm_gl_read_names(fm_gl *gl, const char *route)
{
    static const char *const software_renderers[] = { "llvmpipe", "softpipe", "SWR", "SwiftShader",
                                                      "Software Rasterizer" };
    snprintf(gl->name, sizeof gl->name, "%s via %s", gl_string(GL_RENDERER), route);
    snprintf(gl->driver, sizeof gl->driver, "OpenGL %s", gl_string(GL_VERSION));
    for (size_t i = 0; i < FM_COUNT(software_renderers); i++)
        gl->software |= strstr(gl->name, software_renderers[i]) != NULL;
    gl->fences.needed = strstr(gl->name, "llvmpipe") && has(32, "GL_ARB_sync");
    gl->context.reports_resets &= epoxy_has_gl_extension("GL_ARB_robustness");
}

static int memory_mb(const fm_gl *gl)
{
    if (!gl->software && epoxy_has_gl_extension("GL_NVX_gpu_memory_info")) {
        int megabytes = gl_integer(GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX) / 1024;
        if (megabytes > 0)
            return megabytes;
    }
    return (int)(fm_os_memory() / 2 >> 20); /* it shares the RAM with everything else */
}

static int uniform_block_bytes(int glsl)
{
    if (glsl < 130 || !epoxy_has_gl_extension("GL_ARB_uniform_buffer_object") ||
        gl_integer(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT) > FM_CONSTANTS_ALIGNMENT)
        return 0;
    return gl_integer(GL_MAX_UNIFORM_BLOCK_SIZE);
}

/* A first guess, which a shader that does not fit corrects. An old chip's instruction may do two
 * operations, and past a few thousand any driver compiles slowly. */
static int most_operations(const fm_gl *gl, int glsl)
{
    enum {
        MOST = 3000
    };
    GLint instructions = 0;
    if (glsl < 130 && !gl->software && epoxy_has_gl_extension("GL_ARB_fragment_program"))
        glGetProgramivARB(GL_FRAGMENT_PROGRAM_ARB, GL_MAX_PROGRAM_NATIVE_ALU_INSTRUCTIONS_ARB,
                          &instructions);
    return instructions > 0 ? FM_MIN(2 * instructions, MOST) : MOST;
}

fm_status fm_gl_read_advertised(fm_gl *gl, fm_caps *caps)
{
    int version = epoxy_gl_version();
    if (version < 20)
        return FM_FAIL(FM_E_UNSUPPORTED, "OpenGL %d.%d has no GLSL, which came with 2.0. %s",
                       version / 10, version % 10, fm_way_out);
    if (!has(30, "GL_ARB_framebuffer_object") && !has(30, "GL_EXT_framebuffer_object"))
        return FM_FAIL(FM_E_UNSUPPORTED, "it cannot render to a texture. %s", fm_way_out);

    /* Mesa gives no GLSL version for OpenGL 2.0. For 2.1 it may give 1.30, whose functions are
     * missing. */
    int glsl = version == 20 ? 110 : FM_MAX(110, epoxy_glsl_version());
    glsl = version < 30 ? FM_MIN(glsl, 120) : glsl;
    GLint count_bits = 0;
    glGetQueryiv(GL_SAMPLES_PASSED, GL_QUERY_COUNTER_BITS, &count_bits);
    *caps = (fm_caps){
        .glsl = glsl,
        .max_texture = FM_MIN(gl_integer(GL_MAX_TEXTURE_SIZE), gl_integer(GL_MAX_VIEWPORT_DIMS)),
        .max_3d_texture = gl_integer(GL_MAX_3D_TEXTURE_SIZE),
        .draw_buffers =
            FM_MIN(gl_integer(GL_MAX_DRAW_BUFFERS), gl_integer(GL_MAX_COLOR_ATTACHMENTS)),
        .texture_units = FM_MIN(gl_integer(GL_MAX_TEXTURE_IMAGE_UNITS), FM_MAX_UNITS),
        .vertex_textures = gl_integer(GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS),
        .loop_limit = glsl >= 130 ? FM_LONGEST_LOOP : 255,
        .operations = most_operations(gl, glsl),
        .untuned_work = 2000000000,
        .uniform_block = uniform_block_bytes(glsl),
        .int64 = glsl >= 400 && epoxy_has_gl_extension("GL_ARB_gpu_shader_int64"),
        .float_bits = glsl >= 130 && epoxy_has_gl_extension("GL_ARB_shader_bit_encoding"),
        .count_bits = count_bits,
        .float_textures =
            epoxy_has_gl_extension("GL_ARB_texture_float") || has(30, "GL_ATI_texture_float"),
        .single_channel = has(30, "GL_ARB_texture_rg"),
        .mantissa_bits = FLT_MANT_DIG,
        .max_exponent = FLT_MAX_EXP - 1,
        .infinities = true,
        .memory_mb = memory_mb(gl),
    };
    return fm_gl_check(gl);
}

fm_status fm_gl_lose(fm_gl *gl, const char *evidence)
{
    gl->lost = true;
    return FM_FAIL(FM_E_LOST,
                   "%s cannot be trusted: %s. Try again, or choose the device 'software'", gl->name,
                   evidence);
}

fm_status fm_gl_check(fm_gl *gl)
{
    GLenum error = glGetError();
    /* A context that asked to hear of resets has this function in one form or the other. */
    if (error == GL_CONTEXT_LOST ||
        (gl->context.reports_resets && glGetGraphicsResetStatusARB() != GL_NO_ERROR))
        return fm_gl_lose(gl, "the driver reset the GPU");
    if (error == GL_OUT_OF_MEMORY)
        return FM_FAIL(FM_E_DEVICE_MEMORY, "%s has run out of memory", gl->name);
    if (error != GL_NO_ERROR)
        return FM_FAIL(FM_E_DRIVER, "%s: OpenGL error 0x%04x", gl->name, error);
    return FM_OK;
}
