#include "array/tensor/launch.h"

#include <string.h>

#include "array/kernel/plan.h"
#include "base/buffer.h"

enum {
    MOST_KERNELS = 256,
    MOST_OF_ONE_TEXT = 32 /* so that ever new shapes do not crowd the others out */
};

/* A kernel serves one text on one set of shapes. Those of one text share the driver's programs. */
typedef struct entry {
    fm_kernel *kernel;
    uint64_t text_hash, last_use;
    fm_bytes key; /* the text, a zero and the shapes */
} entry;

typedef struct fm_kernel_cache {
    entry entries[MOST_KERNELS];
    fm_bytes key;
    uint64_t uses;
} fm_kernel_cache;

static void add_to_key(fm_workshop *shop, const void *bytes, size_t count)
{
    fm_must(shop, fm_bytes_add(&shop->kernels->key, bytes, count));
}

static void make_key(fm_workshop *shop, const fm_launch_desc *launch)
{
    static const char version[] = "#version 130\n";
    shop->kernels->key.length = 0;
    add_to_key(shop, version, shop->has_integers ? sizeof version - 1 : 0);
    add_to_key(shop, launch->text, strlen(launch->text) + 1);
    add_to_key(shop, launch->storage.size, (size_t)launch->storage.ndim * sizeof(int64_t));
    for (size_t i = 0; i < FM_COUNT(launch->inputs) && launch->inputs[i].name; i++) {
        const fm_array *array = launch->inputs[i].buffer->array;
        add_to_key(shop, array->shape, sizeof array->shape);
        add_to_key(shop, &array->type, sizeof array->type);
    }
    for (size_t i = 0; i < FM_COUNT(launch->uniforms); i++)
        if (launch->uniforms[i].is_a_shape)
            add_to_key(shop, launch->uniforms[i].numbers,
                       (size_t)launch->uniforms[i].count * sizeof(double));
}

static fm_kernel *new_kernel(fm_workshop *shop, const fm_launch_desc *launch)
{
    fm_kernel_desc desc = { .source = shop->kernels->key.text, .name = "tensor" };
    for (size_t i = 0; i < FM_COUNT(launch->inputs); i++)
        desc.inputs[i].name = launch->inputs[i].name;
    for (size_t i = 0; i < FM_COUNT(launch->outputs); i++)
        desc.outputs[i] = launch->outputs[i].name;
    fm_kernel *kernel;
    fm_must(shop, fm_kernel_create(shop->device, &kernel, &desc));
    fm_source *source = &kernel->source;
    source->is_generated = kernel->has_warned = true;
    for (int u = 0; u < source->uniform_count; u++)
        for (size_t i = 0; i < FM_COUNT(launch->uniforms); i++)
            source->uniforms[u].is_a_shape |=
                launch->uniforms[i].is_a_shape &&
                strcmp(launch->uniforms[i].name, source->uniforms[u].name) == 0;
    return kernel;
}

static entry *find_entry(fm_workshop *shop, const fm_launch_desc *launch)
{
    if (!shop->kernels && !(shop->kernels = calloc(1, sizeof *shop->kernels)))
        fm_escape(shop, FM_OUT_OF_MEMORY());
    fm_kernel_cache *cache = shop->kernels;
    make_key(shop, launch);
    uint64_t hash = fm_hash(FM_HASH_START, launch->text, strlen(launch->text));
    entry *oldest = cache->entries, *oldest_alike = NULL;
    int alike = 0;
    for (entry *e = cache->entries; e < cache->entries + MOST_KERNELS; e++) {
        oldest = e->last_use < oldest->last_use ? e : oldest;
        if (!e->kernel || e->text_hash != hash)
            continue;
        if (e->key.length == cache->key.length &&
            memcmp(e->key.text, cache->key.text, e->key.length) == 0)
            return e;
        oldest_alike = !alike++ || e->last_use < oldest_alike->last_use ? e : oldest_alike;
    }
    entry *e = alike >= MOST_OF_ONE_TEXT ? oldest_alike : oldest;
    fm_kernel *kernel = new_kernel(shop, launch);
    fm_kernel_free(&e->kernel);
    fm_bytes spare = e->key;
    *e = (entry){ kernel, hash, .key = cache->key };
    cache->key = spare;
    return e;
}

void fm_forget_kernels(fm_workshop *shop)
{
    if (!shop->kernels)
        return;
    for (entry *e = shop->kernels->entries; e < shop->kernels->entries + MOST_KERNELS; e++) {
        fm_kernel_free(&e->kernel);
        free(e->key.text);
    }
    free(shop->kernels->key.text);
    free(shop->kernels);
}

static fm_status complain(const fm_workshop *shop, const double *values)
{
    switch ((fm_complaint)values[0]) {
    case FM_BAD_INDEX:
        return FM_FAIL(FM_E_INDEX, "the index %.0f is outside an axis of length %.0f", values[1],
                       values[2]);
    case FM_BAD_SUM:
    case FM_BAD_PRODUCT:
        return FM_FAIL(FM_E_RANGE,
                       "a %s of ints overflows 32 bits; as float32 it would only be rounded",
                       values[0] == FM_BAD_SUM ? "sum" : "product");
    case FM_BAD_EXPONENT:
        return FM_FAIL(FM_E_ARGUMENT, "an int cannot be raised to the negative power %.0f",
                       values[1]);
    case FM_BAD_SIGNED:
        return FM_FAIL(FM_E_RANGE,
                       "the uint32 %.0f meets an int32, which cannot hold it; cast one of them",
                       values[1]);
    case FM_BAD_WHOLE:
        break;
    }
    return FM_FAIL(FM_E_RANGE,
                   "%.10g does not fit: under profile %s whole numbers are exact only up to %d, "
                   "and do not wrap",
                   values[1], fm_profile_name(shop->device->profile), shop->exact_range);
}

void fm_launch_kernel(fm_workshop *shop, const fm_launch_desc *launch, fm_term **results)
{
    fm_must(shop, fm_device_wake(shop->device));
    entry *e = find_entry(shop, launch);
    e->last_use = ++shop->kernels->uses;
    for (size_t i = 0; i < FM_COUNT(launch->uniforms); i++)
        if (launch->uniforms[i].count)
            fm_must(shop, fm_source_set(&e->kernel->source, launch->uniforms[i].name,
                                        launch->uniforms[i].numbers, launch->uniforms[i].count));

    fm_run_info info = { sizeof info };
    fm_run_desc run = { .seed = launch->generator.seed,
                        .first_step = launch->generator.calls,
                        .info = &info };
    int lanes = e->kernel->plans[0] ? e->kernel->plans[0]->schedule.strategy.lanes : 1;
    bool has_fault = false;
    for (size_t i = 0; i < FM_COUNT(launch->outputs) && launch->outputs[i].name; i++) {
        results[i] = fm_allocated(shop, launch->outputs[i].type, &launch->storage, lanes);
        run.outputs[i] = results[i]->buffer->array;
        for (size_t j = 0; j < FM_COUNT(launch->inputs) && launch->inputs[j].name; j++) {
            run.inputs[j] = launch->inputs[j].buffer->array;
            has_fault |= fm_inherit_fault(results[i], launch->inputs[j].buffer);
        }
    }
    fm_status status = has_fault ? FM_OK : fm_kernel_execute(e->kernel, &run);
    if (!info.fault_line)
        fm_must(shop, status);
    if (status == FM_E_ASSERTION)
        status = complain(shop, info.fault_values);
    for (size_t i = 0; i < FM_COUNT(launch->outputs) && status != FM_OK && run.outputs[i]; i++)
        fm_note_fault_in(results[i], status, fm_error());
}
