// Pi by Monte Carlo. Each thread throws darts at a square, and counts those within a quarter circle.
// `fragmill reduce sum pi.npy` then gives about three decimals. Another --seed gives other darts.
//
// fragmill run pi.glsl --shape 10000 --out share=pi.npy

uniform int darts = 1000;

void kernel()
{
    int hits = 0;
    for (int i = 0; i < darts; i++) {
        vec2 dart = vec2(fm_random(), fm_random());
        if (dot(dart, dart) < 1.0)
            hits++;
    }
    share = 4.0 * hits / darts / threads.x;
}
