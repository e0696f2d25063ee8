// How many iterations each point takes to escape from the Mandelbrot set.
// To zoom in, set centre to -0.7436,0.1318, height to 0.002 and most to 5000.
//
// fragmill run mandelbrot.glsl --shape 400,600 --out turns=turns.npy --out shade=mandelbrot.png

uniform vec2 centre = vec2(-0.5, 0.0);
uniform float height = 2.4;
uniform int most = 200;

void kernel()
{
    vec2 c = centre + (vec2(thread.xy) + 0.5 - 0.5 * vec2(threads.xy)) * (height / float(threads.y));
    vec2 z = vec2(0.0);
    int count = 0;
    while (count < most && dot(z, z) <= 4.0) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        count++;
    }
    turns = count;
    shade = count < most ? log(turns) / log(float(most)) : 0.0;
}
