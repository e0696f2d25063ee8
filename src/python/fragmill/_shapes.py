"""Views, and arrays made from the parts of others."""
from __future__ import annotations

import math
import operator
from typing import Any, Sequence

import numpy as np

from ._arguments import Axes, axes_from, axis_from, ints, shape_from, with_length
from ._array import Array, Operand, made_by
from ._creation import arange, asarray, operands
from ._library import lib

__all__ = ["broadcast_arrays", "broadcast_to", "concat", "diff", "expand_dims", "flip", "hstack",
           "matrix_transpose", "moveaxis", "permute_dims", "ravel", "repeat", "reshape", "roll",
           "squeeze", "stack", "swapaxes", "take", "take_along_axis", "tile", "transpose",
           "unstack", "vstack"]


def reshape(x: Operand, /, shape: Any, *, copy: bool | None = None) -> Array:
    """A view where NumPy's is. One length may be -1."""
    x, lengths = asarray(x), ints(shape)
    known = -math.prod(lengths)
    if lengths.count(-1) == 1 and known > 0 and x.size % known == 0:
        lengths = with_length(lengths, lengths.index(-1), x.size // known)
    elif -1 in lengths:
        raise ValueError(f"the shape {x.shape} cannot be reshaped to {lengths}")
    result: Array = x._derive(lib.fm_tensor_reshape, len(lengths), shape_from(lengths))
    if copy is False and not lib.fm_tensor_shares(x._tensor, result._tensor):
        raise ValueError("this reshaping needs a copy, and copy is False")
    return result.copy() if copy else result


def ravel(x: Operand, /) -> Array:
    """As a vector, in C order. It is a view only if the elements lie side by side."""
    vector = reshape(x, -1)
    return vector if lib.fm_tensor_is_contiguous(vector._tensor) else vector.copy()


def permute_dims(x: Operand, /, axes: Sequence[int]) -> Array:
    """A view whose axis i is axes[i]."""
    array = asarray(x)
    order = axes_from(axes, array.ndim)
    if len(order) != array.ndim:
        raise ValueError(f"{axes} does not name each of the {array.ndim} axes")
    return array._derive(lib.fm_tensor_transpose, order)


def transpose(x: Operand, /, axes: Sequence[int] | None = None) -> Array:
    """As permute_dims. By default the axes are reversed."""
    x = asarray(x)
    return permute_dims(x, range(x.ndim)[::-1] if axes is None else axes)


def swapaxes(x: Operand, /, axis1: int, axis2: int) -> Array:
    """A view in which those two change places."""
    x = asarray(x)
    order, one, other = list(range(x.ndim)), axis_from(axis1, x.ndim), axis_from(axis2, x.ndim)
    order[one], order[other] = other, one
    return permute_dims(x, order)


def matrix_transpose(x: Operand, /) -> Array:
    """A view in which the last two axes change places."""
    return swapaxes(x, -1, -2)


def moveaxis(x: Operand, source: Axes, destination: Axes, /) -> Array:
    """A view in which the other axes keep their order."""
    x = asarray(x)
    sources, places = axes_from(source, x.ndim), axes_from(destination, x.ndim)
    if len(sources) != len(places):
        raise ValueError("each axis that moves needs one destination")
    moved = dict(zip(places, sources))
    others = (axis for axis in range(x.ndim) if axis not in sources)
    return permute_dims(x, [moved[i] if i in moved else next(others) for i in range(x.ndim)])


def expand_dims(x: Operand, /, axis: Axes = 0) -> Array:
    """A view with a new axis of length 1 there."""
    x = asarray(x)
    ndim, lengths = x.ndim + len(ints(axis)), iter(x.shape)
    new = axes_from(axis, ndim)
    return reshape(x, [1 if i in new else next(lengths) for i in range(ndim)])


def squeeze(x: Operand, /, axis: Axes = None) -> Array:
    """A view without those axes, which have length 1. By default, without all such."""
    x = asarray(x)
    gone = axes_from(axis, x.ndim)
    if axis is not None and any(x.shape[i] != 1 for i in gone):
        raise ValueError(f"in the shape {x.shape}, axis {axis} is not of length 1")
    return reshape(x, [length for i, length in enumerate(x.shape) if i not in gone or length != 1])


def flip(x: Operand, /, axis: Axes = None) -> Array:
    """A view that runs backward along those axes."""
    array = asarray(x)
    axes = axes_from(axis, array.ndim)
    return array[(*(slice(None, None, -1 if i in axes else 1) for i in range(array.ndim)), ...)]


def broadcast_to(x: Operand, /, shape: Any) -> Array:
    """A read-only view that repeats the elements."""
    lengths = shape_from(shape)
    return asarray(x)._derive(lib.fm_tensor_broadcast, len(lengths), lengths)


def broadcast_arrays(*arrays: Operand) -> list[Array]:
    """Views of one shape."""
    given = operands(*arrays)
    shape = np.broadcast_shapes(*(x.shape for x in given))
    return [broadcast_to(x, shape) for x in given]


def concat(arrays: Sequence[Operand], /, axis: int | None = 0) -> Array:
    """Joined along an axis, or with None as vectors."""
    given = operands(*arrays)
    if not given:
        raise ValueError("there is nothing to concatenate")
    if axis is None:
        given, axis = [ravel(x) for x in given], 0
    return made_by(given[0].device, lib.fm_tensor_concatenate, [x._tensor for x in given],
                   len(given), axis_from(axis, given[0].ndim))


def stack(arrays: Sequence[Operand], /, axis: int = 0) -> Array:
    """Joined along a new axis."""
    return concat([expand_dims(x, axis) for x in operands(*arrays)], axis)


def vstack(arrays: Sequence[Operand], /) -> Array:
    """One below another. A vector is a row."""
    return concat([x if x.ndim > 1 else reshape(x, (1, -1)) for x in operands(*arrays)])


def hstack(arrays: Sequence[Operand], /) -> Array:
    """Side by side."""
    given = operands(*arrays)
    return concat(given, 1 if any(x.ndim > 1 for x in given) else None)


def unstack(x: Operand, /, *, axis: int = 0) -> tuple[Array, ...]:
    """A view for each place along the axis."""
    turned = moveaxis(x, axis, 0)
    return tuple(turned[i, ...] for i in range(len(turned)))


def roll(x: Operand, /, shift: Any, axis: Axes = None) -> Array:
    """What leaves at one end comes back at the other. With no axis, in C order."""
    array = asarray(x)
    if axis is None:
        return reshape(roll(ravel(array), sum(ints(shift)), 0), array.shape)
    shifts, axes = ints(shift), ints(axis)
    array = array.copy()
    for i, along in np.broadcast(np.arange(len(shifts)), np.array(axes, int)):
        along = axis_from(along, array.ndim)
        array = array._derive(lib.fm_tensor_roll, along, shifts[i] % max(1, array.shape[along]))
    return array


def take(x: Operand, indices: Operand, /, axis: int | None = None) -> Array:
    """x[indices] along an axis, or with None in C order."""
    array = asarray(x) if axis is not None else ravel(x)
    return array[(slice(None),) * axis_from(axis or 0, array.ndim) + (indices,)]


def take_along_axis(x: Operand, indices: Operand, /, axis: int = -1) -> Array:
    """With an index for each element of the result, as argsort gives them."""
    array, places = operands(x, indices)
    axis = axis_from(axis, array.ndim)
    if places.ndim != array.ndim:
        raise ValueError(f"the indices have {places.ndim} axes, and the array {array.ndim}")
    return array[tuple(
        places if i == axis else
        arange(length, device=array.device).reshape(length, *[1] * (array.ndim - 1 - i))
        for i, length in enumerate(array.shape))]


def repeat(x: Operand, repeats: Operand, /, axis: int | None = None) -> Array:
    """Each element so many times in a row. `repeats` is an int, or one for each element."""
    array = asarray(x) if axis is not None else ravel(x)
    axis = axis_from(axis or 0, array.ndim)
    counts, length = asarray(repeats, device=array.device), array.shape[axis]
    if counts.dtype.kind not in "iu":
        raise TypeError(f"repeats are ints, and not {counts.dtype}")
    if counts.size == 1:
        each, = shape_from(int(counts if isinstance(repeats, Array) else np.ravel(repeats)[0]))
        return take(array, arange(length * each, device=array.device) // each, axis)
    if counts.shape != (length,) or (counts < 0).any():
        raise ValueError(f"repeat needs 1 or {length} counts that are not negative")
    ends = counts.cumsum()
    places = arange(int(ends[-1]) if length else 0, device=array.device)
    return take(array, ends._derive(lib.fm_tensor_search, places._tensor, True), axis)


def tile(x: Operand, repetitions: Any, /) -> Array:
    """The whole array, so many times along each axis."""
    array, counts = asarray(x), shape_from(repetitions)
    array = reshape(array, (1,) * (len(counts) - array.ndim) + array.shape, copy=True)
    for axis, count in enumerate(counts, array.ndim - len(counts)):
        length = array.shape[axis]
        if count != 1:
            array = take(array, arange(length * count, device=array.device) % length, axis)
    return array


def diff(x: Operand, /, n: int = 1, axis: int = -1) -> Array:
    """The differences of neighbours, taken n times over."""
    turned = swapaxes(x, axis, 0)
    for _ in range(*shape_from(operator.index(n))):
        turned = turned[1:] != turned[:-1] if turned.dtype == bool else turned[1:] - turned[:-1]
    return swapaxes(turned, axis, 0)
