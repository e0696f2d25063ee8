// Nothing but multiply-adds: the most arithmetic that a fragment shader can do on this device.
// Twelve sums advance side by side, so that the pipeline need not wait for any one of them. They
// feed each other, or a compiler would be free to finish one before it starts the next.

uniform float factor; // hidden from the compiler

#if FM_LOOPS
uniform int turns;
#else
const int turns = 1;
#endif

vec4 first, second, third;

void advance()
{
    vec4 next = second * factor + third;
    second = third * factor + first;
    third = first * factor + second.gbra;
    first = next;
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
