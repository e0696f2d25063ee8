"""NumPy on any OpenGL chip. Arrays are float32 or int32, and live on the device.

>>> import numpy as np
>>> import fragmill as fm
>>> x = fm.asarray(np.array([[1.0, 2.0], [3.0, 6.0]]))
>>> z = (x - fm.mean(x, axis=0)) / fm.std(x, axis=0)
>>> np.asarray(z.T @ z)
array([[2., 2.],
       [2., 2.]], dtype=float32)
"""
from math import e, inf, nan, pi

import numpy as _np

from . import fft, random
from ._array import Array
from ._creation import (arange, array, asarray, asnumpy, astype, empty, empty_like, eye,
                        from_dlpack, full, full_like, linspace, meshgrid, ones, ones_like, tril,
                        triu, zeros, zeros_like)
from ._device import Device, get_device, set_device
from ._dtypes import (bool_, can_cast, complex64, finfo, float32, iinfo, int32, isdtype,
                      result_type, uint32)
from ._elementwise import (
    abs, acos, acosh, add, angle, asin, asinh, atan, atan2, atanh, bitwise_and, bitwise_invert,
    bitwise_left_shift, bitwise_or, bitwise_right_shift, bitwise_xor, ceil, clip, conj, copysign,
    cos, cosh, degrees, divide, equal, erf, exp, exp2, expm1, floor, floor_divide, greater,
    greater_equal, hypot, imag, isclose, isfinite, isinf, isnan, less, less_equal, log, log1p,
    log2, log10, logaddexp, logical_and, logical_not, logical_or, logical_xor, maximum, minimum,
    multiply, negative, not_equal, positive, pow, radians, real, reciprocal, remainder, round, sign,
    signbit, sin, sinh, sqrt, square, subtract, tan, tanh, trunc, where)
from ._indexing import nonzero, scatter_add
from ._inspection import __array_namespace_info__
from ._jobs import NBody, Plasma, WindTunnel, trial_factor
from ._kernel import Kernel
from ._library import DeviceError, DeviceWarning, KernelError
from ._products import dot, matmul, outer, tensordot, vecdot
from ._shapes import (broadcast_arrays, broadcast_to, concat, diff, expand_dims, flip, hstack,
                      matrix_transpose, moveaxis, permute_dims, ravel, repeat, reshape, roll,
                      squeeze, stack, swapaxes, take, take_along_axis, tile, transpose, unstack,
                      vstack)
from ._sorting import (argsort, searchsorted, sort, unique, unique_all, unique_counts,
                       unique_inverse, unique_values)
from ._statistics import (all, allclose, any, argmax, argmin, array_equal, bincount, count_nonzero,
                          cumprod, cumsum, cumulative_sum, histogram, max, mean, min, prod, std,
                          sum, var)

__version__ = "0.1.0"
__array_api_version__ = "2023.12"
newaxis = None
bool = bool_

# The standard's other types. Using one is a TypeError.
int8, int16, int64, uint8, uint16, uint64, float64, complex128 = map(
    _np.dtype, ["int8", "int16", "int64", "uint8", "uint16", "uint64", "float64", "complex128"])

# NumPy's older names.
ndarray, concatenate, absolute, power, mod = Array, concat, abs, pow, remainder
arcsin, arccos, arctan, arctan2 = asin, acos, atan, atan2
arcsinh, arccosh, arctanh = asinh, acosh, atanh
invert, left_shift, right_shift = bitwise_invert, bitwise_left_shift, bitwise_right_shift

from ._translate.kernel import kernel, thread  # noqa: E402, since it looks the others up
