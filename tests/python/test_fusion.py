"""What is one pass, what compiles nothing, and arrays that span many textures."""
import numpy as np
import pytest

import fragmill as fm
from python.checks import check, numbers


def test_a_chain_is_one_pass(gl3):
    a, b = numbers((40, 50)), numbers(50, seed=1)
    x, y = fm.asarray(a), fm.asarray(b)
    for _ in range(2):  # the first also measures the driver's functions
        before = gl3.passes
        result = fm.where(x > 0, 2 * x + y, fm.exp(x[::-1]) - y**2).compute()
    assert gl3.passes == before + 1
    check(result, np.where(a > 0, 2 * a + b, np.exp(a[::-1]) - b**2), 1e-6)


def test_a_reduction_takes_in_its_chain(gl3):
    x, passes = fm.asarray(numbers((40, 50))), []
    for formula in x, (x - 1) * abs(x):
        before = gl3.passes
        formula.sum(axis=0).compute()
        passes.append(gl3.passes - before)
    assert passes[0] == passes[1]


@pytest.mark.parametrize("profile", ["gl3", "gl2", "sm2", "rgba8"])
def test_a_new_shape_or_number_compiles_nothing(open_device, profile):
    device = open_device(profile)
    for rows, columns in (30, 41), (29, 37), (27, 45), (31, 50):
        before, a = device.shaders, numbers((rows, columns))
        x = fm.asarray(a)
        check((rows * x - x[0]).sum(axis=1), (rows * a - a[0]).sum(axis=1))
        assert rows == 30 or device.shaders == before


def test_a_time_loop_with_a_running_total_stops_compiling(gl3):
    def program(xp):
        x, total = xp.zeros(100), 0
        for step in range(60):
            x = x * 0.99 + step
            total = total + x.mean()
        return float(total)

    before = gl3.shaders
    assert program(fm) == pytest.approx(program(np), 1e-5)
    assert gl3.shaders - before < 12


CASES = ["x * x[::-1] + x[0]", "x.T", "x[3:, ::-2]", "x.sum(axis=0)", "x.max(axis=1)", "x.argmin()",
         "x.var(axis=1)", "xp.cumsum(x, axis=0)", "xp.cumsum(x)", "xp.sort(x, axis=None)",
         "xp.argsort(x, axis=1, **stably)", "x[x > 2]", "x[xp.argmax(x, axis=0)]", "x @ x.T",
         "xp.histogram(x, 7)[0]", "xp.fft.rfft(x)", "xp.roll(x, 5, 0)", "xp.concatenate([x, x])"]


@pytest.mark.parametrize("profile, shape, limits", [
    ("gl3", (37, 59), "max_texture=32"),
    pytest.param("sm2", (37, 59), "max_texture=32", marks=pytest.mark.full_size),
    pytest.param("gl3", (150, 170), "max_texture=32,untuned_work=0", marks=pytest.mark.full_size),
    pytest.param("gl2", (9001, 5), "", marks=pytest.mark.full_size),
    pytest.param("sm2", (5, 9001), "", marks=pytest.mark.full_size),
    pytest.param("rgba8", (5, 5000), "", marks=pytest.mark.full_size)])
@pytest.mark.parametrize("case", CASES)
def test_larger_than_a_texture(open_device, profile, shape, limits, case):
    open_device(profile, limits)
    a = numbers(shape)
    if "@" in case and shape[0] > 1000:
        case = "x.T @ x"
    check(eval(case, {"x": fm.asarray(a), "xp": fm, "stably": {}}),
          eval(case, {"x": a, "xp": np, "stably": {"kind": "stable"}}), 3e-4)
