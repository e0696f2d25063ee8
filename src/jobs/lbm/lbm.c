/* The public calls. */
#include <math.h>

#include "jobs/lbm/job.h"

static fm_status check_variant(fm_device *device, int variant, const fm_lbm_desc *desc)
{
    FM_TRY(fm_lbm_check_suits(device, variant, desc));
    bool usual = !desc->collision && !desc->half_storage && desc->smagorinsky == 0;
    return usual ? fm_check_variant(device, &fm_lbm_job, variant)
                 : fm_lbm_check_variant(device, variant, desc);
}

/* The tuner ranks the variants on the usual collision, and this flow's may rule some out. */
static fm_status choose_variant(fm_device *device, const fm_lbm_desc *desc, int *variant)
{
    double work = (double)desc->width * desc->height * (double)desc->expected_steps;
    unsigned ruled_out = 0;
    fm_status verdict = FM_OK;
    for (int each = 0; each < FM_LBM_VARIANT_COUNT; each++)
        if (fm_lbm_check_suits(device, each, desc) != FM_OK)
            ruled_out |= 1U << each;
    for (;; ruled_out |= 1U << *variant) {
        fm_message reason = *fm_error();
        FM_TRY(fm_choose_variant(device, &fm_lbm_job, work, ruled_out, variant));
        if (ruled_out >> *variant & 1)
            return FM_FAIL(verdict ? verdict : FM_E_UNSUPPORTED, "%s", reason.text);
        verdict = check_variant(device, *variant, desc);
        if (!fm_rules_out_variant(verdict))
            return verdict;
        if (!fm_is_beyond_device(verdict))
            fm_warn("lbm goes on without variant '%s', which has failed: %s",
                    fm_lbm_variants[*variant].name, fm_error()->text);
    }
}

static fm_status make(fm_device *device, fm_lbm **lbm, const fm_lbm_desc *theirs)
{
    fm_lbm_desc desc;
    FM_TRY(fm_read_desc(&desc, sizeof desc, theirs));
    FM_TRY(fm_lbm_check_desc(&desc));
    bool binding;
    int variant = fm_wanted_variant(device, &fm_lbm_job, &binding);
    fm_status status = variant < 0 ? FM_E_UNSUPPORTED : check_variant(device, variant, &desc);
    if (fm_rules_out_variant(status) && !(binding && variant >= 0)) {
        FM_TRY(fm_want_variant(device, &fm_lbm_job, NULL, false));
        status = choose_variant(device, &desc, &variant);
    }
    return status == FM_OK ? fm_lbm_create(device, lbm, &desc, variant) : status;
}

fm_status fm_lbm_new(fm_device *device, fm_lbm **lbm, const fm_lbm_desc *desc)
{
    if (!lbm)
        return FM_E_ARGUMENT;
    *lbm = NULL;
    FM_TRY(fm_device_enter(device));
    return fm_device_leave(device, make(device, lbm, desc));
}

static void release(void *lbm)
{
    fm_lbm_free(lbm);
}

void fm_lbm_destroy(fm_lbm **lbm)
{
    if (lbm && *lbm)
        fm_destroy(&(*lbm)->tie, release, lbm);
}

static fm_status enter(fm_lbm *lbm)
{
    return lbm ? fm_device_enter(lbm->device) : FM_E_ARGUMENT;
}

fm_status fm_lbm_step(fm_lbm *lbm, int64_t steps)
{
    FM_TRY(enter(lbm));
    return fm_device_leave(lbm->device,
                           steps >= 0 ? fm_lbm_advance(lbm, steps)
                                      : FM_FAIL(FM_E_ARGUMENT, "the steps cannot be negative"));
}

int64_t fm_lbm_steps_done(const fm_lbm *lbm)
{
    return lbm ? lbm->steps : 0;
}

static fm_status check_spans(const fm_lbm *lbm, fm_span velocity, fm_span density)
{
    size_t bytes = (size_t)lbm->desc.width * (size_t)lbm->desc.height * sizeof(float);
    if (velocity.bytes != (velocity.data ? 2 * bytes : 0) ||
        density.bytes != (density.data ? bytes : 0))
        return FM_FAIL(FM_E_ARGUMENT,
                       "the velocity takes %zu bytes and the density %zu, not %zu and %zu",
                       2 * bytes, bytes, velocity.bytes, density.bytes);
    return FM_OK;
}

fm_status fm_lbm_read(fm_lbm *lbm, fm_span velocity, fm_span density)
{
    FM_TRY(enter(lbm));
    fm_status status = check_spans(lbm, velocity, density);
    if (status == FM_OK)
        status = fm_lbm_read_fields(lbm, velocity.data, density.data);
    return fm_device_leave(lbm->device, status);
}

static fm_status write_fields(fm_lbm *lbm, fm_span velocity, fm_span density)
{
    const float *u = velocity.data, *rho = density.data;
    FM_TRY(check_spans(lbm, velocity, density));
    for (size_t i = 0; i < (size_t)lbm->desc.width * (size_t)lbm->desc.height; i++)
        if ((u && !(hypotf(u[2 * i], u[2 * i + 1]) < 0.577F)) || (rho && !(fabsf(rho[i] - 1) < 1)))
            return FM_FAIL(FM_E_RANGE,
                           "cell %zu needs a speed below 0.577 and a density between 0 and 2", i);
    return fm_lbm_write_fields(lbm, u, rho);
}

fm_status fm_lbm_write(fm_lbm *lbm, fm_span velocity, fm_span density)
{
    FM_TRY(enter(lbm));
    return fm_device_leave(lbm->device, write_fields(lbm, velocity, density));
}

fm_status fm_lbm_force(fm_lbm *lbm, double force[2])
{
    FM_TRY(force ? enter(lbm) : FM_E_ARGUMENT);
    return fm_device_leave(lbm->device, fm_lbm_measure_force(lbm, force));
}

fm_status fm_lbm_change(fm_lbm *lbm, double *change)
{
    FM_TRY(change ? enter(lbm) : FM_E_ARGUMENT);
    return fm_device_leave(lbm->device, fm_lbm_measure_change(lbm, change));
}

fm_status fm_lbm_to_arrays(fm_lbm *lbm, fm_array *velocity, fm_array *density)
{
    FM_TRY(enter(lbm));
    return fm_device_leave(lbm->device, fm_lbm_copy_fields(lbm, velocity, density));
}

const char *fm_lbm_variant_name(const fm_lbm *lbm)
{
    return fm_lbm_variants[lbm->variant].name;
}

static fm_status pass_cells(void *user, fm_lbm_cell *cells, size_t first, size_t count)
{
    const fm_state_stream *stream = user;
    (void)first;
    return stream->move(stream->user, (float *)cells, count * FM_LBM_NUMBERS_IN_A_CELL);
}

fm_status fm_lbm_move_state(fm_lbm *lbm, int64_t steps, const fm_state_stream *stream)
{
    FM_TRY(enter(lbm));
    lbm->steps = steps;
    return fm_device_leave(lbm->device, (stream->loads ? fm_lbm_load_state : fm_lbm_save_state)(
                                            lbm, pass_cells, (void *)stream));
}
