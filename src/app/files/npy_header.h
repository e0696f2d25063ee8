/* The Python dictionary at the top of a .npy file. */
#ifndef FM_APP_FILES_NPY_HEADER_H
#define FM_APP_FILES_NPY_HEADER_H

#include "app/files/host_array.h"

typedef struct fm_npy_header {
    char kind;                /* f, i, u or b */
    size_t item_bytes, parts; /* a complex number is two items */
    bool big_endian, fortran_order;
    int ndim;
    size_t shape[FM_MAX_FILE_AXES];
} fm_npy_header;

fm_status fm_npy_parse_header(const char *text, fm_npy_header *header);

#endif
