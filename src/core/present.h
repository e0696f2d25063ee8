/* Drawing into the window, for a device whose context has one. */
#ifndef FM_CORE_PRESENT_H
#define FM_CORE_PRESENT_H

#include "core/pass.h"

/* Draws the pass's area, in a window of `size` pixels that stands in for its targets. */
fm_status fm_present(fm_device *device, fm_pass pass, const int size[2]);

#endif
