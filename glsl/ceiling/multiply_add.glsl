// Nothing but multiply-adds: the most arithmetic that a fragment shader can do on this device.
// Twelve sums advance side by side, so that the pipeline need not wait for any one of them.
//
// A GPU is fastest when they are independent. llvmpipe's compiler would then finish one before it
// starts the next, so there they must feed each other. The benchmark tries both.

uniform vec2 line; // slope and offset, hidden from the compiler

#if FM_LOOPS
uniform int turns;
#else
const int turns = 1;
#endif

vec4 first, second, third;

void advance()
{
#if COUPLED
    vec4 next = second * line.x + third;
    second = third * line.x + first;
    third = first * line.x + second.gbra;
    first = next;
#else
    first = first * line.x + line.y;
    second = second * line.x + line.y;
    third = third * line.x + line.y;
#endif
}

void advance_4() { advance(); advance(); advance(); advance(); }
void advance_16() { advance_4(); advance_4(); advance_4(); advance_4(); }

void main()
{
    first = fm_pixel().x + vec4(0.0, 1.0, 2.0, 3.0);
    second = fm_pixel().y + vec4(0.0, 1.0, 2.0, 3.0);
    third = first + second;
    for (int turn = turns; turn > 0; turn--) {
        advance_16();
#if FM_LOOPS
        advance_16(); advance_16(); advance_16();
#endif
    }
    gl_FragColor = first + second + third;
}
