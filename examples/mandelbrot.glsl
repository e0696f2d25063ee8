// How many turns each point takes to escape from the Mandelbrot set. Only outputs last from one turn
// of a fold to the next, so re and im are outputs too, which we do not save.
//
// fragmill run mandelbrot.glsl --shape 400,600 --fold 200 --out turns=turns.npy --out re --out im

uniform vec2 centre = vec2(-0.5, 0.0);
uniform float height = 2.4;

void fold(int k)
{
    vec2 c = centre + (vec2(thread.xy) + 0.5 - 0.5 * vec2(threads.xy)) * (height / float(threads.y));
    if (re * re + im * im <= 4.0) {
        float next_re = re * re - im * im + c.x;
        im = 2.0 * re * im + c.y;
        re = next_re;
        turns += 1.0;
    }
}
