/* `fragmill matmul` as a user runs it: a fresh process, from files to a file. */
#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "app/files/array_file.h"
#include "app/matmul/bench.h"
#include "compat/process.h"

enum {
    FILE_A,
    FILE_B,
    FILE_C,
    FILE_REPORT,
    FILE_COUNT
};

typedef struct trial {
    const fm_bench *setting;
    char paths[FILE_COUNT][FM_PATH_MAX + 16];
    fm_host_array matrices[FILE_C + 1];
} trial;

typedef struct cost {
    double seconds, memory_bytes, texture_bytes;
} cost;

static fm_status run_command(void *user)
{
    trial *t = user;
    const fm_device_info *device = &((const cli *)t->setting->user)->info;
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
    FM_TRY(fm_check_stop());
    return succeeded ? FM_OK : FM_FAIL(FM_E_FILE, "`fragmill matmul` failed in the benchmark");
}

static fm_status measure_files(trial *t, int n, cost *measured)
{
    for (int i = FILE_A; i <= FILE_B; i++) {
        t->matrices[i] = (fm_host_array){ .ndim = 2, .shape = { (size_t)n, (size_t)n } };
        FM_TRY(fm_host_array_allocate(&t->matrices[i]));
        fm_bench_fill(t->matrices[i].values, t->matrices[i].count, (uint64_t)i);
        FM_TRY(fm_save_array(t->paths[i], &t->matrices[i]));
    }
    FM_TRY(fm_bench_time(t->setting, run_command, t, &measured->seconds));

    json_t *report = json_load_file(t->paths[FILE_REPORT], 0, NULL);
    measured->memory_bytes = json_number_value(json_object_get(report, "peak_memory_bytes"));
    measured->texture_bytes = json_number_value(json_object_get(report, "peak_texture_bytes"));
    json_decref(report);
    FM_TRY(fm_load_array(t->paths[FILE_C], (fm_text_options){ 0 }, &t->matrices[FILE_C]));
    return fm_verify_product(t->setting, n, t->matrices[FILE_A].values, t->matrices[FILE_B].values,
                             t->matrices[FILE_C].values);
}

static fm_status measure(const fm_bench *setting, int n, cost *measured)
{
    static const char *const names[FILE_COUNT] = { "a.npy", "b.npy", "c.npy", "report.json" };
    char folder[FM_PATH_MAX];
    trial t = { .setting = setting };
    if (!fm_make_scratch_folder(folder))
        return FM_FAIL(FM_E_FILE, "%s: %s", folder, strerror(errno));
    for (int i = 0; i < FILE_COUNT; i++)
        snprintf(t.paths[i], sizeof t.paths[i], "%s/%s", folder, names[i]);
    fm_status status = measure_files(&t, n, measured);
    for (int i = 0; i < FILE_COUNT; i++)
        remove(t.paths[i]);
    for (int i = FILE_A; i <= FILE_C; i++)
        fm_host_array_free(&t.matrices[i]);
    fm_remove_empty_folder(folder);
    return status;
}

fm_status cli_bench_matmul(const fm_bench *setting, json_t *results)
{
    enum {
        TINY = 10,
        LARGEST = 2048
    };
    FM_TRY(fm_bench_matmul(setting, results));
    const json_t *sizes = json_object_get(results, "sizes");
    int n = (int)FM_MIN(LARGEST, json_integer_value(json_object_get(
                                     json_array_get(sizes, json_array_size(sizes) - 1), "n")));
    double teaching_gflops =
        json_number_value(json_object_get(json_object_get(results, "variants_gflops"), "simple"));
    bool is_software = ((const cli *)setting->user)->info.software;
    const double mebibyte = 1 << 20;
    cost tiny, full;
    FM_TRY(measure(setting, TINY, &tiny));
    FM_TRY(measure(setting, n, &full));
    json_t *command =
        json_pack("{si sf sf}", "n", n, "start_up_seconds", tiny.seconds, "seconds", full.seconds);
    json_object_set_new(results, "command", command);
    fm_bench_print(
        setting,
        "\n  the whole command, from .npy files to one\n    n = %-5d %.3f s, which is start-up\n"
        "    n = %-5d %.3f s",
        TINY, tiny.seconds, n, full.seconds);

    /* A difference much smaller than start-up would be noise. */
    if (full.seconds > 1.05 * tiny.seconds) {
        double gflops = 2e-9 * n * n * n / (full.seconds - tiny.seconds);
        json_object_set_new(command, "gflops_less_start_up", json_real(gflops));
        fm_bench_print(setting, "; less start-up, %.1f GFLOP/s", gflops);
        if (teaching_gflops > 0)
            fm_bench_print(setting, ", %.1f times the teaching shader", gflops / teaching_gflops);
    }

    double matrices = 3.0 * n * n * sizeof(float);
    double drivers = tiny.memory_bytes + (is_software ? full.texture_bytes : 0);
    double ours = fmax(0, full.memory_bytes - drivers);
    json_object_update_new(
        command, json_pack("{sf sf sf}", "peak_mib", full.memory_bytes / mebibyte, "driver_mib",
                           drivers / mebibyte, "matrices_mib", matrices / mebibyte));
    fm_bench_print(
        setting,
        "\n    peak memory %.0f MiB: %.0f for start-up%s, and %.2f times the three matrices\n",
        full.memory_bytes / mebibyte, drivers / mebibyte, is_software ? " and textures" : "",
        ours / matrices);
    return FM_OK;
}
