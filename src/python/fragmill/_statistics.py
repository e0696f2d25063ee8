"""Reductions, running totals and counts."""
from __future__ import annotations

import builtins
import operator
from typing import Any, Callable

import numpy as np

from . import _dtypes
from ._arguments import Axes, axes_from, axis_from, shape_from, with_length
from ._array import Array, Operand
from ._creation import asarray, full, operands
from ._elementwise import isclose, sqrt
from ._library import ffi, lib
from ._shapes import concat, diff, ravel, reshape

__all__ = ["all", "allclose", "any", "argmax", "argmin", "array_equal", "bincount", "count_nonzero",
           "cumprod", "cumsum", "cumulative_sum", "histogram", "max", "mean", "min", "prod", "std",
           "sum", "var"]


def _along(x: Array, axis: Axes, keepdims: bool, reduce: Callable[[int], Array]) -> Array:
    axes = axes_from(axis, x.ndim)
    result = reduce(builtins.sum(1 << each for each in axes))
    kept = [length for i, length in enumerate(x.shape) if i not in axes]
    return result if keepdims else reshape(result, kept)


def _reduce(reduction: int, x: Operand, axis: Axes, keepdims: bool, dtype: Any = None) -> Array:
    array = asarray(x, dtype)
    result = _along(array, axis, keepdims,
                    lambda axes: array._derive(lib.fm_tensor_reduce, reduction, axes))
    return asarray(result, dtype)


def sum(x: Operand, /, axis: Axes = None, dtype: Any = None, *, keepdims: bool = False) -> Array:
    """Floats are added as a tree, so errors stay small. A sum of ints that overflows is an error.

    >>> fm.sum(fm.ones((2, 3)), axis=1)
    Array([3., 3.], dtype=float32)
    """
    return _reduce(lib.FM_REDUCE_SUM, x, axis, keepdims, dtype)


def prod(x: Operand, /, axis: Axes = None, dtype: Any = None, *, keepdims: bool = False) -> Array:
    """A product of ints that overflows is an error."""
    return _reduce(lib.FM_REDUCE_PRODUCT, x, axis, keepdims, dtype)


def mean(x: Operand, /, axis: Axes = None, dtype: Any = None, *, keepdims: bool = False) -> Array:
    """In float32."""
    return _reduce(lib.FM_REDUCE_MEAN, x, axis, keepdims, dtype)


def min(x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """NaN if there is one."""
    return _reduce(lib.FM_REDUCE_MIN, x, axis, keepdims)


def max(x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """NaN if there is one."""
    return _reduce(lib.FM_REDUCE_MAX, x, axis, keepdims)


def argmin(x: Operand, /, axis: int | None = None, *, keepdims: bool = False) -> Array:
    """The index of the first least element, or of the first NaN."""
    return _reduce(lib.FM_REDUCE_ARGMIN, x, axis, keepdims)


def argmax(x: Operand, /, axis: int | None = None, *, keepdims: bool = False) -> Array:
    """The index of the first greatest element, or of the first NaN."""
    return _reduce(lib.FM_REDUCE_ARGMAX, x, axis, keepdims)


def any(x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Whether any element is not zero."""
    return _reduce(lib.FM_REDUCE_ANY, x, axis, keepdims)


def all(x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Whether no element is zero."""
    return _reduce(lib.FM_REDUCE_ALL, x, axis, keepdims)


def count_nonzero(x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """How many elements are not zero."""
    return sum(asarray(x).astype(bool), axis, keepdims=keepdims)


def var(x: Operand, /, axis: Axes = None, dtype: Any = None, *, correction: float = 0.0,
        keepdims: bool = False, ddof: float = 0) -> Array:
    """Divides by the count less `correction`, which NumPy calls `ddof`."""
    if correction and ddof:
        raise ValueError("correction and ddof are the same thing; give one of them")
    array = asarray(x, dtype)
    return _along(array, axis, keepdims,
                  lambda axes: array._derive(lib.fm_tensor_variance, axes, correction or ddof))


def std(x: Operand, /, axis: Axes = None, dtype: Any = None, *, correction: float = 0.0,
        keepdims: bool = False, ddof: float = 0) -> Array:
    """The square root of var."""
    return sqrt(var(x, axis, dtype, correction=correction, keepdims=keepdims, ddof=ddof))


def allclose(a: Operand, b: Operand, rtol: float = 1e-5, atol: float = 1e-8,
             equal_nan: bool = False) -> bool:
    """Whether isclose holds everywhere."""
    return bool(all(isclose(a, b, rtol, atol, equal_nan)))


def array_equal(a: Operand, b: Operand, /) -> bool:
    """Whether the shapes and all the elements are equal."""
    a, b = operands(a, b)
    return a.shape == b.shape and bool(all(a == b))


def _scan(reduction: int, x: Operand, axis: int | None, dtype: Any, initial: int | None) -> Array:
    array = asarray(x, dtype) if axis is not None else ravel(asarray(x, dtype))
    axis = axis_from(axis or 0, array.ndim)
    result = array._derive(lib.fm_tensor_scan, reduction, axis)
    if initial is not None:
        start = full(with_length(array.shape, axis, 1), initial, result.dtype, device=array.device)
        result = concat([start, result], axis)
    return asarray(result, dtype)


def cumsum(x: Operand, /, axis: int | None = None, dtype: Any = None) -> Array:
    """Running sums. With no axis, in C order."""
    return _scan(lib.FM_REDUCE_SUM, x, axis, dtype, None)


def cumprod(x: Operand, /, axis: int | None = None, dtype: Any = None) -> Array:
    """Running products. With no axis, in C order."""
    return _scan(lib.FM_REDUCE_PRODUCT, x, axis, dtype, None)


def cumulative_sum(x: Operand, /, *, axis: int | None = None, dtype: Any = None,
                   include_initial: bool = False) -> Array:
    """Running sums, which may start with 0. Only a vector needs no axis."""
    x = asarray(x)
    if axis is None and x.ndim > 1:
        raise ValueError("cumulative_sum needs an axis")
    return _scan(lib.FM_REDUCE_SUM, x, axis, dtype, 0 if include_initial else None)


def bincount(x: Operand, /, weights: Operand = None, minlength: int = 0) -> Array:
    """How often each int from 0 up occurs, or the sum of its weights."""
    array = asarray(x)
    given = None if weights is None else asarray(weights, device=array.device)
    return array._derive(lib.fm_tensor_bincount, ffi.NULL if given is None else given._tensor,
                         *shape_from(operator.index(minlength)))


def histogram(x: Operand, /, bins: Operand = 10, range: tuple[float, float] | None = None,
              density: bool = False, weights: Operand = None) -> tuple[Array, Array]:
    """The counts and the edges. `bins` is their number or their edges.

    >>> fm.histogram(fm.asarray([0, 0.5, 1]), bins=2)[0]
    Array([1, 2], dtype=int32)
    """
    array = asarray(x)
    if isinstance(bins, str):
        raise ValueError(f"bins is a number or the edges; {bins!r} is only in NumPy")
    if bins.ndim if isinstance(bins, Array) else np.ndim(bins):
        edges = asarray(bins, device=array.device)
    else:
        low, high = (0, 0) if range is None else map(float, range)
        edges = array._derive(lib.fm_tensor_bin_edges, *shape_from(bins),
                              ffi.NULL if range is None else (low, high))
    given = None if weights is None else asarray(weights, _dtypes.float32, device=array.device)
    counts = array._derive(lib.fm_tensor_histogram, ffi.NULL if given is None else given._tensor,
                           edges._tensor)
    return counts / diff(edges) / sum(counts, dtype=float) if density else counts, edges
