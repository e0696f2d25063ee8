/* fm_fft: from arrays to a plan's grid and back. */
#include "jobs/fft/fft.h"

#include <fragmill/fft.h>
#include <math.h>

#include "device/copy.h"
#include "jobs/fft/plan.h"

static fm_status run_plan(fm_device *device, const fm_fourier *t, fm_fft_plan *plan)
{
    size_t each = t->lengths[0] * t->lengths[1] * t->lengths[2];
    FM_TRY(fm_fft_start(device, plan, t->lengths, t->in[0]->layout.count / each));
    FM_TRY(fm_grid_copy(device, &(fm_copy){ FM_COPY_PAIRS, &t->in[0]->grid, &plan->numbers,
                                            .second = t->in[1] ? &t->in[1]->grid : NULL }));
    FM_TRY(fm_fft_run(device, plan, t->inverse));
    for (int part = 0; part < 2; part++) {
        FM_TRY(fm_array_prepare_target(t->out[part], 1));
        FM_TRY(
            fm_grid_copy(device, &(fm_copy){ FM_COPY_CHANNELS, &plan->numbers, &t->out[part]->grid,
                                             .first_channel = part, .channel_count = 1,
                                             .scale = t->inverse ? 1 / (double)each : 1 }));
    }
    return FM_OK;
}

static fm_status run(const fm_fourier *t)
{
    fm_fft_plan plan;
    fm_status status = run_plan(t->in[0]->device, t, &plan);
    fm_fft_free(t->in[0]->device, &plan);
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
    FM_TRY(run(&(fm_fourier){ { arrays[0], arrays[1] },
                              { arrays[0], arrays[1] },
                              .lengths = { KNOWN_COLUMNS, KNOWN_ROWS, 1 } }));
    for (int i = 0; i < 2; i++)
        FM_TRY(fm_array_download(arrays[i], parts[i]));
    for (int i = 0; i < KNOWN; i++) {
        int row = i / KNOWN_COLUMNS;
        double angle = -2 * M_PI * ((double)row / KNOWN_ROWS + 3.0 * i / KNOWN_COLUMNS);
        if (!(hypot((double)parts[0][i] - cos(angle), (double)parts[1][i] - sin(angle)) <
              ldexp(32, -device->caps.mantissa_bits)))
            return FM_FAIL(FM_E_WRONG_ANSWER, "a known Fourier transform came out wrong");
    }
    return FM_OK;
}

static fm_status check(fm_device *device, int variant)
{
    fm_program *program;
    (void)variant;
    FM_TRY(fm_copy_compile(device, FM_COPY_PAIRS, &program));
    FM_TRY(fm_copy_compile(device, FM_COPY_CHANNELS, &program));
    for (int radix = 2; radix <= 4; radix++)
        FM_TRY(fm_fft_compile(device, radix, false, &program));
    if (device->compile_only)
        FM_TRY(fm_fft_compile(device, 4, true, &program));
    fm_array *arrays[2] = { NULL };
    fm_status status = device->compile_only ? FM_OK : transform_a_spike(device, arrays);
    fm_array_free(&arrays[0]);
    fm_array_free(&arrays[1]);
    return status;
}

const fm_job fm_fft_job = { "fft", 1, fm_only_variant, .check = check };

fm_status fm_transform_arrays(const fm_fourier *t)
{
    for (int part = 0; part < (t->in[1] ? 2 : 1); part++) {
        FM_TRY(fm_array_check_sum_range(t->in[part]));
        FM_TRY(fm_array_flatten(t->in[part]));
    }
    FM_TRY(fm_check_variant(t->in[0]->device, &fm_fft_job, 0));
    return run(t);
}

static fm_status check_size(const fm_array *array)
{
    for (int axis = 0; axis < array->ndim && array->layout.count > 0; axis++) {
        size_t length = array->shape[axis], next = fm_fft_next_length(length);
        if (next != length)
            return FM_FAIL(
                FM_E_ARGUMENT,
                "fm_fft: an axis of %zu has a prime factor past 13; the next length without is %zu",
                length, next);
    }
    return FM_OK;
}

static fm_status fft(const fm_fourier *t, fm_fft_direction direction)
{
    fm_device *device = t->in[0]->device;
    const fm_array *const arrays[] = { t->in[0], t->in[1] ? t->in[1] : t->in[0], t->out[0],
                                       t->out[1] };
    for (size_t i = 0; i < FM_COUNT(arrays); i++)
        if (!arrays[i] || arrays[i]->device != device || arrays[i]->type != FM_FLOAT32 ||
            !fm_same_shape(arrays[i], arrays[0]))
            return FM_FAIL(FM_E_ARGUMENT, "fm_fft needs float32 arrays of one shape and device");
    if (t->out[0] == t->out[1] || (unsigned)direction > FM_FFT_INVERSE)
        return FM_FAIL(FM_E_ARGUMENT,
                       "fm_fft needs two different outputs, and FM_FFT_FORWARD or FM_FFT_INVERSE");
    FM_TRY(check_size(t->in[0]));
    return t->in[0]->layout.count ? fm_transform_arrays(t) : FM_OK;
}

fm_status fm_fft(const fm_array *real, const fm_array *imaginary, fm_array *out_real,
                 fm_array *out_imaginary, fm_fft_direction direction)
{
    FM_TRY(real ? fm_device_enter(real->device) : FM_E_ARGUMENT);
    const size_t *size = real->layout.size;
    fm_fourier t = { { real, imaginary },
                     { out_real, out_imaginary },
                     direction == FM_FFT_INVERSE,
                     { size[0], size[1], size[2] } };
    return fm_device_leave(real->device, fft(&t, direction));
}
