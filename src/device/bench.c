/* What the benchmarks of the jobs share, and the ceilings that their rates are judged by. */

#include <math.h>
#include <stdarg.h>

#include "compat/os.h"
#include "device/pass.h"
#include "device/tuner.h"

/* The best of several spells. The pass layer learns the shader's speed during the first. */
static fm_status fragments_per_second(fm_device *device, const fm_pass *pass, double *rate)
{
    enum {
        SPELLS = 4
    };
    const double spell_seconds = 0.1;
    *rate = 0;
    for (int spell = 0; spell < SPELLS; spell++) {
        double start = fm_os_seconds(), fragments = 0;
        while (fm_os_seconds() - start < spell_seconds) {
            FM_TRY(fm_pass_run(device, pass));
            fragments += (double)pass->area.width * pass->area.height;
        }
        FM_TRY(fm_batch_finish(device));
        *rate = fmax(*rate, fragments / (fm_os_seconds() - start));
    }
    return FM_OK;
}

static fm_status measure(fm_device *device, fm_texture textures[2], fm_bench *ceilings)
{
    enum {
        SIDE = 1024,
        TURNS = 8,
        CHAINS = 12,
        STEPS_LOOPED = 64,
        STEPS_UNROLLED = 16
    };
    int side = FM_MIN(SIDE, device->caps.max_texture);
    bool has_floats = device->caps.float_textures;
    for (int i = 0; i < 2; i++)
        FM_TRY(fm_texture_new_as(device, &textures[i], side, side, 4,
                                 has_floats ? FM_SINGLE : FM_BYTE));

    int turns = FM_MIN(TURNS, device->caps.loop_limit);
    fm_pass arithmetic = {
        .uniforms = { { "slope", { -0.5F } }, { "offset", { 1 } }, { "turns", { (float)turns } } },
        .targets = &textures[0],
        .target_count = 1,
        .area = fm_whole(&textures[0]),
        .cost = CHAINS * (turns ? turns * STEPS_LOOPED : STEPS_UNROLLED),
        .loop_turns = turns
    };
    double rate;
    ceilings->flops_per_second = 0;
    for (int coupled = 0; coupled <= (turns > 0); coupled++) {
        const fm_define defines[] = { { "COUPLED", coupled }, { 0 } };
        FM_TRY(
            fm_program_get(device, "probe/arithmetic_ceiling.glsl", defines, &arithmetic.program));
        FM_TRY(fragments_per_second(device, &arithmetic, &rate));
        ceilings->flops_per_second = fmax(ceilings->flops_per_second, 2 * arithmetic.cost * rate);
    }

    fm_pass copy = { .inputs = { { "source", &textures[0] } },
                     .targets = &textures[1],
                     .target_count = 1,
                     .area = fm_whole(&textures[1]),
                     .cost = 2 * FM_FETCH_COST };
    FM_TRY(fm_program_get(device, "probe/copy_ceiling.glsl", NULL, &copy.program));
    FM_TRY(fragments_per_second(device, &copy, &rate));
    ceilings->bytes_per_second = 2 * (has_floats ? 16 : 4) * rate;
    return FM_OK;
}

fm_status fm_measure_ceilings(fm_bench *setting)
{
    fm_device *device = setting->device;
    fm_texture textures[2] = { { 0 } };
    FM_TRY(fm_device_enter(device));
    fm_status status = measure(device, textures, setting);
    fm_texture_free(device, &textures[0]);
    fm_texture_free(device, &textures[1]);
    return fm_device_leave(device, status);
}

static fm_status compile(fm_device *device, int variant)
{
    fm_program *program;
    FM_TRY(fm_program_get(device, "probe/arithmetic_ceiling.glsl",
                          (fm_define[]){ { "COUPLED", variant }, { 0 } }, &program));
    return fm_program_get(device, "probe/copy_ceiling.glsl", NULL, &program);
}

/* They have no answer to get right. */
const fm_job fm_ceilings_job = { "ceilings", 1, fm_only_variant, .check = compile };

fm_status fm_bench_time(const fm_bench *setting, fm_status (*work)(void *user), void *user,
                        double *seconds)
{
    enum {
        FEWEST_RUNS = 4
    };
    const double enough_seconds = 0.1, too_many_seconds = 3;
    const double shortest_seconds = 0.002; /* a browser's clock may tick only every millisecond */
    double spent = 0;
    *seconds = HUGE_VAL;
    for (int runs = 0; spent < too_many_seconds && (runs < FEWEST_RUNS || spent < enough_seconds);
         runs++) {
        if (setting->should_stop())
            return FM_FAIL(FM_E_CANCELLED, "stopped");
        double start = fm_os_seconds(), taken = 0, repeats = 0;
        for (; taken < shortest_seconds; repeats++) {
            FM_TRY(work(user));
            taken = fm_os_seconds() - start;
        }
        *seconds = fmin(*seconds, taken / repeats);
        spent += taken;
    }
    return FM_OK;
}

void fm_bench_fill(float *values, size_t count, uint64_t seed)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (float)fm_random(&seed) * 0x1p-31F - 1;
}

void fm_bench_print(const fm_bench *setting, const char *format, ...)
{
    fm_message line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    setting->print(setting->user, line.text);
}
