/* The same bytes as a table of bodies, as a plasma's scene, and as a checkpoint. */
#include <math.h>

#include "app/nbody/checkpoint.h"
#include "jobs/nbody/units.h"
#include "jobs/pic/unstable.h"
#include "tests/fuzz/fuzz.h"

static void read_as_bodies(FILE *file)
{
    fm_body_table table;
    fm_status status = fm_bodies_read(file, (fm_text_options){ 0 }, &table);
    if (status == FM_OK) {
        fm_system desc = { table.count, table.bodies, 1, 0, 0.01 };
        fm_nbody_units units;
        size_t twins[2];
        fm_name_body(&table, table.count - 1);
        if (fm_nbody_find_units(&desc, 127, &units) == FM_OK) {
            fm_body body = fm_body_on_device(&desc, &units, 0);
            require(body.mass <= 1.01 && fabs(body.position[0]) <= 1 && isfinite(body.velocity[0]));
            fm_nbody_check(
                FM_NBODY(.bodies = { table.bodies, table.count * sizeof(fm_body) }, .dt = 0.01),
                twins);
        }
    }
    require(status == FM_OK || fm_error()->text[0] != '\0');
    fm_bodies_free(&table);
}

static void read_as_scene(FILE *file)
{
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    fm_plasma_scene scene;
    bool accepted =
        fm_plasma_load(path, &(fm_plasma_changes){ .amplitude = nan(""), .particles = 1000 },
                       &scene) == FM_OK &&
        fm_plasma_judge(&scene.desc) == FM_OK;
    require(accepted ? fm_pic_particles(&scene.desc) == 1000 : fm_error()->text[0] != '\0');
}

static void read_as_checkpoint(FILE *file)
{
    fm_run_record record = { 0 };
    fm_energy_log log = { 0 };
    fm_body bodies[3] = { 0 };
    static fm_trail_mark marks[FM_MOST_MARKS * FM_COUNT(bodies)];
    nbody_progress progress = { .trails.marks = marks };
    if (nbody_read_checkpoint(
            file, FM_NBODY(.bodies = FM_SPAN(bodies), .dt = 0.01, .g = 1, .softening = 0.1),
            "plummer", &record, &log, &progress) == FM_OK)
        require((int64_t)log.count * log.interval >= record.steps);
    free(log.rows);
    fclose(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = file_holding(data, size);
    read_as_bodies(file);
    read_as_scene(file);
    fclose(file);
    if (size >= 4)
        read_as_checkpoint(checkpoint_holding(data, size));
    return 0;
}
