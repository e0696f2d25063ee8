/* Any text as a kernel, as far as the shaders that the driver would get. */
#include <string.h>

#include "lang/compiler.h"
#include "tests/fuzz/fuzz.h"

static fm_target choose_target(size_t choice)
{
    static const fm_dialect dialects[] = { FM_GLSL_130, FM_GLSL_120, FM_GLSL_110, FM_GLSL_ES_100,
                                           FM_GLSL_ES_300 };
    fm_dialect dialect = dialects[choice % FM_COUNT(dialects)];
    bool is_modern = fm_is_modern(dialect), is_sm2 = dialect == FM_GLSL_110;
    return (fm_target){ .profile = "fuzzed",
                        .dialect = dialect,
                        .has_integers = is_modern,
                        .exact_range = is_modern ? INT32_MAX
                                       : is_sm2  ? 1 << 17
                                                 : 1 << 24,
                        .mantissa_bits = is_sm2 ? 17 : 24,
                        .max_exponent = is_sm2 ? 63 : 127,
                        .has_infinities = !is_sm2,
                        .has_float_textures = true,
                        .draw_buffers = is_modern ? 8 : 4,
                        .texture_units = 16,
                        .mixes_targets = is_modern,
                        .longest_loop = is_modern ? 65000
                                        : is_sm2  ? 0
                                                  : 255,
                        .all_loops = is_sm2 ? 0 : 65000,
                        .compiles_loops_slowly = dialect == FM_GLSL_120 };
}

static void compile(fm_source *source, size_t choice)
{
    const fm_target chosen = choose_target(choice), *target = &chosen;
    const size_t shape[3] = { 101, 70 };
    const fm_form form = { FM_FLOAT32, 2, { shape[0], shape[1] }, fm_lay_out(2, shape, 64) };
    fm_status status = fm_survey(source, target);
    for (int i = 0; status == FM_OK && i < source->uniform_count; i++) {
        static const double zeros[FM_LONGEST_UNIFORM];
        const fm_source_uniform *uniform = &source->uniforms[i];
        require(fm_source_set(source, uniform->name, zeros,
                              uniform->each * FM_MAX(1, uniform->length)) == FM_OK);
    }

    fm_schedule schedule = { 0 };
    const fm_launch launch = { { form, form }, { form }, strstr(source->text, "fold") ? 5000 : 0,
                               1023,           1 << 20,  -1 };
    const fm_strategy strategy = { choice & 8, choice & 8 ? 4 : 1, choice & 16 ? 40 : 3000,
                                   4096,       choice & 32,        choice & 64 };
    if (status == FM_OK)
        status = fm_compile(source, target, &launch, strategy, false, &schedule);
    if (status == FM_OK)
        require(strstr(schedule.stages[schedule.stage_count - 1].draws->shader, "void main()") !=
                NULL);
    else
        require(fm_error()->text[0] != '\0');
    fm_schedule_free(&schedule);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static fm_source source;
    char *text = calloc(size + 1, 1);
    require(text != NULL);
    memcpy(text, data, size);
    const fm_kernel_desc *desc =
        FM_KERNEL(.source = text, .inputs = { { "a" }, { "b", FM_EDGE_REFLECT } },
                  .outputs = { "z" });
    if (fm_source_new(&source, desc) == FM_OK)
        compile(&source, size);
    fm_source_free(&source);
    free(text);
    return 0;
}
