/* Transpose the square: the pixel at (x, y) should give the number at (y, x). */
#define SHADER                                                        \
    "uniform sampler2D numbers;\n"                                    \
    "void main() {\n"                                                 \
    "    gl_FragColor = texture2D(numbers, gl_FragCoord.yx / 4.0);\n" \
    "}\n"
#include "../listings/first.c" /* NOLINT(bugprone-suspicious-include) */
