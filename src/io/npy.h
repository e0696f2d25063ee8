/* NumPy's .npy format, versions 1 to 3. */
#ifndef FM_IO_NPY_H
#define FM_IO_NPY_H

#include <stdio.h>

#include "io/host_array.h"

/* The caller frees `array`, also after a failure. */
fm_status fm_npy_read(FILE *file, fm_working_type working, fm_host_array *array, fm_error *error);

/* Trouble shows in ferror(file). */
void fm_npy_write(FILE *file, const fm_host_array *array);

#endif
