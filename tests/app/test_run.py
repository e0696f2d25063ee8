"""Kernels that work, against NumPy."""
import re

import numpy as np
import pytest

PROFILES = ["gl3", "gl2", "sm2", "rgba8"]
profiles = pytest.mark.parametrize("profile", PROFILES)
SMALL = {"FRAGMILL_LIMITS": "max_texture=64"}
PADS = {"clamp": "edge", "wrap": "wrap", "zero": "constant", "reflect": "symmetric"}


def noise(*shape):
    return np.random.default_rng(shape).integers(-99, 99, shape).astype(np.float32)


@profiles
@pytest.mark.parametrize("count", [0, 1, 3, 4097, 440000])
def test_copy(fragmill, profile, count):
    a = np.resize(np.float32([-2.5, 2, 1e30, np.inf, np.nan, 7, -0.0]), count)
    z = fragmill.kernel("void kernel() { z = a(); }", "--profile", profile, a=a)
    assert z.shape == a.shape and z.tobytes() == a.tobytes()


# Plain, narrow, wide and folded layouts, with and without gaps, in one tile or several.
SHAPES = [(7,), (20000,), (5, 25, 4), (70, 33), (3001, 3), (3, 1001), (1, 700), (700, 1),
          (150, 130), (9, 301, 5), (301, 3, 2), (2, 3, 999)]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("way", range(6))
def test_every_way_to_read(fragmill, shape, way):
    options = [*PROFILES, "gl3 --variant 2x2", "gl2 --variant 2x2"][way].split()
    edge = list(PADS)[(way + SHAPES.index(shape)) % len(PADS)]
    a, ndim = noise(*shape), len(shape)
    offsets, axes = [1, -2, 3][-ndim:], ["thread.z", "thread.y", "thread.x"][-ndim:]
    index = ", ".join(f"{axis} - {offset}" for axis, offset in zip(axes, offsets))
    own, flat, near, indexed, place, sizes = fragmill.kernel(
        f"""void kernel() {{
            own = a(); by_flat = a(thread_index + 2); near = a_near({str(offsets)[1:-1]});
            indexed = a({index}); place = thread.x + 3 * thread.y + 7 * thread.z + thread_index;
            sizes = dot(vec3(a_size + threads), vec3(1, 2, 3));
        }}""", "--profile", *options, "--edge", f"a={edge}", a=a, env=SMALL,
        outputs="own by_flat near indexed place sizes")

    def shifted(array, by):
        return np.pad(array, 3, PADS[edge])[tuple(
            slice(3 + step, 3 + step + size) for step, size in zip(by, array.shape))]

    assert np.array_equal(own, a)
    assert np.array_equal(flat.ravel(), shifted(a.ravel(), [2]))
    assert np.array_equal(near, shifted(a, offsets))
    assert np.array_equal(indexed, shifted(a, [-step for step in offsets]))
    z, y, x = np.indices((1, 1, *shape)[-3:]).reshape(3, *shape)
    assert np.array_equal(place, x + 3 * y + 7 * z + np.arange(a.size).reshape(shape))
    assert np.all(sizes == 2 * np.dot((*shape[::-1], 1, 1)[:3], [1, 2, 3]))


@pytest.mark.parametrize("seed", range(12))
def test_random_offsets(fragmill, seed):
    rng = np.random.default_rng(seed)
    shape = [(5003,), (1300, 7), (6, 211, 9)][seed % 3]
    edge, a = list(PADS)[seed // 3], noise(*shape)
    offsets = [rng.integers(-2 * size, 2 * size, shape) for size in shape]
    names = "pqr"[:len(shape)]
    z = fragmill.kernel(
        "void kernel() { z = a_near(%s); }" % ", ".join(f"int({name}())" for name in names),
        "--edge", f"a={edge}", "--profile", PROFILES[seed % 2], "--variant",
        ["2x2", "1x1"][seed // 2 % 2], env=SMALL, a=a,
        **dict(zip(names, offsets)))
    index = np.indices(shape) + offsets
    inside = np.all([(i >= 0) & (i < size) for i, size in zip(index, shape)], 0)
    if edge == "reflect":
        index = [np.minimum(i % (2 * n), (-1 - i) % (2 * n)) for i, n in zip(index, shape)]
    expected = a.flat[np.ravel_multi_index(index, shape, "wrap" if edge == "wrap" else "clip")]
    assert np.array_equal(z, expected * (inside | (edge != "zero")))


def test_a_stencil_over_more_tiles_than_texture_units(fragmill):
    a = noise(400, 400)
    z = fragmill.kernel("void kernel() { z = a_near(-1, 0) + a(thread.y + 1, thread.x - 1); }",
                        "--edge", "a=wrap", "--profile", "gl2", a=a, env=SMALL)
    assert np.array_equal(z, np.roll(a, 1, 0) + np.roll(a, (-1, 1), (0, 1)))
    message = fragmill.kernel("void kernel() { z = a(399 - thread.y, 0); }", "--profile", "gl2",
                              a=a, env=SMALL, status=1)
    assert "textures" in message


@pytest.mark.parametrize("profile, count", [
    ("sm2", 200003), pytest.param("gl2", 17000003, marks=pytest.mark.full_size), ("gl3", 4200003)])
def test_neighbours_have_no_limit_of_range(fragmill, profile, count):
    a = np.arange(count, dtype=np.float32) % 251
    z = fragmill.kernel("void kernel() { z = a() + 2.0 * a_near(-1) + 4.0 * a_near(5000); }",
                        "--edge", "a=wrap", "--profile", profile, a=a)
    assert np.array_equal(z, a + 2 * np.roll(a, 1) + 4 * np.roll(a, -5000))


@pytest.mark.parametrize("edge", PADS)
def test_each_edge_of_an_axis_too_long_for_an_int(fragmill, edge):
    a = np.arange(100003, dtype=np.float32)
    offset = np.random.default_rng(0).integers(-2**17, 2**17, a.size)
    z = fragmill.kernel("void kernel() { z = a_near(int(by())); }", "--edge", f"a={edge}",
                        "--profile", "sm2", a=a, by=offset)
    assert np.array_equal(z, np.pad(a, 2 * a.size, PADS[edge])[2 * a.size + offset + a.astype(int)])


def test_an_index_past_the_range_of_a_float(fragmill):
    a = (np.arange(2**24 + 2) % 251).astype(np.uint8)
    text = "void kernel() { z = a(16777217); }"
    assert fragmill.kernel(text, "--shape", 1, a=a) == 126
    assert "16777216" in fragmill.kernel(text, "--shape", 1, "--profile", "gl2", a=a, status=1)


@profiles
def test_a_variable_may_share_an_inputs_name(fragmill, profile):
    z = fragmill.kernel("""struct Pair { float z, w; };
        void kernel() { int x = thread.x; Pair p = Pair(b(int(x(x))), 0.0); z = p.z; }""",
                        "--profile", profile, x=[0, 1, 3, 4], b=np.arange(10, 15))
    assert z.tolist() == [10, 11, 13, 14]


@pytest.mark.parametrize("profile, bits", list(zip(PROFILES, [24, 24, 17])))
def test_whole_number_helpers(fragmill, profile, bits):
    rng = np.random.default_rng(1)
    a, b = (rng.integers(-2**bits, 2**bits, 20000) >> rng.integers(0, bits, 20000) for _ in "ab")
    b[b == 0] = 1
    a[:4], b[:4] = [91, 7, 2**bits, -2**bits], [7, 7, 3, 7]
    m, d, c = fragmill.kernel("""void kernel() {
            int x = int(a()), y = int(b());
            m = fm_mod(x, y); d = fm_div(x, y); c = fm_clamp(fm_abs(x), fm_min(y, 3), fm_max(y, 9));
        }""", "--profile", profile, outputs="m d c", a=a, b=b)
    assert np.array_equal(m, a % b) and np.array_equal(d, a // b)
    assert np.array_equal(c, np.clip(abs(a), np.minimum(b, 3), np.maximum(b, 9)))


def test_integers(fragmill):
    a, b = np.int64([821892087, -7, 2**30 - 1]), np.uint32([2**32 - 1, 5, 2**31])
    twice, mixed, real = fragmill.kernel(
        """// A comment may come first.
        #version 130
        uniform uint mask;
        void kernel() { twice = 2 * a(); real = 0.5; }
        void fold(int k) { mixed ^= b(k) & mask; real += float(k % 2); }""",
        "--fold", 3, "--set", "mask=4294967291", *"--type a=int32 --type b=uint32".split(),
        *"--type twice=int32 --type mixed=uint32".split(), outputs="twice mixed real", a=a, b=b)
    assert twice.dtype == np.int32 and twice.tolist() == [1643784174, -14, 2**31 - 2]
    assert mixed.dtype == np.uint32 and set(mixed) == {np.bitwise_xor.reduce(b) & 4294967291}
    assert set(real) == {1.5}


def test_uniforms(fragmill):
    z = fragmill.kernel("""#define N 3
        uniform vec2 v, w = vec2(1, 2); uniform mat2 m; uniform float list[N]; uniform bool yes;
        uniform int n = 5, unused = 0; uniform ivec3 ns[2];
        void kernel() { z = yes ? dot(m * v, w) + list[thread.x] + float(n + ns[1].y) : 0.0; }""",
                        "--shape", 3, *(f"--set={value}" for value in [
                            "v=1,-1", "m=1,2,3,4", "list=.5,1e1,-3", "yes=true", "n=20",
                            "ns=0,0,0,1,100,2", "unused=1"]))
    assert z.tolist() == [114.5, 124, 111]


@pytest.mark.parametrize("env", [{}, {"FRAGMILL_PROFILE": "sm2"},
                                 {"FRAGMILL_LIMITS": "draw_buffers=1,single_channel=0"}], ids=str)
@pytest.mark.parametrize("steps", [2, 3])
def test_steps_folds_and_many_outputs(fragmill, env, steps):
    names = [f"o{i}" for i in range(10)]
    a = noise(9, 9)
    outputs = fragmill.kernel(
        "void kernel() { o0 += a() + float(fm_step); }\n"
        "void fold(int k) { %s }\nvoid finish() { o0 *= 2.0; }" % "".join(
            f"o{i} += {i}.0 * float(k) + o{i - 1} * float(k == 9);" for i in range(1, 10)),
        "--fold", 10, "--steps", steps, "--feed", "o0=a", outputs=" ".join(names), a=a, env=env)
    for step in range(steps):
        start, a = a + step, 2 * (a + step)
    assert np.array_equal(outputs[0], a)
    assert all(np.array_equal(outputs[i], start + 45 * sum(range(i + 1))) for i in range(1, 10))


def test_a_fold_does_not_depend_on_its_cuts(fragmill):
    a = np.random.default_rng(2).normal(size=(20, 1500))
    text = "void fold(int k) { z = z * 0.999 + a(thread.x, k) * 0.3 + 0.001; }"
    first, *others = [fragmill.kernel(text, "--shape", 20, "--fold", 1500, a=a,
                                      env={"FRAGMILL_LIMITS": f"loop_limit={turns}"})
                      for turns in (70000, 255, 7, 0)]
    assert first == pytest.approx((a * 0.3 + 0.001) @ 0.999**np.arange(1500)[::-1], abs=1e-3)
    assert all(np.array_equal(first, other) for other in others)


@pytest.mark.parametrize("profile, count", [("gl3", 1000003), ("gl2", 1100), ("sm2", 140000),
                                            ("gl3", 0)])
def test_counting_by_a_fold(fragmill, profile, count):
    assert fragmill.kernel("void fold(int k) { z += 1.0; }", "--shape", 1, "--fold", count,
                           "--profile", profile) == count


@pytest.mark.parametrize("profile, turns", [("gl3", 1100), ("gl2", 255)])
def test_loops_of_every_form(fragmill, profile, turns):
    z = fragmill.kernel("""#define TWICE(i) for (int i = 0; i < 2; i++)
        uniform int n;
        float first_over(float x) { for (int i = 0; ; i++) if (float(i) > x) return float(i); }
        void kernel() {
            for (int i = 0; i < n; i++) z += 1.0;
            int j = 0;
            if (n < 0) while (j < 9) j++; else do { j++; if (j == 2) continue; } while (j < 3);
            do j++; while (j < 5);
            while (true) if (++j > 6) break;
            TWICE(p) TWICE(q) z += 1.0;
            z += float(j) + first_over(2.5);
        }""", "--shape", 1, "--set", f"n={turns}", "--profile", profile)
    assert z == turns + 14


@profiles
def test_macros_and_conditions(fragmill, profile):
    z = fragmill.kernel("""#define real float
        #define FOR(i, n) for (int i = 0; i < n; i++)
        #define BOTH(f) (f(UP) + \\
                         f(0, 1))
        #define UP -1, 0
        #define MOST(p, q) ((p) > (q) ? (p) : (q))
        #define ALSO MOST
        #define N 2
        #if 0
        uniform float old; // it's gone: "%"
        void finish() { z = 'x'; }
        #elif defined(N) && !defined M && (N << 2) - 1 == 7 && __VERSION__ < 130
        uniform real x[N];
        #else
        #error no
        #endif
        #undef N
        #ifndef N
        const int N = 40;
        #endif
        void kernel() {
            real sum, more;
            FOR(i, N) FOR(j, a_size.x) sum += 1e-0;
            FOR(i, N) more++;
            z = BOTH(a_near) + ALSO(MOST(x[0], -x[1]), 2.) + sum + more + max(thread.x, 1) / 2;
        }""", "--set", "x=1,-5", "--edge", "a=zero", "--profile", profile, a=[[1, 2], [3, 4]])
    assert (z - 125.5).tolist() == [[2, 0], [5, 2]]


@pytest.mark.parametrize("seed", range(3))
def test_random_conditions(fragmill, seed):
    rng = np.random.default_rng(seed)
    terms = [" ".join(f"{rng.integers(9)} {rng.choice(list('+-*&|^'))}" for _ in range(5)) + " -3"
             for _ in range(20)]
    lines = [f"#if ({term}) == {eval(term) + i % 2}\nz += {2**i}.0;\n#endif\n"
             for i, term in enumerate(terms)]
    assert fragmill.kernel("void kernel() {\n%s}" % "".join(lines), "--shape", 1) == 0x55555


def test_an_input_may_have_any_name(fragmill):
    z = fragmill.kernel("void fold(int j) { z += k(j) + texel(j) + turns(j); }", "--shape", 1,
                        "--fold", 10, env=SMALL, **dict.fromkeys(["k", "texel", "turns"],
                                                                 np.arange(9000)))
    assert z == 135


def test_a_fold_makes_room_for_its_own_loops(fragmill):
    assert fragmill.kernel("uniform int n;\nvoid fold(int k) { for (int i = 0; i < n; i++) z++; }",
                           "--shape", 1, "--fold", 1000, "--set", "n=3000") == 3e6


def test_skipped_reads_and_padding_do_not_count(fragmill):
    a = noise(1001)
    z = fragmill.kernel("""void kernel() {
            if (thread.x > 0) z = a_near(-1);
            z += thread.x + 1 < a_size.x ? a(thread.x + 1) : 0.0;
            z += float(thread.x > 5 && a(thread.x - 6) > 1e9) + a(thread.x);
        }""", a=a)
    assert np.array_equal(z, np.convolve(a, [1, 1, 1], "same"))


def test_text_files_and_kernels_as_editors_save_them(fragmill):
    (fragmill.folder / "k.glsl").write_bytes(
        "// Größe \\\r\nvoid kernel() { /* z = 5 % 2; */\r z = a(thread.x) + b(); }".encode(
            "utf-8-sig"))
    (fragmill.folder / "row.csv").write_text("1,2.5,3\n")
    (fragmill.folder / "column.txt").write_text("10\n20\n30\n")
    arguments = "run k.glsl --in a=row.csv --in b=column.txt --out z=-".split()
    assert fragmill(*arguments).stdout == "11\n22.5\n33\n"


def test_show_glsl(fragmill):
    np.save(fragmill.folder / "x.npy", [1])
    shader = fragmill("run", fragmill.root / "examples/saxpy.glsl", "--in", "x=x.npy", "--in",
                      "y=x.npy", "--set", "alpha=1234", "--out", "z=z.npy", "--show-glsl").stdout
    assert re.search(r"z_\d = alpha_\d \* x_\d \+ y_\d;", shader) and shader.count("#version") == 1
    most_lines = 31 if shader.startswith("#version 100") else 29  # ES 1.00 has a longer preamble
    assert "1234" not in shader and len(shader.splitlines()) <= most_lines
    assert np.load(fragmill.folder / "z.npy") == 1235
