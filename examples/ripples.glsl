// Waves from two sources, which interfere. Each thread finds its own place
// in `thread`, and writes one element of z. Change anything.
//
// fragmill run ripples.glsl --shape 300,400 --steps 100 --frames 20 --out z=ripples.npy

uniform float wavelength = 30.0;
uniform float apart = 50.0;

float wave(vec2 from_source)
{
    return sin(6.2832 * length(from_source) / wavelength - 0.15 * fm_step);
}

void kernel()
{
    vec2 here = vec2(thread.xy) - 0.5 * vec2(threads.xy);
    z = wave(here - vec2(apart, 0.0)) + wave(here + vec2(apart, 0.0));
}
