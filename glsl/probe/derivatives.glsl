// A driver may take one derivative for a whole 2 x 2 quad. The slopes of x y differ within it, so they tell.

void main()
{
    vec2 pixel = floor(fm_pixel());
    float product = pixel.x * pixel.y;
    FM_WRITE(0, vec4(vec2(dFdy(product), dFdx(product)) == pixel ? 1.0 : 0.0));
}
