// Ends every batch of draws by adding one to a counter, which the host then reads. A batch that a
// GPU reset swallowed leaves the counter behind, even where the driver reports nothing.

uniform sampler2D counter; // a byte, which every chip can draw to

void main()
{
    float count = floor(255.0 * fm_fetch(counter, vec2(0.5)).x + 1.5);
    FM_TARGET(0) = vec4(count < 256.0 ? count / 255.0 : 0.0);
}
