/* fragmill: computing with OpenGL fragment shaders. docs/c-api.md is the manual.
 *
 *     fm_device *gpu;
 *     if (fm_open(&gpu, NULL) != FM_OK ||
 *         fm_sgemm(gpu, FM_ROW_MAJOR, FM_NO_TRANS, FM_NO_TRANS, m, n, k,
 *                  1, a, k, b, n, 0, c, n) != FM_OK)
 *         fprintf(stderr, "%s\n", fm_last_error(gpu));
 *     fm_close(&gpu);
 */
#ifndef FRAGMILL_H
#define FRAGMILL_H

#include <fragmill/array.h>
#include <fragmill/base.h>
#include <fragmill/device.h>
#include <fragmill/fft.h>
#include <fragmill/kernel.h>
#include <fragmill/lbm.h>
#include <fragmill/matmul.h>
#include <fragmill/nbody.h>
#include <fragmill/pic.h>
#include <fragmill/primitives.h>
#include <fragmill/tensor.h>

#endif
