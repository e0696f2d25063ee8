/* The public calls. */
#include <string.h>

#include "jobs/lbm/body/mesh.h"
#include "jobs/lbm/job.h"

static fm_status check_variant(fm_device *device, int variant, const fm_domain *domain)
{
    FM_TRY(fm_lbm_check_suits(device, variant, domain));
    bool usual = !domain->collision && !domain->half_storage && domain->smagorinsky == 0 &&
                 !fm_has_side(domain, FM_LBM_SLIP);
    return usual ? fm_check_variant(device, fm_lbm_job_for(domain), variant)
                 : fm_lbm_check_variant(device, variant, domain);
}

/* A bit for each variant that cannot run it. If that is all, the last failure says why. */
static unsigned unsuited_variants(const fm_device *device, const fm_domain *domain, fm_status *why)
{
    unsigned unsuited = 0;
    *why = FM_E_UNSUPPORTED;
    for (int each = FM_LBM_VARIANT_COUNT - 1; each >= 0; each--)
        if (fm_lbm_check_suits(device, each, domain) != FM_OK)
            unsuited |= 1U << each;
    /* The first takes the least memory. */
    for (int each = FM_LBM_VARIANT_COUNT - 1; each >= 0; each--) {
        fm_status status = unsuited >> each & 1 ? FM_OK : fm_lbm_check_room(device, domain, each);
        unsuited |= (unsigned)(status != FM_OK) << each;
        *why = status != FM_OK ? status : *why;
    }
    return unsuited;
}

fm_status fm_lbm_check_fits(const fm_device *device, const fm_domain *domain)
{
    fm_status why;
    return unsuited_variants(device, domain, &why) + 1 == 1U << FM_LBM_VARIANT_COUNT ? why : FM_OK;
}

/* The tuner ranks the variants on the usual flow, and this one may rule some out. */
static fm_status choose_variant(fm_device *device, const fm_domain *domain, int *variant)
{
    double work = (double)fm_cell_count(domain) * (double)domain->expected_steps;
    fm_status verdict;
    unsigned ruled_out = unsuited_variants(device, domain, &verdict);
    for (;; ruled_out |= 1U << *variant) {
        fm_message reason = *fm_error();
        FM_TRY(fm_choose_variant(device, fm_lbm_job_for(domain), work, ruled_out, variant));
        if (ruled_out >> *variant & 1)
            return FM_FAIL(verdict, "%s", reason.text);
        verdict = check_variant(device, *variant, domain);
        if (!fm_rules_out_variant(verdict))
            return verdict;
        if (!fm_is_beyond_device(verdict))
            fm_warn("lbm goes on without variant '%s', which has failed: %s",
                    fm_lbm_variant_of(domain, *variant)->name, fm_error()->text);
    }
}

static fm_status start(fm_device *device, fm_lbm **lbm, const fm_domain *domain)
{
    const fm_job *job = fm_lbm_job_for(domain);
    bool binding;
    int variant = fm_wanted_variant(device, job, &binding);
    fm_status status = variant < 0 ? FM_E_UNSUPPORTED : check_variant(device, variant, domain);
    if (fm_rules_out_variant(status) && !(binding && variant >= 0)) {
        FM_TRY(fm_want_variant(device, job, NULL, false));
        status = choose_variant(device, domain, &variant);
    }
    return status == FM_OK ? fm_lbm_create(device, lbm, domain, variant) : status;
}

fm_status fm_lbm_start(fm_device *device, fm_lbm **lbm, const fm_domain *domain)
{
    FM_TRY(fm_device_enter(device));
    return fm_device_leave(device, start(device, lbm, domain));
}

static fm_status take_obstacle(const fm_lbm_desc *desc, fm_domain *domain)
{
    const float *levels = desc->obstacle.data;
    size_t cells = fm_cell_count(domain);
    if (!levels && !desc->obstacle.bytes)
        return FM_OK;
    if (!levels || desc->obstacle.bytes != cells * sizeof *levels)
        return FM_FAIL(FM_E_ARGUMENT, "the obstacle needs %zu floats, one for each cell", cells);
    FM_TRY(fm_domain_add_levels(domain));
    for (size_t i = 0; i < cells; i++) {
        if (!isfinite(levels[i]))
            return FM_FAIL(FM_E_ARGUMENT, "the obstacle's number %zu is not finite", i);
        domain->levels[i] = levels[i];
    }
    return FM_OK;
}

static fm_status take_triangles(fm_span triangles, fm_domain *domain)
{
    if (!triangles.data && !triangles.bytes)
        return FM_OK;
    if (!fm_is_3d(domain))
        return FM_FAIL(FM_E_ARGUMENT, "triangles need a grid with a depth");
    fm_mesh mesh = { 0 };
    fm_status status = fm_mesh_from_floats(triangles, &mesh);
    if (status == FM_OK)
        status = fm_mesh_mend(&mesh);
    if (status == FM_OK)
        status = fm_mesh_draw(&mesh, domain);
    fm_mesh_free(&mesh);
    return status;
}

static fm_status make(fm_device *device, fm_lbm **lbm, const fm_lbm_desc *theirs, fm_domain *domain)
{
    fm_lbm_desc desc;
    FM_TRY(fm_read_desc(&desc, sizeof desc, theirs));
    *domain = (fm_domain){ .viscosity = desc.viscosity,
                           .collision = desc.collision,
                           .half_storage = desc.half_storage != 0,
                           .smagorinsky = desc.smagorinsky,
                           .ramp_steps = desc.ramp_steps,
                           .expected_steps = desc.expected_steps };
    memcpy(domain->force, desc.force, sizeof desc.force);
    memcpy(domain->sides, desc.sides, sizeof desc.sides);
    FM_TRY(fm_domain_set_size(domain, (double[]){ desc.width, desc.height, desc.depth }));
    FM_TRY(fm_lbm_check_fits(device, domain));
    FM_TRY(take_obstacle(&desc, domain));
    FM_TRY(take_triangles(desc.triangles, domain));
    FM_TRY(fm_check_domain(domain));
    return start(device, lbm, domain);
}

fm_status fm_lbm_new(fm_device *device, fm_lbm **lbm, const fm_lbm_desc *desc)
{
    if (!lbm)
        return FM_E_ARGUMENT;
    *lbm = NULL;
    FM_TRY(fm_device_enter(device));
    fm_domain domain = { 0 };
    fm_status status = make(device, lbm, desc, &domain);
    fm_domain_free(&domain);
    return fm_device_leave(device, status);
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
    size_t bytes = fm_cell_count(&lbm->domain) * sizeof(float),
           of_vectors = bytes * (size_t)lbm->domain.dimensions;
    if (velocity.bytes != (velocity.data ? of_vectors : 0) ||
        density.bytes != (density.data ? bytes : 0))
        return FM_FAIL(FM_E_ARGUMENT,
                       "the velocity takes %zu bytes and the density %zu, not %zu and %zu",
                       of_vectors, bytes, velocity.bytes, density.bytes);
    return FM_OK;
}

fm_status fm_lbm_look(fm_lbm *lbm, fm_box box, float *velocity, float *density)
{
    FM_TRY(enter(lbm));
    bool is_a_point = true; /* and not worth a look at the whole grid */
    for (int axis = 0; axis < 3; axis++)
        is_a_point &= box.end[axis] - box.first[axis] <= 2;
    fm_status status = is_a_point && !lbm->diverged ? FM_OK : fm_lbm_check_sane(lbm);
    if (status == FM_OK)
        status = fm_lbm_read_box(lbm, box, velocity, density);
    return fm_device_leave(lbm->device, status);
}

fm_status fm_lbm_read(fm_lbm *lbm, fm_span velocity, fm_span density)
{
    FM_TRY(lbm ? fm_note_failure(lbm->device, check_spans(lbm, velocity, density)) : FM_E_ARGUMENT);
    FM_TRY(fm_lbm_look(lbm, fm_whole_box(&lbm->domain), velocity.data, density.data));
    for (size_t i = 0; i < density.bytes / sizeof(float); i++)
        ((float *)density.data)[i] += 1;
    return FM_OK;
}

static fm_status write_fields(fm_lbm *lbm, fm_span velocity, fm_span density)
{
    const float *u = velocity.data, *rho = density.data;
    FM_TRY(check_spans(lbm, velocity, density));
    for (size_t i = 0; i < fm_cell_count(&lbm->domain); i++) {
        float squares = 0;
        for (int axis = 0; u && axis < lbm->domain.dimensions; axis++, u++)
            squares += *u * *u;
        if (!(squares < 0.333F) || (rho && !(fabsf(rho[i] - 1) < 1)))
            return FM_FAIL(FM_E_RANGE,
                           "cell %zu needs a speed below 0.577 and a density between 0 and 2", i);
    }
    return fm_lbm_write_fields(lbm, velocity.data, rho);
}

fm_status fm_lbm_write(fm_lbm *lbm, fm_span velocity, fm_span density)
{
    FM_TRY(enter(lbm));
    return fm_device_leave(lbm->device, write_fields(lbm, velocity, density));
}

fm_status fm_lbm_loads(fm_lbm *lbm, const double about[3], double loads[FM_LOADS])
{
    FM_TRY(enter(lbm));
    FM_TRY(
        fm_device_leave(lbm->device, fm_lbm_measure_force(lbm, loads, about ? loads + 3 : NULL)));
    if (about)
        fm_move_moment(loads,
                       (double[]){ about[0], about[1], fm_is_3d(&lbm->domain) ? about[2] : 0 },
                       loads + 3);
    return FM_OK;
}

fm_status fm_lbm_force(fm_lbm *lbm, double force[])
{
    double loads[FM_LOADS];
    FM_TRY(force ? fm_lbm_loads(lbm, NULL, loads) : FM_E_ARGUMENT);
    memcpy(force, loads, (size_t)lbm->domain.dimensions * sizeof *force);
    return FM_OK;
}

fm_status fm_lbm_moment(fm_lbm *lbm, const double about[], double moment[3])
{
    double loads[FM_LOADS];
    FM_TRY(about && moment ? fm_lbm_loads(lbm, about, loads) : FM_E_ARGUMENT);
    memcpy(moment, loads + 3, 3 * sizeof *moment);
    return FM_OK;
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
    return lbm->layout->name;
}

typedef struct stream_of_cells {
    const fm_state_stream *stream;
    size_t numbers_each;
} stream_of_cells;

static fm_status pass_cells(void *user, float *cells, size_t first, size_t count)
{
    const stream_of_cells *s = user;
    (void)first;
    return s->stream->move(s->stream->user, cells, count * s->numbers_each);
}

static fm_status move_state(fm_lbm *lbm, const fm_state_stream *stream, bool with_outlets)
{
    stream_of_cells cells = { stream, fm_numbers_in_a_cell(&lbm->domain) };
    FM_TRY((stream->loads ? fm_lbm_load_state : fm_lbm_save_state)(lbm, pass_cells, &cells));
    struct {
        float memory[FM_LBM_SIDES][2], are_new;
    } outlets = { .are_new = stream->loads || lbm->outlets_are_new };
    _Static_assert(sizeof outlets == sizeof(float[FM_OUTLET_NUMBERS]), "it has no padding");
    if (!stream->loads)
        FM_TRY(fm_lbm_move_outlets(lbm, true, outlets.memory));
    if (with_outlets)
        FM_TRY(stream->move(stream->user, (float *)&outlets, FM_OUTLET_NUMBERS));
    lbm->outlets_are_new = outlets.are_new != 0;
    return stream->loads ? fm_lbm_move_outlets(lbm, false, outlets.memory) : FM_OK;
}

fm_status fm_lbm_move_state(fm_lbm *lbm, int64_t steps, const fm_state_stream *stream,
                            bool with_outlets)
{
    FM_TRY(enter(lbm));
    lbm->steps = steps;
    return fm_device_leave(lbm->device, move_state(lbm, stream, with_outlets));
}
