#include "cli/bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compat/os.h"

static const char help[] =
    "usage: fragmill bench [JOB...]\n\n"
    "Measures each job's rate, beside the device's ceilings and the CPU. The jobs are matmul and "
    "tf.\n\n"
    "  --size N   the largest matrix side, 32 to 16384; otherwise up to 4096, as speed allows\n\n"
    "Example:\n  fragmill bench matmul --size 256\n";

/* tf comes first, since it reads its memory from this process's peak. */
static const char *const job_names[] = { "tf", "matmul", NULL };
static fm_status (*const job_benchmarks[])(const bench *, json_t *) = { bench_tf, bench_matmul };

fm_status bench_time(fm_status (*work)(void *user), void *user, double *seconds)
{
    enum {
        FEWEST_RUNS = 4
    };
    const double enough_seconds = 0.1, too_many_seconds = 3;
    double spent = 0;
    *seconds = HUGE_VAL;
    for (int runs = 0; spent < too_many_seconds && (runs < FEWEST_RUNS || spent < enough_seconds);
         runs++) {
        double start = fm_os_seconds();
        FM_TRY(work(user));
        double taken = fm_os_seconds() - start;
        *seconds = fmin(*seconds, taken);
        spent += taken;
    }
    return FM_OK;
}

void bench_fill(float *values, size_t count, uint64_t seed)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (float)fm_random(&seed) * 0x1p-31F - 1;
}

static fm_status parse(cli *run, bench *setting, bool *wanted)
{
    const char *size = NULL;
    FM_TRY(cli_parse(run, (cli_option[]){ { "size", .value = &size }, { 0 } }));
    if (size) {
        char *end;
        long value = strtol(size, &end, 10);
        if (*end || value < 32 || value > 16384)
            return FM_FAIL(&run->error, FM_E_ARGUMENT, "--size takes 32 to 16384, not '%s'", size);
        setting->size = (int)value;
    }
    for (int i = 0, job; i < run->argument_count; i++) {
        FM_TRY(cli_choose(run, "bench", run->arguments[i], job_names, &job));
        wanted[job] = true;
    }
    return FM_OK;
}

static fm_status run_bench(cli *run)
{
    bench setting = { .run = run };
    bool wanted[FM_COUNT(job_benchmarks)] = { false };
    FM_TRY(parse(run, &setting, wanted));
    FM_TRY(cli_open(run, false));
    cli_print(run, "%s\n%s, profile %s\n", run->device->name, run->device->driver,
              fm_profile_name(run->device->profile));

    FM_TRY(cli_from_device(run, fm_measure_ceilings(run->device, &setting.ceilings)));
    double gflops = setting.ceilings.flops_per_second * 1e-9;
    double gigabytes = setting.ceilings.bytes_per_second * 1e-9;
    cli_print(run, "ceilings: multiply-add %.1f GFLOP/s, copy %.1f GB/s\n", gflops, gigabytes);
    json_object_set_new(
        run->report, "ceilings",
        json_pack("{sf sf}", "multiply_add_gflops", gflops, "copy_gb_per_s", gigabytes));

    for (size_t job = 0; job < FM_COUNT(job_benchmarks); job++) {
        if (run->argument_count > 0 && !wanted[job])
            continue;
        json_t *results = json_object();
        json_object_set_new(run->report, job_names[job], results);
        FM_TRY(job_benchmarks[job](&setting, results));
    }
    return FM_OK;
}

const cli_command cli_bench = { "bench", "rates, beside the device's ceilings and the CPU", help,
                                run_bench };
