// A complex float-float number is a mat2: the high parts (real, imaginary), and then the low. It fills a texel.

#include "prelude/extended.glsl"

#define FM_PAIR mat2
#define FM_REAL vec2
#include "prelude/extended.glsl"

mat2 from_texel(vec4 texel) { return mat2(texel.xy, texel.zw); }
vec4 to_texel(mat2 a) { return vec4(a[0], a[1]); }

mat2 plus(mat2 a, mat2 b) { return fm_accumulate(a, b); }
mat2 minus(mat2 a, mat2 b) { return fm_accumulate(a, -b); }
mat2 conjugate(mat2 a) { return mat2(a[0].x, -a[0].y, a[1].x, -a[1].y); }
mat2 times_i(mat2 a) { return mat2(-a[0].y, a[0].x, -a[1].y, a[1].x); }

// These two are not tidy, so they belong in a sum.
mat2 times_real_part(mat2 a, mat2 b) { return fm_loose_product(a, mat2(b[0].xx, b[1].xx)); }
mat2 times_imaginary_part(mat2 a, mat2 b) { return times_i(fm_loose_product(a, mat2(b[0].yy, b[1].yy))); }

mat2 times(mat2 a, mat2 b) { return plus(times_real_part(a, b), times_imaginary_part(a, b)); }
