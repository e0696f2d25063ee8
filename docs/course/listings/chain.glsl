// Adds the same term again and again.

uniform float start, term;
uniform int count;

// A compiler may regroup a sum, and NVIDIA's would add several terms at once. It cannot see that this is 1.
uniform float one = 1.0;

void kernel()
{
    z = start;
    for (int i = 0; i < count; i++)
        z = z * one + term;
}
