"""Float-float arithmetic, in products and in users' kernels, against NumPy's doubles."""
import numpy as np
import pytest

EXTENDED = "--precision", "extended"
PROFILES = pytest.mark.parametrize("profile", ["gl3", "gl2"])


def error_of(got, expected):
    return np.linalg.norm(got - expected) / np.linalg.norm(expected)


@pytest.mark.parametrize("options, limits", [
    (("--variant", "4x4"), ""), (("--profile", "gl2"), ""), ((), "max_texture=32,loop_limit=3"),
    ((), "memory_mb=1")])
def test_awkward_sizes(fragmill, options, limits):
    random = np.random.default_rng(7)
    for m, n, k in (1, 1, 1), (7, 61, 93), (131, 5, 600):
        a, b = random.normal(size=(m, k)), random.normal(size=(k, n))
        c = fragmill.multiply(a, b, *EXTENDED, *options, env={"FRAGMILL_LIMITS": limits})
        assert c.dtype == np.float64 and (abs(c - a @ b) < 3e-14 * (abs(a) @ abs(b))).all()


@pytest.mark.full_size
@PROFILES
@pytest.mark.parametrize("draw", ["normal", "uniform"])
def test_twelve_digits_at_2000(fragmill, profile, draw):
    a, b = getattr(np.random.default_rng(1), draw)(size=(2, 2000, 2000))
    error = error_of(fragmill.multiply(a, b, *EXTENDED, "--profile", profile), a @ b)
    print(error)
    assert error < 1e-12


def test_rows_and_columns_of_any_size_that_a_double_holds(fragmill):
    random = np.random.default_rng(2)
    a = random.random((5, 40)) * np.array([[1e-150], [1e150], [1], [0], [1e-40]])
    b = random.random((40, 3)) * [1e150, 1e-150, 1e40]
    np.testing.assert_allclose(fragmill.multiply(a, b, *EXTENDED), a @ b, rtol=1e-13)
    a, b = np.array([[1e-320], [1e300]]), np.array([[1e300, 1e-300]])
    with np.errstate(over="ignore"):
        np.testing.assert_allclose(fragmill.multiply(a, b, *EXTENDED), a * b, rtol=1e-13)


def test_underflow_is_an_error_only_where_it_matters(fragmill):
    a = np.array([[1e-200, 1], [2, 3]])
    np.testing.assert_allclose(fragmill.multiply(a, np.ones((2, 2)), *EXTENDED), [[1, 1], [5, 5]])
    np.save(fragmill.folder / "b.npy", [[1, 1], [1, 0]])
    result = fragmill("matmul", "a.npy", "b.npy", "-o", "d.npy", *EXTENDED, status=1)
    assert "[0, 1] of the product underflows" in result.stderr
    assert not (fragmill.folder / "d.npy").exists()


def test_infinity_and_nan_spread_as_in_numpy(fragmill):
    random = np.random.default_rng(3)
    a, b = random.choice([1.5, -2, 0, np.inf, -np.inf, np.nan], (2, 12, 3),
                         p=[0.3, 0.3, 0.15, 0.1, 0.1, 0.05])
    with np.errstate(invalid="ignore"):
        expected = (a[:, None] * b).sum(axis=2)
    np.testing.assert_array_equal(fragmill.multiply(a, b.T, *EXTENDED), expected)


def test_text_keeps_its_digits(fragmill):
    (fragmill.folder / "a.csv").write_text("16777217\n140737488355327\n")
    (fragmill.folder / "one.csv").write_text("1\n")
    command = "matmul", "a.csv", "one.csv", "-o", "-"
    assert "--precision extended" in fragmill(*command, status=2).stderr
    assert fragmill(*command, *EXTENDED).stdout == "16777217\n140737488355327\n"
    (fragmill.folder / "a.csv").write_text("0.1234567890123\n1e300\n")
    numbers = list(map(float, fragmill(*command, *EXTENDED).stdout.split()))
    np.testing.assert_allclose(numbers, [0.1234567890123, 1e300], rtol=1e-14)
    (fragmill.folder / "a.csv").write_text("1e400")
    assert "too large" in fragmill.refusal("a.csv", *EXTENDED)


@PROFILES
@pytest.mark.parametrize("call, expected", [
    ("add(x, y)", np.add), ("sub(x, y)", np.subtract), ("mul(x, y)", np.multiply),
    ("div(x, y)", np.divide), ("sqrt(x)", lambda x, y: np.sqrt(x))])
def test_operations_in_a_kernel(fragmill, profile, call, expected):
    random = np.random.default_rng(4)
    numbers = random.random((2, 3000)) * 10.0 ** random.integers(-7, 7, (2, 3000))
    numbers[1, :1000] = numbers[0, :1000] * random.choice([1, -1], 1000) * (1 + numbers[1, :1000])
    numbers[0, -1] = 0
    high = numbers.astype(np.float32)
    low = (numbers - high).astype(np.float32)
    got = fragmill.kernel("void kernel() { vec2 x = vec2(a(), b()), y = vec2(c(), d());"
                          f"vec2 z = fm_ext_{call}; high = z.x; low = z.y; }}",
                          "--profile", profile,
                          outputs="high low", a=high[0], b=low[0], c=high[1], d=low[1])
    np.testing.assert_allclose(np.sum(got, axis=0, dtype=float),
                               expected(*(high.astype(float) + low)), rtol=1e-13)


def test_constants_are_not_folded_into_the_error_terms(fragmill):
    text = """void kernel() {
        vec2 third = fm_ext_div(vec2(1.0, 0.0), vec2(3.0, 0.0));
        vec2 z = fm_ext_sub(fm_ext_add(fm_ext_mul(third, vec2(a(), 0.0)), vec2(8.0, 0.0)),
                            fm_ext_sqrt(vec2(2.0, 0.0)));
        high = z.x; low = z.y; }"""
    a = np.arange(50.0)
    got = np.sum(fragmill.kernel(text, outputs="high low", a=a), axis=0, dtype=float)
    np.testing.assert_allclose(got, a / 3 + 8 - 2 ** 0.5, rtol=1e-13)


def test_the_example_of_a_fold(fragmill):
    a, b = np.random.default_rng(5).random((2, 9, 700), np.float32)
    got = fragmill.kernel(fragmill.root / "examples/dot.glsl", "--shape", 9, "--fold", 700,
                          outputs="high low", a=a, b=b)
    np.testing.assert_allclose(np.sum(got, axis=0, dtype=float), (a.astype(float) * b).sum(axis=1),
                               rtol=1e-13)


@pytest.mark.parametrize("profile", ["sm2", "rgba8"])
def test_older_profiles_refuse(fragmill, profile):
    message = fragmill.kernel("void kernel() {\nz = fm_ext_sqrt(vec2(2.0, 0.0)).x; }", "--shape", 1,
                              "--profile", profile, status=1)
    assert "k.glsl:2:5: extended precision needs profile gl3 or gl2" in message
    (fragmill.folder / "a.csv").write_text("1\n")
    assert "needs profile gl3 or gl2" in fragmill("matmul", "a.csv", "a.csv", "-o", "-", *EXTENDED,
                                                  "--profile", profile, status=1).stderr
