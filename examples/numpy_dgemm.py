"""Calls the installed library from NumPy: /usr/bin/python3 numpy_dgemm.py"""
import ctypes
from ctypes import byref, c_char_p, c_double, c_int, c_void_p

import numpy as np
from numpy.typing import ArrayLike, NDArray

ROW_MAJOR, NO_TRANS = 101, 111
MATRIX = np.ctypeslib.ndpointer(np.float64, ndim=2, flags="C_CONTIGUOUS")

library = ctypes.CDLL("libfragmill.so.0")
library.fm_last_error.restype = c_char_p
library.fm_dgemm.argtypes = [c_void_p, *[c_int] * 6, c_double, MATRIX, c_int, MATRIX, c_int,
                             c_double, MATRIX, c_int]
device = c_void_p()


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(library.fm_last_error(device).decode())


def matmul(left: ArrayLike, right: ArrayLike) -> NDArray[np.float64]:
    a, b = np.ascontiguousarray(left, np.float64), np.ascontiguousarray(right, np.float64)
    (m, k), (terms, n) = a.shape, b.shape
    if k != terms:
        raise ValueError(f"cannot multiply {a.shape} by {b.shape}")
    if not device:
        check(library.fm_open(byref(device), None))
    c = np.empty((m, n))
    check(library.fm_dgemm(device, ROW_MAJOR, NO_TRANS, NO_TRANS, m, n, k, 1, a, k, b, n, 0, c, n))
    return c


if __name__ == "__main__":
    x, y = np.random.rand(300, 200), np.random.rand(200, 100)
    print("relative error:", np.linalg.norm(matmul(x, y) - x @ y) / np.linalg.norm(x @ y))
    library.fm_close(byref(device))
