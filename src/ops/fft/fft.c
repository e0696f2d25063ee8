/* fm_fft: from arrays to a plan's texture and back. */
#include <fragmill/fft.h>
#include <math.h>

#include "core/array.h"
#include "ops/fft/plan.h"

/* The real parts, and the imaginary. */
typedef struct transform {
    const fm_array *in[2];
    fm_array *out[2];
    bool inverse;
} transform;

static fm_status compile_move(fm_device *device, bool to_arrays, fm_program **program)
{
    return fm_program_get(
        device, "fft/move.glsl",
        (fm_define[]){ { "TO_ARRAYS", to_arrays }, { "FM_NUMBERS", to_arrays ? 1 : 2 }, { 0 } },
        program);
}

/* With `part` -1 from the inputs; with 0 or 1, to that output. */
static fm_status move(const transform *t, const fm_texture *numbers, int part)
{
    fm_device *device = t->in[0]->device;
    const fm_layout *layout = &t->in[0]->layout;
    for (size_t tile = 0; tile < layout->tile_count; tile++) {
        const fm_texture *real = &t->in[0]->tiles[tile];
        fm_pass pass = {
            .inputs = { { "source", numbers },
                        { "real", real },
                        { "imaginary", t->in[1] ? &t->in[1]->tiles[tile] : &device->zero } },
            .uniforms = { { "width", { (float)numbers->width } },
                          { "folding",
                            { (float)layout->width, (float)layout->runs,
                              (float)fm_block_of(layout) } },
                          { "tile", { (float)(tile * (size_t)layout->side), (float)real->height } },
                          { "part", { t->inverse ? 1 / (float)layout->count : 1, (float)part } } },
            .targets = part < 0 ? numbers : &t->out[part]->tiles[tile],
            .target_count = 1,
            .area = fm_whole(part < 0 ? numbers : real),
            .cost = 4 * FM_FETCH_COST
        };
        FM_TRY(compile_move(device, part >= 0, &pass.program));
        FM_TRY(fm_pass_run(device, &pass));
    }
    return FM_OK;
}

static fm_status run_plan(const transform *t, fm_fft_plan *plan, fm_texture *numbers)
{
    FM_TRY(fm_texture_new(plan->device, numbers, plan->width, plan->height, 4));
    FM_TRY(move(t, numbers, -1));
    FM_TRY(fm_fft_run(plan, numbers, t->inverse));
    for (int part = 0; part < 2; part++) {
        fm_array_mark_computed(t->out[part]);
        FM_TRY(move(t, numbers, part));
    }
    return FM_OK;
}

static fm_status run(const transform *t)
{
    fm_device *device = t->in[0]->device;
    const fm_layout *layout = &t->in[0]->layout;
    int lengths[] = { (int)layout->size[0], (int)layout->size[1], (int)layout->size[2] };
    int width = fm_power_of_two_within(
        FM_MIN(fm_widest_of_four(device), (int)(2 * sqrt((double)layout->count - 0.5))));
    fm_fft_plan plan;
    fm_texture numbers = { 0 };
    fm_status status = fm_fft_start(&plan, device, lengths, width);
    if (status == FM_OK)
        status = run_plan(t, &plan, &numbers);
    fm_texture_free(device, &numbers);
    fm_fft_free(&plan);
    return status;
}

/* Every radix is the same shader, but for its count of terms. */
enum {
    KNOWN_ROWS = 6,
    KNOWN_COLUMNS = 4,
    KNOWN = KNOWN_ROWS * KNOWN_COLUMNS
};

static fm_status transform_a_spike(fm_device *device, fm_array *arrays[2])
{
    float parts[2][KNOWN] = { { [KNOWN_COLUMNS + 3] = 1 } };
    for (int i = 0; i < 2; i++)
        FM_TRY(fm_array_create(device, &arrays[i],
                               FM_ARRAY(.ndim = 2, .shape = { KNOWN_ROWS, KNOWN_COLUMNS },
                                        .data = FM_SPAN(parts[i]))));
    FM_TRY(run(&(transform){ { arrays[0], arrays[1] }, { arrays[0], arrays[1] } }));
    for (int i = 0; i < 2; i++)
        FM_TRY(fm_array_download(arrays[i], parts[i]));
    for (int i = 0; i < KNOWN; i++) {
        int row = i / KNOWN_COLUMNS;
        double angle = -2 * M_PI * ((double)row / KNOWN_ROWS + 3.0 * i / KNOWN_COLUMNS);
        if (!(hypot((double)parts[0][i] - cos(angle), (double)parts[1][i] - sin(angle)) <
              ldexp(32, -device->caps.mantissa_bits)))
            return FM_FAIL(&device->error, FM_E_WRONG_ANSWER,
                           "a known Fourier transform came out wrong");
    }
    return FM_OK;
}

static fm_status check(fm_device *device, int variant)
{
    fm_program *program;
    (void)variant;
    for (int i = 0; i < 2; i++)
        FM_TRY(compile_move(device, i, &program));
    for (int radix = 2; radix <= 4; radix++)
        FM_TRY(fm_fft_compile(device, radix, &program));
    fm_array *arrays[2] = { NULL };
    fm_status status = device->compile_only ? FM_OK : transform_a_spike(device, arrays);
    fm_array_free(&arrays[0]);
    fm_array_free(&arrays[1]);
    return status;
}

const fm_job fm_fft_job = { "fft", 1, fm_only_variant, .check = check };

static fm_status check_size(fm_device *device, const fm_array *array)
{
    size_t count = array->layout.count;
    int most = FM_MIN(FM_MIN(1 << 24, fm_exact_range(&device->caps, device->profile)),
                      fm_power_of_two_within(FM_MIN(4096, fm_widest_of_four(device))) *
                          device->caps.max_texture);
    if (count > (size_t)most)
        return FM_FAIL(&device->error, FM_E_UNSUPPORTED,
                       "fm_fft: %zu elements are past the limit of %d under profile %s", count,
                       most, fm_profile_name(device->profile));
    for (int axis = 0; axis < array->ndim && count > 0; axis++) {
        int length = (int)array->shape[axis], next = fm_fft_next_length(length);
        if (next != length)
            return FM_FAIL(
                &device->error, FM_E_ARGUMENT,
                "fm_fft: an axis of %d has a prime factor past 13; the next length without is %d",
                length, next);
    }
    return FM_OK;
}

static fm_status fft(const transform *t, fm_fft_direction direction)
{
    fm_device *device = t->in[0]->device;
    const fm_array *const arrays[] = { t->in[0], t->in[1] ? t->in[1] : t->in[0], t->out[0],
                                       t->out[1] };
    for (size_t i = 0; i < FM_COUNT(arrays); i++)
        if (!arrays[i] || arrays[i]->device != device || arrays[i]->type != FM_FLOAT32 ||
            !fm_same_shape(arrays[i], arrays[0]))
            return FM_FAIL(&device->error, FM_E_ARGUMENT,
                           "fm_fft needs float32 arrays of one shape and device");
    if (t->out[0] == t->out[1] || (unsigned)direction > FM_FFT_INVERSE)
        return FM_FAIL(&device->error, FM_E_ARGUMENT,
                       "fm_fft needs two different outputs, and FM_FFT_FORWARD or FM_FFT_INVERSE");
    FM_TRY(check_size(device, t->in[0]));
    if (t->in[0]->layout.count == 0)
        return FM_OK;
    FM_TRY(fm_array_check_sum_range(arrays[0]));
    FM_TRY(fm_array_check_sum_range(arrays[1]));
    FM_TRY(fm_check_variant(device, &fm_fft_job, 0));
    return run(t);
}

fm_status fm_fft(const fm_array *real, const fm_array *imaginary, fm_array *out_real,
                 fm_array *out_imaginary, fm_fft_direction direction)
{
    FM_TRY(real ? fm_device_enter(real->device) : FM_E_ARGUMENT);
    transform t = { { real, imaginary }, { out_real, out_imaginary }, direction == FM_FFT_INVERSE };
    return fm_device_leave(real->device, fft(&t, direction));
}
