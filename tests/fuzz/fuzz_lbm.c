/* The same bytes as a scene and as the sample scene's checkpoint. Run it from the top folder. */
#include <string.h>

#include "app/lbm/run.h"
#include "jobs/lbm/scene/scene.h"
#include "tests/fuzz/fuzz.h"

static fm_status refuse_picture(void *user, const char *path, fm_image *image)
{
    (void)user;
    *image = (fm_image){ 0 };
    return FM_FAIL(FM_E_ARGUMENT, "%s is not to be read", path);
}

static fm_status refuse_file(void *user, const char *path)
{
    return refuse_picture(user, path, &(fm_image){ 0 });
}

static void read_as_scene(const uint8_t *data, size_t size, double depth)
{
    FILE *file = file_holding(data, size);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    const fm_scene_changes small = { { 30, 20, depth }, .host = { refuse_picture, refuse_file } };
    fm_scene scene;
    bool accepted = fm_scene_load(path, &small, &scene) == FM_OK && fm_scene_judge(&scene) == FM_OK;
    require(accepted ? scene.speed > 0 && scene.length > 0 && scene.dt > 0
                     : fm_error()->text[0] != '\0');
    fm_scene_free(&scene);
    fclose(file);
}

static void read_as_checkpoint(const uint8_t *data, size_t size)
{
    lbm_run lbm = { .sim.run = NULL };
    fm_run_record *record = &lbm.sim.record;
    require(fm_flow_load("tests/samples/lbm-1/scene.json", &lbm.changes, &lbm.flow) == FM_OK);
    require(fm_flow_add_probe(&lbm.flow, (double[]){ 0.02, 0.08, 0 }) == FM_OK);

    FILE *file = checkpoint_holding(data, size);
    json_t *header;
    if (lbm_open_checkpoint(file, record, &header) == FM_OK &&
        lbm_compare_physics(json_object_get(header, "physics"), &lbm.flow.scene, record->version) ==
            FM_OK &&
        lbm_read_checkpoint(file, header, &lbm) == FM_OK)
        require(record->steps / lbm.flow.interval == (int64_t)lbm.flow.loads.count);
    json_decref(header);
    fm_flow_free(&lbm.flow);
    free(lbm.frames);
    fclose(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_as_scene(data, size, size % 2 ? 6 : 0);
    if (size >= 4)
        read_as_checkpoint(data, size);
    return 0;
}
