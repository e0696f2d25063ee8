// Sends each body to its dot in a live picture, straight from the texture that the leapfrog wrote.

attribute float fm_point;
uniform float fm_first_point;

uniform sampler2D bodies;
uniform vec2 bodies_texel;
uniform vec3 across, upward; // the picture's axes, over its half-width

void main()
{
    float along = (fm_first_point + fm_point + 0.5) * bodies_texel.x;
    vec3 position = texture2D(bodies, vec2(fract(along), (floor(along) + 0.5) * bodies_texel.y)).xyz;
    gl_Position = vec4(dot(position, across), dot(position, upward), 0.0, 1.0);
    gl_PointSize = 1.0;
}
