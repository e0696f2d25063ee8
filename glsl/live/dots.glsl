// Each body counts as one, and blending adds up those that share a dot.

void main() { FM_TARGET(0) = vec4(1.0); }
