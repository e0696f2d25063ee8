/* The host's side of glsl/tensor/scatter.vert. */
#include <math.h>

#include "array/tensor/term.h"
#include "device/scatter.h"
#include "device/tuner.h"

enum {
    EXACT_COUNT = 1 << 24,
    POINTS_IN_A_BAND = 1 << 22
};

static fm_status compile(fm_device *device, fm_program **program)
{
    return fm_program_for_points(device, "tensor/scatter.vert", "probe/scatter.glsl", program);
}

static fm_uniform rows_of(const char *name, const fm_array *vector)
{
    float width = (float)vector->layout.width;
    return (fm_uniform){ name, { width, vector->layout.height > 1 ? 1 / width : 0 } };
}

static fm_status add_points(const fm_array *places, const fm_array *weights, const fm_array *sums,
                            int copies)
{
    fm_device *device = places->device;
    const fm_layout *layout = &places->layout;
    size_t rows_in_a_band = (size_t)FM_MIN(POINTS_IN_A_BAND / layout->width, layout->side);
    fm_pass pass = { .uniforms = { [2] = rows_of("source_rows", places),
                                   rows_of("target_rows", sums),
                                   { "copies", { (float)copies } },
                                   { "place_count", { (float)sums->layout.count / (float)copies } },
                                   { "is_weighted", { weights ? 1.0F : 0.0F } } },
                     .target_count = 1,
                     .cost = 8 * FM_FETCH_COST };
    FM_TRY(compile(device, &pass.program));
    fm_progress_start(device, "scatter", (double)layout->count * (double)sums->grid.tile_count);
    for (size_t target = 0; target < sums->grid.tile_count; target++) {
        pass.targets = &sums->grid.textures[target];
        pass.uniforms[0] = (fm_uniform){ "target_row", { (float)target * (float)layout->side } };
        for (size_t row = 0; row < layout->height; row += rows_in_a_band) {
            size_t tile = row / (size_t)layout->side;
            pass.inputs[0] = (fm_input){ "places", &places->grid.textures[tile] };
            pass.inputs[1] =
                (fm_input){ "weights", &(weights ? weights : places)->grid.textures[tile] };
            pass.uniforms[1] =
                (fm_uniform){ "source_row", { (float)(row % (size_t)layout->side) } };
            pass.progress = (double)FM_MIN(layout->count - row * (size_t)layout->width,
                                           rows_in_a_band * (size_t)layout->width);
            FM_TRY(fm_scatter(device, &pass, (int)pass.progress));
        }
    }
    return FM_OK;
}

static fm_status try_known(fm_device *device, fm_array *arrays[3])
{
    static const float given[2][5] = { { 2, -1, 0, 2, 2 }, { 1, 20, 300, 4000, 0.5F } },
                       right[] = { 300, 0, 4001.5F };
    float sums[3];
    for (int i = 0; i < 2; i++)
        FM_TRY(fm_array_create(device, &arrays[i],
                               FM_ARRAY(.ndim = 1, .shape = { 5 }, .data = FM_SPAN(given[i]))));
    FM_TRY(fm_array_create(device, &arrays[2], FM_ARRAY(.ndim = 1, .shape = { 3 })));
    FM_TRY(add_points(arrays[0], arrays[1], arrays[2], 1));
    FM_TRY(fm_array_download(arrays[2], sums));
    for (int i = 0; i < 3; i++)
        if (sums[i] != right[i])
            return FM_FAIL(FM_E_WRONG_ANSWER, "a known scatter came out wrong");
    return FM_OK;
}

static fm_status check(fm_device *device, int variant)
{
    fm_array *arrays[3] = { NULL };
    (void)variant;
    FM_TRY(fm_check_scatter(device));
    fm_status status =
        device->compile_only ? compile(device, &(fm_program *){ NULL }) : try_known(device, arrays);
    for (int i = 0; i < 3; i++)
        fm_array_free(&arrays[i]);
    return status;
}

const fm_job fm_scatter_job = { "scatter", 1, fm_only_variant, .check = check };

/* A float that grows large drops small terms, so each place has copies to share them out. 0 if
 * there cannot be enough. */
static int count_copies(int64_t count, int64_t length, bool is_weighted)
{
    int64_t most = FM_MAX(POINTS_IN_A_BAND / length, length <= EXACT_COUNT);
    int64_t wanted =
        is_weighted ? count / 128 : FM_MAX(FM_MIN(256, count / 16 / length), count >> 22);
    int copies = fm_power_of_two_within((int)FM_MIN(most, FM_MAX(1, wanted)));
    return most > 0 && count / copies < EXACT_COUNT - EXACT_COUNT / 16 ? copies : 0;
}

fm_term *fm_blended(fm_term *places, fm_term *weights, int64_t length)
{
    fm_workshop *shop = places->shop;
    int copies = count_copies(places->shape.size[0], length, weights != NULL);
    fm_must(shop, fm_device_wake(shop->device));
    fm_status status =
        copies ? fm_check_variant(shop->device, &fm_scatter_job, 0) : FM_E_UNSUPPORTED;
    if (fm_rules_out_variant(status))
        return NULL;
    fm_must(shop, status);

    places = fm_converted(places, FM_FLOAT32);
    const fm_shape cells = fm_vector_shape(copies * length);
    const fm_array *targets = fm_flat_array(places, places->shape);
    const fm_array *terms = weights ? fm_flat_array(weights, places->shape) : NULL;
    fm_term *sums = fm_allocated(shop, FM_FLOAT32, &cells, 1);
    fm_must(shop, fm_grid_clear(shop->device, &sums->buffer->array->grid));
    if (!fm_inherit_fault(sums, places->buffer) &&
        !(weights && fm_inherit_fault(sums, weights->buffer)))
        fm_must(shop, add_points(targets, terms, sums->buffer->array, copies));
    sums = fm_converted(fm_reshaped(sums, (fm_shape){ 2, { copies, length } }),
                        weights ? FM_FLOAT32 : FM_INT32);
    return fm_flattened(fm_reduced_by(FM_ADD, sums, 1));
}
