/* NumPy's .npy format, versions 1 to 3. */
#ifndef FM_APP_FILES_NPY_H
#define FM_APP_FILES_NPY_H

#include <stdio.h>

#include "app/files/host_array.h"

/* The caller frees `array`, also after a failure. */
fm_status fm_npy_read(FILE *file, fm_working_type working, fm_host_array *array);

/* Trouble shows in ferror(file). */
void fm_npy_write(FILE *file, const fm_host_array *array);

#endif
