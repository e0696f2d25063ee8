"""The merge sort, at lengths around its blocks and rows, and with many ties."""
import numpy as np
import pytest

import fragmill as fm
from python.checks import check

LENGTHS = [2, 5, 31, 32, 33, 64, 65, 100, 257, 1023, 1024, 4099, 8193, 20011]


@pytest.mark.parametrize("limits", ["", "max_texture=192", "max_texture=32",
                                    "max_texture=64,draw_buffers=4"])
@pytest.mark.parametrize("dtype", ["float32", "int32", "uint32"])
def test_against_numpy(open_device, limits, dtype):
    open_device("gl3", limits)
    random = np.random.default_rng(0)
    for length in LENGTHS:
        words = random.integers(0, 2**32, length, np.uint32).view(dtype)
        few = np.uint32([0, 1, 2**31, 2**32 - 1]).view(dtype)
        rising = np.arange(length).astype(dtype)
        for x in words, random.choice(few, length), rising, rising[::-1]:
            check(fm.sort(x), np.sort(x))
