#include "lang/functions.h"

#include <math.h>
#include <string.h>

static double inversesqrt(double x)
{
    return 1 / sqrt(x);
}

static double divide(double x, double y)
{
    return x / y;
}

/* With the divisor's sign, as in NumPy. */
static double floored_mod(double x, double y)
{
    double rest = fmod(x, y);
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : copysign(rest, y);
}

#define ANY -HUGE_VAL, HUGE_VAL
#define POSITIVE 0, HUGE_VAL

const fm_function fm_functions[] = { { "sqrt", 8, sqrt, NULL, POSITIVE },
                                     { "inversesqrt", 9, inversesqrt, NULL, POSITIVE },
                                     { "exp", 24, exp, NULL, ANY },
                                     { "exp2", 24, exp2, NULL, ANY },
                                     { "log", 30, log, NULL, POSITIVE },
                                     { "log2", 30, log2, NULL, POSITIVE },
                                     { "sin", 30, sin, NULL, ANY },
                                     { "cos", 30, cos, NULL, ANY },
                                     { "asin", 40, asin, NULL, -1, 1 },
                                     { "acos", 40, acos, NULL, -1, 1 },
                                     { "atan", 30, atan, NULL, ANY },

                                     { "tan", 50, tan, NULL, ANY },
                                     { "sinh", 50, sinh, NULL, ANY },
                                     { "cosh", 30, cosh, NULL, ANY },
                                     { "tanh", 40, tanh, NULL, ANY },
                                     { "asinh", 50, asinh, NULL, ANY },
                                     { "acosh", 50, acosh, NULL, 1, HUGE_VAL },
                                     { "atanh", 45, atanh, NULL, -1, 1 },
                                     { "log1p", 40, log1p, NULL, -1, HUGE_VAL },
                                     { "expm1", 35, expm1, NULL, ANY },
                                     { "erf", 40, erf, NULL, ANY },
                                     { "atan2", 35, NULL, atan2 },
                                     { "pow", 50, NULL, pow },
                                     { "remainder", 40, NULL, floored_mod },
                                     { "divide", 25, NULL, divide },

                                     { "sealed", 1 },
                                     { "draw", 200 },
                                     { "ext_add", 30 },
                                     { "ext_sub", 30 },
                                     { "ext_mul", 35 },
                                     { "ext_div", 55 },
                                     { "ext_sqrt", 45 },
                                     { 0 } };

const fm_function *fm_find_function(const char *name)
{
    const fm_function *function = fm_functions;
    while (function->name && strcmp(function->name, name) != 0)
        function++;
    return function->name ? function : NULL;
}
