/* A kernel's outputs in the live window. */

#include <math.h>
#include <stdio.h>

#include "array/kernel/kernel.h"
#include "base/glsl.h"
#include "live/sample.h"
#include "live/subject.h"

typedef struct fm_live_arrays {
    fm_subject subject;
    const char *const *names;
    fm_array *const *arrays;
    size_t rows, columns;
    int channels;
    fm_kernel *slicer;
    fm_array *shown;
    char title[FM_LONGEST_NAME + 32];
} fm_live_arrays;

static fm_status make_slicer(fm_device *device, const char *indices, fm_kernel **kernel)
{
    char text[1024];
    snprintf(text, sizeof text, "#version %d\n#define ELEMENT(row, col) array(%s)\n%s",
             device->caps.glsl >= 130 ? 130 : 120, indices, fm_glsl_text("live/slice.glsl"));
    return fm_kernel_create(device, kernel,
                            FM_KERNEL(.source = text, .name = "live/slice.glsl",
                                      .inputs = { { "array", FM_EDGE_CLAMP } },
                                      .outputs = { "shown" }));
}

fm_status fm_slicer_compile(fm_device *device)
{
    fm_kernel *kernel;
    FM_TRY(make_slicer(device, "row, col", &kernel));
    const fm_form form = fm_form_of(device, FM_FLOAT32, 2, (size_t[3]){ 600, 800 });
    fm_status status = fm_source_set(&kernel->source, "stride", (double[]){ 1, 1 }, 2);
    if (status == FM_OK)
        status = fm_source_set(&kernel->source, "slice", (double[]){ 0 }, 1);
    if (status == FM_OK)
        status = fm_kernel_compile_only(kernel, &(fm_launch){ { form }, { form } });
    fm_kernel_free(&kernel);
    return status;
}

/* Each element of a short axis is repeated, since only an array that is not thin is one texture. */
static size_t texels_for(const fm_device *device, size_t elements)
{
    enum {
        THINNEST = 8
    };
    size_t most = (size_t)FM_MIN(fm_most_shown(device), fm_tile_side(device));
    return FM_MIN(most, FM_ROUND_UP(THINNEST, elements));
}

static fm_status start(fm_live_arrays *watch)
{
    fm_device *device = watch->subject.device;
    int ndim = watch->arrays[0]->ndim;
    size_t rows = texels_for(device, watch->rows), columns = texels_for(device, watch->columns);
    FM_TRY(fm_array_create(device, &watch->shown, FM_ARRAY(.ndim = 2, .shape = { rows, columns })));
    FM_TRY(make_slicer(device,
                       ndim == 1         ? "col"
                       : ndim == 2       ? "row, col"
                       : watch->channels ? "row, col, slice"
                                         : "slice, row, col",
                       &watch->slicer));
    return fm_source_set(
        &watch->slicer->source, "stride",
        (double[]){ (double)watch->columns / (double)columns, (double)watch->rows / (double)rows },
        2);
}

static fm_status look(fm_subject *subject, int field, fm_view *view)
{
    fm_live_arrays *watch = (fm_live_arrays *)subject;
    int each = FM_MAX(1, watch->channels), output = field / each;
    const fm_array *array = watch->arrays[output];
    size_t slice = watch->channels ? (size_t)(field % each) : array->shape[0] / 2;
    if (!watch->slicer)
        FM_TRY(start(watch));
    FM_TRY(fm_source_set(&watch->slicer->source, "slice",
                         &(double){ array->ndim == 3 ? (double)slice : 0 }, 1));
    FM_TRY(
        fm_kernel_execute(watch->slicer, FM_RUN(.inputs = { array }, .outputs = { watch->shown })));
    FM_TRY(fm_array_flatten(watch->shown));
    int used = snprintf(watch->title, sizeof watch->title, "%s", watch->names[output]);
    if (array->ndim == 3)
        snprintf(watch->title + used, sizeof watch->title - (size_t)used, ", %s %zu",
                 watch->channels ? "channel" : "plane", slice);
    *view = (fm_view){ watch->shown->grid.textures, .scale = { watch->title },
                       .is_curve = array->ndim == 1, .starts_at_top = array->ndim > 1 };
    return FM_OK;
}

static void release(fm_subject *subject)
{
    fm_kernel_destroy(&((fm_live_arrays *)subject)->slicer);
    fm_array_destroy(&((fm_live_arrays *)subject)->shown);
}

fm_status fm_watch_arrays(const char *const *names, fm_array *const *arrays, int count,
                          fm_subject **subject)
{
    const fm_array *first = arrays[0];
    const fm_device *device = first->device;
    size_t most = (size_t)fm_exact_range(&device->caps, device->profile);
    if (first->layout.count == 0)
        return FM_FAIL(FM_E_ARGUMENT, "--live has nothing to show: the shape is empty");
    if (FM_MAX(first->shape[0], FM_MAX(first->shape[1], first->shape[2])) > most)
        return FM_FAIL(FM_E_RANGE,
                       "under profile %s, --live shows at most %zu elements along an axis",
                       fm_profile_name(device->profile), most);
    fm_live_arrays *watch = malloc(sizeof *watch);
    if (!watch)
        return FM_OUT_OF_MEMORY();
    int channels = first->ndim == 3 && first->shape[2] <= 4 ? (int)first->shape[2] : 0;
    int across = first->ndim - (channels ? 2 : 1);
    size_t rows = across > 0 ? first->shape[across - 1] : 1, columns = first->shape[across];
    double shape = first->ndim == 1 ? 0.5 : fmin(20, fmax(0.05, (double)rows / (double)columns));
    *watch = (fm_live_arrays){ { first->device, count * FM_MAX(1, channels), shape, 1, look,
                                 .release = release },
                               names,
                               arrays,
                               rows,
                               columns,
                               channels };
    *subject = &watch->subject;
    return FM_OK;
}
