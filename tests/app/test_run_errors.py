"""Kernels that are wrong, each with a message that shows the way out."""
import signal

import numpy as np
import pytest

A = np.arange(5)

# The statement goes on line 7 of a kernel.
MISTAKES = {
    "z = a() + aa;": "aa",
    "z = 1.0 2.0;": "syntax",
    "z = a;": "parentheses",
    "z = a(1.5);": "int()",
    "z[thread.x] = 1.0;": "plain variable",
    "z = roundEven(a());": "#version 130",
    "z = a() % 2.0;": "mod(a, b)",
    "z = float(10000000000);": "an int cannot hold",
    "z = 1e39;": "a float cannot hold",
    "z = 1e-50;": "a float cannot hold",
    "z = 09;": "octal",
    "z = noise1(0.3);": "fm_random",
    "int i = a(); z = i;": "int()",
    "float h[2]; z = h[2];": "from 0 to 1",
    "const int n = 7 / (1 - 1); z = n;": "by 0",
    "a() = 1.0; z = 1.0;": "never changes",
    "z = 1.0": "; is missing",
    "z = float(thread.x >> 1);": "#version 130",
    "float z = 1.0;": "hides the output",
    "float w = min(1.0, 2.0), z = w;": "hides the output",
    "for (int z = 0; z < 2; z++) {}": "hides the output",
    "if (a() > 1.0) discard; z = 1.0;": "use return",
    "z = gl_FragCoord.x;": "gl_FragCoord",
    "z = fm_pixel().x;": "fm_pixel",
    "z = 2.0 \N{EN DASH} a();": "ASCII",
    "z = 1.0; /* never": "never closed",

    "z = (float)thread.x;": "float(value)",
    "float v[2] = {1.0, 2.0};": "float[](",
    "double d = 1.0;": "reserved word",
    "z = a(0, 1);": "shape (5,)",
    "z = a_near(0, 1);": "1 offset",
}


@pytest.mark.parametrize("statement", MISTAKES)
def test_mistakes_show_their_line(fragmill, statement):
    text = f"// one\r\n/* two\n three */\n#define FOUR 4\nvoid kernel()\n{{\n{statement}\n}}\n"
    message = fragmill.kernel(text, a=A, status=2)
    assert "k.glsl:7:" in message and f"7 | {statement}" in message
    assert MISTAKES[statement] in message and message.endswith("^\n")


@pytest.mark.parametrize("profile, first", [("gl3", "#version 130"), ("gl2", ""), ("sm2", "")])
def test_line_numbers_in_each_dialect(fragmill, profile, first):
    text = first + "\n" * 6 + "void fold(int k) { for (int i = 0; i < 2; i++) z += tpyo; }"
    message = fragmill.kernel(text, "--fold", 3, "--profile", profile, a=A, status=2)
    assert "k.glsl:7:" in message and "tpyo" in message


COPY = "void kernel() { z = a(); }"
REFUSALS = [
    ("", [], "void kernel()"),
    ("void main() { z = 1.0; }", [], "void kernel()"),
    ("float kernel() { z = 1.0; return 1.0; }", [], "void kernel()"),
    ("void kernel() { float y = a(); }", [], "never assigns to the output 'z'"),
    ("void kernel() { z = 1.0;", [], "} is missing"),
    ("void set(float z) { z = 1.0; }\nvoid kernel() { set(z); }", [], "hides"),
    ("float a(int i) { return 1.0; }\n" + COPY, [], "name of an input"),
    ("uniform float p, q;\n" + COPY, ["--set", "p=1"], "'q' has no value"),
    (COPY, ["--set", "alpha=1"], "no uniform 'alpha'"),
    ("uniform vec2 v;\n" + COPY, ["--set", "v=1"], "2 numbers"),
    ("uniform float x;\n" + COPY, ["--set", "x=1,5"], "1 number"),
    ("uniform int n;\n" + COPY, ["--set", "n=1.5"], "cannot hold"),
    ("uniform float x;\n" + COPY, ["--set", "x=1e39"], "cannot hold"),
    ("uniform float x;\n" + COPY, ["--set", "x=1.0; } void"], "numbers"),
    ("uniform sampler2D s;\n" + COPY, [], "as an input"),
    ("#version 330\n" + COPY, [], "#version 130"),
    (COPY + "\n#version 130", [], "must come first"),
    ("#extension GL_EXT_gpu_shader4 : enable\n" + COPY, [], "#extension"),
    ("float f(float v) { if (v > 1.0) return 3.0; }\n" + COPY, [], "without returning"),
    ("float f(float v) { return f(v); }\nvoid kernel() { z = f(1.0); }", [], "recursion"),
    ("float f(float v);\nvoid kernel() { z = f(1.0); }", [], "no body"),
    (COPY, ["--until", "y"], "not an output"),
    (COPY, ["--variant", "3x3"], "2x2"),
    (COPY, ["--seed", "-1"], "--seed"),
    ("int i = thread.x;\n" + COPY, [], "Move it into a function"),
    ("float f() { return a(); }\nfloat v = f();\n" + COPY, [], "cannot use f"),
    ("#ifdef FAST\nuniform float w;\n#endif\n" + COPY, ["--set", "w=1"], "no uniform 'w'"),
    ("const int N = 4;\nuniform float w[N];\n" + COPY, ["--set", "w=1,2"], "4 numbers"),
    ("#if 1\n" + COPY, [], "no #endif"),
    ("#if 1.5\n#endif\n" + COPY, [], "whole numbers"),
    ("#define F(x, y) x\nvoid kernel() { z = F(1.0); }", [], "2 argument"),
    ("#define F(x) x(x)\nvoid kernel() { z = F(F); }", [], "without end"),
    ("void kernel() { z = " + "(" * 99 + "1.0" + ")" * 99 + "; }", [], "nested"),
    ("void fold(int k) { z += 1.0; }", [], "--fold"),
    (COPY, ["--fold", 2], "no function"),
    (COPY, ["--shape", "5,1"], "(5, 1), but it has (5,)"),
    (COPY, ["--shape", "5;1"], "--shape"),
    (COPY, ["--type", "z=int32"], "#version 130"),
    (COPY, ["--type", "b=int32"], "'b'"),
    (COPY, ["--edge", "a=mirror"], "clamp"),
    (COPY, ["--feed", "y=a"], "not an output"),
    ("void kernel() { z = a(0); }", ["--shape", 4, "--feed", "z=a"], "cannot feed"),
    *((COPY, ["--out", name], "cannot name") for name in [
        "a", "z", "x;y", "1x", "float", "sin", "output", "fm_x", "threads2", "b_size", "b_near"]),
    ("void kernel() { z = y = 1.0; }", ["--shape", "2,2,2", "--out", "y=y.csv"], ".npy"),
]


@pytest.mark.parametrize("text, arguments, words", REFUSALS)
def test_refusals(fragmill, text, arguments, words):
    assert words in fragmill.kernel(text, *arguments, a=A, status=2)


@pytest.mark.parametrize("profile", ["gl3", "gl2", "sm2", "rgba8"])
def test_a_read_outside(fragmill, profile):
    message = fragmill.kernel("void kernel() { z = b(0) + a(thread.x + 1); }", "--profile", profile,
                              b=np.ones(1000), a=np.ones(1000), status=1)
    assert "thread 999 reads a(1000)" in message and "edge rule" in message


def test_a_read_outside_in_a_later_tile_step_and_turn(fragmill):
    message = fragmill.kernel(
        "void fold(int k) { z += a_near(int(fm_step == 70 && k == 3), 0); }", "--fold", 5,
        "--steps", 99, "--feed", "z=a", a=np.zeros((100, 70)), status=1,
        env={"FRAGMILL_LIMITS": "max_texture=64,loop_limit=2"})
    assert "thread 6930 (x = 0, y = 99) of step 70 reads a_near(1, 0)" in message


@pytest.mark.parametrize("shape, limits", [((70000,), ""), ((333, 77), "max_texture=40"),
                                           ((5000,), "max_texture=40")], ids=str)
def test_the_first_thread_at_fault_is_named_wherever_it_is(fragmill, shape, limits):
    count = np.prod(shape)
    for first in [15, 16, count - 1, *np.random.default_rng(1).integers(0, count, 2)]:
        message = fragmill.kernel(
            "uniform int n; void kernel() { z = a(thread_index < n ? 0 : 9); }",
            "--shape", ",".join(map(str, shape)), "--set", f"n={first}",
            env={"FRAGMILL_LIMITS": limits}, a=A, status=1)
        assert f"thread {first} " in message and "a(9)" in message


@pytest.mark.parametrize("text, arguments", [
    ("void kernel() { z = thread_index; }", ["--shape", "400,400"]),
    ("void kernel() { z = thread.x; }", ["--shape", 140000]),
    ("void fold(int k) { z = k; }", ["--shape", 1, "--fold", 140000]),
    ("void kernel() { z = fm_step; }", ["--shape", 1, "--steps", 140000]),
    ("uniform int n;\nvoid kernel() { z = n; }", ["--shape", 1, "--set", "n=140000"])])
def test_whole_numbers_past_the_exact_range(fragmill, text, arguments):
    assert "131072" in fragmill.kernel(text, *arguments, "--profile", "sm2", status=1)


def test_version_130_is_refused_by_name(fragmill):
    assert "#version 130" in fragmill.kernel("#version 130\n" + COPY, "--profile", "gl2", a=A,
                                             status=1)


@pytest.mark.mesa
def test_without_float_textures_nothing_is_black(fragmill):
    env = {"MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_GLSL_VERSION_OVERRIDE": "120",
           "MESA_EXTENSION_OVERRIDE": "-GL_ARB_texture_float -GL_ATI_texture_float"}
    z = fragmill.kernel("void kernel() { z = 2.0 * a(); }", a=[1.5, -2], env=env)
    assert list(z) == [3, -4]


@pytest.mark.parametrize("other", ["z.csv", "./z.csv", "here/z.csv"])
def test_two_outputs_cannot_share_a_file(fragmill, other):
    (fragmill.folder / "here").symlink_to(".")
    (fragmill.folder / "k.glsl").write_text("void kernel() { a = 1.0; b = 2.0; }")
    result = fragmill("run", "k.glsl", "--shape", 2, "--out", "a=z.csv", "--out", f"b={other}",
                      status=2)
    assert "are one file" in result.stderr


def test_numbers_that_the_type_cannot_hold(fragmill):
    assert "--type a=int32" in fragmill.kernel(COPY, a=[2**24 + 1], status=2)
    for a in [2**31], [1.5], [np.nan]:
        assert "whole number" in fragmill.kernel("#version 130\n" + COPY, "--type", "a=int32", a=a,
                                                 status=2)


def test_a_job_beyond_memory_is_refused(fragmill):
    for shape, limits in ("2000000,2000000", ""), ("1000,1000", "memory_mb=6"):
        assert "MiB" in fragmill.kernel("void fold(int k) { z++; }", "--fold", 9999,
                                        "--shape", shape,
                                        env={"FRAGMILL_LIMITS": limits}, status=1)


ENDLESS = ("--shape", "300,300", "--steps", 2 * 10**9)


def test_timeout(fragmill):
    assert "timeout of 0.2 s" in fragmill.kernel("void kernel() { z = 1.0; }", *ENDLESS,
                                                 "--timeout", 0.2, status=1)


def test_ctrl_c(fragmill):
    (fragmill.folder / "k.glsl").write_text("void kernel() { z = 1.0; }")
    fragmill.env["FRAGMILL_SAVE_GLSL"] = "."
    run = fragmill.start("run", "k.glsl", *ENDLESS, "--out", "z=z.npy")
    fragmill.wait_for(run, lambda: list(fragmill.folder.glob("k-*.frag")))
    run.send_signal(signal.SIGINT)
    run.communicate()
    assert run.returncode == 130 and not (fragmill.folder / "z.npy").exists()
