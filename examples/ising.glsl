// The Ising model of a magnet, with 1 for a spin that points up and 0 for
// down. Below a temperature of 2.269, domains grow until one takes over.
// Neighbours must not flip at once, so each step tries one colour of a
// chessboard, whose sides must be even.
//
// fragmill run ising.glsl --shape 256,256 --in up --edge up=wrap --feed next=up --steps 200 --out next=spins.png

uniform float temperature = 2.0;
uniform float start_up = 0.5; // the share of the spins

void kernel()
{
    float chance = fm_random();
    if (fm_step == 0) {
        next = float(chance < start_up);
        return;
    }
    float spin = 2.0 * up() - 1.0;
    float around = 2.0 * (up_near(-1, 0) + up_near(1, 0) + up_near(0, -1) + up_near(0, 1)) - 4.0;
    bool is_my_turn = (thread.x + thread.y) % 2 == fm_step % 2;
    bool flips = is_my_turn && chance < exp(-2.0 * spin * around / temperature); // Metropolis's rule
    next = flips ? 1.0 - up() : up();
}
