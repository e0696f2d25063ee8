/* What the primitives share. These calls belong between fm_device_enter and fm_device_leave. */
#ifndef FM_ARRAY_PRIMITIVES_PRIMITIVES_H
#define FM_ARRAY_PRIMITIVES_PRIMITIVES_H

#include <fragmill/primitives.h>

#include "array/array.h"
#include "device/pass.h"
#include "device/tuner.h"

/* That it takes to number so many things. */
static inline int fm_bits_for(size_t count)
{
    int bits = 0;
    while ((size_t)1 << bits < count)
        bits++;
    return bits;
}

/* Whether elements of this type are compared as uint keys. */
bool fm_has_keys(const fm_device *device, fm_type type);

/* A shader that includes glsl/prelude/element.glsl, with up to five defines of its own. */
fm_status fm_element_program(fm_device *device, const char *file, fm_type type, bool writes_words,
                             const fm_define *defines, fm_program **program);

/* Fills the first two uniforms with what is_element needs, for a tile or else a full texture. */
void fm_describe_tile(fm_pass *pass, const fm_array *array, size_t tile);
enum {
    FM_ELEMENT_UNIFORMS = 4
};
void fm_describe_texture(fm_pass *pass, const fm_texture *texture);

fm_status fm_draw_whole(fm_device *device, fm_pass *pass, const fm_texture *target);

/* One texel's first channel as a number. */
fm_status fm_read_element(fm_device *device, const fm_texture *texture, fm_type type, int x, int y,
                          double *value);

/* These compile all that the work needs. */
fm_status fm_reduce_compile(fm_device *device, fm_type type, fm_reduction reduction,
                            fm_program *programs[2]);
fm_status fm_overflow_compile(fm_device *device, fm_type type, fm_program **program);
fm_status fm_scan_compile(fm_device *device, fm_type type, fm_program *programs[3]);
fm_status fm_sort_compile(fm_device *device, fm_type type);
fm_status fm_bitonic_compile(fm_device *device, fm_type type, fm_program *programs[6]);
fm_status fm_blur_compile(fm_device *device);

fm_status fm_reduce_array(const fm_array *array, fm_reduction reduction, fm_reduced *result);
fm_status fm_scan_array(const fm_array *array, fm_array *sums);
fm_status fm_sort_array(const fm_array *array, fm_array *sorted);
fm_status fm_bitonic_sort(const fm_array *array, fm_array *sorted);
fm_status fm_blur_array(const fm_array *image, fm_array *blurred, double sigma);

#endif
