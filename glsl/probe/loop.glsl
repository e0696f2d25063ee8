// Counts the turns that a loop really makes. Some chips leave after 255 and llvmpipe after 65535,
// all without a word; others cannot compile a loop whose length is unknown.

uniform int turns;

void main()
{
    float made = 0.0;
    FM_REPEAT(turns)
        made += 1.0;
    FM_WRITE(0, vec4(made));
}
