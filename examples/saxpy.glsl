// fragmill run saxpy.glsl --in x=x.npy --in y=y.npy --set alpha=2 --out z=z.npy

uniform float alpha;

void kernel() { z = alpha * x() + y(); }
