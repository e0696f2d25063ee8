// Each body counts as one, and blending adds up those that share a dot.

void main() { gl_FragColor = vec4(1.0); }
