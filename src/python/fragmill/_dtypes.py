"""The five types. They are NumPy's own, so x.dtype == np.float32 holds."""
from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ._library import lib

__all__ = ["bool_", "can_cast", "complex64", "finfo", "float32", "iinfo", "int32", "isdtype",
           "result_type", "uint32"]

DType = np.dtype[Any]
float32, int32, uint32, bool_, complex64 = TYPES = [
    np.dtype(name) for name in ("float32", "int32", "uint32", "bool", "complex64")]
CODES = {dtype: code for code, dtype in enumerate(TYPES)}  # as in fm_type

KINDS = {"bool": "b", "signed integer": "i", "unsigned integer": "u", "integral": "iu",
         "real floating": "f", "complex floating": "c", "numeric": "iufc"}


def narrowed(dtype: DType) -> DType:
    """The type that holds a NumPy array's elements on the device."""
    if dtype.kind not in "biufc":
        raise TypeError(f"an array holds numbers or bools, and not {dtype}")
    if dtype.kind == "u" and dtype.itemsize >= 4:
        return uint32
    return {"b": bool_, "f": float32, "c": complex64}.get(dtype.kind, int32)


def checked(dtype: Any, default: DType | None = None) -> DType:
    """What `dtype=` asks for. Python's own float, int and complex mean those of 32 bits."""
    if dtype is None and default is not None:
        return default
    wanted: DType = np.dtype(dtype)
    if isinstance(dtype, (type, str)) and dtype in (float, int, complex, "float", "int", "complex"):
        return narrowed(wanted)
    if wanted not in CODES:
        raise TypeError(f"fragmill has no {wanted}; its types are float32, int32, uint32, bool "
                        "and complex64")
    return wanted


def of_scalar(value: complex, beside: DType) -> DType:
    """A Python number takes the type of the array that it meets, if that is of its kind."""
    if isinstance(value, bool):
        return beside
    if isinstance(value, int):
        return int32 if beside is bool_ else float32 if beside is complex64 else beside
    return float32 if isinstance(value, float) else complex64


def result_type(*arrays_and_dtypes: Any) -> DType:
    """As NumPy's, with float32 and int32 in place of 64 bits."""
    if not arrays_and_dtypes:
        raise ValueError("result_type needs an array or a type")
    result = bool_
    for item in sorted(arrays_and_dtypes, key=lambda item: type(item) in (int, float, complex)):
        dtype = (of_scalar(item, result) if type(item) in (bool, int, float, complex) else
                 checked(item if isinstance(item, type) else getattr(item, "dtype", item)))
        result = TYPES[lib.fm_promote(CODES[result], CODES[dtype])]
    return result


def can_cast(from_: Any, to: Any, /) -> bool:
    """Whether every value survives the cast."""
    return bool(np.can_cast(result_type(from_), checked(to)))


def isdtype(dtype: Any, kind: Any) -> bool:
    """`kind` is a type, a name such as "real floating", or a tuple of those."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    if isinstance(kind, str) and kind not in KINDS:
        raise ValueError(f"the kinds are {', '.join(KINDS)}, and not {kind!r}")
    given = np.dtype(dtype)
    return given.kind in KINDS[kind] if isinstance(kind, str) else bool(given == kind)


class FloatInfo(NamedTuple):
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


class IntInfo(NamedTuple):
    bits: int
    max: int
    min: int
    dtype: DType


def finfo(type: Any, /) -> FloatInfo:
    """Of the stored numbers. An old chip may compute with fewer bits: see Device.mantissa_bits."""
    info = np.finfo(result_type(type))
    return FloatInfo(info.bits, float(info.eps), float(info.max), float(info.min),
                     float(info.tiny), float32)


def iinfo(type: Any, /) -> IntInfo:
    """Of the stored numbers. Below profile gl3, ints have a smaller exact range."""
    info = np.iinfo(result_type(type))
    return IntInfo(info.bits, info.max, info.min, result_type(type))
