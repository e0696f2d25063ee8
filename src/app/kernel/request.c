#include "app/kernel/request.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/glsl.h"

/* Cuts NAME=VALUE in two, leaving the name in `item`. */
static fm_status split(const char *option, const char *form, char *item, const char **value)
{
    char *sign = strchr(item, '=');
    if (!sign || sign == item || !sign[1])
        return FM_FAIL(FM_E_ARGUMENT, "%s takes %s, not '%s'", option, form, item);
    *sign = '\0';
    *value = sign + 1;
    return FM_OK;
}

static int find(const run_array *arrays, int count, const char *name)
{
    while (--count >= 0 && strcmp(arrays[count].name, name) != 0)
        continue;
    return count;
}

static fm_status take_arrays(run_request *r, cli_list *inputs, cli_list *outputs)
{
    if (inputs->count > FM_MAX_ARRAYS || outputs->count > FM_MAX_ARRAYS)
        return FM_FAIL(FM_E_ARGUMENT, "a kernel may have %d inputs and %d outputs", FM_MAX_ARRAYS,
                       FM_MAX_ARRAYS);
    r->input_count = inputs->count;
    r->output_count = outputs->count;
    for (int i = 0; i < inputs->count; i++) {
        if (strpbrk(inputs->items[i], "=./-"))
            FM_TRY(split("--in", "NAME=FILE, or NAME for zeros", inputs->items[i],
                         &r->inputs[i].file));
        r->kernel.inputs[i].name = r->inputs[i].name = inputs->items[i];
    }
    for (int i = 0; i < outputs->count; i++) {
        run_array *output = &r->outputs[i];
        if (strpbrk(outputs->items[i], "=."))
            FM_TRY(
                split("--out", "NAME=FILE, or NAME for scratch", outputs->items[i], &output->file));
        r->kernel.outputs[i] = output->name = outputs->items[i];
    }
    return FM_OK;
}

static fm_status take_edge(run_request *r, char *item)
{
    static const char *const rules[] = { "error", "clamp", "wrap", "zero", "reflect", NULL };
    const char *value;
    int rule;
    FM_TRY(split("--edge", "NAME=error|clamp|wrap|reflect|zero", item, &value));
    FM_TRY(cli_choose("--edge", value, rules, &rule));
    int input = find(r->inputs, r->input_count, item);
    if (input < 0)
        return FM_FAIL(FM_E_ARGUMENT, "--edge names '%s', which no --in does", item);
    r->kernel.inputs[input].edge = (fm_edge)rule;
    return FM_OK;
}

static fm_status take_type(run_request *r, char *item)
{
    const char *value;
    FM_TRY(split("--type", "NAME=float32|int32|uint32", item, &value));
    int input = find(r->inputs, r->input_count, item),
        output = find(r->outputs, r->output_count, item);
    if (input < 0 && output < 0)
        return FM_FAIL(FM_E_ARGUMENT, "--type names '%s', which no --in or --out does", item);
    run_array *array = input < 0 ? &r->outputs[output] : &r->inputs[input];
    array->has_type = true;
    return cli_choose_type(value, &array->type);
}

static fm_status take_feed(run_request *r, char *item)
{
    const char *name;
    FM_TRY(split("--feed", "OUT=IN", item, &name));
    int input = find(r->inputs, r->input_count, name);
    if (input < 0 || r->kernel.inputs[input].fed_by)
        return FM_FAIL(FM_E_ARGUMENT, "--feed takes OUT=IN, and '%s' is %s", name,
                       input < 0 ? "not an input" : "fed already");
    r->kernel.inputs[input].fed_by = item;
    return FM_OK;
}

static fm_status take_shape(const char *text, fm_host_array *shape)
{
    for (const char *at = text; at && (*at || !shape->ndim);) {
        char *end;
        long long size = strtoll(at, &end, 10);
        if (end == at || size < 0 || size > FM_MAX_ELEMENTS || shape->ndim == FM_MAX_FILE_AXES ||
            !strchr(",", *end))
            return FM_FAIL(FM_E_ARGUMENT,
                           "--shape takes 1 to 3 sizes of up to %d in NumPy's order, such as "
                           "300,200, not '%s'",
                           FM_MAX_ELEMENTS, text);
        shape->shape[shape->ndim++] = (size_t)size;
        at = end + (*end != '\0');
    }
    return FM_OK;
}

typedef struct typed_numbers {
    const char *fold, *steps, *frames, *seed, *iterations, *timeout;
} typed_numbers;

static fm_status take_numbers(run_request *r, const typed_numbers *typed)
{
    const int64_t largest_seed = (INT64_C(1) << 53) - 1;
    int64_t seed = 0;
    FM_TRY(cli_whole("--fold", typed->fold, 0, INT32_MAX, &r->run.fold));
    if (typed->fold && r->run.fold == 0)
        r->run.fold = FM_EMPTY_FOLD;
    FM_TRY(cli_whole("--steps", typed->steps, 1, INT32_MAX, &r->run.steps));
    FM_TRY(cli_whole("--frames", typed->frames, 1, INT32_MAX, &r->frame_interval));
    FM_TRY(cli_whole("--max-iterations", typed->iterations, 1, INT32_MAX, &r->run.max_iterations));
    FM_TRY(cli_whole("--seed", typed->seed, 0, largest_seed, &seed));
    r->run.seed = (uint64_t)seed;
    return cli_real("--timeout", typed->timeout, 1e-3, 1e9, &r->run.timeout);
}

fm_status run_parse(cli *run, run_request *r)
{
    cli_list inputs = { 0 }, outputs = { 0 }, edges = { 0 }, types = { 0 }, feeds = { 0 };
    const char *shape = NULL, *dialect = NULL;
    typed_numbers numbers = { NULL };
    *r = (run_request){ .kernel.size = sizeof r->kernel, .run.size = sizeof r->run };
    FM_TRY(cli_parse_with_text(run,
                               (cli_option[]){ { "in", .list = &inputs },
                                               { "out", 'o', .list = &outputs },
                                               { "edge", .list = &edges },
                                               { "set", .list = &r->settings },
                                               { "type", .list = &types },
                                               { "feed", .list = &feeds },
                                               { "shape", .value = &shape },
                                               { "fold", .value = &numbers.fold },
                                               { "steps", .value = &numbers.steps },
                                               { "until", .value = &r->run.until },
                                               { "frames", .value = &numbers.frames },
                                               { "seed", .value = &numbers.seed },
                                               { "max-iterations", .value = &numbers.iterations },
                                               { "timeout", .value = &numbers.timeout },
                                               { "variant", .value = &r->variant },
                                               { "dialect", .value = &dialect },
                                               { "live", .flag = &run->live },
                                               { "paused", .flag = &run->paused },
                                               { "show-glsl", .flag = &r->show_glsl },
                                               { 0 } },
                               &r->text));
    if (run->argument_count != 1 || outputs.count == 0)
        return FM_FAIL(FM_E_ARGUMENT,
                       "run takes a kernel's file and --out NAME=FILE; see `fragmill run --help`");

    r->kernel.name = run->arguments[0];
    FM_TRY(take_arrays(r, &inputs, &outputs));
    for (int i = 0; i < edges.count; i++)
        FM_TRY(take_edge(r, edges.items[i]));
    for (int i = 0; i < types.count; i++)
        FM_TRY(take_type(r, types.items[i]));
    for (int i = 0; i < feeds.count; i++)
        FM_TRY(take_feed(r, feeds.items[i]));
    for (int i = 0; i < inputs.count; i++)
        if (!r->inputs[i].file && !r->kernel.inputs[i].fed_by)
            return FM_FAIL(FM_E_ARGUMENT, "--in takes NAME=FILE. Only an input that a --feed fills "
                                          "may start as zeros, with no file");
    if (!shape && !r->inputs->file)
        return FM_FAIL(FM_E_ARGUMENT,
                       "with no first input's file to take it from, the output needs --shape");
    FM_TRY(take_shape(shape, &r->shape));
    FM_TRY(cli_choose("--dialect", dialect, fm_dialect_names, &r->dialect));
    return take_numbers(r, &numbers);
}

/* Returns where it ends, or NULL. */
static const char *read_number(const char *text, double *number)
{
    char *end;
    errno = 0;
    *number = strtod(text, &end);
    if (strncmp(text, "true", 4) == 0 || strncmp(text, "false", 5) == 0) {
        *number = *text == 't';
        return text + (*text == 't' ? 4 : 5);
    }
    return end == text || (errno == ERANGE && isinf(*number)) ? NULL : end;
}

fm_status run_set_uniforms(run_request *request, fm_kernel *kernel)
{
    for (int i = 0; i < request->settings.count; i++) {
        char *name = request->settings.items[i];
        const char *text, *at;
        double numbers[FM_LONGEST_UNIFORM];
        int count = 0;
        FM_TRY(split("--set", "NAME=V[,V...]", name, &text));
        for (at = text - 1; at && (count == 0 || *at == ',') && count < FM_LONGEST_UNIFORM;)
            at = read_number(at + 1, &numbers[count++]);
        if (!at || *at)
            return FM_FAIL(FM_E_ARGUMENT,
                           "--set %s takes up to %d numbers with commas between them, not '%.80s'",
                           name, FM_LONGEST_UNIFORM, text);
        FM_TRY(fm_kernel_set(kernel, name, numbers, count));
    }
    return FM_OK;
}
