// A point covers one texel, which keeps a sum for each corner of its cell. collect.glsl sorts them out.

#include "pic/cell.glsl"

varying vec2 within;

void main() { gl_FragColor = weights_of(within); }
