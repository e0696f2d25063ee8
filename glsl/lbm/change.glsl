// The convergence test: the squares of the velocity's change and of the velocity, ready for summing.

uniform sampler2D now, earlier;
uniform vec2 now_texel;

void main()
{
    vec2 at = fm_pixel() * now_texel;
    vec3 velocity = fm_numbers(now, at).xyz, change = velocity - fm_numbers(earlier, at).xyz;
    FM_WRITE(0, vec4(dot(change, change), dot(velocity, velocity), 0.0, 0.0));
}
