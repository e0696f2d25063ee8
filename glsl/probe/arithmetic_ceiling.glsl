// Nothing but multiply-adds: the most arithmetic that a fragment shader can do on this device.
// Twelve sums advance side by side, so that the pipeline need not wait for any one of them.
//
// A GPU is fastest when they are independent. llvmpipe's compiler would then finish one before it
// starts the next, so there they must feed each other. The benchmark tries both.

uniform float slope, offset; // hidden from the compiler

#if FM_LOOPS
uniform int turns;
#else
const int turns = 1;
#endif

vec4 first, second, third;

void advance()
{
#if COUPLED
    vec4 next = second * slope + third;
    second = third * slope + first;
    third = first * slope + second.gbra;
    first = next;
#else
    first = first * slope + offset;
    second = second * slope + offset;
    third = third * slope + offset;
#endif
}

void advance_4() { advance(); advance(); advance(); advance(); }
void advance_16() { advance_4(); advance_4(); advance_4(); advance_4(); }

void main()
{
    first = fm_pixel().x + vec4(0.0, 1.0, 2.0, 3.0);
    second = fm_pixel().y + vec4(0.0, 1.0, 2.0, 3.0);
    third = first + second;
    FM_REPEAT(turns) {
        advance_16();
#if FM_LOOPS
        advance_16(); advance_16(); advance_16();
#endif
    }
    FM_TARGET(0) = first + second + third;
}
