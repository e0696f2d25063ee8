#include "device/probe.h"

#include <float.h>
#include <math.h>

#include "device/pass.h"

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
    int advertised = device->caps.loop_limit;
    device->caps.loop_limit = FM_LONGEST_LOOP; /* which is the loop's bound in ES 1.00 */
    fm_status status = fm_program_get(device, "probe/loop.glsl", NULL, &pass.program);
    device->caps.loop_limit = advertised;
    /* Some old drivers refuse a loop as early as when compiling. */
    bool is_old_chip = !device->software && device->caps.glsl < 130;
    if (status == FM_E_NO_FIT || (status == FM_E_SHADER && is_old_chip)) {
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
    FM_TRY(fm_program_get(device, "probe/words.glsl", (fm_define[]){ { "FM_WORDS", 1 }, { 0 } },
                          &pass.program));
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
        return FM_FAIL(FM_E_UNSUPPORTED,
                       "its textures do not keep their values (-1000.5 came back as %g). %s",
                       (double)outcomes[0].negative, fm_way_out);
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
        return FM_FAIL(FM_E_UNSUPPORTED, "it keeps %d significant bits, and %d are needed. %s",
                       caps->mantissa_bits, FEWEST_BITS, fm_way_out);
    caps->infinities = caps->max_exponent == FLT_MAX_EXP - 1;
    return caps->infinities ? measure_arithmetic(device) : FM_OK;
}

fm_status fm_check_derivatives(fm_device *device)
{
    fm_texture quad;
    float is_right[4] = { 0 };
    fm_pass pass = { .targets = &quad, .target_count = 1, .area = { 0, 0, 2, 2 }, .cost = 1 };
    FM_TRY(fm_program_get(device, "probe/derivatives.glsl", NULL, &pass.program));
    if (device->compile_only)
        return FM_OK;
    FM_TRY(fm_texture_new(device, &quad, 2, 2, 1));
    fm_status status = fm_pass_run(device, &pass);
    if (status == FM_OK)
        status = fm_texture_read(device, &quad, pass.area, is_right, 2);
    fm_texture_free(device, &quad);
    if (status == FM_OK && is_right[0] + is_right[1] + is_right[2] + is_right[3] != 4)
        return FM_FAIL(
            FM_E_UNSUPPORTED,
            "sharing sums within a quad needs a derivative for each pixel, which %s lacks",
            device->name);
    return status;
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
