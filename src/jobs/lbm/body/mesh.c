#include "jobs/lbm/body/mesh.h"

fm_status fm_mesh_add(fm_mesh *mesh, const fm_triangle *triangle)
{
    fm_triangle *triangles =
        fm_grow(mesh->triangles, mesh->count + 1, &mesh->room, sizeof *triangle);
    if (!triangles)
        return FM_OUT_OF_MEMORY();
    mesh->triangles = triangles;
    triangles[mesh->count++] = *triangle;
    return FM_OK;
}

fm_status fm_mesh_from_floats(fm_span floats, fm_mesh *mesh)
{
    const float *number = floats.data;
    if (!number || !floats.bytes || floats.bytes % sizeof(float[9]))
        return FM_FAIL(FM_E_ARGUMENT, "a body needs triangles, and nine floats for each");
    for (size_t i = 0; i < floats.bytes / sizeof(float[9]); i++) {
        fm_triangle triangle;
        for (int j = 0; j < 9; j++, number++) {
            if (!isfinite(*number))
                return FM_FAIL(FM_E_ARGUMENT, "triangle %zu has a number that is not finite", i);
            triangle.corners[j / 3][j % 3] = (double)*number;
        }
        FM_TRY(fm_mesh_add(mesh, &triangle));
    }
    return FM_OK;
}

fm_bounds fm_no_bounds(void)
{
    return (fm_bounds){ { HUGE_VAL, HUGE_VAL, HUGE_VAL }, { -HUGE_VAL, -HUGE_VAL, -HUGE_VAL } };
}

void fm_bounds_add(fm_bounds *bounds, const double point[3])
{
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = FM_MIN(bounds->low[axis], point[axis]);
        bounds->high[axis] = FM_MAX(bounds->high[axis], point[axis]);
    }
}

/* Exporters leave triangles with no area about, even at the origin of a model that is far from it.
 */
fm_bounds fm_mesh_bounds(const fm_mesh *mesh)
{
    fm_bounds bounds = fm_no_bounds();
    for (size_t i = 0; i < mesh->count; i++) {
        double normal[3];
        fm_triangle_normal(&mesh->triangles[i], normal);
        for (int corner = 0; corner < 3 && fm_length_of(normal) > 0; corner++)
            fm_bounds_add(&bounds, mesh->triangles[i].corners[corner]);
    }
    return bounds;
}

double fm_longest_side(fm_bounds b)
{
    return fmax(b.high[0] - b.low[0], fmax(b.high[1] - b.low[1], b.high[2] - b.low[2]));
}

void fm_triangle_normal(const fm_triangle *triangle, double normal[3])
{
    const double *p = triangle->corners[0], *q = triangle->corners[1], *r = triangle->corners[2];
    for (int axis = 0; axis < 3; axis++) {
        int a = (axis + 1) % 3, b = (axis + 2) % 3;
        normal[axis] = (q[a] - p[a]) * (r[b] - p[b]) - (q[b] - p[b]) * (r[a] - p[a]);
    }
}

void fm_mesh_free(fm_mesh *mesh)
{
    free(mesh->triangles);
    free(mesh->open_edges);
    *mesh = (fm_mesh){ 0 };
}
