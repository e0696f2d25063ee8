/* Tensors. An operation takes "operands", and answers with a new tensor. */
#include <math.h>
#include <string.h>

#include "array/unstable.h"
#include "web/calls/calls.h"

const char *const web_type_names[] = { "float32", "int32", "uint32", "bool", "complex64", NULL };

/* A place for a tensor that goes when the call ends. */
static fm_tensor **temporary(web_call *call)
{
    return &call->tensors[call->tensor_count++];
}

static fm_status read_type(const json_t *object, fm_type *type)
{
    int index = (int)*type;
    FM_TRY(fm_json_choice(&(fm_json_place){ (json_t *)object }, "dtype", web_type_names, &index));
    *type = (fm_type)index;
    return FM_OK;
}

static fm_status make_operand(const json_t *value, fm_tensor **tensor)
{
    const fm_tensor *theirs = web_object(value);
    if (theirs)
        return fm_tensor_cast(tensor, theirs, fm_tensor_type(theirs));
    int ndim;
    size_t shape[FM_MAX_AXES];
    fm_type type = FM_FLOAT32;
    fm_span data;
    FM_TRY(web_shape(json_object_get(value, "shape"), &ndim, shape));
    FM_TRY(read_type(value, &type));
    const json_t *filling = json_object_get(value, "filling");
    if (filling)
        return fm_tensor_full(tensor, web_device, type, ndim, shape, json_number_value(filling));
    FM_TRY(web_bytes(json_object_get(value, "data"), &data));
    return fm_tensor_new(tensor, web_device, type, ndim, shape, data);
}

fm_status web_operand(web_call *call, const json_t *value, fm_tensor **tensor)
{
    if (call->tensor_count + 2 > (int)FM_COUNT(call->tensors))
        return FM_FAIL(FM_E_ARGUMENT, "a call takes at most %d tensors", call->tensor_count);
    fm_tensor **place = temporary(call);
    FM_TRY(make_operand(value, place));
    *tensor = *place;
    return FM_OK;
}

json_t *web_give_tensor(const fm_tensor *tensor)
{
    json_t *answer = web_handle(tensor);
    json_object_update_new(
        answer, json_pack("{so ss}", "shape",
                          web_shape_list(fm_tensor_ndim(tensor), fm_tensor_shape(tensor)), "dtype",
                          web_type_names[fm_tensor_type(tensor)]));
    return answer;
}

typedef struct operation {
    const fm_json_place *in;
    fm_tensor **operands, *result;
    int count;
} operation;

/* As in NumPy, a negative axis counts from the end. */
static fm_status to_axis(const operation *o, const json_t *given, int *axis)
{
    int ndim = fm_tensor_ndim(o->operands[0]);
    double number = json_is_number(given) ? json_number_value(given) : nan("");
    if (isnan(number))
        return FM_FAIL(FM_E_ARGUMENT, "an axis is a plain number, such as 0 or -1");
    if (!(number >= -ndim && number < ndim && number == floor(number)))
        return FM_FAIL(FM_E_ARGUMENT, "a tensor with %d axes has no axis %g", ndim, number);
    *axis = (int)number + (number < 0 ? ndim : 0);
    return FM_OK;
}

static json_t *given(const operation *o, const char *key)
{
    return json_object_get(o->in->object, key);
}

/* By default, the last. */
static fm_status read_axis(const operation *o, int *axis)
{
    return to_axis(o, given(o, "axis") ? given(o, "axis") : json_integer(-1), axis);
}

static size_t count_of(const fm_tensor *tensor)
{
    size_t count = 1;
    for (int axis = 0; axis < fm_tensor_ndim(tensor); axis++)
        count *= fm_tensor_shape(tensor)[axis];
    return count;
}

static fm_status read_axis_or_flatten(const operation *o, int *axis)
{
    if (!given(o, "axis"))
        FM_TRY(fm_tensor_reshape(o->operands, o->operands[0], 1,
                                 &(size_t){ count_of(o->operands[0]) }));
    return read_axis(o, axis);
}

static fm_status copy(operation *o)
{
    fm_type type = fm_tensor_type(o->operands[0]);
    FM_TRY(read_type(o->in->object, &type));
    return fm_tensor_cast(&o->result, o->operands[0], type);
}

static fm_status range(operation *o)
{
    double first = 0, step = 1;
    int ndim;
    size_t shape[FM_MAX_AXES];
    fm_type type = FM_FLOAT32;
    FM_TRY(web_shape(given(o, "shape"), &ndim, shape));
    FM_TRY(fm_json_number(o->in, "first", -1e38, 1e38, &first));
    FM_TRY(fm_json_number(o->in, "step", -1e38, 1e38, &step));
    FM_TRY(read_type(o->in->object, &type));
    if (type != FM_FLOAT32 && (first != floor(first) || step != floor(step)))
        return FM_FAIL(FM_E_ARGUMENT,
                       "a range of ints has whole numbers for \"first\" and \"step\"");
    return fm_tensor_range(&o->result, web_device, type, shape[0], first, step);
}

static fm_status draw_lots(operation *o)
{
    int ndim;
    size_t shape[FM_MAX_AXES];
    int64_t seed = 0;
    FM_TRY(web_shape(given(o, "shape"), &ndim, shape));
    FM_TRY(fm_json_whole(o->in, "seed", 0, &seed));
    return (json_is_true(given(o, "normal")) ? fm_tensor_normal : fm_tensor_uniform)(
        &o->result, web_device, &(fm_generator){ (uint64_t)seed }, ndim, shape);
}

static fm_status apply(operation *o)
{
    const char *names[FM_WHERE + 2] = { NULL };
    for (int i = 0; i <= FM_WHERE; i++)
        names[i] = fm_operation_name((fm_operation)i);
    int index = 0;
    FM_TRY(fm_json_choice(o->in, "name", names, &index));
    return fm_tensor_apply(&o->result, (fm_operation)index, o->operands[0], o->operands[1],
                           o->operands[2]);
}

static const char *const reductions[] = { "sum",    "min",    "max", "prod", "mean",
                                          "argmin", "argmax", "any", "all",  NULL };

/* The axes go, as in NumPy. */
static fm_status reduce(operation *o)
{
    const json_t *chosen = given(o, "axis");
    int reduction = 0, axes = chosen ? 0 : FM_ALL_AXES, ndim = 0;
    size_t shape[FM_MAX_AXES];
    FM_TRY(fm_json_choice(o->in, "name", reductions, &reduction));
    for (size_t i = 0; i < (json_is_array(chosen) ? json_array_size(chosen) : chosen != NULL);
         i++) {
        int axis;
        FM_TRY(to_axis(o, json_is_array(chosen) ? json_array_get(chosen, i) : chosen, &axis));
        axes |= 1 << axis;
    }
    for (int axis = 0; axis < fm_tensor_ndim(o->operands[0]); axis++)
        if (!(axes & 1 << axis))
            shape[ndim++] = fm_tensor_shape(o->operands[0])[axis];
    FM_TRY(fm_tensor_reduce(&o->result, o->operands[0], (fm_reduction)reduction, axes));
    return fm_tensor_reshape(&o->result, o->result, ndim, shape);
}

static fm_status scan(operation *o)
{
    int reduction = 0, axis;
    FM_TRY(fm_json_choice(o->in, "name", reductions, &reduction));
    FM_TRY(read_axis_or_flatten(o, &axis));
    return fm_tensor_scan(&o->result, o->operands[0], (fm_reduction)reduction, axis);
}

static fm_status sort(operation *o)
{
    int axis;
    FM_TRY(read_axis(o, &axis));
    return (json_is_true(given(o, "indices")) ? fm_tensor_argsort : fm_tensor_sort)(
        &o->result, o->operands[0], axis, json_is_true(given(o, "descending")));
}

static fm_status reshape(operation *o)
{
    int ndim;
    size_t shape[FM_MAX_AXES];
    const json_t *wanted = given(o, "shape");
    json_t *lengths = json_array();
    double others = -1;
    for (size_t i = 0; i < json_array_size(wanted); i++)
        others *= json_number_value(json_array_get(wanted, i));
    double rest = (double)count_of(o->operands[0]) / others;
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        json_t *length = json_array_get(wanted, i);
        bool is_rest = json_number_value(length) == -1 && others > 0 && rest == floor(rest);
        json_array_append_new(lengths, is_rest ? json_real(rest) : length);
    }
    FM_TRY(web_shape(json_is_array(wanted) ? lengths : wanted, &ndim, shape));
    return fm_tensor_reshape(&o->result, o->operands[0], ndim, shape);
}

static fm_status transpose(operation *o)
{
    int ndim = fm_tensor_ndim(o->operands[0]), axes[FM_MAX_AXES];
    const json_t *order = given(o, "axes");
    if (order && json_array_size(order) != (size_t)ndim)
        return FM_FAIL(FM_E_ARGUMENT, "transposing this tensor takes a list of its %d axes", ndim);
    for (int i = 0; i < ndim; i++)
        FM_TRY(
            to_axis(o, order ? json_array_get(order, (size_t)i) : json_integer(-1 - i), &axes[i]));
    return fm_tensor_transpose(&o->result, o->operands[0], axes);
}

/* [first, end, step], as Python's slice.indices takes them. False if they are no such thing. */
static bool read_slice(const json_t *range, double length, fm_slice *slice)
{
    double numbers[3];
    for (size_t i = 0; i < 3; i++) {
        const json_t *item = json_array_get(range, i);
        numbers[i] = json_is_number(item) ? json_number_value(item) : nan("");
        if (json_typeof(item) != JSON_NULL && numbers[i] != floor(numbers[i]))
            return false;
    }
    double step = isnan(numbers[2]) ? 1 : fmax(-INT32_MAX, fmin(numbers[2], INT32_MAX));
    const double limits[] = { step < 0 ? -1 : 0, step < 0 ? length - 1 : length };
    for (int i = 0; i < 2; i++)
        numbers[i] =
            isnan(numbers[i])
                ? limits[i != (step < 0)]
                : fmax(limits[0], fmin(numbers[i] + (numbers[i] < 0 ? length : 0), limits[1]));
    if (step == 0 || (range && !json_is_array(range)) || json_array_size(range) > 3)
        return false;
    *slice = (fm_slice){ (size_t)fmax(0, numbers[0]),
                         (size_t)fmax(0, ceil((numbers[1] - numbers[0]) / step)), (int64_t)step };
    return true;
}

static fm_status slice(operation *o)
{
    const json_t *ranges = given(o, "ranges");
    size_t ndim = (size_t)fm_tensor_ndim(o->operands[0]);
    fm_slice slices[FM_MAX_AXES];
    if (json_array_size(ranges) > ndim)
        return FM_FAIL(FM_E_ARGUMENT, "there are more ranges than the tensor's %zu axes", ndim);
    for (size_t axis = 0; axis < ndim; axis++)
        if (!read_slice(json_array_get(ranges, axis), (double)fm_tensor_shape(o->operands[0])[axis],
                        &slices[axis]))
            return FM_FAIL(
                FM_E_ARGUMENT,
                "range %zu must be [first, end, step] in whole numbers, and its step not 0", axis);
    return fm_tensor_slice(&o->result, o->operands[0], slices);
}

static fm_status take(operation *o)
{
    int axis;
    FM_TRY(read_axis_or_flatten(o, &axis));
    return fm_tensor_take(&o->result, o->operands[0], axis, (const fm_tensor **)&o->operands[1], 1);
}

static fm_status concatenate(operation *o)
{
    int axis;
    FM_TRY(o->count ? read_axis(o, &axis) : FM_FAIL(FM_E_ARGUMENT, "there is nothing to join"));
    return fm_tensor_concatenate(&o->result, (const fm_tensor **)o->operands, o->count, axis);
}

static fm_status histogram(operation *o)
{
    return fm_tensor_histogram(&o->result, o->operands[0], o->operands[2], o->operands[1]);
}

static fm_status matmul(operation *o)
{
    return fm_tensor_matmul(&o->result, o->operands[0], o->operands[1]);
}

static fm_status transform(operation *o)
{
    static const char *const names[] = { "fft", "ifft", "rfft", "irfft", NULL };
    int kind = 0, axis;
    FM_TRY(fm_json_choice(o->in, "name", names, &kind));
    FM_TRY(read_axis(o, &axis));
    double length = (double)fm_tensor_shape(o->operands[0])[axis];
    length = kind == FM_IRFFT ? fmax(0, 2 * (length - 1)) : length;
    FM_TRY(fm_json_number(o->in, "length", 1, INT32_MAX, &length));
    return fm_tensor_fft(&o->result, o->operands[0], (fm_transform)kind, axis, (size_t)length);
}

static fm_status part(operation *o)
{
    return fm_tensor_part(&o->result, o->operands[0], json_is_true(given(o, "imaginary")));
}

static fm_status blur(operation *o)
{
    const fm_array *image;
    fm_array *blurred;
    double sigma = 0;
    FM_TRY(fm_json_require(o->in, "sigma"));
    FM_TRY(fm_json_number(o->in, "sigma", 0, 1e9, &sigma));
    FM_TRY(fm_tensor_lend(o->operands[0], &image));
    fm_array_desc desc = { sizeof desc, fm_array_ndim(image) };
    memcpy(desc.shape, fm_array_shape(image), (size_t)desc.ndim * sizeof *desc.shape);
    FM_TRY(fm_array_new(web_device, &blurred, &desc));
    fm_status status = fm_blur(image, blurred, sigma);
    if (status == FM_OK)
        status = fm_tensor_adopt(&o->result, &blurred);
    fm_array_destroy(&blurred);
    return status;
}

static fm_status operate(web_call *call)
{
    static const struct {
        const char *name;
        fm_status (*run)(operation *o);
    } operations[] = {
        { "copy", copy },           { "range", range },     { "random", draw_lots },
        { "apply", apply },         { "reduce", reduce },   { "scan", scan },
        { "sort", sort },           { "reshape", reshape }, { "transpose", transpose },
        { "slice", slice },         { "take", take },       { "concatenate", concatenate },
        { "histogram", histogram }, { "matmul", matmul },   { "transform", transform },
        { "part", part },           { "blur", blur }
    };
    const json_t *operands = web_get(call, "operands");
    operation o = { &call->in, call->tensors, .count = (int)json_array_size(operands) };
    for (int i = 0; i < o.count; i++)
        FM_TRY(web_operand(call, json_array_get(operands, (size_t)i), &(fm_tensor *){ NULL }));
    const char *name = json_string_value(web_get(call, "operation"));
    fm_status status = FM_E_ARGUMENT;
    for (size_t i = 0; i < FM_COUNT(operations); i++)
        if (strcmp(name, operations[i].name) == 0)
            status = operations[i].run(&o);
    if (status == FM_OK)
        call->out = web_give_tensor(o.result);
    else
        fm_tensor_destroy(&o.result);
    return status;
}

static fm_status read_elements(web_call *call)
{
    const fm_tensor *tensor = web_object(web_get(call, "self"));
    fm_type type = fm_tensor_type(tensor);
    double bytes = type == FM_BOOL ? 1 : type == FM_COMPLEX64 ? 8 : 4;
    for (int axis = 0; axis < fm_tensor_ndim(tensor); axis++)
        bytes *= (double)fm_tensor_shape(tensor)[axis];
    fm_span room;
    FM_TRY(web_room(call, (size_t)fmin(bytes, (double)SIZE_MAX), &room));
    FM_TRY(fm_tensor_read(tensor, room));
    call->out = json_bytes(room.data, room.bytes);
    return FM_OK;
}

static fm_status destroy(web_call *call)
{
    *temporary(call) = web_object(web_get(call, "self"));
    return FM_OK;
}

const web_command web_tensor_commands[] = { { "tensor.new", operate },
                                            { "tensor.read", read_elements },
                                            { "tensor.draw", web_draw_tensor },
                                            { "tensor.destroy", destroy },
                                            { 0 } };
