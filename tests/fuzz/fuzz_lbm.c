/* The same bytes as a scene and as the sample scene's checkpoint. Run it from the top folder. */
#include <string.h>

#include "app/lbm/run.h"
#include "jobs/lbm/scene/scene.h"
#include "tests/fuzz/fuzz.h"

static void read_as_scene(const uint8_t *data, size_t size)
{
    FILE *file = file_holding(data, size);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    const fm_scene_changes small = { 0, 30, 20, NULL, -1, -1, -1 };
    fm_scene scene;
    bool accepted = fm_scene_load(path, &small, &scene) == FM_OK &&
                    fm_scene_judge(&scene) == FM_OK && fm_lbm_check_desc(&scene.desc) == FM_OK;
    require(accepted ? scene.speed > 0 && scene.length > 0 && scene.dt > 0
                     : fm_error()->text[0] != '\0');
    fm_scene_free(&scene);
    fclose(file);
}

static void read_as_checkpoint(const uint8_t *data, size_t size)
{
    fm_flow flow = { 0 };
    const fm_scene_changes unchanged = { 0, 0, 0, NULL, -1, -1, -1 };
    require(fm_scene_load("tests/samples/lbm-1/scene.json", &unchanged, &flow.scene) == FM_OK);

    FILE *file = checkpoint_holding(data, size);
    fm_run_record record = { 0 };
    json_t *physics = lbm_physics(&flow.scene);
    if (lbm_read_checkpoint(file, physics, &flow, &record) == FM_OK)
        require(record.steps / flow.forces.interval == (int64_t)flow.forces.count);
    json_decref(physics);
    free(flow.forces.samples);
    fm_scene_free(&flow.scene);
    fclose(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_as_scene(data, size);
    if (size >= 4)
        read_as_checkpoint(data, size);
    return 0;
}
