#include "app/nbody/track.h"

#include <zlib.h>

#include "app/files/shared_file.h"

static fm_path path_of(const fm_track *track, const fm_run_folder *folder)
{
    return fm_run_file(folder, track->is_provisional ? "trajectories.part" : FM_TRACK_NAME);
}

/* Reads on, until it has seen `most` bytes. `copy` is optional. */
static void read_on(fm_track *seen, FILE *file, int64_t most, FILE *copy)
{
    Bytef chunk[16384];
    size_t count;
    while ((count = fread(chunk, 1, (size_t)FM_MIN((int64_t)sizeof chunk, most - seen->bytes),
                          file)) > 0) {
        seen->bytes += (int64_t)count;
        seen->crc = (uint32_t)crc32(seen->crc, chunk, (uInt)count);
        if (copy)
            fwrite(chunk, 1, count, copy);
    }
}

fm_status fm_track_resume(fm_track *track, const fm_run_folder *folder)
{
    fm_path path = path_of(track, folder);
    if (!fm_os_exists(path.text)) {
        if (track->bytes)
            fm_warn("%s is gone, so a new one starts here", path.text);
        *track = (fm_track){ track->interval };
        return FM_OK;
    }
    fm_new_file shorter;
    fm_track seen = { 0 };
    FM_TRY(fm_begin_writing(&shorter, path.text));
    FILE *file = fopen(path.text, "rb");
    if (file) {
        read_on(&seen, file, track->bytes, shorter.stream);
        fclose(file);
    }
    if (track->bytes && seen.bytes == track->bytes && seen.crc == track->crc)
        return fm_finish_writing(&shorter, path.text);
    fm_abandon_writing();
    return FM_FAIL(FM_E_FILE,
                   "%s is not as the checkpoint left it; move it away, and a new one starts",
                   path.text);
}

int64_t fm_track_next_step(const fm_track *track, int64_t steps)
{
    return track->interval
               ? FM_DIVIDE_UP(FM_MAX(steps, track->next_step), track->interval) * track->interval
               : INT64_MAX;
}

fm_status fm_track_add(fm_track *track, const fm_run_folder *folder, const fm_body_table *table,
                       const fm_body *bodies, int64_t steps, double dt)
{
    bool is_first = !track->bytes && !track->is_provisional;
    track->is_provisional |= is_first;
    fm_path path = path_of(track, folder);
    FILE *file = fopen(path.text, is_first ? "wb" : "ab");
    if (!file)
        return fm_cannot_write(path.text);
    if (is_first)
        fputs("time,name,x,y,z,vx,vy,vz\n", file);
    fm_bodies_write_rows(file, table, bodies, (double)steps * dt + 0.0);
    track->next_step = steps + 1;
    bool failed = ferror(file);
    return fclose(file) != 0 || failed ? fm_cannot_write(path.text) : FM_OK;
}

fm_status fm_track_secure(fm_track *track, const fm_run_folder *folder)
{
    if (!track->bytes && !track->is_provisional)
        return FM_OK;
    fm_path path = fm_run_file(folder, FM_TRACK_NAME);
    if (track->is_provisional && !fm_os_rename(path_of(track, folder).text, path.text))
        return fm_cannot_write(path.text);
    track->is_provisional = false;
    FILE *file = fopen(path.text, "r+b");
    if (!file)
        return fm_cannot_write(path.text);
    bool is_safe = fm_flush_to_disk(file) && fseeko(file, track->bytes, SEEK_SET) == 0;
    if (is_safe)
        read_on(track, file, INT64_MAX, NULL);
    is_safe &= !ferror(file);
    fclose(file);
    return is_safe ? FM_OK : fm_cannot_write(path.text);
}

void fm_track_close(const fm_track *track, const fm_run_folder *folder)
{
    if (track->is_provisional)
        fm_os_remove(path_of(track, folder).text);
}
