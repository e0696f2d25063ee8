// Gray and Scott's reaction: v turns u into more v, while both spread,
// u is fed in and v dies away. A few drops of v grow into coral.
// For spots, set feed to 0.035 and kill to 0.065.
//
// fragmill run gray-scott.glsl --shape 256,256 --in u --in v --edge u=wrap --edge v=wrap --feed next_u=u --feed next_v=v --steps 4000 --frames 1000 --out next_u=coral.png --out next_v

uniform float feed = 0.055, kill = 0.062;

#define AROUND(near) (near(-1, 0) + near(1, 0) + near(0, -1) + near(0, 1))

void kernel()
{
    if (fm_step == 0) {
        float from_centre = length(mod(vec2(thread.xy), 85.0) - 42.0);
        bool is_drop = from_centre < 5.0 + 4.0 * fm_random();
        next_u = is_drop ? 0.5 : 1.0;
        next_v = is_drop ? 0.25 : 0.0;
        return;
    }
    float reaction = u() * v() * v();
    float spread_u = 0.2 * (AROUND(u_near) - 4.0 * u());
    float spread_v = 0.1 * (AROUND(v_near) - 4.0 * v());
    next_u = u() + spread_u - reaction + feed * (1.0 - u());
    next_v = v() + spread_v + reaction - (feed + kill) * v();
}
