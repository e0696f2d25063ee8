"""What GLSL leaves undefined has one answer here, or a named error."""
import math

import numpy as np
import pytest

from app.test_run import profiles

X = np.float32([10, 20, 30, 40, 50])
NAN, INF = np.nan, np.inf
# v is 2, -2, NaN and infinity, and i is -7, -1, 0 and 5.
ANSWERS = {
    "max(v, 0.0)": [2, 0, NAN, INF], "min(0.0, v)": [0, -2, NAN, 0],
    "clamp(v, -1.0, 1.0)": [1, -1, NAN, 1], "v - v": [0, 0, NAN, NAN], "0.0 * v": [0, 0, NAN, NAN],
    "v / v": [1, 1, NAN, NAN], "v != v": [0, 0, 1, 0], "!(v < 1.0)": [1, 0, 1, 1],
    "abs(v) >= 0.0": [1, 1, 0, 1], "v < 1.0 ? v : 1.0": [1, -2, 1, 1],
    "(v + 1e8) - 1e8": [0, 0, NAN, INF], "pow(v, 3.0)": [8, -8, NAN, INF],
    "pow(v, float(i))": [2**-7, -0.5, 1, INF], "pow(0.0, 0.0 * i)": [1] * 4,
    "sqrt(v) * sqrt(v)": [2, NAN, NAN, INF], "exp(log(v))": [2, NAN, NAN, INF],
    "mod(v, -3.0)": [-1, -2, NAN, NAN], "tanh(v * 5e-7) * 1e6": [1, -1, NAN, 1e6],
    "asin(0.45 * v)": [1.1197695, -1.1197695, NAN, NAN],
    "cos(7.5e8 * v)": [-0.647808, -0.647808, NAN, NAN],
    "tan(7.5e8 * v)": [1.175972, -1.175972, NAN, NAN], "i % 3": [-1, -1, 0, 2],
    "i / 2": [-3, 0, 0, 2], "7 / -2 + i % -4": [-6, -4, -3, -2], "fm_mod(i, 3)": [2, 2, 0, 2],
    "v * v + 0.0 * v": [4, 4, NAN, NAN], "(v + v) - v": [2, -2, NAN, NAN],
    "v * 3e38 / 4.0": [INF, -INF, NAN, INF], "abs(v)": [2, 2, NAN, INF],
    "-abs(v)": [-2, -2, NAN, -INF], "v * v": [4, 4, NAN, INF], "abs(v) + 1.0": [3, 3, NAN, INF],
    "exp2(v)": [4, 0.25, NAN, INF], "length(v)": [2, 2, NAN, INF],
    "1.0 / float(i * 0 - i / 9)": [INF] * 4, "2 * v": [4, -4, NAN, INF],
    "clamp(abs(i), 2, 6) % 4": [2, 2, 2, 1], "float(100000000) + i * 0": [1e8] * 4,
}


@profiles
@pytest.mark.parametrize("first", range(0, len(ANSWERS), 15))
@pytest.mark.stock_mesa
def test_answers(fragmill, profile, first):
    calls = list(ANSWERS)[first:first + 15]
    body = "".join(f"z{number} = float({call});" for number, call in enumerate(calls))
    results = fragmill.kernel(f"void kernel() {{ float v = a(); int i = int(b()); {body} }}",
                              "--profile", profile, a=[2, -2, NAN, INF], b=[-7, -1, 0, 5],
                              outputs=" ".join(f"z{number}" for number in range(len(calls))))
    for call, z in zip(calls, results):
        assert z == pytest.approx(ANSWERS[call], rel=2e-6, nan_ok=True), call


FAULTS = {
    "z = x((thread.x - 1) % 5);": ["thread 0 reads x(-1)", "fm_mod", "wrap"],
    "z = t[thread.x];": ["thread 3 uses t[3]"],
    "float h[4]; h[thread.x * 3] = 1.0; z = h[3];": ["thread 2 uses h[6]"],
    "float h[40]; h[int(x())] = 1.0; z = h[3];": ["thread 3 uses h[40]"],
    "vec2 v; z = v[1 - thread.x];": ["thread 2 uses v[-1]"],
    "z = 7 / (thread.x - 4);": ["thread 4 divides the int 7 by 0"],
    "z = fm_mod(7, thread.x - 4);": ["thread 4 divides the int 7 by 0"],
    "z = x(int(x() * 1e38 * 0.0));": ["thread 0 takes int(nan)"],
    "z = int(x() * 1e9);": ["thread 0 takes int(1e+10)"],
    "int i = int(x()) * 1000; z = float(i * i * i);": ["thread 0 computes", " * 10000"],
    "int n = 1; for (int i = 0; i < 40; i++) n += n; z = float(n);": ["thread 0 computes"],
}


@profiles
@pytest.mark.parametrize("statement", FAULTS)
def test_faults_name_line_thread_and_value(fragmill, profile, statement):
    message = fragmill.kernel(f"uniform float t[3];\nvoid kernel() {{\n{statement}\n}}", "--set",
                              "t=10,20,30", "--profile", profile, x=X, status=1)
    assert "k.glsl:3:" in message and all(words in message for words in FAULTS[statement])


@profiles
def test_a_product_past_the_exact_range_is_right_or_refused(fragmill, profile):
    text = "void kernel() { int i = 4097 + thread.x; z = fm_mod(i * i, 10); }"
    result = fragmill.kernel(text, "--shape", 3, "--profile", profile, status=int(profile != "gl3"))
    assert list(result) == [9, 4, 1] if profile == "gl3" else "4097 * 4097" in result


def test_ints_of_32_bits(fragmill):
    text = "#version 130\nvoid kernel() { z = %s; }"
    whole = "--type", "a=int32"
    a = [-1, -7, 12568701, -2**31]
    for call, expected in [("a() % 3", [-1, -1, 0, -2]), ("a() / -1", [1, 7, -12568701, -2**31]),
                           ("a() * 65536 * 65536 + 0x80000000 - 1", [2**31 - 1] * 4),
                           ("int(float(a() | 771751936))", [-1, -7, 784320640, -1375731712]),
                           ("a() | 771751936", [-1, -7, 784320637, -1375731712])]:
        assert fragmill.kernel(text % call, *whole, "--type", "z=int32", a=a).tolist() == expected
    for call, words in [("a() | 771751936", "784320637, which float32 would round"),
                        ("1 << (thread.x + 30)", "thread 2 shifts by 32"),
                        ("uint(float(a()))", "uint(-1)"), ("uint(a()) / 0u", "4294967295 by 0")]:
        assert words in fragmill.kernel(text % call, *whole, a=a, status=1)
    assert "--type z=int32" in fragmill.kernel(text % "a() + 16777218", *whole, a=a, status=1)
    assert fragmill.kernel(text % "float(a() | 771751936)", *whole, a=a)[2] == 784320640


def test_division_of_any_two_words(fragmill):
    random = np.random.default_rng(3)
    a, b = (random.integers(1, 2**32, 50000) >> random.integers(0, 32, 50000) | 1 for _ in "ab")
    a[::3] = a[::3] // b[::3] * b[::3]
    a[:2], b[:2] = 2**32 - 1, [1, 2**32 - 1]
    q, r = fragmill.kernel("#version 130\nvoid kernel() { q = a() / b(); r = a() % b(); }",
                           *(f"--type={name}=uint32" for name in "abqr"), outputs="q r", a=a, b=b)
    assert np.array_equal(q, a // b) and np.array_equal(r, a % b)


@profiles
def test_everything_starts_at_zero(fragmill, profile):
    z = fragmill.kernel("""struct S { float a[2]; ivec2 b; };
        S global; float list[30];
        void untouched(out float x) {}
        void kernel() {
            float given = 5.0;
            untouched(given);
            for (int i = 0; i < 3; i++) {
                S s; mat2 m; float big[30];
                z += s.a[1] + s.b.y + m[1][1] + big[thread.x] + global.a[0];
                z += list[thread.x] + given;
                s.a[1] = m[1][1] = big[thread.x] = 9.0;
            }
        }""", "--shape", 2, "--profile", profile)
    assert list(z) == [0, 0]


def warnings_of(fragmill, body):
    (fragmill.folder / "k.glsl").write_text(f"void kernel() {{\n{body} }}")
    report = fragmill.json("run", "k.glsl", "--shape", 4, "--out", "z=z.npy")
    assert all("k.glsl:2:" in warning for warning in report["warnings"])
    return np.load(fragmill.folder / "z.npy").tolist(), len(report["warnings"])


def test_a_store_lands_at_the_counter_though_its_step_is_read_first(fragmill):
    text = """uniform int last;
        void kernel() { float row[100]; row[0] = 1.0;
            for (int n = 0; n < 20; n++)
                for (int i = last; i > 0; i--) row[i] = row[i] + row[i - 1];
            z = row[thread.x]; }"""
    row = fragmill.kernel(text, "--shape", 100, "--set", "last=99")
    assert row.tolist() == [math.comb(20, k) for k in range(100)]


def test_divisions_that_may_surprise_are_warned_of(fragmill):
    assert warnings_of(fragmill, "z = 1 / 2 * float(thread.x);") == ([0] * 4, 1)
    assert warnings_of(fragmill, "z = 4 / 2 * 1.0 + thread.x / 2;") == ([2, 2, 3, 3], 0)
    # GLSL 1.20 makes floats of these, and only a place that needs an int has another meaning.
    assert warnings_of(fragmill, "z = max(thread.x, 1) / 2;") == ([0.5, 0.5, 1, 1.5], 1)
    assert warnings_of(fragmill, "int h = 1 + max(thread.x, 1) / 2; z = h;") == ([1, 1, 2, 2], 0)


def test_a_users_own_names_win(fragmill):
    z = fragmill.kernel("""float tanh(float x) { return 7.0; } float max(vec2 v) { return v.x; }
        uniform float round = 2.0;
        void kernel() { float trunc = 1.0, sample = 0.0, _ = 0.0, gl = 0.0, a__b_ = erf();
            gl += a__b_; _ += gl; sample += _;
            z = tanh(1) + round + trunc + max(vec2(10, 0)) + max(sample, 0.0); }""", erf=[100.0])
    assert z == 120


def test_shapes_are_constant_expressions(fragmill):
    z = fragmill.kernel("""const int n = a_size.x;
        uniform float weights[n], free[];
        void kernel() {
            float copy[n + threads.x], grown[];
            grown[2] = free[1];
            for (int i = 0; i < n; i++) copy[i] = a(i) * weights[i];
            z = copy[thread.x] + copy.length() + grown[2];
        }""", "--shape", 2, "--set", "weights=1,2,3", "--set", "free=0,100", a=X[:3])
    assert list(z) == [115, 145]


@profiles
def test_vectors_and_matrices(fragmill, profile):
    p, q = np.array([0.6, 0, -0.8]), np.array([1.0, 2, 2]) / 3
    m = np.arange(6.0).reshape(2, 3).T  # by columns
    k = 1 - 0.25 * (1 - (p @ q)**2)
    cases = {
        "cross(p, q)": np.cross(p, q), "normalize(3.0 * p)": p,
        "reflect(p, q)": p - 2 * (p @ q) * q,
        "refract(p, q, 0.5)": 0.5 * p - (0.5 * (p @ q) + k**0.5) * q, "faceforward(p, p, q)": p,
        "m * q.xy": m @ q[:2], "vec3(p * m, distance(p, q))": [*(p @ m), np.linalg.norm(p - q)],
        "(m * transpose(m))[1]": (m @ m.T)[:, 1], "outerProduct(p, q.xy)[1]": p * q[1],
        "mat3(m)[2] + mat3(m)[1]": m[:, 1] + [0, 0, 1], "matrixCompMult(m, m)[1]": m[:, 1]**2,
        "mix(p, q, 0.25)": 0.75 * p + 0.25 * q, "smoothstep(0.0, 1.0, q)": q * q * (3 - 2 * q),
        "degrees(radians(q))": q, "vec3(not(equal(ivec3(3.1 * q), ivec3(2))))": [1, 0, 0]}
    for call, z in zip(cases, fragmill.kernel(
            "uniform vec3 p, q; void kernel() { mat2x3 m = mat2x3(0, 1, 2, 3, 4, 5); %s }"
            % "".join(
                f"z{i} = ({call})[thread.x];" for i, call in enumerate(cases)),
            "--set", "p=0.6,0,-0.8", "--set", f"q={1 / 3},{2 / 3},{2 / 3}", "--shape", 3,
            "--profile", profile, outputs=" ".join(f"z{i}" for i in range(len(cases))))):
        assert z == pytest.approx(cases[call], abs=1e-5), call


def test_what_version_130_adds(fragmill):
    z = fragmill.kernel("""#version 130
        precision highp float;
        void kernel() {
            for (int i = 0; i < 3; i++) {
                switch (thread.x + i) {
                case 0: mediump float skipped = 5.0; continue;
                case 1: z += skipped + 1.0;
                default: z += 10.0; break;
                case 3: return;
                }
                float whole;
                z += modf(100.25, whole) + whole + mix(0.0, 1000.0, i == 2) + roundEven(0.5);
            }
        }""", "--shape", 3)
    assert list(z) == [1221.5, 221.5, 110.25]


SMALL = "void kernel() { z = 1.0; %s }"
TOO_MUCH = {
    "macros": ("#define A0 z;\n" + "".join(f"#define A{i + 1} A{i} A{i}\n" for i in range(40))
               + SMALL % "A40", "half a million"),
    "calls": ("void f0() { z *= z; }" + "".join(f"void f{i + 1}() {{ f{i}(); f{i}(); }}"
                                                for i in range(40)) + SMALL % "f40();",
              "too large"),
    "signs": (SMALL % ("z = " + "- " * 100000 + "z;"), "nested"),
    "branches": (SMALL % ("if (z > 0.0) z++; else " * 5000 + ";"), "nested"),
    "braces": (SMALL % ("{" * 65 + "}" * 65), "nested"),
    "array": (SMALL % "float h[65537];", "65536"),
    "text": (SMALL % (" " * 2**20), "1 MiB"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_text_past_a_limit_is_refused(fragmill, name):
    assert TOO_MUCH[name][1] in fragmill.kernel(TOO_MUCH[name][0], "--shape", 1, status=2)


@pytest.mark.parametrize("profile", ["gl3", "sm2"])
def test_a_product_with_abs_is_of_floats_where_a_float_is_wanted(fragmill, profile):
    z = fragmill.kernel("void kernel() { int i = thread.x - 2, k = abs(i) * 3; "
                        "z = (abs(i) * 65536 * 65536 + 0) * 0.5 / 65536.0 + k; }",
                        "--shape", 4, "--profile", profile)
    assert list(z) == [32771 * abs(i) for i in range(-2, 2)]


def test_a_variable_does_not_outlive_a_loop_that_never_runs(fragmill):
    z = fragmill.kernel("""
        int count() { if (thread.x > 1) return 0; int n = 0; do {} while (n++ < a()); return n; }
        void kernel() {
            z = 1.0;
            if (a() > 0.0)
                for (int i = min(int(a()), 3); i >= 5; i--) z += count();
        }""", "--profile", "sm2", a=[1, 2, 9])
    assert list(z) == [1, 1, 1]


def test_fm_assert_names_its_line_and_values(fragmill):
    text = "void kernel() {\n fm_assert(x() < 2.5, thread.x, x());\n z = x(); }"
    assert fragmill.kernel(text, x=np.arange(3.0)).tolist() == [0, 1, 2]
    message = fragmill.kernel(text, x=np.array([0, 1, 7.5, 2]), status=1)
    assert "k.glsl:2:" in message and "thread 2" in message and "2, 7.5" in message


def test_fm_rounded_keeps_a_compensated_sum(fragmill):
    text = """void kernel() { float lost = 0.0;
        for (int i = 0; i < 200; i++) {
            float term = fm_rounded(x(i) - lost), sum = fm_rounded(z + term);
            lost = fm_rounded(sum - z) - term;
            z = sum; } }"""
    assert fragmill.kernel(text, "--shape", 1, x=np.r_[2.0**24, [1] * 198, 0]) == 2**24 + 198


def test_the_pragma_that_checks_overflow(fragmill):
    text = "#version 130\n%s\nvoid kernel() { z = float(int(x()) * 65536); }"
    x = np.array([1.0, 32768])
    assert fragmill.kernel(text % "", x=x).tolist() == [65536, -2**31]
    assert "thread 1" in fragmill.kernel(text % "#pragma fm_check_overflow", x=x, status=1)
