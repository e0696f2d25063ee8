// Unless told otherwise, ES may compute with 11 bits, and fetch with 8.

#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2D;
#if __VERSION__ >= 300
precision highp usampler2D;
precision highp sampler2DArray;
precision highp usampler2DArray;
#endif
#endif
