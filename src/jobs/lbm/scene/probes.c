/* The velocity and the pressure at points, interpolated among the fluid cells around each. */
#include "jobs/lbm/scene/scene.h"

static fm_box cells_around(const fm_domain *domain, const double point[3])
{
    fm_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.first[axis] = (int)fmax(0, fmin(domain->size[axis] - 2, floor(point[axis] - 0.5)));
        box.end[axis] = FM_MIN(box.first[axis] + 2, domain->size[axis]);
    }
    return box;
}

static double weight_of(const fm_domain *domain, const double point[3], const int at[3])
{
    double weight = 1;
    for (int axis = 0; axis < 3; axis++)
        weight *= 1 - fabs(fmin(domain->size[axis] - 1, fmax(0, point[axis] - 0.5)) - at[axis]);
    return weight;
}

fm_status fm_flow_add_probe(fm_flow *flow, const double point[3])
{
    const fm_domain *domain = &flow->scene.domain;
    double *probe = flow->probes[flow->probe_count], fluid = 0;
    for (int axis = 0; axis < domain->dimensions; axis++) {
        probe[axis] = point[axis] / flow->scene.dx;
        if (!(probe[axis] >= 0 && probe[axis] <= domain->size[axis] * (1 + 1e-9)))
            return FM_FAIL(FM_E_ARGUMENT, "it is outside the domain, whose %c runs from 0 to %.6g",
                           'x' + axis, domain->size[axis] * flow->scene.dx);
    }
    fm_box box = cells_around(domain, probe);
    FM_EACH_CELL (at, box)
        fluid += fm_is_solid(domain, at) ? 0 : weight_of(domain, probe, at);
    if (fluid == 0)
        return FM_FAIL(FM_E_ARGUMENT, "it is inside the obstacle");
    flow->readings.width = FM_PROBE_NUMBERS * (size_t)++flow->probe_count;
    return FM_OK;
}

/* A solid cell has a velocity, of 0, but no pressure. */
static fm_status read_probe(fm_flow *flow, const double probe[3], double reading[FM_PROBE_NUMBERS])
{
    const fm_domain *domain = &flow->scene.domain;
    fm_box box = cells_around(domain, probe);
    float velocities[8 * 3], densities[8];
    const float *velocity = velocities, *density = densities;
    double fluid = 0;
    FM_TRY(fm_lbm_look(flow->lbm, box, velocities, densities));
    FM_EACH_CELL (at, box) {
        double weight = weight_of(domain, probe, at);
        for (int axis = 0; axis < domain->dimensions; axis++)
            reading[axis] += weight * (double)*velocity++;
        reading[3] += weight * (double)*density++ / 3;
        fluid += fm_is_solid(domain, at) ? 0 : weight;
    }
    reading[3] /= fluid > 0 ? fluid : 1;
    return FM_OK;
}

fm_status fm_flow_read_probes(fm_flow *flow)
{
    double row[FM_MOST_PROBES][FM_PROBE_NUMBERS] = { { 0 } };
    for (int i = 0; i < flow->probe_count; i++)
        FM_TRY(read_probe(flow, flow->probes[i], row[i]));
    return flow->probe_count ? fm_trace_add(&flow->readings, (const double *)row) : FM_OK;
}
