/* The same bytes as a scene, and as a checkpoint of the sample scene. Run it from the top folder.
 */
#include <string.h>

#include "io/lbm/checkpoint.h"
#include "tests/fuzz/fuzz.h"

static void read_as_scene(const uint8_t *data, size_t size)
{
    FILE *file = file_holding(data, size);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    const fm_scene_changes small = { 0, 30, 20, NULL, -1, -1, -1 };
    fm_scene scene;
    fm_error error = { "" };
    bool accepted = fm_scene_load(path, &small, &scene, &error) == FM_OK &&
                    fm_scene_judge(&scene, &error) == FM_OK &&
                    fm_lbm_check_desc(&scene.desc, &error) == FM_OK;
    require(accepted ? scene.speed > 0 && scene.length > 0 && scene.dt > 0 : error.text[0] != '\0');
    fm_scene_free(&scene);
    fclose(file);
}

static void read_as_checkpoint(const uint8_t *data, size_t size)
{
    fm_scene scene;
    const fm_scene_changes unchanged = { 0, 0, 0, NULL, -1, -1, -1 };
    fm_error error;
    require(fm_scene_load("tests/samples/lbm-1/scene.json", &unchanged, &scene, &error) == FM_OK);

    FILE *file = checkpoint_holding(data, size);
    fm_run_record record;
    fm_lbm_history history = { 0 };
    if (fm_lbm_checkpoint_read(file, &scene, &record, &history, &error) == FM_OK)
        require(record.steps / history.forces.interval == (int64_t)history.forces.count);
    free(history.forces.samples);
    fm_scene_free(&scene);
    fclose(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_as_scene(data, size);
    if (size >= 4)
        read_as_checkpoint(data, size);
    return 0;
}
