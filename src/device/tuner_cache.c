#include "device/tuner_cache.h"

#include <inttypes.h>
#include <string.h>

#include "base/glsl.h"
#include "compat/os.h"

static const char first_line[] = "fragmill tuning 1";

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return fm_hash(hash, text, strlen(text) + 1);
}

static bool cache_path(const fm_device *device, const fm_job *job, char path[FM_PATH_MAX])
{
    uint64_t hash = hash_text(FM_HASH_START, FM_VERSION);
    hash = hash_text(hash_text(hash, device->name), device->gl.driver);
    hash = fm_hash(hash, &device->caps, sizeof device->caps);
    for (const fm_glsl_file *file = fm_glsl_files; file->name; file++)
        hash = hash_text(hash, file->text);

    char folder[FM_PATH_MAX];
    return fm_os_cache_folder(folder) && snprintf(path, FM_PATH_MAX, "%s/%s-%016" PRIx64 ".txt",
                                                  folder, job->name, hash) < FM_PATH_MAX;
}

static bool read_line(FILE *file, char *line, int size)
{
    if (!fgets(line, size, file))
        return false;
    line[strcspn(line, "\r\n")] = '\0';
    return true;
}

static bool read_order(FILE *file, const fm_job *job, int *order)
{
    char line[64];
    bool seen[FM_MAX_VARIANTS] = { false };
    if (!read_line(file, line, sizeof line) || strcmp(line, first_line) != 0)
        return false;
    for (int place = 0; place < job->variant_count; place++) {
        order[place] = read_line(file, line, sizeof line) ? fm_find_variant(job, line) : -1;
        if (order[place] < 0 || seen[order[place]])
            return false;
        seen[order[place]] = true;
    }
    return true;
}

bool fm_tuning_load(const fm_device *device, const fm_job *job, int *order)
{
    char path[FM_PATH_MAX];
    FILE *file = cache_path(device, job, path) ? fopen(path, "r") : NULL;
    if (!file)
        return false;
    bool whole = read_order(file, job, order);
    fclose(file);
    return whole;
}

void fm_tuning_save(const fm_device *device, const fm_job *job, const int *order)
{
    char path[FM_PATH_MAX];
    fm_new_file file;
    if (!cache_path(device, job, path) || !fm_new_file_open(&file, path))
        return;
    fprintf(file.stream, "%s\n", first_line);
    for (int place = 0; place < job->variant_count; place++)
        fprintf(file.stream, "%s\n", job->variant_name(order[place]));
    fm_new_file_commit(&file);
}
