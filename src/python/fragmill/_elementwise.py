"""Element by element. Each call only extends a formula, which runs as one kernel when needed."""
from __future__ import annotations

import math
from typing import Any, Callable, overload

from ._array import Array, Operand, made_by
from ._creation import NUMBERS, asarray, constant, operands, zeros_like
from ._dtypes import complex64, of_scalar
from ._library import ffi, lib

__all__ = ["abs", "acos", "acosh", "add", "angle", "asin", "asinh", "atan", "atan2", "atanh",
           "bitwise_and", "bitwise_invert", "bitwise_left_shift", "bitwise_or",
           "bitwise_right_shift", "bitwise_xor", "ceil", "clip", "conj", "copysign", "cos", "cosh",
           "degrees", "divide", "equal", "erf", "exp", "exp2", "expm1", "floor", "floor_divide",
           "greater", "greater_equal", "hypot", "imag", "isclose", "isfinite", "isinf", "isnan",
           "less", "less_equal", "log", "log1p", "log2", "log10", "logaddexp", "logical_and",
           "logical_not", "logical_or", "logical_xor", "maximum", "minimum", "multiply", "negative",
           "not_equal", "positive", "pow", "radians", "real", "reciprocal", "remainder", "round",
           "sign", "signbit", "sin", "sinh", "sqrt", "square", "subtract", "tan", "tanh", "trunc",
           "where"]

NULL = ffi.NULL


def _of_one(name: str, summary: str = "") -> Callable[[Operand], Array]:
    operation = getattr(lib, f"FM_{name.upper()}")

    def function(x: Operand, /) -> Array:
        x = asarray(x)
        return made_by(x._device, lib.fm_tensor_apply, operation, x._tensor, NULL, NULL)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = summary or f"NumPy's {name}, of each element."
    return function


def _beyond(whole: int) -> float:
    """As a float that no int which does fit is rounded to."""
    return whole * (1 + 2**-22) if 2**24 < math.fabs(whole) < 2**32 + 512 else float(whole)


def _of_two(name: str, summary: str = "", *,
            any_int: bool = False) -> Callable[[Operand, Operand], Array]:
    """With `any_int`, a Python int need not fit the array's type."""
    operation = getattr(lib, f"FM_{name.upper()}")

    def function(x1: Operand, x2: Operand, /) -> Array:
        try:
            if type(x1) is Array and type(x2) in NUMBERS:  # the commonest cases, quickly
                x2 = constant(x1._device, of_scalar(x2, x1.dtype), (), x2)
            elif type(x1) is not Array or type(x2) is not Array:
                x1, x2 = operands(x1, x2)
        except OverflowError:
            if not any_int:
                raise
            x1, x2 = operands(*(_beyond(x) if type(x) is int else x for x in (x1, x2)))
        return made_by(x1._device, lib.fm_tensor_apply, operation, x1._tensor, x2._tensor, NULL)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = summary or f"NumPy's {name}, with broadcasting."
    return function


negative, positive, abs, sign = map(_of_one, ["negative", "positive", "abs", "sign"])
square, reciprocal, conj, sqrt = map(_of_one, ["square", "reciprocal", "conj", "sqrt"])
floor, ceil, trunc, _nearest = map(_of_one, ["floor", "ceil", "trunc", "round"])
exp, exp2, expm1 = map(_of_one, ["exp", "exp2", "expm1"])
log, log2, log10, log1p = map(_of_one, ["log", "log2", "log10", "log1p"])
sin, cos, tan, asin, acos, atan = map(_of_one, ["sin", "cos", "tan", "asin", "acos", "atan"])
sinh, cosh, tanh = map(_of_one, ["sinh", "cosh", "tanh"])
asinh, acosh, atanh = map(_of_one, ["asinh", "acosh", "atanh"])
isnan, isinf, isfinite, signbit = map(_of_one, ["isnan", "isinf", "isfinite", "signbit"])
logical_not, bitwise_invert = map(_of_one, ["logical_not", "bitwise_invert"])
erf = _of_one("erf", "The error function, as in scipy.special.")

add, subtract, multiply, pow = map(_of_two, ["add", "subtract", "multiply", "pow"])
floor_divide = _of_two("floor_divide", "Rounds down. An int divided by 0 gives 0.")
remainder = _of_two("remainder", "It has the divisor's sign, as Python's % has.")
minimum, maximum, atan2, hypot = map(_of_two, ["minimum", "maximum", "atan2", "hypot"])
logaddexp, copysign = map(_of_two, ["logaddexp", "copysign"])
divide, equal, not_equal, less, less_equal, greater, greater_equal = (
    _of_two(name, any_int=True)
    for name in ["divide", "equal", "not_equal", "less", "less_equal", "greater", "greater_equal"])
logical_and, logical_or, logical_xor = map(_of_two, ["logical_and", "logical_or", "logical_xor"])
bitwise_and, bitwise_or, bitwise_xor = map(_of_two, ["bitwise_and", "bitwise_or", "bitwise_xor"])
bitwise_left_shift, bitwise_right_shift = map(
    _of_two, ["bitwise_left_shift", "bitwise_right_shift"])


@overload
def where(condition: Operand, /) -> tuple[Array, ...]: ...
@overload
def where(condition: Operand, x1: Operand, x2: Operand, /) -> Array: ...


def where(condition: Operand, x1: Operand = None, x2: Operand = None, /) -> Any:
    """From x1 where the condition holds, and from x2 elsewhere. With neither, it is nonzero.

    >>> x = fm.asarray([-1.0, 1.0])
    >>> fm.where(x > 0, fm.log(x), 0)
    Array([0., 0.], dtype=float32)
    """
    if x1 is None and x2 is None:
        return asarray(condition).nonzero()
    x1, x2, condition = operands(x1, x2, condition)
    return made_by(condition._device, lib.fm_tensor_apply, lib.FM_WHERE, condition._tensor,
                   x1._tensor, x2._tensor)


def round(x: Operand, /, decimals: int = 0) -> Array:
    """A half goes to the even neighbour."""
    array = asarray(x)
    if decimals == 0 or (decimals > 0 and array.dtype.kind in "biu"):
        return _nearest(array)
    if decimals > 0:
        return _nearest(array * 10.0**decimals) / 10.0**decimals
    return multiply(asarray(_nearest(array / 10.0**-decimals), array.dtype), 10**-decimals)


def clip(x: Operand, /, min: Operand = None, max: Operand = None) -> Array:
    """No less than `min` and no more than `max`. NaN passes through."""
    x = asarray(x).copy() if min is None else maximum(x, min)
    return asarray(x if max is None else minimum(x, max))


def real(x: Operand, /) -> Array:
    """A view of the real part."""
    array = asarray(x)
    return array._derive(lib.fm_tensor_part, 0) if array.dtype == complex64 else array


def imag(x: Operand, /) -> Array:
    """A view of the imaginary part."""
    array = asarray(x)
    return array._derive(lib.fm_tensor_part, 1) if array.dtype == complex64 else zeros_like(array)


def angle(x: Operand, /) -> Array:
    """Of each complex number, from -pi to pi."""
    return atan2(imag(x), real(x))


def degrees(x: Operand, /) -> Array:
    """From radians."""
    return multiply(x, 180 / math.pi)


def radians(x: Operand, /) -> Array:
    """From degrees."""
    return multiply(x, math.pi / 180)


def isclose(a: Operand, b: Operand, rtol: float = 1e-5, atol: float = 1e-8,
            equal_nan: bool = False) -> Array:
    """Whether |a - b| <= atol + rtol |b|."""
    a, b = (x * 1.0 for x in operands(a, b))
    is_close = (a == b) | (isfinite(b) & (abs(a - b) <= atol + rtol * abs(b)))
    return logical_or(is_close, isnan(a) & isnan(b) & equal_nan)
