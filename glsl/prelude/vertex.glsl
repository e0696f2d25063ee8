// Comes before every vertex shader, so that each can use the words of GLSL 1.10.

#include "prelude/high_precision.glsl"

#if __VERSION__ >= 130
#define attribute in
#define varying out
#define texture2D texture
#endif
