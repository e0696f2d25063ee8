// Passes on what scatter.vert read.

varying vec4 term;

void main() { FM_TARGET(0) = term; }
