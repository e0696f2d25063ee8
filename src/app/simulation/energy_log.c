#include "app/simulation/energy_log.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/files/png.h"
#include "app/files/shared_file.h"
#include "base/buffer.h"
#include "picture/chart.h"

fm_status fm_energy_log_add(fm_energy_log *log, fm_energy energy)
{
    fm_energy *rows = fm_grow(log->rows, log->count + 1, &log->capacity, sizeof *rows);
    if (!rows)
        return FM_OUT_OF_MEMORY();
    log->rows = rows;
    log->rows[log->count++] = energy;
    return FM_OK;
}

static double total_of(fm_energy energy)
{
    return energy.kinetic + energy.potential;
}

static double time_of(const fm_energy_log *log, size_t row)
{
    return (double)FM_MIN((int64_t)row * log->interval, log->last_step) * log->dt + 0.0;
}

double fm_energy_drift(const fm_energy_log *log)
{
    fm_energy first = log->rows[0];
    double furthest = 0;
    for (size_t i = 0; i < log->count; i++)
        furthest = fmax(furthest, fabs(total_of(log->rows[i]) - total_of(first)));
    first.kinetic -= log->bulk;
    /* Bodies that only just escape each other have a total near 0, which is no measure. */
    double size = fmax(fabs(total_of(first)), 0.1 * (first.kinetic + fabs(first.potential)));
    return size > 0 ? furthest / size : 0;
}

fm_status fm_energy_save_table(const char *path, const fm_energy_log *log)
{
    fm_new_file file;
    FM_TRY(fm_begin_writing(&file, path));
    fputs("time,kinetic,potential,total\n", file.stream);
    for (size_t i = 0; i < log->count; i++)
        fprintf(file.stream, "%.15g,%.15g,%.15g,%.15g\n", time_of(log, i), log->rows[i].kinetic,
                log->rows[i].potential, total_of(log->rows[i]));
    return fm_finish_writing(&file, path);
}

static void find_point(const void *user, int curve, size_t index, double point[2])
{
    const fm_energy_log *log = user;
    fm_energy row = log->rows[index];
    point[0] = time_of(log, index);
    point[1] = curve == 0 ? row.kinetic : curve == 1 ? row.potential : total_of(row);
}

static void find_logarithm(const void *user, int curve, size_t index, double point[2])
{
    find_point(user, curve, index, point);
    point[1] = log10(point[1]);
}

fm_status fm_energy_save_chart(const char *path, const fm_energy_log *log, bool is_plasma)
{
    fm_image image = { 0 };
    return fm_png_save(
        path,
        fm_chart_draw((fm_chart){ { { "time" }, { is_plasma ? "log10 of energy" : "energy" } },
                                  { "kinetic", is_plasma ? "field" : "potential", "total" },
                                  .count = log->count,
                                  .find_point = is_plasma ? find_logarithm : find_point,
                                  .user = log },
                      &image),
        &image);
}

fm_status fm_energy_checkpoint_begin(fm_checkpoint_writer *writer, const char *path,
                                     const char *job, const fm_run_record *record,
                                     const fm_energy_log *log, json_t *header)
{
    json_object_update_new(header,
                           json_pack("{sI sI}", "energy_interval", (json_int_t)log->interval,
                                     "energy_rows", (json_int_t)log->count));
    FM_TRY(fm_checkpoint_begin(writer, path, job, record, header));
    for (size_t i = 0; i < log->count; i++) {
        uint64_t bits[2];
        memcpy(bits, &log->rows[i], sizeof bits);
        fm_checkpoint_put(writer,
                          (uint32_t[]){ (uint32_t)bits[0], (uint32_t)(bits[0] >> 32),
                                        (uint32_t)bits[1], (uint32_t)(bits[1] >> 32) },
                          4);
    }
    return FM_OK;
}

fm_status fm_energy_log_read(FILE *file, json_t *header, int64_t steps, int64_t state_size,
                             fm_energy_log *log)
{
    json_int_t interval, rows;
    /* A run may be stopped on a step whose row is still due. */
    if (json_unpack(header, "{sI sI}", "energy_interval", &interval, "energy_rows", &rows) != 0 ||
        interval < 1 || interval > INT64_MAX / 16 ||
        (rows != steps / interval + 1 && rows != FM_DIVIDE_UP(steps, interval)) ||
        fm_checkpoint_words_left(file) != 4 * rows + state_size)
        return fm_checkpoint_damaged();
    for (log->interval = interval; rows > 0; rows--) {
        uint32_t words[4];
        fm_energy energy;
        FM_TRY(fm_checkpoint_get(file, words, 4));
        const uint64_t bits[] = { (uint64_t)words[1] << 32 | words[0],
                                  (uint64_t)words[3] << 32 | words[2] };
        memcpy(&energy, bits, sizeof energy);
        FM_TRY(fm_energy_log_add(log, energy));
    }
    return FM_OK;
}
