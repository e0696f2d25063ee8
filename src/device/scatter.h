/* Scatter: a vertex shader sends each point to a texel of its choosing, and blending adds it there.
 * Points arrive in the order of their numbers, so the sums round the same way each time. */
#ifndef FM_DEVICE_SCATTER_H
#define FM_DEVICE_SCATTER_H

#include "device/pass.h"

/* FM_E_UNSUPPORTED unless vertex shaders read float textures, and blending keeps all of float32. */
fm_status fm_check_scatter(fm_device *device);

/* Draws points 0 to count - 1, of at most 2^24, in place of the pass's area. A point's number is
 * the attribute fm_point plus the uniform fm_first_point. */
fm_status fm_scatter(fm_device *device, const fm_pass *pass, int count);

#endif
