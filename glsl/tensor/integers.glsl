// A random whole number from 0 to `largest`. A remainder would favour the small ones, so we draw from a
// power of two of `choices`, and draw again if it is too large. That happens less than half the time.

#if __VERSION__ >= 130
#define whole uint
#else
#define whole int
#endif

uniform whole largest;
uniform float choices;

const float IN_ONE_DRAW = 16777216.0;

void kernel()
{
    whole number;
    for (int attempt = 0; attempt < 64; attempt++) {
        number = whole(fm_random() * min(choices, IN_ONE_DRAW));
#if __VERSION__ >= 130
        if (choices > IN_ONE_DRAW)
            number += uint(fm_random() * choices / IN_ONE_DRAW) << 24;
#endif
        if (number <= largest)
            break;
    }
    drawn = number;
}
