/* A wing's section, as the points round its outline, with a chord of 1 and the nose at the origin.
 */
#ifndef FM_JOBS_LBM_BODY_AEROFOIL_H
#define FM_JOBS_LBM_BODY_AEROFOIL_H

#include "base/buffer.h"

enum {
    FM_MOST_POLYGON_POINTS = 2000
};

typedef struct fm_polygon {
    double points[FM_MOST_POLYGON_POINTS][2];
    size_t count;
} fm_polygon;

/* A .dat file, in Selig's form or Lednicer's. */
fm_status fm_aerofoil_parse(const fm_bytes *file, fm_polygon *section);

/* A four-digit one. */
void fm_naca_section(int code, fm_polygon *section);

#endif
