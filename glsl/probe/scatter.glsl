// Passes on what scatter.vert read.

varying vec4 term;

void main() { gl_FragColor = term; }
