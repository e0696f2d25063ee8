"""Fourier transforms of any length, as in numpy.fft, in complex64.

>>> fm.fft.fft(fm.asarray([1.0, 0, 0, 0]))
Array([1.+0.j, 1.+0.j, 1.+0.j, 1.+0.j], dtype=complex64)
>>> fm.fft.irfft(fm.fft.rfft(fm.arange(17)), 17).round().astype(int)[-3:]
Array([14, 15, 16], dtype=int32)
"""
from __future__ import annotations

import math
import operator
from typing import Any, Callable, Sequence

from ._arguments import Axes, axes_from, axis_from, shape_from
from ._array import Array, Operand
from ._creation import arange, asarray
from ._device import Device
from ._elementwise import conj, where
from ._library import lib
from ._shapes import roll

__all__ = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft", "fftn", "ifftn", "rfftn", "irfftn",
           "fft2", "ifft2", "rfft2", "irfft2", "fftfreq", "rfftfreq", "fftshift", "ifftshift"]

_POWERS = {None: 0, "backward": 0, "ortho": 0.5, "forward": 1}
_OPPOSITES = {None: "forward", "backward": "forward", "ortho": "ortho", "forward": "backward"}


def _transform(kind: int, x: Operand, n: int | None, axis: int, norm: str | None) -> Array:
    if norm not in _POWERS:
        raise ValueError(f'norm is "backward", "ortho" or "forward", and not {norm!r}')
    array = asarray(x)
    axis = axis_from(axis, array.ndim)
    usual = 2 * array.shape[axis] - 2 if kind == lib.FM_IRFFT else array.shape[axis]
    length, = shape_from(usual if n is None else operator.index(n))
    result = array._derive(lib.fm_tensor_fft, kind, axis, length)
    power = _POWERS[norm] if kind in (lib.FM_IFFT, lib.FM_IRFFT) else -_POWERS[norm]
    return result * math.pow(length, power) if power else result


def fft(x: Operand, /, n: int | None = None, axis: int = -1,
        norm: str | None = "backward") -> Array:
    """Along one axis, which is first cut or padded to `n`."""
    return _transform(lib.FM_FFT, x, n, axis, norm)


def ifft(x: Operand, /, n: int | None = None, axis: int = -1,
         norm: str | None = "backward") -> Array:
    """The inverse of fft."""
    return _transform(lib.FM_IFFT, x, n, axis, norm)


def rfft(x: Operand, /, n: int | None = None, axis: int = -1,
         norm: str | None = "backward") -> Array:
    """Of real numbers: the first n // 2 + 1 frequencies."""
    return _transform(lib.FM_RFFT, x, n, axis, norm)


def irfft(x: Operand, /, n: int | None = None, axis: int = -1,
          norm: str | None = "backward") -> Array:
    """The inverse of rfft. An odd length must be given as `n`."""
    return _transform(lib.FM_IRFFT, x, n, axis, norm)


def hfft(x: Operand, /, n: int | None = None, axis: int = -1,
         norm: str | None = "backward") -> Array:
    """Of half of a signal with Hermitian symmetry."""
    return irfft(conj(x), n, axis, _OPPOSITES.get(norm, norm))


def ihfft(x: Operand, /, n: int | None = None, axis: int = -1,
          norm: str | None = "backward") -> Array:
    """The inverse of hfft."""
    return conj(rfft(x, n, axis, _OPPOSITES.get(norm, norm)))


def _over_axes(name: str, usual_axes: Sequence[int] | None, last: Any,
               others: Any) -> Callable[..., Array]:
    def function(x: Operand, /, s: Sequence[int] | None = None,
                 axes: Sequence[int] | None = usual_axes, norm: str | None = "backward") -> Array:
        array = asarray(x)
        if axes is None:
            axes = range(-(array.ndim if s is None else len(s)), 0)
        if s is not None and len(s) != len(axes):
            raise ValueError("s and axes must have one length")
        steps = [(others, None if s is None else array.shape[axis] if s[i] == -1 else s[i], axis)
                 for i, axis in enumerate(axes)]
        steps[-1:] = [(last, *step[1:]) for step in steps[-1:]]
        for transform, n, axis in steps if last is irfft else steps[::-1]:
            array = transform(array, n, axis, norm)
        return array if steps else array.astype(complex)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"{last.__name__} over several axes, which are first cut or padded to `s`."
    return function


fftn, fft2 = _over_axes("fftn", None, fft, fft), _over_axes("fft2", (-2, -1), fft, fft)
ifftn, ifft2 = _over_axes("ifftn", None, ifft, ifft), _over_axes("ifft2", (-2, -1), ifft, ifft)
rfftn, rfft2 = _over_axes("rfftn", None, rfft, fft), _over_axes("rfft2", (-2, -1), rfft, fft)
irfftn = _over_axes("irfftn", None, irfft, ifft)
irfft2 = _over_axes("irfft2", (-2, -1), irfft, ifft)


def fftfreq(n: int, /, d: float = 1.0, *, dtype: Any = None,
            device: Device | None = None) -> Array:
    """The frequencies of fft's results, for samples `d` apart."""
    k = arange(operator.index(n), device=device)
    return asarray(where(k < (n + 1) // 2, k, k - n) * (1 / (n * float(d))), dtype)


def rfftfreq(n: int, /, d: float = 1.0, *, dtype: Any = None,
             device: Device | None = None) -> Array:
    """The frequencies of rfft's results."""
    return asarray(arange(operator.index(n) // 2 + 1, device=device) * (1 / (n * float(d))), dtype)


def _shift(x: Operand, axes: Axes, way: int) -> Array:
    array = asarray(x)
    along = axes_from(axes, array.ndim)
    return roll(array, [way * (array.shape[axis] // 2) for axis in along], along)


def fftshift(x: Operand, /, axes: Axes = None) -> Array:
    """With the frequency 0 in the middle."""
    return _shift(x, axes, 1)


def ifftshift(x: Operand, /, axes: Axes = None) -> Array:
    """The inverse of fftshift."""
    return _shift(x, axes, -1)
