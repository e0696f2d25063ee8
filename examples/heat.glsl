// Heat spreads over a plate: each step moves a cell toward the mean of its
// four neighbours. With the edge rule clamp the plate is insulated; try
// zero or wrap too.
//
// fragmill run heat.glsl --in now=plate.npy --edge now=clamp --steps 100 --feed next=now --out next=later.npy

uniform float rate = 0.2; // stable up to 0.25

void kernel()
{
    float around = now_near(-1, 0) + now_near(1, 0) + now_near(0, -1) + now_near(0, 1);
    next = now() + rate * (around - 4.0 * now());
}
