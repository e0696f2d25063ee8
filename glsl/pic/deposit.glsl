// A point covers one texel, which keeps a sum for each corner of its cell. collect.glsl sorts them out.

#include "pic/cell.glsl"

varying vec2 within;

void main() { FM_TARGET(0) = weights_of(within); }
