"""The `sm2` shaders with every operation cut to 17 bits. `PYTEST_FLAGS=-rP` shows the figures."""

import numpy as np
import pytest

from app.test_devices import OLDER
from jobs import test_nbody
from jobs.test_published import extrema_error, ghia_error, within

pytestmark = pytest.mark.mesa
full_size = pytest.mark.full_size
ROUNDINGS = ["zero", "nearest"]
random = np.random.default_rng(17)


@pytest.fixture(params=["zero", pytest.param("nearest", marks=full_size)])
def chip(request, fragmill):
    fragmill.under = fragmill.root / "tests/seventeen/seventeen", request.param
    return fragmill


def cut(x, rounding="zero"):
    fraction, exponent = np.frexp(np.float64(x))
    return np.ldexp((np.trunc if rounding == "zero" else np.rint)(fraction * 2**17), exponent - 17)


@pytest.mark.parametrize("rounding", ROUNDINGS)
def test_the_model_cuts_each_operation(fragmill, rounding):
    fragmill.under = fragmill.root / "tests/seventeen/seventeen", rounding
    a, b = cut(random.uniform(1, 2, (2, 500)))
    z = fragmill.kernel("uniform float c; void kernel() { z = (a() * b() + c) / b() - 0.1; }",
                        "--set", "c=0.7", a=a, b=b)
    expected = cut(cut(a * b, rounding) + cut(np.float32(0.7)), rounding)
    expected = cut(cut(expected * cut(1 / b, rounding), rounding) - cut(np.float32(0.1)), rounding)
    assert np.mean(z == expected) > 0.97  # float32 rounds first, which now and then decides
    assert np.abs(z - expected).max() < 2**-13


def test_it_measures_17_bits_and_says_so(chip):
    device = chip.json("info")["devices"][0]
    assert (device["profile"], device["mantissa_bits"], device["infinities"]) == ("sm2", 17, 0)
    np.save(chip.folder / "a.npy", [[1.0]])
    assert "expect 5 digits" in chip("matmul", "a.npy", "a.npy", "-o", "-").stderr


@full_size
def test_every_job_passes(chip):
    report = chip.json("selftest")
    assert report["jobs"] == OLDER
    assert not any("failed" in checks.values() for checks in report["checks"].values())


def test_a_long_product_is_summed_as_a_tree(chip):
    a, b = random.random((8, 4000), np.float32), random.random((4000, 8), np.float32)
    within("matmul", np.abs(chip.multiply(a, b) / (np.float64(a) @ b) - 1).max(), 5e-4)


@pytest.mark.parametrize("text, arguments, terms", [
    ("void fold(int k) { z += a(); }", ["--fold", 4000], 4000),
    ("void kernel() { for (int i = 0; i < 900; i++) for (int j = 0; j < 9; j++)"
     "    if (a() > 0.0) z = a() + z; }", [], 8100),
    pytest.param("void fold(int k) { z -= -a(); }", ["--fold", 500000], 500000, marks=full_size)],
    ids=["fold", "nested", "longer than an int"])
def test_a_long_sum_does_not_drift(chip, text, arguments, terms):
    """In a block of 64 terms, each addition loses under 2^-16 of the sum so far."""
    a = cut(np.linspace(1.01, 1.99, 50))
    within("sum", np.abs(chip.kernel(text, *arguments, a=a) / (terms * a) - 1).max(), 32 * 2.0**-16)


def test_a_value_that_is_also_read_is_summed_as_written(chip):
    z = chip.kernel("void fold(int k) { z += z < 100.0 ? 0.5 : 0.0; }", "--fold", 999, "--shape", 1)
    assert z == 100


def test_what_the_chip_cannot_say_is_refused(chip):
    for call, words in [("sqrt(a())", "no NaN"), ("fm_random()", "24 bits"),
                        ("1e30 * a()", "1e+30"),
                        ("int(a()) * 400 * 400", "131072")]:
        assert words in chip.kernel(f"void kernel() {{ z = {call}; }}", a=[-1.5], status=1)


def test_functions_keep_four_digits(chip):
    a = cut(random.uniform(0.05, 0.95, 200))
    for name in "sin cos tan arcsin arccos arctan sinh tanh arcsinh arctanh log1p expm1".split():
        z = chip.kernel(f"void kernel() {{ z = {name.replace('arc', 'a')}(a()); }}", a=a)
        within(name, np.abs(z / getattr(np, name)(a) - 1).max(), 3e-4)


@pytest.mark.parametrize("shape", [(131072,), (359, 365), *(
    pytest.param(shape, marks=full_size)
    for shape in [(2047, 63), (3, 43690), (43690, 3), (47, 51, 53), (100003,)])], ids=str)
def test_indexing_is_exact(chip, shape):
    a = np.arange(np.prod(shape)).reshape(shape)
    offsets, axes = [-1, 2, -3][-a.ndim:], ["thread.z", "thread.y", "thread.x"][-a.ndim:]
    index = ", ".join(f"{axis} - {abs(offset)}" for axis, offset in zip(axes, offsets))
    place, backward, near, indexed = chip.kernel(
        f"""void kernel() {{
            place = thread_index; backward = a({a.size - 1} - thread_index);
            near = a_near({str(offsets)[1:-1]}); indexed = a({index});
        }}""", "--edge", "a=wrap", outputs="place backward near indexed", a=a)
    assert np.array_equal(place, a) and np.array_equal(backward, a.size - 1 - a)
    assert np.array_equal(near, np.roll(a, np.negative(offsets), range(a.ndim)))
    assert np.array_equal(indexed, np.roll(a, np.abs(offsets), range(a.ndim)))


@pytest.mark.parametrize("edge, mode", [("wrap", "wrap"), ("clamp", "edge"), ("zero", "constant")])
def test_neighbours_are_exact_past_the_range_of_an_index(chip, edge, mode):
    a = np.arange(1000003) % 65521
    before, after = chip.kernel("void kernel() { before = a_near(-1); after = a_near(5000); }",
                                "--edge", f"a={edge}", outputs="before after", a=a)
    padded = np.pad(a, 5000, mode)
    assert np.array_equal(before, padded[4999:-5001]) and np.array_equal(after, padded[10000:])


def test_division_is_exact(chip):
    b = np.r_[random.integers(1, 300, 50000), random.integers(1, 2**17, 50000)]
    a = np.r_[random.integers(0, 2**17 + 1, 50000), 2**17 // b[50000:] * b[50000:] - b[50000:] % 2]
    a, b = a * random.choice([-1, 1], a.size), b * random.choice([-1, 1], a.size)
    quotient, rest = chip.kernel(
        "void kernel() { q = fm_div(int(a()), int(b())); r = fm_mod(int(a()), int(b())); }",
        outputs="q r", a=a, b=b)
    assert np.array_equal(quotient, a // b) and np.array_equal(rest, a % b)


@pytest.mark.parametrize("shape", [(70001,), pytest.param((4500007,), marks=full_size),
                                   pytest.param((1201, 2503), marks=full_size)], ids=str)
def test_primitives_find_their_places(chip, shape):
    a = random.integers(-60000, 60000, shape)
    np.save(chip.folder / "a.npy", a)
    assert int(chip("reduce", "argmax", "a.npy").stdout) == a.argmax()
    chip("sort", "a.npy", "-o", "sorted.npy")
    assert np.array_equal(np.load(chip.folder / "sorted.npy").ravel(), np.sort(a, None))
    np.save(chip.folder / "a.npy", a % 3 - 1)
    chip("scan", "a.npy", "-o", "sums.npy", "--type", "float32")
    assert np.array_equal(np.load(chip.folder / "sums.npy").ravel(), np.cumsum(a % 3 - 1))


@pytest.mark.parametrize("shape", [(2047, 9, 5), pytest.param((5, 9, 2047), marks=full_size)])
def test_a_product_finds_its_places(chip, shape):
    a, b = random.integers(-99, 99, shape[:2]), random.integers(-99, 99, shape[1:])
    assert np.array_equal(chip.multiply(a, b), a @ b)


def test_packing_keeps_17_bits(chip):
    a = cut(random.choice([-1, 1], 3000) * np.exp2(random.uniform(-60, 60, 3000)))
    a[:120] = np.exp2(np.arange(-60, 60)) * np.tile([1, 1 - 2**-17, 0], 40)
    assert np.array_equal(chip.kernel("void kernel() { z = -a(); }", "--profile", "rgba8", a=a), -a)


def test_trial_factoring_is_exact(chip):
    chip.program(*chip.under, chip.build / "tests/jobs/test_tf", "--many-passes")


@pytest.mark.parametrize("profile, variant, k_range", [
    ("sm2", "halves", "2901602967300:2901602967310"),
    pytest.param("sm2", "halves", "2901602000000:2901603000000", marks=full_size),
    pytest.param("rgba8", "bytes", "2901602000000:2901603000000", marks=full_size)])
def test_a_published_factor(chip, profile, variant, k_range):
    report = chip.json("tf", 51332417, "--k-range", k_range, "--profile", profile,
                       "--variant", variant)
    assert report["factors"] == ["297892586972172587537"]


def test_gravity_is_summed_as_a_tree(chip):
    bodies = test_nbody.cluster(1000)
    bodies[:, 4:] = 0
    expected = test_nbody.leapfrog(bodies, 0.1, 1, 0.1)[0][:, 4:]
    got = test_nbody.run(chip, bodies, 0.1, 1, "--softening", 0.1, *test_nbody.PLAIN).end[:, 4:]
    within("forces", np.linalg.norm(got - expected) / np.linalg.norm(expected), 3e-4)


@full_size
def test_figure_eight(chip):
    got = test_nbody.run(chip, test_nbody.EIGHT, test_nbody.PERIOD / 1000, 1000)
    within("figure-eight", np.linalg.norm((got.end - test_nbody.EIGHT)[:, 1:4], axis=1).max(), 0.03)


def test_small_cavity(chip):
    within("extrema", extrema_error(chip.flow("cavity", "--size", "32x32", "--steps", 3000)), 0.02)


@full_size
def test_cavity(chip):
    flow = chip.flow("cavity", "--steps", 28000)
    within("Ghia", ghia_error(flow), 0.02)
    within("extrema", extrema_error(flow), 0.02)
