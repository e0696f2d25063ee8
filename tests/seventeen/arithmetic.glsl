// 17-bit arithmetic for the type T, whose bits are a U. rewrite.py repeats this for each size.

T limit(U bits, U kept)
{
    T size = uintBitsToFloat(min(kept & 0x7FFFFF80u, U(0x5F7FFF80u)));
    return uintBitsToFloat(floatBitsToUint(size * step(T(exp2(-62.0)), size)) | bits & 0x80000000u);
}
T chop(T x) { U bits = floatBitsToUint(x); return limit(bits, bits); }
T cut(T x)
{
    U bits = floatBitsToUint(x), size = min(bits & 0x7FFFFFFFu, U(0x7F000000u));
    return limit(bits, NEAREST ? size + 63u + (size >> 7 & 1u) : size);
}
I cut(I x) { return I(cut(T(x))); }

T reciprocal(T x) { return cut(1.0 / x); }
T reciprocal(I x) { return reciprocal(T(x)); }
T cut_floor(T x) { return x - cut(fract(x)); }
float cut_dot(T a, T b) { return total(cut(a * b)); }
float cut_length(T a) { return sqrt(cut(cut_dot(a, a))); }
T cut_mix(T a, T b, T share) { return cut(a * cut(1.0 - share)) + cut(b * share); }
