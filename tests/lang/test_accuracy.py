"""Each function against float64, over its whole domain. `PYTEST_FLAGS=-rP` shows the figures."""
import numpy as np
import pytest
from scipy import special

TINY, HUGE = np.finfo(np.float32).tiny, np.finfo(np.float32).max
EDGES = [0, 1, 2, 0.5, 3, np.inf, np.nan, TINY, HUGE, 88.7, 89.4, 127.99, 128, 1e-6, 0.9, 1.5e9]
IN_ULPS = dict(
    sqrt=np.sqrt, inversesqrt=lambda x: 1 / np.sqrt(x), exp=np.exp, exp2=np.exp2, expm1=np.expm1,
    log=np.log, log2=np.log2, log1p=np.log1p, erf=special.erf, sinh=np.sinh, cosh=np.cosh,
    tanh=np.tanh, asinh=np.arcsinh, acosh=np.arccosh, atanh=np.arctanh, asin=np.arcsin,
    acos=np.arccos, atan=np.arctan)
EXACT = dict(floor=np.floor, ceil=np.ceil, trunc=np.trunc, round=np.round, sign=np.sign,
             isnan=np.isnan, isinf=np.isinf)
DEVICES = {
    "gl3": {}, "gl2": {"FRAGMILL_PROFILE": "gl2"}, "sm2": {"FRAGMILL_PROFILE": "sm2"},
    "rgba8": {"FRAGMILL_PROFILE": "rgba8"}, "softpipe": {"GALLIUM_DRIVER": "softpipe"}}


@pytest.fixture(params=[
    pytest.param(("gl3", 4000), id="quick", marks=pytest.mark.stock_mesa),
    *(pytest.param((name, 20000 if name == "softpipe" else 400000), id=name,
                   marks=[pytest.mark.full_size, *[pytest.mark.mesa] * (name == "softpipe")])
      for name in DEVICES)])
def count(request, fragmill):
    fragmill.env.update(DEVICES[request.param[0]])
    with np.errstate(all="ignore"):
        yield request.param[1]


def arguments(count, seed=0):
    """The edges; every size; moderate sizes; and close to 1. Each has both signs."""
    share = np.random.default_rng(seed).random((6, count))
    sizes = np.r_[EDGES, np.exp2(253.99 * share[0] - 126), 130 * share[1], 4 * share[2], share[3],
                  1 + np.exp2(-24 * share[4]), 1 - np.exp2(-24 * share[5])]
    return np.float32(np.r_[sizes, -sizes])


def compute(fragmill, calls, **inputs):
    names = [f"z{i}" for i in range(len(calls))]
    text = "".join(f"{name} = float({call});" for name, call in zip(names, calls))
    return fragmill.kernel(f"void kernel() {{ {text} }}", outputs=" ".join(names), **inputs)


def ulps(got, exact):
    """Also checks each result that is no normal number."""
    rounded = np.float32(exact)
    is_normal = (abs(exact) >= TINY) & (abs(exact) <= 0.9999 * HUGE)
    is_special = np.isnan(exact) | (abs(exact) > 1.0001 * HUGE)
    assert np.array_equal(got[is_special], rounded[is_special], equal_nan=True)
    assert np.all(abs(got[abs(exact) < TINY]) <= 1.0001 * TINY)
    is_normal &= abs(exact) > 1.0001 * TINY
    return np.where(is_normal, abs(got - exact) / np.spacing(abs(rounded)), 0)


def report(name, errors, bound, *arguments):
    worst = np.argmax(np.where(np.isnan(errors), np.inf, errors))
    print(f"{name}: {errors[worst]:.2g}")
    assert errors[worst] <= bound, (name, [argument[worst] for argument in arguments])


@pytest.mark.parametrize("names", [list(IN_ULPS)[:9], list(IN_ULPS)[9:]], ids=["powers", "angles"])
def test_within_16_ulp(fragmill, count, names):
    x = arguments(count)
    for name, got in zip(names, compute(fragmill, [f"{name}(x())" for name in names], x=x)):
        errors = ulps(got, IN_ULPS[name](np.float64(x)))
        report(name, errors, np.inf if name == "exp" else 16, x)
        assert np.all(errors <= 16 + 2 * np.nan_to_num(abs(x)))


def test_sines_at_any_argument(fragmill, count):
    x = np.r_[arguments(count), np.float32(np.arange(count) * np.pi / 2)]
    exact = np.float64(x)
    sin, cos, tan = compute(fragmill, ["sin(x())", "cos(x())", "tan(x())"], x=x)
    for name, got in ("sin", sin), ("cos", cos):
        assert np.array_equal(np.isnan(got), ~np.isfinite(x))
        report(name, np.nan_to_num(abs(got - getattr(np, name)(exact))), 2e-6, x)
    assert np.allclose(tan, sin / cos, rtol=1e-6, atol=0, equal_nan=True)
    is_small = abs(x) < 1
    report("sin near 0", ulps(sin[is_small], np.sin(exact[is_small])), 16, x[is_small])


def test_functions_of_two_numbers(fragmill, count):
    edges = np.float32([*EDGES[:9], *np.negative(EDGES[:9])])
    x, y = (np.r_[grid.ravel(), np.random.default_rng(seed).permutation(arguments(count, seed))]
            for seed, grid in enumerate(np.meshgrid(edges, edges)))
    y[edges.size**2::5] = np.round(y[edges.size**2::5])
    power, angle, rest, least, most = compute(
        fragmill, [f"{name}(x(), y())" for name in ("pow", "atan", "mod", "min", "max")], x=x, y=y)
    assert np.array_equal(least, np.minimum(x, y), equal_nan=True)
    assert np.array_equal(most, np.maximum(x, y), equal_nan=True)
    x, y = np.float64(x), np.float64(y)
    report("atan(y, x)", ulps(angle, np.arctan2(x, y)), 16, x, y)

    exponent = np.nan_to_num(abs(y * np.log2(abs(x))), posinf=0)
    errors = ulps(power, x**y)
    report("pow, less twice its exponent", errors - 2 * np.minimum(exponent, 128), 16, x, y)

    exact, is_near = np.mod(x, y), (abs(x) < 2**21 * abs(y)) & ~(np.minimum(abs(x), abs(y)) < 1e-28)
    report("mod", ulps(rest[is_near], exact[is_near]), 1, x[is_near], y[is_near])
    assert np.array_equal(np.isnan(rest), np.isnan(exact))
    assert not np.any((np.sign(rest) == -np.sign(y)) | (abs(rest) > abs(y)))


def test_fm_divide_rounds_as_a_cpu_does(fragmill, count):
    wholes = np.random.default_rng(2).integers(1, 4096, (2, count))
    edges = np.meshgrid(*[np.float32([0, -0.0, 1, -41, np.inf, np.nan, TINY])] * 2)
    x = np.float32(np.r_[wholes[0] * wholes[1], edges[0].ravel(), arguments(count)])
    y = np.float32(np.r_[wholes[1], edges[1].ravel(), arguments(count, 1)[::-1]])
    got, by_41 = compute(fragmill, ["fm_divide(x(), y())", "fm_divide(x(), 41.0)"], x=x, y=y)
    assert np.array_equal(got[:count], wholes[0])
    assert np.array_equal(by_41[:count], x[:count] / np.float32(41))
    assert np.array_equal(np.signbit(got[x / y == 0]), np.signbit((x / y)[x / y == 0]))
    errors = ulps(got, np.float64(x) / y)
    is_moderate = np.all([abs(np.log10(abs(number))) < 23 for number in (x, y, x / y)], axis=0)
    report("fm_divide", errors[is_moderate], 0.5001, x[is_moderate], y[is_moderate])
    report("fm_divide at the ends of the range", errors, 2.5, x, y)


def test_exact_functions(fragmill, count):
    x = np.r_[arguments(count), np.float32([*np.arange(-9, 9, 0.5), 0.49999997, 8388607.5])]
    for name, got in zip(EXACT, compute(fragmill, [f"{name}(x())" for name in EXACT], x=x)):
        assert np.array_equal(got, EXACT[name](x), equal_nan=True), name


def test_whole_powers_are_exact(fragmill):
    x, y = np.meshgrid(np.arange(-12.0, 13), np.arange(7.0))
    assert np.array_equal(fragmill.kernel("void kernel() { z = pow(x(), y()); }", x=x, y=y), x**y)
