/* `fragmill matmul` as a user runs it: a fresh process, from files to a file. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "cli/bench/bench.h"
#include "compat/process.h"
#include "io/array_file.h"

enum {
    FILE_A,
    FILE_B,
    FILE_C,
    FILE_REPORT,
    FILE_COUNT
};

typedef struct trial {
    cli *run;
    char paths[FILE_COUNT][FM_PATH_MAX + 16];
    fm_host_array matrices[FILE_C + 1];
} trial;

typedef struct cost {
    double seconds, memory_bytes, texture_bytes;
} cost;

static fm_status run_command(void *user)
{
    trial *t = user;
    const fm_device *device = t->run->device;
    char number[16];
    snprintf(number, sizeof number, "%d", device->number);
    const char *const arguments[] = { "fragmill",
                                      "matmul",
                                      t->paths[FILE_A],
                                      t->paths[FILE_B],
                                      "-o",
                                      t->paths[FILE_C],
                                      "--device",
                                      number,
                                      "--profile",
                                      fm_profile_name(device->profile),
                                      "--json",
                                      "--quiet",
                                      NULL };
    bool succeeded = fm_process_run_self(arguments, t->paths[FILE_REPORT]);
    FM_TRY(fm_check_stop(&t->run->error));
    return succeeded
               ? FM_OK
               : FM_FAIL(&t->run->error, FM_E_FILE, "`fragmill matmul` failed in the benchmark");
}

static fm_status measure_files(trial *t, int n, cost *measured)
{
    fm_error *error = &t->run->error;
    for (int i = FILE_A; i <= FILE_B; i++) {
        t->matrices[i] = (fm_host_array){ .ndim = 2, .shape = { (size_t)n, (size_t)n } };
        FM_TRY(fm_host_array_allocate(&t->matrices[i], error));
        bench_fill(t->matrices[i].values, t->matrices[i].count, (uint64_t)i);
        FM_TRY(fm_save_array(t->paths[i], &t->matrices[i], error));
    }
    FM_TRY(bench_time(run_command, t, &measured->seconds));

    json_t *report = json_load_file(t->paths[FILE_REPORT], 0, NULL);
    measured->memory_bytes = json_number_value(json_object_get(report, "peak_memory_bytes"));
    measured->texture_bytes = json_number_value(json_object_get(report, "peak_texture_bytes"));
    json_decref(report);
    FM_TRY(fm_load_array(t->paths[FILE_C], (fm_text_options){ 0 }, &t->matrices[FILE_C], error));
    return bench_verify(t->run, n, t->matrices[FILE_A].values, t->matrices[FILE_B].values,
                        t->matrices[FILE_C].values);
}

static fm_status measure(cli *run, int n, cost *measured)
{
    static const char *const names[FILE_COUNT] = { "a.npy", "b.npy", "c.npy", "report.json" };
    char folder[FM_PATH_MAX];
    trial t = { .run = run };
    if (!fm_make_scratch_folder(folder))
        return FM_FAIL(&run->error, FM_E_FILE, "%s: %s", folder, strerror(errno));
    for (int i = 0; i < FILE_COUNT; i++)
        snprintf(t.paths[i], sizeof t.paths[i], "%s/%s", folder, names[i]);
    fm_status status = measure_files(&t, n, measured);
    for (int i = 0; i < FILE_COUNT; i++)
        remove(t.paths[i]);
    for (int i = FILE_A; i <= FILE_C; i++)
        fm_host_array_free(&t.matrices[i]);
    fm_remove_scratch_folder(folder);
    return status;
}

fm_status bench_matmul_command(const bench *setting, int n, double teaching_gflops, json_t *results)
{
    enum {
        TINY = 10
    };
    const double mebibyte = 1 << 20;
    cli *run = setting->run;
    cost tiny, full;
    FM_TRY(measure(run, TINY, &tiny));
    FM_TRY(measure(run, n, &full));
    json_t *command =
        json_pack("{si sf sf}", "n", n, "start_up_seconds", tiny.seconds, "seconds", full.seconds);
    json_object_set_new(results, "command", command);
    cli_print(
        run,
        "\n  the whole command, from .npy files to one\n    n = %-5d %.3f s, which is start-up\n"
        "    n = %-5d %.3f s",
        TINY, tiny.seconds, n, full.seconds);

    /* A difference much smaller than start-up would be noise. */
    if (full.seconds > 1.05 * tiny.seconds) {
        double gflops = 2e-9 * n * n * n / (full.seconds - tiny.seconds);
        json_object_set_new(command, "gflops_less_start_up", json_real(gflops));
        cli_print(run, "; less start-up, %.1f GFLOP/s", gflops);
        if (teaching_gflops > 0)
            cli_print(run, ", %.1f times the teaching shader", gflops / teaching_gflops);
    }

    double matrices = 3.0 * n * n * sizeof(float);
    double drivers = tiny.memory_bytes + (run->device->software ? full.texture_bytes : 0);
    double ours = fmax(0, full.memory_bytes - drivers);
    json_object_update_new(
        command, json_pack("{sf sf sf}", "peak_mib", full.memory_bytes / mebibyte, "driver_mib",
                           drivers / mebibyte, "matrices_mib", matrices / mebibyte));
    cli_print(
        run, "\n    peak memory %.0f MiB: %.0f for start-up%s, and %.2f times the three matrices\n",
        full.memory_bytes / mebibyte, drivers / mebibyte,
        run->device->software ? " and textures" : "", ours / matrices);
    return FM_OK;
}
