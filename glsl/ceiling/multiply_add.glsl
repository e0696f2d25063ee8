// Nothing but multiply-adds: the most arithmetic that a fragment shader can do on this device.
// Several independent chains keep the pipeline full while each waits for its own last result.

uniform vec2 line; // slope and offset, hidden from the compiler

#if FM_LOOPS
uniform int turns;
#else
const int turns = 1;
#endif

vec4 first, second, third;

void advance()
{
    first = first * line.x + line.y;
    second = second * line.x + line.y;
    third = third * line.x + line.y;
}

void advance_4() { advance(); advance(); advance(); advance(); }
void advance_16() { advance_4(); advance_4(); advance_4(); advance_4(); }

void main()
{
    first = fm_pixel().x + vec4(0.0, 1.0, 2.0, 3.0);
    second = fm_pixel().y + vec4(0.0, 1.0, 2.0, 3.0);
    third = first + second;
    for (int turn = 0; turn < turns; turn++) {
        advance_16();
#if FM_LOOPS
        advance_16(); advance_16(); advance_16();
#endif
    }
    gl_FragColor = first + second + third;
}
