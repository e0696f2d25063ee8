#include "core/probe.h"

#include <epoxy/gl.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "compat/os.h"
#include "core/pass.h"

static const char way_out[] =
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

void fm_read_names(fm_device *device, const char *route)
{
    static const char *const software_renderers[] = { "llvmpipe", "softpipe", "SWR", "SwiftShader",
                                                      "Software Rasterizer" };
    snprintf(device->name, sizeof device->name, "%s via %s", gl_string(GL_RENDERER), route);
    snprintf(device->driver, sizeof device->driver, "OpenGL %s", gl_string(GL_VERSION));
    for (size_t i = 0; i < FM_COUNT(software_renderers); i++)
        device->software |= strstr(device->name, software_renderers[i]) != NULL;
    device->fences.needed = strstr(device->name, "llvmpipe") && has(32, "GL_ARB_sync");
    device->context.reports_resets &= epoxy_has_gl_extension("GL_ARB_robustness");
}

static int memory_mb(const fm_device *device)
{
    if (!device->software && epoxy_has_gl_extension("GL_NVX_gpu_memory_info")) {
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

fm_status fm_read_advertised(fm_device *device)
{
    int version = epoxy_gl_version();
    if (version < 20)
        return FM_FAIL(&device->error, FM_E_UNSUPPORTED,
                       "OpenGL %d.%d has no GLSL, which came with 2.0. %s", version / 10,
                       version % 10, way_out);
    if (!has(30, "GL_ARB_framebuffer_object") && !has(30, "GL_EXT_framebuffer_object"))
        return FM_FAIL(&device->error, FM_E_UNSUPPORTED, "it cannot render to a texture. %s",
                       way_out);

    /* Mesa gives no GLSL version for OpenGL 2.0, which can only have 1.10. */
    int glsl = version == 20 ? 110 : FM_MAX(110, epoxy_glsl_version());
    GLint count_bits = 0;
    glGetQueryiv(GL_SAMPLES_PASSED, GL_QUERY_COUNTER_BITS, &count_bits);
    device->caps = (fm_caps){
        .glsl = glsl,
        .max_texture = FM_MIN(gl_integer(GL_MAX_TEXTURE_SIZE), gl_integer(GL_MAX_VIEWPORT_DIMS)),
        .draw_buffers =
            FM_MIN(gl_integer(GL_MAX_DRAW_BUFFERS), gl_integer(GL_MAX_COLOR_ATTACHMENTS)),
        .texture_units = FM_MIN(gl_integer(GL_MAX_TEXTURE_IMAGE_UNITS), FM_MAX_UNITS),
        .vertex_textures = gl_integer(GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS),
        .loop_limit = glsl >= 130 ? FM_LONGEST_LOOP : 255,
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
        .memory_mb = memory_mb(device),
    };
    return fm_device_check(device);
}

/* Runs `pass` over a row of texels, and reads them back. */
static fm_status draw_row(fm_device *device, fm_pass pass, int length, int channels, float *row)
{
    fm_texture target;
    FM_TRY(fm_texture_new(device, &target, length, 1, channels));
    pass.targets = &target;
    pass.target_count = 1;
    pass.area = fm_whole(&target);
    fm_status status = fm_pass_run(device, &pass);
    if (status == FM_OK)
        status = fm_texture_read(device, &target, pass.area, row, (size_t)length);
    fm_texture_free(device, &target);
    return status;
}

static fm_status measure_loops(fm_device *device)
{
    fm_pass pass = { .uniforms = { { "turns", { FM_LONGEST_LOOP } } }, .cost = FM_LONGEST_LOOP };
    fm_status status = fm_program_get(device, "probe/loop.glsl", NULL, &pass.program);
    if (status == FM_E_SHADER) {
        device->caps.loop_limit = 0;
        return FM_OK;
    }
    if (status != FM_OK || device->compile_only)
        return status;
    float made;
    FM_TRY(draw_row(device, pass, 1, 1, &made));
    device->caps.loop_limit = made > 0 && made <= FM_LONGEST_LOOP ? (int)made : 0;
    return FM_OK;
}

/* A device that damages integers is treated as one that has none. */
static fm_status measure_words(fm_device *device)
{
    fm_texture target;
    fm_pass pass = { .targets = &target, .target_count = 1, .area = { 0, 0, 1, 1 }, .cost = 1 };
    uint32_t words[4] = { 0 };
    FM_TRY(fm_program_get(device, "probe/words.glsl", NULL, &pass.program));
    if (device->compile_only)
        return FM_OK;
    FM_TRY(fm_texture_new_as(device, &target, 1, 1, 4, FM_WORD));
    fm_status status = fm_pass_run(device, &pass);
    if (status == FM_OK)
        status = fm_texture_read(device, &target, pass.area, words, 1);
    fm_texture_free(device, &target);
    if (words[0] != 0x7F800001)
        device->caps.glsl = 120;
    return status;
}

enum {
    TRIALS = 32
};
typedef struct trial {
    float one, tiny, huge, special;
} trial;
typedef struct outcome {
    float sum, negative, huge, special;
} outcome;

static fm_status judge_arithmetic(fm_device *device, const trial *trials, const outcome *outcomes)
{
    fm_caps *caps = &device->caps;
    if (outcomes[0].sum != 2 || outcomes[0].negative != -1000.5F)
        return FM_FAIL(&device->error, FM_E_UNSUPPORTED,
                       "its textures do not keep their values (-1000.5 came back as %g). %s",
                       (double)outcomes[0].negative, way_out);
    caps->mantissa_bits = 0;
    for (int i = 0; i < FLT_MANT_DIG && outcomes[i].sum - 1 == trials[i].tiny; i++)
        caps->mantissa_bits = i + 1;
    caps->max_exponent = 0;
    for (int i = 0; i < TRIALS && outcomes[i].huge == trials[i].huge; i++)
        caps->max_exponent = ilogbf(trials[i].huge);
    caps->infinities = outcomes[0].special == INFINITY && isnan(outcomes[1].special);
    return FM_OK;
}

static fm_status try_operands(fm_device *device, const fm_texture *operands)
{
    trial trials[TRIALS];
    outcome outcomes[TRIALS];
    for (int i = 0; i < TRIALS; i++)
        trials[i] = (trial){ 1, ldexpf(1, -i), ldexpf(1, 4 * i + 3), i % 2 ? NAN : INFINITY };
    fm_pass pass = { .inputs = { { "operands", operands } }, .cost = FM_FETCH_COST };
    FM_TRY(fm_program_get(device, "probe/arithmetic.glsl",
                          (fm_define[]){ { "FM_NUMBERS", 4 }, { 0 } }, &pass.program));
    FM_TRY(fm_texture_write(device, operands, fm_whole(operands), (const float *)trials, TRIALS));
    FM_TRY(draw_row(device, pass, TRIALS, 4, (float *)outcomes));
    FM_TRY(judge_arithmetic(device, trials, outcomes));
    if (!device->caps.single_channel || !device->caps.float_textures)
        return FM_OK;

    float sums[TRIALS];
    fm_status status = draw_row(device, pass, TRIALS, 1, sums);
    for (int i = 0; i < TRIALS; i++)
        device->caps.single_channel &= status == FM_OK && sums[i] == outcomes[i].sum;
    return status == FM_E_UNSUPPORTED || status == FM_E_DRIVER ? FM_OK : status;
}

static fm_status measure_arithmetic(fm_device *device)
{
    fm_texture operands;
    if (device->compile_only)
        return FM_OK;
    FM_TRY(fm_texture_new(device, &operands, TRIALS, 1, 4));
    fm_status status = try_operands(device, &operands);
    fm_texture_free(device, &operands);
    return status;
}

/* Packing infinity takes instructions, which the smallest chip has neither room nor use for. */
fm_status fm_measure_packing(fm_device *device)
{
    enum {
        FEWEST_BITS = 16
    };
    fm_caps *caps = &device->caps;
    if (device->compile_only)
        return FM_OK;
    caps->infinities = false;
    FM_TRY(measure_arithmetic(device));
    if (caps->mantissa_bits < FEWEST_BITS)
        return FM_FAIL(&device->error, FM_E_UNSUPPORTED,
                       "it keeps %d significant bits, and %d are needed. %s", caps->mantissa_bits,
                       FEWEST_BITS, way_out);
    caps->infinities = caps->max_exponent == FLT_MAX_EXP - 1;
    return caps->infinities ? measure_arithmetic(device) : FM_OK;
}

fm_status fm_measure(fm_device *device)
{
    fm_caps *caps = &device->caps;
    fm_status status = caps->float_textures ? measure_arithmetic(device) : FM_OK;
    if (status != FM_OK && status != FM_E_UNSUPPORTED && status != FM_E_DRIVER)
        return status;
    if (status != FM_OK || fm_best_profile(caps) == FM_PROFILE_RGBA8) {
        caps->float_textures = false;
        caps->glsl = FM_MIN(caps->glsl, 120); /* gl_FragCoord would count the panes to the left */
        FM_TRY(fm_measure_packing(device));
    }
    if (fm_best_profile(caps) == FM_PROFILE_GL3)
        FM_TRY(measure_words(device));
    /* Where the profile has no loops anyway, spare the user a compiler's complaint about one. */
    return fm_best_profile(caps) == FM_PROFILE_SM2 ? FM_OK : measure_loops(device);
}
