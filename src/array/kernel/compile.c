/* Compiling a plan's shaders so that they fit, and putting the driver's complaints in the user's
 * terms. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "array/kernel/plan.h"

typedef struct complaint {
    long line; /* 0 if the log names none */
    char text[400];
} complaint;

/* Mesa writes `0:12(5): error: text`, NVIDIA `0(12) : error C1008: text`, others `ERROR: 0:12:
 * text`. */
static complaint first_error(const char *log)
{
    complaint found = { 0 };
    char row[sizeof found.text] = "";
    for (const char *at = log; *at && !strstr(row, "error") && !strstr(row, "ERROR");
         at += *at == '\n') {
        snprintf(row, sizeof row, "%.*s", (int)strcspn(at, "\n"), at);
        at += strcspn(at, "\n");
    }
    char *text = row + (strncmp(row, "ERROR: ", 7) == 0 ? 7 : 0);
    if (text[0] == '0' && (text[1] == ':' || text[1] == '(')) {
        found.line = strtol(text + 2, &text, 10);
        char *word = strstr(text, "error"),
             *colon = strstr(word && word - text < 24 ? word : text, ": ");
        text = colon ? colon + 2 : text;
    }
    for (char *renamed; (renamed = strstr(text, "fm_read_")) != NULL;)
        memmove(renamed, renamed + 8, strlen(renamed + 8) + 1);
    char *list = strstr(text, "; candidates are:"); /* whose lines name our own functions */
    if (list)
        *list = '\0';
    snprintf(found.text, sizeof found.text, "%s", text);
    return found;
}

static bool mentions(const complaint *c, const fm_token *word)
{
    char quoted[2][FM_LONGEST_NAME + 8];
    snprintf(quoted[0], sizeof quoted[0], "`%.*s", FM_MIN(word->length, FM_LONGEST_NAME),
             word->text);
    snprintf(quoted[1], sizeof quoted[1], "\"%.*s", FM_MIN(word->length, FM_LONGEST_NAME),
             word->text);
    for (int i = 0; i < 2; i++) {
        const char *at = strstr(c->text, quoted[i]);
        if (at && strchr("'\"(", at[strlen(quoted[i])]))
            return true;
    }
    return false;
}

static const char *hint_for(const fm_source *source, const complaint *c)
{
    for (const fm_token *t = source->tokens + 1; t->kind != FM_TOKEN_END; t++) {
        if (t->line != c->line)
            continue;
        if (source->version < 130 && fm_came_with_130(t))
            return ". This line needs #version 130 at the top";
        if (t->opens_float && strstr(c->text, "float") && strstr(c->text, "int"))
            return ". In GLSL 1.20, min, max, abs and clamp give floats; for ints, use fm_min and "
                   "its kin";
        if (fm_source_find_output(source, t) >= 0 && fm_token_is_among(t + 1, "( [ "))
            return ". An output is a plain variable: each thread sets its own element";
        if (t->calls_input && (mentions(c, t) || strstr(c->text, "from \"float\" to \"int\"")))
            return ". Indices are ints: convert with int()";
        if (fm_source_find_input(source, t, "") >= 0 && mentions(c, t))
            return ". An input is read with parentheses, as in a() or a(i)";
    }
    return "";
}

static fm_status explain(fm_kernel *kernel, int lines_before_kernel)
{
    const fm_source *source = &kernel->source;
    const fm_token *end = source->tokens + source->token_count + 1;
    complaint c = first_error(fm_error()->text);
    c.line -= lines_before_kernel;
    if (c.line > end[-1].line && end->braces > 0)
        return fm_source_fail(source, end[-1].line, FM_E_KERNEL, "a } is missing before the end");
    return fm_source_fail(source, (int)FM_MIN(c.line, end[-1].line), FM_E_KERNEL, "%s%s", c.text,
                          hint_for(source, &c));
}

fm_status fm_kernel_compile(fm_kernel *kernel, const fm_kernel_plan *plan, fm_shader_role role,
                            fm_program **program)
{
    int lines_before_kernel;
    char *shader = fm_kernel_shader(kernel, plan, role, &lines_before_kernel);
    if (!shader)
        return FM_OUT_OF_MEMORY();
    fm_status status = fm_program_new(kernel->device, kernel->source.name, shader, program);
    free(shader);
    return status == FM_E_SHADER ? explain(kernel, lines_before_kernel) : status;
}

void fm_kernel_drop_programs(fm_device *device, fm_kernel_plan *plan)
{
    for (int stage = 0; stage < FM_STAGE_COUNT; stage++) {
        fm_program_free(device, &plan->checks[stage]);
        for (int i = 0; i < FM_MAX_ARRAYS; i++)
            fm_program_free(device, &plan->programs[stage][i]);
    }
}

static fm_status compile_all(fm_kernel *kernel, fm_kernel_plan *plan)
{
    const fm_source *source = &kernel->source;
    fm_kernel_drop_programs(kernel->device, plan);
    for (fm_stage stage = 0; stage < FM_STAGE_COUNT; stage++) {
        if (!fm_has_pass(source, stage))
            continue;
        for (int first = 0; first < source->output_count; first += plan->outputs_per_pass) {
            fm_shader_role role = { stage, first,
                                    FM_MIN(plan->outputs_per_pass, source->output_count - first),
                                    .discards = plan->is_checked && !plan->checks_apart };
            FM_TRY(fm_kernel_compile(kernel, plan, role, &plan->programs[stage][first]));
        }
        if (plan->checks_apart)
            FM_TRY(fm_kernel_compile(kernel, plan, (fm_shader_role){ stage, .discards = true },
                                     &plan->checks[stage]));
    }
    return FM_OK;
}

/* Trades more passes for smaller shaders, while there is a way left. */
static bool shrink(const fm_kernel *kernel, fm_kernel_plan *plan)
{
    if (plan->outputs_per_pass > 1)
        plan->outputs_per_pass = 1;
    else if (plan->is_checked && !plan->checks_apart && !plan->has_canary &&
             kernel->source.version < 130)
        plan->checks_apart = true;
    else
        return false;
    return true;
}

fm_status fm_kernel_compile_plan(fm_kernel *kernel, fm_kernel_plan *plan)
{
    fm_status status = compile_all(kernel, plan);
    while (status == FM_E_NO_FIT && shrink(kernel, plan))
        status = compile_all(kernel, plan);
    if (status == FM_E_NO_FIT && kernel->device->unlimited.glsl < 130)
        fm_error_append(
            ". Write its loops as a fold, split it into several kernels, or give its inputs "
            "an edge rule. The device 'software' runs kernels of any size");
    return status;
}
