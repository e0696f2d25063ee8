"""NumPy on any OpenGL chip. Arrays are float32 or int32, and live on the device.

>>> import numpy as np
>>> import fragmill as fm
>>> x = fm.asarray(np.array([[1.0, 2.0], [3.0, 6.0]]))
>>> z = (x - fm.mean(x, axis=0)) / fm.std(x, axis=0)
>>> np.asarray(z.T @ z)
array([[2., 2.],
       [2., 2.]], dtype=float32)
"""
import math as _math

import numpy as _np

from . import _library
from . import fft as fft
from . import random as random
from ._array import *
from ._creation import *
from ._device import *
from ._dtypes import *
from ._elementwise import *
from ._indexing import *
from ._inspection import *
from ._jobs import *
from ._kernel import *
from ._library import *
from ._products import *
from ._shapes import *
from ._sorting import *
from ._statistics import *

__version__ = _library.text_of(_library.lib.fm_version())
__array_api_version__ = "2023.12"
e, inf, nan, pi, newaxis = _math.e, _math.inf, _math.nan, _math.pi, None
bool = bool_

# The standard's other types. Using one is a TypeError.
int8, int16, int64, uint8, uint16, uint64, float64, complex128 = map(
    _np.dtype, ["int8", "int16", "int64", "uint8", "uint16", "uint64", "float64", "complex128"])

# NumPy's older names.
ndarray, concatenate, absolute, power, mod = Array, concat, abs, pow, remainder
arcsin, arccos, arctan, arctan2 = asin, acos, atan, atan2
arcsinh, arccosh, arctanh = asinh, acosh, atanh
invert, left_shift, right_shift = bitwise_invert, bitwise_left_shift, bitwise_right_shift


def _lack(name: str) -> object:
    hint = f"; np.{name} takes its arrays, and computes on the CPU" if name in _np.__all__ else ""
    raise AttributeError(f"fragmill has no {name!r}{hint}")


globals()["__getattr__"] = _lack  # out of sight of type checkers, which would then allow any name

from ._translate.kernel import *  # noqa: E402, since it looks the others up
