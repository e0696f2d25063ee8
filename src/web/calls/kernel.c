/* Users' kernels. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "array/unstable.h"
#include "web/calls/calls.h"

/* `names` has room for a NULL after them. */
static fm_status read_names(const fm_json_place *options, const char *key, const char **names)
{
    const json_t *list = json_object_get(options->object, key);
    bool is_sound = !list || (json_is_array(list) && json_array_size(list) <= FM_MAX_ARRAYS);
    for (size_t i = 0; is_sound && i < json_array_size(list); i++)
        is_sound = (names[i] = json_string_value(json_array_get(list, i))) != NULL;
    return is_sound ? FM_OK
                    : FM_FAIL(FM_E_ARGUMENT, "\"%s\" must be a list of at most %d names", key,
                              FM_MAX_ARRAYS);
}

/* An object with a key for some of the `names`. */
static fm_status by_name(const fm_json_place *options, const char *key, const char *const *names,
                         fm_json_place *place)
{
    *place = (fm_json_place){ json_object_get(options->object, key) };
    snprintf(place->prefix, sizeof place->prefix, "%s.", key);
    return place->object ? fm_json_check_keys(place, names) : FM_OK;
}

static fm_status describe_arrays(const fm_json_place *options, fm_kernel_desc *desc)
{
    static const char *const rules[] = { "error", "clamp", "wrap", "zero", "reflect", NULL };
    const char *inputs[FM_MAX_ARRAYS + 1] = { NULL }, *outputs[FM_MAX_ARRAYS + 1] = { NULL };
    fm_json_place edges, feeds;
    FM_TRY(read_names(options, "inputs", inputs));
    FM_TRY(read_names(options, "outputs", outputs));
    FM_TRY(by_name(options, "edges", inputs, &edges));
    FM_TRY(by_name(options, "feed", outputs, &feeds));
    memcpy(desc->outputs, outputs, sizeof desc->outputs);
    for (int i = 0; inputs[i]; i++) {
        int rule = FM_EDGE_ERROR;
        FM_TRY(fm_json_choice(&edges, inputs[i], rules, &rule));
        desc->inputs[i] = (fm_kernel_input){ inputs[i], (fm_edge)rule };
    }
    for (int i = 0; outputs[i]; i++) {
        int fed = -1;
        FM_TRY(fm_json_choice(&feeds, outputs[i], inputs, &fed));
        if (fed >= 0 && desc->inputs[fed].fed_by)
            return FM_FAIL(FM_E_ARGUMENT, "two outputs feed '%s'", inputs[fed]);
        if (fed >= 0)
            desc->inputs[fed].fed_by = outputs[i];
    }
    return FM_OK;
}

static json_t *describe_uniform(const fm_kernel_parameter *uniform)
{
    json_t *entry = json_pack("{ss ss sb si}", "name", uniform->name, "type", uniform->type,
                              "isArray", uniform->is_array, "count", uniform->count);
    json_t *numbers = json_array();
    for (int i = 0; uniform->numbers && i < uniform->count; i++)
        json_array_append_new(numbers, json_real(uniform->numbers[i]));
    if (uniform->numbers)
        json_object_set_new(entry, "initial", numbers);
    return entry;
}

static fm_status create(web_call *call)
{
    static const char *const keys[] = { "inputs", "outputs", "edges", "feed", "name", NULL };
    fm_json_place options;
    FM_TRY(web_options(call, keys, &options));
    fm_kernel_desc desc = { sizeof desc, json_string_value(web_get(call, "source")),
                            json_string_value(json_object_get(options.object, "name")) };
    FM_TRY(describe_arrays(&options, &desc));
    fm_kernel *kernel;
    FM_TRY(fm_kernel_new(web_device, &kernel, &desc));

    json_t *uniforms = json_array();
    for (int i = 0; i < fm_kernel_parameter_count(kernel); i++) {
        fm_kernel_parameter parameter = { sizeof parameter };
        fm_kernel_get_parameter(kernel, i, &parameter);
        if (parameter.role == FM_PARAMETER_UNIFORM)
            json_array_append_new(uniforms, describe_uniform(&parameter));
    }
    call->out = web_handle(kernel);
    json_object_set_new(call->out, "uniforms", uniforms);
    return FM_OK;
}

static fm_status set_uniforms(const web_call *call, fm_kernel *kernel)
{
    json_t *uniforms = web_get(call, "uniforms");
    for (void *at = json_object_iter(uniforms); at; at = json_object_iter_next(uniforms, at)) {
        const char *name = json_object_iter_key(at);
        fm_span numbers;
        FM_TRY(web_bytes(json_object_get(uniforms, name), &numbers));
        FM_TRY(fm_kernel_set(kernel, name, numbers.data, (int)(numbers.bytes / sizeof(double))));
    }
    return FM_OK;
}

/* An output has the type that the options give it, or else that of the input which it feeds. */
static fm_status make_outputs(web_call *call, const fm_kernel *kernel, const fm_json_place *options,
                              fm_run_desc *run)
{
    fm_kernel_parameter all[2 * FM_MAX_ARRAYS + 1] = { { 0 } };
    const char *names[FM_MAX_ARRAYS + 1] = { NULL };
    for (int i = 0, count = 0; i < FM_MIN(fm_kernel_parameter_count(kernel), 2 * FM_MAX_ARRAYS);
         i++) {
        all[i].size = sizeof *all;
        FM_TRY(fm_kernel_get_parameter(kernel, i, &all[i]));
        if (all[i].role == FM_PARAMETER_OUTPUT)
            names[count++] = all[i].name;
    }
    fm_json_place types;
    FM_TRY(by_name(options, "dtypes", names, &types));

    size_t shape[FM_MAX_AXES] = { 0 };
    int ndim = run->inputs[0] ? fm_array_ndim(run->inputs[0]) : 0;
    if (fm_json_has(options, "shape"))
        FM_TRY(web_shape(json_object_get(options->object, "shape"), &ndim, shape));
    else if (run->inputs[0])
        memcpy(shape, fm_array_shape(run->inputs[0]), (size_t)ndim * sizeof *shape);
    else
        return FM_FAIL(FM_E_ARGUMENT, "a kernel with no inputs needs a \"shape\"");

    for (int i = 0; names[i]; i++) {
        int type = FM_FLOAT32;
        for (int input = 0; input < FM_MAX_ARRAYS && run->inputs[input]; input++)
            if (all[input].fed_by && strcmp(all[input].fed_by, names[i]) == 0)
                type = (int)fm_array_type(run->inputs[input]);
        FM_TRY(fm_json_choice(&types, names[i], fm_type_names, &type));
        FM_TRY(fm_array_new(web_device, &call->arrays[i],
                            FM_ARRAY(.ndim = ndim, .shape = { shape[0], shape[1], shape[2] },
                                     .type = (fm_type)type, .skips_zeros = true)));
        run->outputs[i] = call->arrays[i];
    }
    return FM_OK;
}

/* For a kernel that has no #version 130, and so no arrays of ints. */
static fm_status make_floats(fm_tensor **tensor, fm_tensor *spares[2])
{
    fm_type type = fm_tensor_type(*tensor);
    bool is_changed = false;
    if (type != FM_INT32 && type != FM_UINT32)
        return FM_OK;
    FM_TRY(fm_tensor_cast(&spares[0], *tensor, FM_FLOAT32));
    FM_TRY(fm_tensor_cast(&spares[1], spares[0], type));
    FM_TRY(fm_tensor_apply(&spares[1], FM_NOT_EQUAL, spares[1], *tensor, NULL));
    FM_TRY(fm_tensor_reduce(&spares[1], spares[1], FM_REDUCE_ANY, FM_ALL_AXES));
    FM_TRY(fm_tensor_read(spares[1], fm_span_of(&is_changed, sizeof is_changed)));
    *tensor = spares[0];
    return is_changed
               ? FM_FAIL(FM_E_RANGE, "float32 would round these ints; give the kernel #version 130")
               : FM_OK;
}

static fm_status describe_run(web_call *call, fm_kernel *kernel, fm_run_desc *run)
{
    static const char *const keys[] = { "shape", "dtypes", "steps",   "firstStep",     "until",
                                        "fold",  "seed",   "timeout", "maxIterations", NULL };
    fm_json_place options;
    int64_t seed = 0;
    FM_TRY(web_options(call, keys, &options));
    FM_TRY(fm_json_whole(&options, "steps", 1, &run->steps));
    FM_TRY(fm_json_whole(&options, "firstStep", 0, &run->first_step));
    FM_TRY(fm_json_whole(&options, "fold", 0, &run->fold));
    FM_TRY(fm_json_whole(&options, "seed", 0, &seed));
    FM_TRY(fm_json_whole(&options, "maxIterations", 1, &run->max_iterations));
    FM_TRY(fm_json_number(&options, "timeout", 0, 1e15, &run->timeout));
    run->fold = fm_json_has(&options, "fold") && run->fold == 0 ? FM_EMPTY_FOLD : run->fold;
    run->seed = (uint64_t)seed;
    run->until = json_string_value(json_object_get(options.object, "until"));
    if (fm_json_has(&options, "until") && !run->until)
        return FM_FAIL(FM_E_ARGUMENT, "\"until\" must be an output's name");

    const json_t *inputs = web_get(call, "inputs");
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        fm_tensor *tensor;
        FM_TRY(web_operand(call, json_array_get(inputs, i), &tensor));
        fm_tensor **spares = &call->tensors[call->tensor_count];
        call->tensor_count += 2;
        if (fm_kernel_glsl_version(kernel) < 130)
            FM_TRY(make_floats(&tensor, spares));
        FM_TRY(fm_tensor_lend(tensor, &run->inputs[i]));
    }
    FM_TRY(set_uniforms(call, kernel));
    return make_outputs(call, kernel, &options, run);
}

static fm_status run_kernel(web_call *call)
{
    fm_kernel *kernel = web_object(web_get(call, "self"));
    fm_run_info info = { sizeof info };
    fm_run_desc run = { sizeof run, .info = &info };
    FM_TRY(describe_run(call, kernel, &run));
    FM_TRY(fm_kernel_run(kernel, &run));

    /* The call owns the tensors until all are made. */
    fm_tensor **results = &call->tensors[call->tensor_count];
    int count = 0;
    for (; count < FM_MAX_ARRAYS && run.outputs[count]; count++, call->tensor_count++)
        FM_TRY(fm_tensor_adopt(&results[count], &call->arrays[count]));
    call->tensor_count -= count;
    json_t *outputs = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(outputs, web_give_tensor(results[i]));
    call->out = json_pack("{so sf sb}", "outputs", outputs, "steps", (double)info.steps,
                          "reachedUntil", info.reached_until);
    return FM_OK;
}

static fm_status show(web_call *call)
{
    fm_kernel *kernel = web_object(web_get(call, "self"));
    fm_run_desc run = { sizeof run };
    char *shaders;
    FM_TRY(describe_run(call, kernel, &run));
    FM_TRY(fm_kernel_show(kernel, &run, &shaders));
    call->out = json_string(shaders);
    free(shaders);
    return FM_OK;
}

static fm_status destroy(web_call *call)
{
    fm_kernel_destroy(&(fm_kernel *){ web_object(web_get(call, "self")) });
    return FM_OK;
}

const web_command web_kernel_commands[] = { { "kernel.new", create },
                                            { "kernel.run", run_kernel },
                                            { "kernel.show", show },
                                            { "kernel.destroy", destroy },
                                            { 0 } };
