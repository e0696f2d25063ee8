"""Khronos's own front end judges the kernels that we read, and the shaders that we write."""
import random
import re
import subprocess

import numpy as np
import pytest

from lang.generator import Generator
from lang.test_accuracy import IN_ULPS

# What we declare for a kernel, as plain GLSL.
OURS = """float z, n; uniform ivec3 thread; uniform int thread_index; const ivec3 a_size = ivec3(4);
float a() { return 0.0; } float a(int i) { return 0.0; } float a_near(int i) { return 0.0; }
float b() { return 0.0; } float b(int i) { return 0.0; }
int fm_div(int i, int j) { return i; } int fm_mod(int i, int j) { return i; }
int fm_min(int i, int j) { return i; } int fm_abs(int i) { return i; }
"""
# Each is a kernel's body; what comes before a | goes outside the function.
CASES = """
float x = 1; x += 1u;
float x = 1.f + .5e1 + 2e-1F + 0x1F + 017;
float x = 1f;
float x = 1.0.0;
float x = 1e;
int i = 1.0;
int i = int(1.5), j = i++ + --i;
int i; i++++;
int i; (i) = 2; (i)++;
int i; (i, i) = 2;
int i; (true ? i : i) = 2;
bool p = 1;
bool p = !1.0;
bool p = true ^^ false; p = -p;
bool p = true < false;
bvec2 p = !bvec2(true);
bool p = vec2(1) < vec2(2);
bool p = vec2(1) == ivec2(1), q = mat2(1) != mat2(2);
if (1) z = 1.0;
if (true) int i = 1; else int i = 2;
vec2 v = vec2(1, 2, 3);
vec2 v = vec2(vec3(1)), w = vec2(mat2(1)), u = vec2(true, 1);
vec3 v = vec3(vec2(1));
vec2 v = vec2();
vec4 v = vec4(vec3(1), vec2(1));
vec2 v = ivec2(1); v *= 2; v++;
ivec2 v; v *= 2.0;
vec2 v; v = v + vec3(1);
float x; x += vec2(1);
vec2 v; v.z = 1.0;
vec2 v; v.xx = vec2(1);
vec4 v; v.wzyx.xy = v.rg + v.st; v.xy[1] = 2.0;
vec4 v; z = v.xg.x;
vec4 v; z = v.xxxxx.x;
float x; z = x.x;
vec2 v; z = v[2];
vec2 v; z = v[-1];
vec2 v; z = v[1.0];
vec2 v; z = v.length();
mat2 m = mat2(mat4(1)); m *= m; m = 2 * m / m - 1.0;
mat2 m = mat2(mat2(1), 1.0);
mat3 m = mat3(vec4(1), vec4(1), 1);
mat3 m = mat3(vec4(1));
mat2x3 m; vec3 v = m * vec2(1); vec2 w = v * m; mat3 p = m * transpose(m);
mat2x3 m; m *= m;
mat2x3 m; m *= mat2(1); vec2 v; v *= mat2(1);
mat2 m; m *= vec2(1);
mat2 m; z = m.x;
mat3x2 m = outerProduct(vec2(1), vec3(1)); m = matrixCompMult(m, m);
mat2 m = matrixCompMult(mat2(1), mat3(1));
float h[2] = float[](1, 2.0), g[] = h; z = g.length() + float(g == h);
float h[2] = float[3](1.0, 2.0, 3.0);
float h[2] = float[2](1.0);
float h[2] = int[2](1, 2);
float[2] h, g; h = g; h[0] = float[](1.0, 2.0)[1];
float h[0];
float h[-1];
float h[2.0];
int i = 2; float h[i];
const int i = int(sqrt(16.0)) + ivec2(1, 2).y; float h[i]; h[5] = 1.0;
const float c[2] = float[](2.0, 3.0); float h[int(c[1])]; h[3] = 1.0;
float h[2][2];
float[2] h[2];
float h[]; h[3] = 1.0;
float h[]; h[thread.x] = 1.0;
float h[]; z = h.length();
float h[2]; h += h;
const float x;
const float x = 1.0; x = 2.0;
float y = 1.0; const float x = y;
const float x = z;
uniform float u;
void v;
float x, x;
float x; { float x = x; }
float float;
float class;
float sampler2D;
float gl_x;
float sin = 1.0; z = sin;
float sin = 1.0; z = sin(1.0);
float uint;
for (int i = 0; i < 2; i++) { int i; }
for (int i = 0; i < 2; i++) { { int i; } } int i;
for (int i = 0; i < 2; i++) {} z = i;
for (;;) break;
while (bool p = z < 1.0) z++;
do { float x; } while (x > 0.0);
do z++; while (z < 1.0)
break;
continue;
return 1.0;
return;
else z = 1.0;
z = true ? 1 : 2.0;
z = true ? vec2(1) : 1.0;
z = (1, 2.0);
z = 1 << 2;
z = ~1;
z = mod(1, 2) + step(1, vec2(1)).x + atan(1, 2) + length(1) + dot(ivec2(1), vec2(1));
z = step(vec2(1), 1.0).x;
z = pow(vec2(1), 2.0).x;
z = clamp(vec2(1), 0.0, vec2(1)).x;
z = cross(vec2(1), vec2(1)).x;
z = float(any(true));
z = float(lessThan(1.0, 2.0));
z = mix(1.0, 2.0, true);
z = sin();
z = sin(1.0, 2.0);
z = sin(true);
z = nothing(1.0);
switch (1) { default: break; }
struct S { float x; }; | S s = S(1); z = s.x + float(s == s);
struct S { float x; }; | S s = S(1.0, 2.0);
struct S { float x; }; | S s; z = s.y;
struct S { float x; }; | S s; s = s + s;
struct S { float x; }; struct T { float x; }; | S s = T(1.0);
struct S { }; |
struct S { float x = 1.0; }; |
struct S { float h[]; }; |
struct S { S s; }; |
struct S { vec2 h[2]; } one, two[2]; struct T { S s[2]; }; | T t = T(two); t.s[1].h[0].x = 1.0;
struct { int i; } s; | s.i = 1; struct L { int i; } l = L(2); z = l.i;
struct S { float x; }; | float S = 1.0;
struct S { float x; }; float S; |
float f(float x) { return x; } float f(int i) { return 2; } | z = f(1) + f(1.0);
float f(float x) { return x; } int f(float y) { return 2; } |
float f(float x) { return x; } float f(float y) { return y; } |
float f(float); float f(float x) { return x; } float f(float); | z = f(1.0);
float f(out float); float f(float x) { return x; } |
float f(int i, float x) { return x; } float f(float x, int i) { return x; } | z = f(1, 1);
void f(out float x) { x = 1.0; } | f(1.0);
void f(out float x) { x = 1.0; } | int i; f(i);
void f(out int i) { i = 1; } | float x; f(x);
void f(inout float x) { x++; } | vec2 v; f(v.y); f(v[thread.x]);
void f(const float x) { x++; } |
void f(const out float x) { } |
void f(const in int i) { float h[i]; } |
void f(float x) { float x; } |
void f(float x, float x) { } |
void f(void x) { } |
void f(float h[]) { } |
void f(void) { } | f(); f(void);
void f() { } | z = f();
float f() { return; } |
float f() { return vec2(1); } |
float[2] f(float h[2]) { return h; } | z = f(float[](1.0, 2.0))[1];
float f; float f() { return 1.0; } |
float g() { return later(); } float later() { return 1.0; } |
uniform float u; | u = 1.0;
uniform float u = 1; uniform vec2 v = vec2(2); float g = u; | z = g;
float g = 1.0; uniform float u = g; |
const uniform float u = 1.0; |
#define F(x) x + x | z = F((1, 2)) * F(F(1));
#define F(x) x | z = F(1, 2);
#define F(x) x | z = F;
#define A A | float A = 1.0;
#else |
#if 1 / 0 |
""".strip().splitlines()
# The words of the messages for what GLSL allows and we do not. docs/kernels.md lists them.
STRICTER = ("without returning", "hides the output", "never assigns", "this constant",
            "cannot hold", "so it cannot use", "kept for the library", "recursion", "no body",
            "void kernel()", "a uniform is", "inside another")
# And of glslang's, for what we allow.
LAXER = ("extraneous semicolon", "last case/default label not followed by statements")


def glslang(fragmill, text):
    (fragmill.folder / "whole.frag").write_text(text)
    return subprocess.run(["glslangValidator", "whole.frag"], cwd=fragmill.folder, text=True,
                          capture_output=True)


def compare_verdicts(fragmill, text, version):
    """An empty shape spares the driver. Says whether the text is valid."""
    np.save(fragmill.folder / "a.npy", np.zeros(4))
    (fragmill.folder / "k.glsl").write_text(f"#version {version}\n{text}")
    ours = fragmill(*"run k.glsl --in a=a.npy --in b=a.npy --out z --out n --quiet".split(),
                    *(f"--set={value}" for value in ["scale=1", "table=1,2,3", "length=1"]
                      if "uniform float scale" in text), status=None,
                    env={"FRAGMILL_LIMITS": "memory_mb=1"})
    theirs = glslang(fragmill, f"#version {version}\n{OURS}#line 2\n{text}\nvoid main() {{ }}")
    is_refused = ours.returncode == 2 and "Set it" not in ours.stderr
    if is_refused and any(words in ours.stderr for words in STRICTER):
        return False
    if any(words in theirs.stdout for words in LAXER):
        return False
    assert is_refused == bool(theirs.returncode), f"{text}\n{ours.stderr}{theirs.stdout}"
    return not is_refused


@pytest.mark.parametrize("first", range(0, len(CASES), 20))
def test_verdicts_on_glsl_120(fragmill, first):
    for case in CASES[first:first + 20]:
        outside, _, body = case.rpartition("|")
        compare_verdicts(fragmill, f"{outside}\nvoid kernel() {{ z = n; {body} }}", 120)


def mutated(text, chance):
    """One token is dropped, doubled, or replaced by another."""
    tokens = list(re.finditer(r"\d+\.\d+|\w+|[-+<>=!&|^]+|\S", text))
    token, other = chance.choice(tokens[20:]), chance.choice(tokens)[0]
    is_word = token[0][0].isalnum()
    alike = chance.choice([t[0] for t in tokens if t[0][0].isalnum() == is_word])
    new = chance.choice(["", f"{token[0]} {token[0]}", other, alike, alike, alike])
    return f"{text[:token.start()]} {new} {text[token.end():]}"


@pytest.mark.parametrize("seeds", [range(12), *(pytest.param(
    range(first, first + 250), marks=pytest.mark.full_size) for first in range(0, 2000, 250))],
                         ids=str)
def test_verdicts_on_damaged_kernels(fragmill, seeds):
    """As GLSL 1.30, since the kernels have what we add to 1.20."""
    for seed in seeds:
        text = "\n".join(Generator(seed, 1, seed % 2).glsl[1:])
        compare_verdicts(fragmill, mutated(text, random.Random(seed)), 130)


EVERY_FUNCTION = """uniform mat2 m = mat2(1); uniform int list[20];
void kernel() {
    float x = a(), h[20];
    int i = int(x);
    while (x > 1.0) h[i] = x *= 0.5;
    vec2 pair = fm_ext_sqrt(fm_ext_div(vec2(x), vec2(3, 0)));
    z = %s + sin(x) + cos(x) + tan(x) + atan(x, z) + pow(x, x) + mod(x, x) + fm_normal() + pair.x;
    n = h[i] + m[i][i] + list[i] + i * i / (i - 7) + min(x, z) + max(x, z);
}""" % " + ".join(f"{name}(x)" for name in IN_ULPS)


@pytest.mark.mesa
@pytest.mark.parametrize("way",
                         ["gl3 110", "gl3 120", "gl3 130", "gl3 150", "gl3 330", "gl3 es100",
                          "gl3 es300", "gl2 es100", "rgba8 es100", "rgba8 110", "sm2 110"])
@pytest.mark.parametrize("count", [1, pytest.param(40, marks=pytest.mark.full_size)])
def test_each_dialect_is_accepted(fragmill, way, count):
    profile, dialect = way.split()
    np.save(fragmill.folder / "a.npy", np.ones(5) / 2)
    text = EVERY_FUNCTION
    if not profile.startswith("gl"):
        text = re.sub(r"fm_ext.*;", "vec2(x);", text)
    kernels = [(text, ["list=" + ",".join("1" * 20)])] + [
        ("\n".join(Generator(seed, 1, dialect in ("130", "150", "330", "es300")).glsl),
         ["scale=1", "table=1,2,3", "length=1"]) for seed in range(count)]
    for number, (text, settings) in enumerate(kernels):
        (fragmill.folder / "k.glsl").write_text(text)
        result = fragmill(*"run k.glsl --in a=a.npy --in b=a.npy --out z --out n".split(),
                          "--show-glsl",
                          "--profile", profile, "--dialect", dialect,
                          *["--variant", "2x2"] * (number % 2 and profile != "rgba8"),
                          *(f"--set={setting}" for setting in settings), status=None)
        assert result.stdout.startswith(f"#version {dialect.removeprefix('es')}"), result.stderr
        for shader in re.split(r"// ========.*\n", result.stdout):
            verdict = glslang(fragmill, shader)
            assert verdict.returncode == 0, verdict.stdout
            if dialect == "es100":  # what glslang leaves unchecked of that spec's Appendix A
                code = re.sub(r"//.*", "", shader)
                assert not re.search(r"\b(while|do)\b|\[(?!\d+\]|target\])", code)
                assert all(re.fullmatch(r"int fm_turn = 0; fm_turn < \d+; fm_turn\+\+", head)
                           for head in re.findall(r"for \((.*)\)", code))
