// The edges in a colour photograph, by Sobel's filter. A picture is (rows,
// columns, channels), so thread.x is the channel. A grey one has no third
// axis: leave the last 0 out of AT.
//
// fragmill run sobel.glsl --in photo=photo.png --edge photo=reflect --out edges=edges.png

#define AT(down, right) photo_near(down, right, 0)

uniform float gain = 0.5;

void kernel()
{
    vec2 slope = vec2(0.0);
    for (int i = -1; i <= 1; i++) {
        float weight = i == 0 ? 2.0 : 1.0;
        slope += weight * vec2(AT(i, 1) - AT(i, -1), AT(1, i) - AT(-1, i));
    }
    bool is_alpha = threads.z > 1 && threads.x % 2 == 0 && thread.x == threads.x - 1;
    edges = is_alpha ? photo() : min(gain * length(slope), 1.0);
}
