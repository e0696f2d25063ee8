/* A PNG file as an array of (H, W) or (H, W, channels), with numbers from 0 to 1. */
#ifndef FM_APP_FILES_PICTURE_ARRAY_H
#define FM_APP_FILES_PICTURE_ARRAY_H

#include "app/files/host_array.h"

bool fm_is_picture_file(const char *path);

/* *is_deep says whether it has 16 bits a sample. The caller frees the array, also after a failure.
 */
fm_status fm_load_picture(const char *path, fm_host_array *array, bool *is_deep);

fm_status fm_check_picture_shape(const char *path, const fm_host_array *array);

/* *clipped counts the numbers that lay outside 0 to 1, or were NaN. */
fm_status fm_save_picture(const char *path, const fm_host_array *array, bool is_deep,
                          size_t *clipped);

#endif
