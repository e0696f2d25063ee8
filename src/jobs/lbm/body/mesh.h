/* A body as the triangles of its surface, in no order and facing either way. */
#ifndef FM_JOBS_LBM_BODY_MESH_H
#define FM_JOBS_LBM_BODY_MESH_H

#include "base/buffer.h"
#include "jobs/lbm/domain.h"

typedef struct fm_triangle {
    double corners[3][3];
} fm_triangle;

typedef struct fm_mesh {
    fm_triangle *triangles;
    size_t count, room;

    /* fm_mesh_mend finds these. */
    size_t *open_edges; /* each is 3 x its triangle + the corner that it starts from */
    size_t open_edge_count;
    int holes_closed, holes_left;
} fm_mesh;

typedef struct fm_bounds {
    double low[3], high[3];
} fm_bounds;

/* mesh.c. The caller frees a mesh, also after a failure. */
fm_status fm_mesh_add(fm_mesh *mesh, const fm_triangle *triangle);
fm_status fm_mesh_from_floats(fm_span floats, fm_mesh *mesh);
fm_bounds fm_no_bounds(void);
void fm_bounds_add(fm_bounds *bounds, const double point[3]);
fm_bounds fm_mesh_bounds(const fm_mesh *mesh);
double fm_longest_side(fm_bounds bounds);
void fm_triangle_normal(const fm_triangle *triangle, double normal[3]); /* twice its area long */
void fm_mesh_free(fm_mesh *mesh);

/* stl.c: binary or ASCII. */
fm_status fm_stl_parse(const fm_bytes *file, fm_mesh *mesh);

/* holes.c: closes the small ones, as scanners leave them. */
fm_status fm_mesh_mend(fm_mesh *mesh);

/* fill.c: adds it to the obstacle. All that the outside cannot reach is solid. */
fm_status fm_mesh_draw(const fm_mesh *mesh, fm_domain *domain);

#endif
