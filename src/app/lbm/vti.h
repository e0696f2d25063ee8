/* VTK's XML image data, for ParaView and VisIt: a point at each cell's centre. */
#ifndef FM_APP_LBM_VTI_H
#define FM_APP_LBM_VTI_H

#include "base/error.h"

typedef struct fm_vti_field {
    const char *name; /* NULL ends a list */
    int components;   /* 1, 3, or 2 for a vector that gets a z of 0 */
    const float *values;
} fm_vti_field;

fm_status fm_vti_save(const char *path, const int size[3], double spacing,
                      const fm_vti_field *fields);

#endif
