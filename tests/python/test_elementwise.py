"""Each elementwise function against NumPy, on every pair of some awkward numbers."""
import numpy as np
import pytest

import fragmill as fm
from python.checks import check

FLOATS = np.float32([0, -0.0, 1, -1, 0.5, -2.5, 3, 7.25, -41, 1e-3, 80, np.inf, -np.inf, np.nan])
INTS = np.int32([0, 1, -1, 2, -7, 12, 100, -300])
OF_ONE = """negative absolute sign square reciprocal floor ceil trunc round sqrt exp exp2 expm1 log
    log2 log10 log1p sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh isnan
    isinf isfinite logical_not""".split()
OF_TWO = """add subtract multiply divide remainder minimum maximum equal not_equal less
    less_equal greater greater_equal logical_and logical_or logical_xor""".split()
PROFILES = ["gl3", *(pytest.param(name, marks=pytest.mark.full_size)
                     for name in ("gl2", "sm2", "rgba8"))]


def compare(names, *operands):
    for name in names:
        with np.errstate(all="ignore"):
            want = getattr(np, name)(*operands)
        try:
            check(getattr(fm, name)(*operands), want, 1e-5)
        except AssertionError as error:
            raise AssertionError(name) from error


@pytest.mark.parametrize("profile", PROFILES)
def test_floats(open_device, profile):
    open_device(profile)
    compare(OF_ONE, FLOATS)
    compare([*OF_TWO, "arctan2", "hypot", "logaddexp", "power"], FLOATS[:, None], FLOATS)
    compare(["floor_divide"], FLOATS[~np.isinf(FLOATS), None], FLOATS)


@pytest.mark.parametrize("profile", PROFILES)
def test_ints(open_device, profile):
    open_device(profile)
    compare([*OF_TWO, "floor_divide"], INTS[:, None], INTS)
    compare(["negative", "absolute", "sign", "square"], INTS)


@pytest.mark.parametrize("dtype", ["int32", "uint32"])
def test_whole_words(gl3, dtype):
    words = np.int32([0, 1, -1, 5, 2**31 - 1, -2**31, 2**24 + 1, 123456789]).astype(dtype)
    compare(["add", "multiply", "floor_divide", "remainder", "less", "bitwise_and", "bitwise_xor"],
            words[:, None], words)
    compare(["left_shift", "right_shift", "power"], words[:, None], np.array([0, 3, 31], dtype))
    check(fm.asarray(words[-2:]).astype(float).astype(dtype), words[-2:].astype("f4").astype(dtype))
