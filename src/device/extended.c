#include "device/extended.h"

#include <float.h>
#include <math.h>

#include "device/pass.h"

enum {
    TRIALS = 32,
    LEAST_BITS = 43
};

/* Positive, of many sizes, and in every fourth trial so close that the high parts cancel. */
static void choose_operands(fm_pair operands[TRIALS][2])
{
    uint64_t seed = TRIALS;
    for (int i = 0; i < TRIALS; i++) {
        double a = ldexp(sqrt(fm_random(&seed)), i - 32), b = sqrt(fm_random(&seed)) * 1e-4;
        operands[i][0] = fm_pair_of(a);
        operands[i][1] = fm_pair_of(i % 4 ? b : a * (1 + ldexp(b, -i - 4)));
    }
}

static fm_status try_operands(fm_device *device, bool constants, fm_pass *pass,
                              fm_texture textures[2])
{
    fm_pair operands[TRIALS][2], outcomes[2][TRIALS][2];
    choose_operands(operands);
    FM_TRY(fm_texture_new(device, &textures[0], TRIALS, 1, 4));
    FM_TRY(fm_texture_new(device, &textures[1], TRIALS, 2, 4));
    FM_TRY(fm_texture_write(device, textures, fm_whole(textures), operands, TRIALS));
    pass->area = fm_whole(&textures[1]);
    FM_TRY(fm_pass_run(device, pass));
    FM_TRY(fm_texture_read(device, &textures[1], pass->area, outcomes, TRIALS));
    for (int i = 0; i < TRIALS; i++) {
        double a = fm_pair_value(operands[i][0]), b = fm_pair_value(operands[i][1]);
        const double expected[2][4] = { { a - b, a * b, a / b, sqrt(a) },
                                        { (double)operands[i][1].high / 3 + 8 - sqrt(2),
                                          a * 1234567, a / 7, 1 + b } };
        for (int j = 0; j < 4; j++) {
            double error =
                fabs(fm_pair_value(outcomes[j / 2][i][j % 2]) / expected[constants][j] - 1);
            if (!(error <= ldexp(1, -LEAST_BITS)))
                return FM_FAIL(
                    FM_E_UNSUPPORTED,
                    "extended precision does not hold on %s: a result%s is off by %.1e of "
                    "itself. Use single precision, or the device 'software'",
                    device->name, constants ? " with constants" : "", error);
        }
    }
    return FM_OK;
}

static fm_status check(fm_device *device, int variant)
{
    if (device->profile > FM_PROFILE_GL2 || device->caps.mantissa_bits < FLT_MANT_DIG ||
        device->caps.max_exponent < FLT_MAX_EXP - 1)
        return FM_FAIL(FM_E_UNSUPPORTED,
                       "extended precision needs profile gl3 or gl2 with all of float32, and this "
                       "is %s with %d bits",
                       fm_profile_name(device->profile), device->caps.mantissa_bits);
    fm_texture textures[2] = { { 0 } };
    fm_pass pass = { .inputs = { { "operands", textures } },
                     .targets = &textures[1],
                     .target_count = 1,
                     .cost = 200 };
    FM_TRY(fm_program_get(device, "probe/extended.glsl",
                          (fm_define[]){ { "CONSTANTS", variant }, { 0 } }, &pass.program));
    fm_status status =
        device->compile_only ? FM_OK : try_operands(device, variant, &pass, textures);
    fm_texture_free(device, &textures[0]);
    fm_texture_free(device, &textures[1]);
    return status;
}

static const char *variant_name(int variant)
{
    return variant ? "kernels" : "ours";
}

/* These are two uses, not rivals, so they are never timed. */
const fm_job fm_extended_job = { "extended", 2, variant_name, .check = check };

fm_status fm_check_extended(fm_device *device, bool for_kernels)
{
    if (!for_kernels && !device->caps.oblong_matrices)
        return FM_FAIL(FM_E_UNSUPPORTED,
                       "extended precision needs mat2x4, which OpenGL ES 2 and WebGL 1 lack");
    for (int variant = 0; variant <= for_kernels; variant++)
        FM_TRY(fm_check_variant(device, &fm_extended_job, variant));
    return FM_OK;
}
