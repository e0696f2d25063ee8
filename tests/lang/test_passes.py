"""Loops and formulas that are too long for one shader."""
import numpy as np
import pytest

from app.test_run import noise, profiles

WAYS = ["gl3", "gl3 --variant 2x2", "gl2", "gl2 --variant 2x2", "sm2", "rgba8"]
ways = pytest.mark.parametrize("way", WAYS)
COUNT = "uniform int n;\nvoid kernel() {\n%s z += 1.0; }"


@ways
def test_loops_of_each_threads_own_length(fragmill, way):
    start = np.arange(1, 36).reshape(5, 7)
    steps, peak, total = fragmill.kernel("""void kernel() {
            float before = 2.0 * a();
            int n = int(a()), count = 0;
            for (; n != 1; count++) {
                n = n % 2 == 0 ? n / 2 : 3 * n + 1;
                peak = max(peak, n);
            }
            steps = count;
            if (thread.x == 3) return;
            for (int i = thread.x; i < 90 * count; i += 2) total += 1.0;
            total += before;
        }""", "--profile", *way.split(), outputs="steps peak total", a=start)
    for (y, x), n in np.ndenumerate(start):
        path = []
        while n != 1:
            path.append(n := 3 * n + 1 if n % 2 else n // 2)
        assert (steps[y, x], peak[y, x]) == (len(path), max(path, default=0))
        assert total[y, x] == (x != 3) * (len(range(x, 90 * len(path), 2)) + 2 * start[y, x])


@ways
def test_a_loop_carries_every_kind_of_value(fragmill, way):
    z = fragmill.kernel("""struct State { ivec2 pair; bool flag; float bins[3]; };
        float total;
        void kernel() {
            State s = State(ivec2(0, 1), true, float[](0.0, 0.0, 0.0));
            for (int i = 0; i < 5001; i++) {
                s.pair = ivec2(s.pair.y, (s.pair.x + s.pair.y) % 1009);
                s.flag = !s.flag;
                s.bins[(i + thread.x) % 3] += 1.0;
            }
            total = s.pair.x + 10000.0 * float(s.flag);
        }
        void fold(int k) { total += 0.5; }
        void finish() { z = total; }""", "--shape", 3, "--fold", 300, "--profile", *way.split())
    a, b = 0, 1
    for _ in range(5001):
        a, b = b, (a + b) % 1009
    assert list(z) == [a + 150] * 3


@pytest.mark.parametrize("profile, count",
                         [("gl3", 5000), ("gl3", 70000), ("gl2", 700), ("sm2", 99)])
def test_a_long_loop_fills_an_array(fragmill, profile, count):
    a = abs(noise(count)) % 40
    z = fragmill.kernel("""void kernel() {
            float bins[40];
            for (int i = 0; i < a_size.x; i++) bins[int(a(i))]++;
            z = bins[thread.x];
        }""", "--shape", 40, "--profile", profile, a=a)
    assert np.array_equal(z, np.bincount(a.astype(int), minlength=40))


def test_an_array_of_a_thousand(fragmill):
    z = fragmill.kernel("""void kernel() {
            bool crossed[1000];
            for (int i = 2; i <= thread.x * 111; i++) {
                z += float(!crossed[i]);
                for (int j = i * i; j < 1000 && !crossed[i]; j += i) crossed[j] = true;
            }
        }""", "--shape", 10)
    assert list(z[[0, 1, 9]]) == [0, 29, 168]


@profiles
@pytest.mark.parametrize("head", ["while (n > 0)", "do z++; while (z > 0.0);",
                                  "for (int i = 0; i < 3; i += n / 999)"])
def test_a_loop_that_never_ends_is_stopped(fragmill, profile, head):
    limit = ["--max-iterations", 5000] if profile != "gl3" else []
    message = fragmill.kernel(COUNT % head, "--shape", "999,999", "--set", "n=256",
                              "--profile", profile, *limit, status=1)
    assert "k.glsl:3:" in message and "thread 0 " in message and "--max-iterations" in message
    assert f"after {5000 if limit else 2**20} iterations" in message


@profiles
@pytest.mark.parametrize("limit", [9, 1000])
def test_max_iterations_is_exact(fragmill, profile, limit):
    arguments = "--shape", 1, "--profile", profile, "--max-iterations", limit
    assert fragmill.kernel(COUNT % "while (z < n)", *arguments, "--set", f"n={limit}") == limit
    assert "not ended" in fragmill.kernel(COUNT % "while (z < n)", *arguments,
                                          "--set", f"n={limit + 1}", status=1)


def test_more_than_a_million_iterations(fragmill):
    arguments = "--shape", 1, "--set", "n=1200000"
    assert fragmill.kernel(COUNT % "for (int i = 0; i < n; i++)", *arguments) == 1200000
    assert fragmill.kernel(COUNT % "while (z < n)", *arguments,
                           "--max-iterations", "2e6") == 1200000


@pytest.mark.parametrize("inner",
                         ["for (int j = 0; j < n; j++)", "for (float j = 0.0; j < n; j++)"])
@pytest.mark.parametrize("profile, n", [("gl3", 700), ("gl2", 255), ("sm2", 64)])
def test_an_outer_loop_leaves_room_for_an_inner(fragmill, profile, n, inner):
    assert fragmill.kernel(COUNT % f"for (int i = 0; i < 400; i++) {inner}", "--shape", 1,
                           "--set", f"n={n}", "--profile", profile) == 400 * n


@pytest.mark.parametrize("profile, inner, words", [
    ("gl2", "for (int j = 0; j < n; j++)", "255 iterations"),
    ("sm2", "for (int j = 0; j < n; j++)", "64 iterations"),
    ("gl3", "while (n > 0)", "iterations")])
def test_an_inner_loop_keeps_its_limit(fragmill, profile, inner, words):
    message = fragmill.kernel(COUNT % f"for (int i = 0; i < n; i++) {inner}", "--shape", "99,99",
                              "--set", "n=256", "--profile", profile, status=1)
    assert "k.glsl:3:" in message and words in message and "outermost" in message


@ways
def test_a_fault_deep_in_a_loop(fragmill, way):
    message = fragmill.kernel("void kernel() { for (int k = 0; k < 9000; k++)\n"
                              "z += a(k + thread.x); }",
                              "--shape", 6, "--profile", *way.split(), a=np.ones(9004), status=1)
    assert "k.glsl:2:" in message and "thread 5 reads a(9004)" in message


@pytest.mark.parametrize("way, operations",
                         [*((way, 40) for way in WAYS), ("sm2", 8), ("gl3", 3000)])
def test_a_long_formula_is_cut_into_passes(fragmill, way, operations):
    lines = 15 if operations < 100 else 400
    p, q = a, b = noise(9, 7), noise(9, 7).T.reshape(9, 7)
    text = "void kernel() { int p = int(a()), q = int(b()); %s z = p - q + a(); }"
    z = fragmill.kernel(text % "".join(
        f"p = (p * q + {i}) % 251; q = p > q ? q - p / 3 : abs(p - q) % 99;" for i in range(lines)),
        "--profile", *way.split(), a=a, b=b, env={"FRAGMILL_LIMITS": f"operations={operations}"})
    for i in range(lines):
        p = np.fmod(p * q + i, 251)
        q = np.where(p > q, q - np.trunc(p / 3), abs(p - q) % 99)
    assert np.array_equal(z, p - q + a)


def test_more_inputs_than_texture_units(fragmill):
    inputs = {f"a{i}": noise(i + 1, 16)[0] for i in range(16)}
    z = fragmill.kernel("void kernel() { z = %s; }" % " + ".join(f"{name}()" for name in inputs),
                        env={"FRAGMILL_LIMITS": "texture_units=8"}, **inputs)
    assert np.array_equal(z, sum(inputs.values()))


def shaders(fragmill, text, *arguments):
    (fragmill.folder / "k.glsl").write_text(text)
    np.save(fragmill.folder / "a.npy", np.ones((40, 40)) / 2)
    return fragmill.json("run", "k.glsl", "--in", "a=a.npy", "--out", "z", "--show-glsl",
                         *arguments)["glsl"]


@pytest.mark.parametrize("body", [
    "for (int k = 0; k < a_size.x; k++) z += a(thread.y, k) * a(k, thread.x);",
    "for (int k = thread.x; k >= 0; k--) z += a(thread.y, k) + a(thread_index);",
    "if (thread.x > 0 && thread.x < threads.x - 1) z = a_near(0, -1) + a_near(0, 1);",
    "z = a(fm_mod(thread.y - 3, a_size.y), min(thread.x * 2, 39));",
    "vec3 v = vec3(a()); int hits = 0; "
    "for (int i = 0; i < 999; i++) if (v[i % 3] > z) hits++; z = hits;"])
@pytest.mark.parametrize("options", [[], ["--profile", "gl2", "--variant", "2x2"]],
                         ids=["any", "2x2"])
def test_ordinary_kernels_need_no_checks(fragmill, body, options):
    assert "for a later pass" not in shaders(fragmill, f"void kernel() {{ {body} }}",
                                             *options).split(
        "========")[-1]


@pytest.mark.parametrize("edge", ["clamp", "wrap", "zero", "reflect"])
@pytest.mark.beyond_es2
def test_four_threads_share_their_fetches(fragmill, edge):
    stencil = "for (int i = -2; i <= 2; i++) z += a_near(i, 0) + a_near(0, i);"
    product = "for (int k = 0; k < 40; k++) z += a(thread.y, k) * a(k, thread.x);"
    for body, fetches in (stencil, 5), (product, 2):
        text = shaders(fragmill, f"void kernel() {{ {body} }}", "--edge", f"a={edge}",
                       "--variant", "2x2")
        assert text.count("texelFetch(") + text.count("textureLod(") == fetches


@pytest.mark.parametrize("around", [
    "%s", "if (thread.x > 0) { %s }", "for (int k = 0; k < thread.x; k++) { %s }",
    "float kept[40]; kept[thread.x] = 3.0; %s z += kept[thread.x] - 3.0;"])
@pytest.mark.beyond_es2
def test_no_shader_has_more_loops_than_llvmpipe_can_compile(fragmill, around):
    loops = "".join(f"for (int i = 0; i < thread.x; i++) z += {n}.0;" for n in range(30))
    text = f"void kernel() {{ {around % loops} }}"
    x = np.arange(4)
    assert list(fragmill.kernel(text, "--shape", 4)) == list(435 * x * (x if "k <" in text else 1))
    report = fragmill.json("run", "k.glsl", "--shape", 4, "--out", "z", "--show-glsl")
    most = max(shader.count("while (") for shader in report["glsl"].split("========"))
    shares_one_count = any(device["chosen"] and device["loop_limit"] == 65535
                           for device in fragmill.json("info")["devices"])
    assert 0 < most <= (8 if shares_one_count else 31)
