/* Add to each number the one on its right. In the last column, the texture wraps around. */
#define SHADER                                                                   \
    "uniform sampler2D numbers;\n"                                               \
    "void main() {\n"                                                            \
    "    vec2 here = gl_FragCoord.xy / 4.0, right = here + vec2(0.25, 0.0);\n"   \
    "    gl_FragColor = texture2D(numbers, here) + texture2D(numbers, right);\n" \
    "}\n"
#include "../listings/first.c" /* NOLINT(bugprone-suspicious-include) */
