/* PNG files, as their samples are stored, with no correction for gamma or alpha. */
#ifndef FM_APP_FILES_PNG_H
#define FM_APP_FILES_PNG_H

#include "picture/image.h"

/* Unless it is wanted as 8-bit RGBA, a palette or fewer than 8 bits comes as 8-bit colour or grey.
 * The caller frees the pixels, also after a failure. */
fm_status fm_png_load(const char *path, bool as_rgba, fm_image *image);
/* It frees the pixels. With any `status` but FM_OK, it passes that on and saves nothing. */
fm_status fm_png_save(const char *path, fm_status status, fm_image *image);

#endif
