/* A fusion's text, in the kernel language. Every number in it is a uniform, so other numbers and
 * other shapes give the same text. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "array/tensor/fusion.h"

static const char *const input_names[FM_MAX_ARRAYS] = { "x0",  "x1",  "x2",  "x3", "x4",  "x5",
                                                        "x6",  "x7",  "x8",  "x9", "x10", "x11",
                                                        "x12", "x13", "x14", "x15" };

static fm_workshop *shop_of(const fm_fusion *f)
{
    return f->roots[0]->shop;
}

static void add(const fm_fusion *f, fm_bytes *text, const char *more, size_t length)
{
    fm_must(shop_of(f), fm_bytes_add(text, more, length));
}

FM_PRINTF(2) static void print(fm_fusion *f, const char *format, ...)
{
    char line[128];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    add(f, &f->body, line, (size_t)length);
}

static void print_number(fm_fusion *f, const char *name, fm_numbers *numbers, double value)
{
    if (numbers->count == FM_COUNT(numbers->values))
        FM_REFUSE(shop_of(f), FM_E_UNSUPPORTED, "this formula has too many views for one kernel");
    print(f, "%s[%d].%c", name, numbers->count / 4, "xyzw"[numbers->count % 4]);
    numbers->values[numbers->count++] = value;
}

static void check_index(const fm_fusion *f, int64_t index)
{
    fm_workshop *shop = shop_of(f);
    if (llabs(index) > shop->exact_range)
        FM_REFUSE(shop, FM_E_RANGE,
                  "an index here can reach %lld, and under profile %s whole numbers are exact only "
                  "up to %d. Give the array more and shorter axes",
                  llabs(index), fm_profile_name(shop->device->profile), shop->exact_range);
}

/* After `before`. Equal measures are not shared, or the text would depend on them. */
static void print_measure(fm_fusion *f, const char *before, int64_t value)
{
    check_index(f, value);
    print(f, "%s", before);
    print_number(f, "measures", &f->measures, (double)value);
}

static const char *type_name(const fm_fusion *f, fm_type type)
{
    return type == FM_FLOAT32                              ? "float"
           : type == FM_BOOL                               ? "bool"
           : type == FM_UINT32 && shop_of(f)->has_integers ? "uint"
                                                           : "int";
}

static void print_index(fm_fusion *f, const fm_view *view)
{
    print_measure(f, "", view->offset);
    for (int axis = 0; axis < view->shape.ndim; axis++) {
        if (view->shape.size[axis] == 1 || view->stride[axis] == 0)
            continue;
        f->axes_used |= 1U << axis;
        print(f, " + i%d", axis);
        if (view->stride[axis] != 1)
            print_measure(f, " * ", view->stride[axis]);
    }
}

static void print_indices(fm_fusion *f, const fm_step *step)
{
    const fm_shape storage = fm_shape_of_array(step->term->buffer->array);
    fm_walk walk;
    if (!fm_find_walk(&step->view, &storage, &walk)) {
        print_index(f, &step->view);
        return;
    }
    for (int k = 0; k < storage.ndim; k++) {
        fm_view along = { step->view.shape, .offset = walk.first[k] };
        for (int axis = 0; axis < along.shape.ndim; axis++)
            along.stride[axis] = walk.step[axis][k];
        print(f, "%s", k ? ", " : "");
        print_index(f, &along);
    }
}

static void print_pattern(fm_fusion *f, const char *pattern, const char *const operands[3])
{
    for (const char *at = pattern; *at;) {
        size_t plain = strcspn(at, "$");
        add(f, &f->body, at, plain);
        at += plain;
        if (*at) {
            add(f, &f->body, operands[at[1] - '0'], strlen(operands[at[1] - '0']));
            at += 2;
        }
    }
}

static void print_value(fm_fusion *f, const fm_step *step)
{
    const fm_term *term = step->term;
    char names[3][16];
    for (int i = 0; i < 3; i++)
        snprintf(names[i], sizeof names[i], "t%d", step->in[i]);
    const char *const operands[] = { names[0], names[1], names[2] };
    if (term->buffer) {
        print(f, "%s(", input_names[step->input]);
        for (int i = 0; i < 3 && term->in[i]; i++)
            print(f, "%s%s", i ? ", " : "", operands[i]);
        if (term->form == FM_TERM_STORED && !fm_reads_in_place(f, step))
            print_indices(f, step);
        print(f, ")");
    } else if (term->form == FM_TERM_POSITION) {
        print_index(f, &step->view);
    } else if (term->form == FM_TERM_CONSTANT && term->type == FM_FLOAT32) {
        print_number(f, "reals", &f->reals, term->number);
    } else if (term->form == FM_TERM_CONSTANT) {
        print_number(f, "wholes", &f->wholes,
                     term->number - (term->number > INT32_MAX ? 0x1p32 : 0));
    } else if (term->form == FM_TERM_OPERATION) {
        fm_type type = term->in[term->detail == FM_WHERE]->type;
        print_pattern(f, fm_operation_text((fm_operation)term->detail, type), operands);
    } else {
        bool may_not_fit = term->form == FM_TERM_CAST && term->in[0]->type == FM_FLOAT32 &&
                           term->type != FM_BOOL && shop_of(f)->has_integers;
        print_pattern(f,
                      !may_not_fit             ? "$0"
                      : term->type == FM_INT32 ? "to_int($0)"
                                               : "to_uint($0)",
                      operands);
    }
}

/* Each float is rounded as if it had been stored, so fusing changes no result. */
static void print_step(fm_fusion *f, int index)
{
    const fm_step *step = &f->steps[index];
    const fm_term *term = step->term;
    const char *type = type_name(f, term->type);
    if (term->form == FM_TERM_CHECK) {
        print(f, "    fm_assert(t%d, %d, %s(t%d)", step->in[1], term->detail,
              term->type == FM_INT32 ? "int" : "float", step->in[0]);
        if (term->in[2])
            print(f, ", t%d", step->in[2]);
        print(f, ");\n");
    }
    bool rounds = term->type == FM_FLOAT32 && term->form == FM_TERM_OPERATION;
    print(f, "    %s t%d = %s(", type, index, rounds ? "fm_rounded" : type);
    print_value(f, step);
    print(f, ");\n");
}

static void print_thread(fm_fusion *f, int axis)
{
    check_index(f, f->storage.size[axis] - 1);
    print(f, "thread.%c", "xyz"[f->storage.ndim - 1 - axis]);
}

/* The thread's place along one axis of the results. */
static void print_place(fm_fusion *f, const fm_shape *shape, int axis)
{
    const fm_view whole = fm_whole_view(shape);
    fm_walk walk;
    if (fm_shapes_agree(shape, &f->storage)) {
        print_thread(f, axis);
    } else if (shape->size[axis] == 1) {
        print(f, "0");
    } else {
        int64_t step = whole.stride[axis], span = fm_count_of(shape);
        if (fm_find_walk(&whole, &f->storage, &walk)) {
            int k = 0;
            while (walk.step[axis][k] == 0)
                k++;
            print_thread(f, k);
            step = walk.step[axis][k], span = f->storage.size[k];
        } else {
            print(f, "thread_index");
        }
        if (step > 1)
            print_measure(f, " / ", step);
        if (step * shape->size[axis] < span)
            print_measure(f, " % ", shape->size[axis]);
    }
}

static void print_start(fm_fusion *f)
{
    const fm_shape *positions = &f->roots[0]->shape;
    const fm_shape shape = f->along < 0 ? *positions : fm_resized(*positions, f->along, f->blocks);
    print(f, "void kernel()\n{\n");
    for (int axis = 0; axis < shape.ndim; axis++) {
        if (!(f->axes_used >> axis & 1) && axis != f->along)
            continue;
        print(f, axis == f->along ? "    int first%d = " : "    int i%d = ", axis);
        print_place(f, &shape, axis);
        print(f, ";\n");
    }
    if (f->along < 0)
        return;
    const char *type = type_name(f, f->roots[0]->type);
    print(f, "    %s total = %s(0);\n", type, type);
    print_measure(f, "    for (int k = 0; k < ",
                  FM_DIVIDE_UP(positions->size[f->along], f->blocks));
    print(f, "; k++) {\n    int i%d = first%d + k", f->along, f->along);
    print_measure(f, " * ", f->blocks);
    print(f, ";\n    if (i%d", f->along);
    print_measure(f, " < ", positions->size[f->along]);
    print(f, ") {\n");
}

static void print_end(fm_fusion *f)
{
    fm_type type = f->roots[0]->type;
    char last[16];
    snprintf(last, sizeof last, "t%d", f->last_steps[0]);
    if (f->roots[1])
        print(f, "    upper += t%d + int(uint(total + %s) < uint(total));\n", f->last_steps[1],
              last);
    if (f->along >= 0) {
        print(f, f->combination == FM_ADD ? "    total = (" : "    total = k == 0 ? %s : (", last);
        print_pattern(f, fm_operation_text(f->combination, type),
                      (const char *[3]){ "total", last });
        print(f, ");\n    }\n    }\n");
    }
    print(f, "    z = %s(%s);\n}\n",
          type == FM_BOOL || !shop_of(f)->has_integers ? "float" : type_name(f, type),
          f->along < 0 ? last : "total");
}

/* The name of the function that a paragraph defines ends at its first bracket outside a comment. */
static bool is_called(const char *paragraph, const char *text)
{
    while (*paragraph == '/' || *paragraph == '#')
        paragraph = strchr(paragraph, '\n') + 1;
    const char *name = strchr(paragraph, ' ') + 1;
    char call[64];
    snprintf(call, sizeof call, "%.*s(", (int)strcspn(name, "("), name);
    return strstr(text, call) != NULL;
}

/* A paragraph calls only those before it. */
static void add_functions(fm_fusion *f, const char *library)
{
    const char *next = strstr(library, "\n\n");
    if (next)
        add_functions(f, next + 2);
    if (!is_called(library, f->text.text))
        return;
    size_t length = next ? (size_t)(next + 1 - library) : strlen(library), rest = f->text.length;
    add(f, &f->text, library, length);
    memmove(f->text.text + length, f->text.text, rest);
    memcpy(f->text.text, library, length);
}

static int declare(fm_fusion *f, const char *type, const char *name, fm_numbers *numbers)
{
    while (numbers->count % 4)
        numbers->values[numbers->count++] = 0;
    if (numbers->count)
        print(f, "uniform %s %s[%d];\n", type, name, numbers->count / 4);
    return numbers->count;
}

/* Puts what has been printed before the text so far. */
static void prepend_body(fm_fusion *f)
{
    add(f, &f->body, f->text.length ? f->text.text : "", f->text.length);
    fm_bytes spare = f->text;
    f->text = f->body;
    f->body = spare;
    f->body.length = 0;
}

/* From the end to the start, since each part shows what the one before must provide. */
void fm_write_kernel(fm_fusion *f, fm_launch_desc *launch)
{
    f->body.length = f->text.length = 0;
    f->measures.count = f->wholes.count = f->reals.count = 0;
    f->axes_used = 0;
    for (int i = 0; i < f->step_count; i++)
        print_step(f, i);
    print_end(f);
    prepend_body(f);
    print_start(f);
    prepend_body(f);
    add_functions(f, strstr(fm_glsl_text("tensor/elementwise.glsl"), "\n\n") + 2);

    *launch =
        (fm_launch_desc){ .outputs = { { "z", f->roots[0]->type },
                                       { f->roots[1] ? "upper" : NULL, FM_INT32 } },
                          .uniforms = { { "measures", f->measures.values,
                                          declare(f, "ivec4", "measures", &f->measures), true } },
                          .storage = f->storage };
    launch->uniforms[1].name = "wholes", launch->uniforms[1].numbers = f->wholes.values;
    launch->uniforms[1].count = declare(f, "ivec4", "wholes", &f->wholes);
    launch->uniforms[2].name = "reals", launch->uniforms[2].numbers = f->reals.values;
    launch->uniforms[2].count = declare(f, "vec4", "reals", &f->reals);
    prepend_body(f);
    launch->text = f->text.text;
    for (int i = 0; i < f->input_count; i++) {
        launch->inputs[i].name = input_names[i];
        launch->inputs[i].buffer = f->inputs[i];
    }
}
