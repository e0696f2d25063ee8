#include "cli/bench/bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compat/os.h"

static const char help[] =
    "usage: fragmill bench [JOB...]\n\n"
    "Measures each job's rate, beside the device's ceilings and the CPU.\n"
    "The jobs are matmul, run, reduce, scan, sort, blur, lbm, nbody, pic, tf and prp, which\n"
    "stands for ll and pm1 too.\n\n"
    "  --size N   the side of the largest matrix, the arrays and the fluid's grid, 32 to 16384;\n"
    "             otherwise as speed allows. It makes 32 N bodies, 16 N^2 particles, and p = "
    "N^2\n\n"
    "Example:\n  fragmill bench matmul --size 256\n";

/* tf comes first, since it reads its memory from this process's peak. */
static const char *const job_names[] = { "tf",   "matmul", "run",   "reduce", "scan", "sort",
                                         "blur", "lbm",    "nbody", "pic",    "prp",  NULL };
static fm_status (*const job_benchmarks[])(const bench *, json_t *) = {
    bench_tf,   bench_matmul, bench_run,   bench_reduce, bench_scan, bench_sort,
    bench_blur, bench_lbm,    bench_nbody, bench_pic,    bench_prp
};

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
    int64_t side = 0;
    FM_TRY(cli_whole(run, "--size", size, 32, 16384, &side));
    setting->size = (int)side;
    for (int i = 0, job; i < run->argument_count; i++) {
        const char *name = run->arguments[i];
        bool squares = strcmp(name, "ll") == 0 || strcmp(name, "pm1") == 0;
        FM_TRY(cli_choose(run, "bench", squares ? "prp" : name, job_names, &job));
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
