"""Making arrays."""
from __future__ import annotations

import math
import operator
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray

from . import _dtypes
from ._arguments import shape_from
from ._array import Array, Operand, Shape, made_by
from ._device import Device, chosen
from ._dtypes import CODES, DType, bool_, complex64, float32, int32
from ._library import ffi, lib, span

__all__ = ["arange", "array", "asarray", "asnumpy", "astype", "empty", "empty_like", "eye",
           "from_dlpack", "full", "full_like", "linspace", "meshgrid", "ones", "ones_like", "tril",
           "triu", "zeros", "zeros_like"]

NUMBERS = (bool, int, float, complex)


def made_on(device: Device, function: Callable[..., int], *arguments: Any) -> Array:
    """Calls one of the functions of tensor.h that take a device."""
    with device._lock:
        return made_by(device, function, device._cell[0], *arguments)


def constant(device: Device, dtype: DType, shape: Shape, value: Any) -> Array:
    if dtype is complex64:
        real, imaginary = (constant(device, float32, shape, part)
                           for part in (value.real, value.imag))
        return made_by(device, lib.fm_tensor_apply, lib.FM_COMPLEX, real._tensor,
                       imaginary._tensor, ffi.NULL)
    return made_on(device, lib.fm_tensor_full, CODES[dtype], len(shape), shape,
                   bool(value) if dtype is bool_ else float(value))


def on_host(obj: Any, dtype: Any) -> NDArray[Any]:
    """Contiguous, in one of our types, and with no int changed on the way."""
    given = np.asarray(obj)
    if given is not obj and isinstance(obj, np.ndarray) and np.any(getattr(obj, "mask", False)):
        raise TypeError("an array on the device has no mask; give it .filled(value)")
    if given.dtype == object and all(isinstance(item, (int, float)) for item in given.flat):
        is_whole = all(isinstance(item, int) for item in given.flat)
        given, dtype = given.astype(float), int32 if is_whole and dtype is None else dtype
    is_typed = hasattr(obj, "dtype") or given.dtype.kind != "u" or given.dtype.itemsize < 8
    wanted = _dtypes.checked(dtype, _dtypes.narrowed(given.dtype) if is_typed else int32)
    if given.dtype.kind == "c" and wanted.kind not in "cb":
        raise TypeError(f"complex numbers cannot become {wanted}; take their real part")
    if wanted.kind in "iu" and given.size and not np.can_cast(given.dtype, wanted):
        limits = np.iinfo(wanted)
        for end in given.min().item(), given.max().item():
            if not limits.min - 1 < end < limits.max + 1:
                raise OverflowError(f"{wanted} cannot hold {end}")
    return np.asarray(given, wanted, order="C")


def _filled(shape: Shape, number: NDArray[Any], device: Device | None) -> Array:
    dtype = _dtypes.TYPES[CODES[number.dtype]]
    return constant(chosen(device), dtype, shape, number.item())._as_no_scalar()


def asarray(obj: Any, /, dtype: Any = None, *, device: Device | None = None,
            copy: bool | None = None) -> Array:
    """Puts numbers on the device. float64 is rounded to float32, and int64 must fit int32.

    >>> fm.asarray([[1, 2], [3, 4]])
    Array([[1, 2],
           [3, 4]], dtype=int32)
    >>> fm.asarray(np.linspace(0, 1, 3))
    Array([0. , 0.5, 1. ], dtype=float32)
    """
    if isinstance(obj, Array) and (device is None or device is obj._device):
        if not copy and (dtype is None or _dtypes.checked(dtype) == obj.dtype):
            return obj
        if copy is not False:
            return obj._derive(lib.fm_tensor_cast, CODES[_dtypes.checked(dtype, obj.dtype)])
    if copy is False:
        raise ValueError("this needs a copy, and copy is False")
    host = on_host(obj, dtype)
    if host.ndim == 0:
        return _filled((), host, device)
    return made_on(chosen(device), lib.fm_tensor_new, CODES[host.dtype], host.ndim, host.shape,
                   span(host))


def operands(*given: Operand) -> list[Array]:
    """On one device, with Python's numbers in the type of the arrays beside them."""
    device = next((item._device for item in given if isinstance(item, Array)), None)
    arrays = [item if isinstance(item, Array) or type(item) in NUMBERS else
              asarray(item, device=device) for item in given]
    beside = next((item.dtype for item in arrays if isinstance(item, Array)), bool_)
    return [item if isinstance(item, Array) else
            constant(chosen(device), _dtypes.of_scalar(item, beside), (), item) for item in arrays]


def array(obj: Any, /, dtype: Any = None, *, device: Device | None = None) -> Array:
    """As asarray, but always a copy."""
    return asarray(obj, dtype, device=device, copy=True)


def asnumpy(x: Operand, /) -> NDArray[Any]:
    """The same as np.asarray."""
    return np.asarray(x)


def astype(x: Array, dtype: Any, /, *, copy: bool = True, device: Device | None = None) -> Array:
    """Floats become ints by truncation."""
    return asarray(asarray(x, device=device), _dtypes.checked(dtype), copy=copy or None)


def from_dlpack(x: Any, /, *, device: Device | None = None, copy: bool | None = None) -> Array:
    """From another library's array on the CPU."""
    if isinstance(x, Array) and device in (None, x.device):
        return asarray(x, copy=copy)
    if copy is False:
        raise BufferError("putting an array on the device makes a copy")
    return asarray(x if isinstance(x, Array) else np.from_dlpack(x), device=device)


def full(shape: Any, fill_value: Operand, dtype: Any = None, *,
         device: Device | None = None) -> Array:
    """The value everywhere. It takes no memory until it is needed."""
    lengths = shape_from(shape)
    if isinstance(fill_value, Array) or np.ndim(fill_value):
        value = asarray(fill_value, dtype, device=device)
        return value._derive(lib.fm_tensor_broadcast, len(lengths), lengths).copy()
    return _filled(lengths, on_host(fill_value, dtype), device)


def zeros(shape: Any, dtype: Any = None, *, device: Device | None = None) -> Array:
    """Of float32, unless `dtype` says otherwise."""
    return full(shape, 0, _dtypes.checked(dtype, float32), device=device)


def ones(shape: Any, dtype: Any = None, *, device: Device | None = None) -> Array:
    """Of float32, unless `dtype` says otherwise."""
    return full(shape, 1, _dtypes.checked(dtype, float32), device=device)


def full_like(x: Operand, /, fill_value: Operand, dtype: Any = None, *,
              device: Device | None = None) -> Array:
    """With the shape, type and device of `x`."""
    x = asarray(x)
    return full(x.shape, fill_value, _dtypes.checked(dtype, x.dtype), device=device or x.device)


def zeros_like(x: Operand, /, dtype: Any = None, *, device: Device | None = None) -> Array:
    """With the shape, type and device of `x`."""
    return full_like(x, 0, dtype, device=device)


def ones_like(x: Operand, /, dtype: Any = None, *, device: Device | None = None) -> Array:
    """With the shape, type and device of `x`."""
    return full_like(x, 1, dtype, device=device)


empty, empty_like = zeros, zeros_like


def _number(value: Any) -> Any:
    return value.item() if hasattr(value, "item") else value


def arange(start: float, /, stop: float | None = None, step: float = 1, dtype: Any = None, *,
           device: Device | None = None) -> Array:
    """From `start` up to `stop`, which is left out.

    >>> fm.arange(1, 10, 3)
    Array([1, 4, 7], dtype=int32)
    """
    start, end, step = map(_number, (0, start, step) if stop is None else (start, stop, step))
    is_whole = all(isinstance(number, int) for number in (start, end, step))
    wanted = _dtypes.checked(dtype, int32 if is_whole else float32)
    count, = shape_from(max(0, -((start - end) // step) if is_whole else
                            math.ceil((end - start) / step)))
    if wanted.kind in "iu":
        start, step = int(start), int(start + step) - int(start)
    return made_on(chosen(device), lib.fm_tensor_range, CODES[wanted], count, start, step)


def linspace(start: complex, stop: complex, /, num: int = 50, *, dtype: Any = None,
             device: Device | None = None, endpoint: bool = True) -> Array:
    """`num` numbers, evenly spaced."""
    start, stop, (num,) = _number(start), _number(stop), shape_from(operator.index(num))
    if isinstance(start, complex) or isinstance(stop, complex):
        real = linspace(start.real, stop.real, num, device=device, endpoint=endpoint)
        imaginary = linspace(start.imag, stop.imag, num, device=device, endpoint=endpoint)
        return asarray(real + 1j * imaginary, dtype)
    step = (stop - start) / max(1, num - bool(endpoint))
    line = made_on(chosen(device), lib.fm_tensor_range, CODES[float32], num, start, step)
    if endpoint and num > 1:
        line[-1] = stop
    return asarray(line // 1 if _dtypes.checked(dtype, float32).kind in "iu" else line, dtype)


def _diagonals(rows: int, columns: int, device: Device | None) -> Array:
    return arange(columns, device=device) - arange(rows, device=device)[:, None]


def _within_reach(k: int, rows: int, columns: int) -> int:
    return max(-rows, min(operator.index(k), columns))


def eye(n_rows: int, n_cols: int | None = None, /, k: int = 0, dtype: Any = None, *,
        device: Device | None = None) -> Array:
    """Ones on the diagonal `k`, which counts upward."""
    rows, columns = shape_from((n_rows, n_rows if n_cols is None else n_cols))
    is_on_it = _diagonals(rows, columns, device) == _within_reach(k, rows, columns)
    return is_on_it.astype(_dtypes.checked(dtype, float32))


def _triangle(x: Operand, k: int, keeps: Callable[[Array, int], Array]) -> Array:
    x = asarray(x)
    if x.ndim < 2:
        raise ValueError(f"an array of shape {x.shape} has no triangles")
    rows, columns = x.shape[-2:]
    is_kept = keeps(_diagonals(rows, columns, x.device), _within_reach(k, rows, columns))
    nothing = zeros((), x.dtype, device=x.device)
    return made_by(x.device, lib.fm_tensor_apply, lib.FM_WHERE, is_kept._tensor, x._tensor,
                   nothing._tensor)


def tril(x: Operand, /, k: int = 0) -> Array:
    """With zeros above the diagonal `k`."""
    return _triangle(x, k, operator.le)


def triu(x: Operand, /, k: int = 0) -> Array:
    """With zeros below the diagonal `k`."""
    return _triangle(x, k, operator.ge)


def meshgrid(*arrays: Operand, indexing: str = "xy") -> list[Array]:
    """Each vector along an axis of its own. With "xy", the first two change places."""
    if indexing not in ("xy", "ij"):
        raise ValueError(f'indexing is "xy" or "ij", and not {indexing!r}')
    vectors, axes = operands(*arrays), list(range(len(arrays)))
    if indexing == "xy":
        axes[:2] = axes[:2][::-1]
    shape = [vectors[axis].size for axis in axes]
    return [full(shape, vector.reshape(-1, *[1] * (len(axes) - 1 - axis)))
            for vector, axis in zip(vectors, axes)]
