// Ends every batch of draws by adding one to a counter, which the host then reads. A batch that a
// GPU reset swallowed leaves the counter behind, even where the driver reports nothing.

uniform sampler2D counter;
uniform float period; // wraps the count while 17-bit floats still hold it

void main()
{
    vec4 count = fm_fetch(counter, vec2(0.5)) + 1.0;
    gl_FragColor = count.x < period ? count : vec4(0.0);
}
