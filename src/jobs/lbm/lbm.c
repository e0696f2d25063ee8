/* The public calls. */
#include <string.h>

#include "jobs/lbm/body/mesh.h"
#include "jobs/lbm/job.h"

fm_status fm_lbm_start(fm_device *device, fm_lbm **lbm, const fm_domain *domain)
{
    FM_TRY(fm_device_enter(device));
    return fm_device_leave(device, fm_lbm_choose_and_create(device, lbm, domain));
}

static fm_status take_obstacle(const fm_lbm_3d_desc *desc, fm_domain *domain)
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
    fm_mesh mesh = { 0 };
    fm_status status = fm_mesh_from_floats(triangles, &mesh);
    if (status == FM_OK)
        status = fm_mesh_mend(&mesh);
    if (status == FM_OK)
        status = fm_mesh_draw(&mesh, domain);
    fm_mesh_free(&mesh);
    return status;
}

/* A depth of 0 makes a plane. */
static fm_status make(fm_device *device, fm_lbm **lbm, const fm_lbm_3d_desc *desc)
{
    fm_domain domain = { .viscosity = desc->viscosity,
                         .collision = desc->collision,
                         .half_storage = desc->half_storage != 0,
                         .smagorinsky = desc->smagorinsky,
                         .ramp_steps = desc->ramp_steps,
                         .expected_steps = desc->expected_steps };
    memcpy(domain.force, desc->force, sizeof desc->force);
    memcpy(domain.sides, desc->sides, sizeof desc->sides);
    FM_TRY(fm_domain_set_size(&domain, (double[]){ desc->width, desc->height, desc->depth }));
    FM_TRY(fm_lbm_check_fits(device, &domain));
    fm_status status = take_obstacle(desc, &domain);
    if (status == FM_OK)
        status = take_triangles(desc->triangles, &domain);
    if (status == FM_OK)
        status = fm_check_domain(&domain);
    if (status == FM_OK)
        status = fm_lbm_choose_and_create(device, lbm, &domain);
    fm_domain_free(&domain);
    return status;
}

static fm_status make_plane(fm_device *device, fm_lbm **lbm, const fm_lbm_desc *theirs)
{
    fm_lbm_desc d;
    FM_TRY(fm_read_desc(&d, sizeof d, theirs));
    fm_lbm_3d_desc desc = { sizeof desc,    d.width,
                            d.height,       0,
                            d.viscosity,    .force = { d.force[0], d.force[1] },
                            d.obstacle,     .collision = d.collision,
                            d.half_storage, d.smagorinsky,
                            d.ramp_steps,   d.expected_steps };
    for (size_t i = 0; i < FM_COUNT(d.sides); i++) {
        const fm_lbm_side *side = &d.sides[i];
        desc.sides[i] = (fm_lbm_3d_side){
            side->type, side->parabolic, { side->velocity[0], side->velocity[1] }, side->pressure
        };
    }
    return make(device, lbm, &desc);
}

static fm_status make_volume(fm_device *device, fm_lbm **lbm, const fm_lbm_3d_desc *theirs)
{
    fm_lbm_3d_desc desc;
    FM_TRY(fm_read_desc(&desc, sizeof desc, theirs));
    return desc.depth ? make(device, lbm, &desc) : FM_FAIL(FM_E_ARGUMENT, "a volume needs a depth");
}

static fm_status enter_to_make(fm_device *device, fm_lbm **lbm)
{
    if (!lbm)
        return FM_E_ARGUMENT;
    *lbm = NULL;
    return fm_device_enter(device);
}

fm_status fm_lbm_new(fm_device *device, fm_lbm **lbm, const fm_lbm_desc *desc)
{
    FM_TRY(enter_to_make(device, lbm));
    return fm_device_leave(device, make_plane(device, lbm, desc));
}

fm_status fm_lbm_3d_new(fm_device *device, fm_lbm **lbm, const fm_lbm_3d_desc *desc)
{
    FM_TRY(enter_to_make(device, lbm));
    return fm_device_leave(device, make_volume(device, lbm, desc));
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

fm_status fm_lbm_force(fm_lbm *lbm, double force[2])
{
    double loads[FM_LOADS];
    FM_TRY(force ? fm_lbm_loads(lbm, NULL, loads) : FM_E_ARGUMENT);
    memcpy(force, loads, 2 * sizeof *force);
    return FM_OK;
}

fm_status fm_lbm_force_and_moment(fm_lbm *lbm, const double about[3], double force[3],
                                  double moment[3])
{
    double loads[FM_LOADS];
    FM_TRY(about && force && moment ? fm_lbm_loads(lbm, about, loads) : FM_E_ARGUMENT);
    memcpy(force, loads, 3 * sizeof *force);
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
    } outlets = { .are_new = stream->loads || lbm->outlets_are_new ? 1.0F : 0.0F };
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
