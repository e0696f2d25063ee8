"""x[key], with all of NumPy's kinds of key."""
from __future__ import annotations

import operator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._array import Array, Operand
from ._creation import asarray, astype
from ._dtypes import bool_, int32
from ._elementwise import where
from ._library import lib

__all__ = ["nonzero", "scatter_add"]


@dataclass
class Selection:
    """A view, and the arrays that index its axes from `axis` on."""
    view: Array
    axis: int = 0
    indices: list[Array] = field(default_factory=list)
    is_one_element: bool = False


def _outside(index: int, length: int) -> IndexError:
    return IndexError(f"the index {index} is outside an axis of length {length}")


def _as_item(item: Any) -> Any:
    if item is None or item is ... or isinstance(item, slice):
        return item
    if not isinstance(item, (bool, Array, np.ndarray)) and hasattr(item, "__index__") and (
            not isinstance(item, np.bool_)):
        return operator.index(item)
    array: Any = item if isinstance(item, Array) else np.asarray(item)
    if isinstance(item, (list, tuple)) and array.size == 0:
        return array.astype(int)
    if array.dtype.kind not in "biu":
        raise IndexError(f"an index is an int, a slice, None, ... or an array of ints or bools, "
                         f"and not of {array.dtype}")
    return array


def _is_mask(item: Any) -> bool:
    return hasattr(item, "dtype") and item.dtype == bool_


def _items(key: Any, ndim: int) -> list[Any]:
    """With exactly one ellipsis, which gives way to slices but stays as a separator."""
    items = [_as_item(item) for item in (key if isinstance(key, tuple) else (key,))]
    ellipses = [i for i, item in enumerate(items) if item is ...]
    used = sum(item.ndim if _is_mask(item) else item is not None and item is not ...
               for item in items)
    if used > ndim or len(ellipses) > 1:
        raise IndexError(f"too many indices for an array with {ndim} axes")
    at = ellipses[0] if ellipses else len(items)
    return [*items[:at], *[slice(None)] * (ndim - used), *items[at:]]


def nonzero(x: Operand, /) -> tuple[Array, ...]:
    """The indices of the elements that are not zero, as an array for each axis."""
    x = asarray(x)
    if not x.ndim:
        raise ValueError("an array with no axes has no indices")
    flat, indices = x._derive(lib.fm_tensor_nonzero), []
    for length in x.shape[:0:-1]:
        flat, index = divmod(flat, length)
        indices.append(index)
    return (flat, *indices[::-1])


def _check_mask(mask: Any, lengths: tuple[int, ...]) -> None:
    if mask.shape != lengths[:mask.ndim]:
        raise IndexError(f"the mask has the shape {mask.shape}, and the array "
                         f"{lengths[:mask.ndim]}")


def _index_arrays(x: Array, item: Any, lengths: tuple[int, ...]) -> tuple[Array, ...]:
    if _is_mask(item):
        _check_mask(item, lengths)
        return nonzero(asarray(item, device=x.device).reshape(item.shape or 1))
    for end in (item.min(), item.max()) if isinstance(item, np.ndarray) and item.size else ():
        if not -lengths[0] <= int(end) < lengths[0]:
            raise _outside(end, lengths[0])
    return (asarray(item, None if isinstance(item, Array) else int32, device=x.device),)


def _select(x: Array, key: Any) -> Selection:
    lengths = x.shape
    items = _items(key, len(lengths))
    slices: list[tuple[int, int, int]] = []
    shape: list[int] = []
    indices: dict[int, Array] = {}  # by the view's axis
    for item in items:
        rest = lengths[len(slices):]
        if isinstance(item, slice):
            steps = range(*item.indices(rest[0]))
            slices.append((steps.start, len(steps), steps.step if len(steps) > 1 else 1)
                          if steps else (0, 0, 1))
            shape.append(len(steps))
        elif isinstance(item, int):
            if not -rest[0] <= item < rest[0]:
                raise _outside(item, rest[0])
            slices.append((item % rest[0], 1, 1))
        elif item is None:
            shape.append(1)
        elif item is not ...:
            arrays = _index_arrays(x, item, rest)
            indices.update(enumerate(arrays, len(shape)))
            covered = rest[:item.ndim if _is_mask(item) else 1]
            slices += [(0, length, 1) for length in covered]
            shape += covered or [1]
    view = x._derive(lib.fm_tensor_slice, slices)
    if len(shape) != len(slices) or tuple(shape) != view.shape:
        view = view._derive(lib.fm_tensor_reshape, len(shape), shape)
    if not indices:
        return Selection(view, is_one_element=all(isinstance(item, int) for item in items))

    try:
        np.broadcast_shapes(*(index.shape for index in indices.values()))
    except ValueError as error:
        raise IndexError(f"the indices do not match: {error}") from None
    places = [i for i, item in enumerate(items) if isinstance(item, int) or hasattr(item, "dtype")]
    if places[-1] - places[0] < len(places):
        return Selection(view, min(indices), list(indices.values()))
    # Arrays that stand apart put their axes first.
    order = [*indices, *(axis for axis in range(len(shape)) if axis not in indices)]
    return Selection(view._derive(lib.fm_tensor_transpose, order), 0, list(indices.values()))


def get(x: Array, key: Any) -> Array:
    s = _select(x, key)
    if not s.indices:
        return s.view.copy() if s.is_one_element else s.view._as_no_scalar()
    return s.view._derive(lib.fm_tensor_take, s.axis, [index._tensor for index in s.indices],
                          len(s.indices))


def _put_under_mask(x: Array, mask: Array, value: Array) -> None:
    """This needs no indices, and so no sorting."""
    _check_mask(mask, x.shape)
    rest = x.shape[mask.ndim:]
    if value.ndim > len(rest) and value.size != np.prod(value.shape[value.ndim - len(rest):]):
        count = int(mask.sum())
        value = value._derive(lib.fm_tensor_broadcast, 1 + len(rest), (count, *rest))
        if not count:
            return
        value = value[(mask.cumsum() - 1).clip(0).reshape(mask.shape)]
    else:
        value = value.reshape(value.shape[max(0, value.ndim - len(rest)):])
        value = value._derive(lib.fm_tensor_broadcast, len(rest), rest)
    x._fill(where(mask.reshape(mask.shape + (1,) * len(rest)), value, x))


def put(x: Array, key: Any, value: Operand, adds: bool) -> None:
    is_same_kind = not adds or x.dtype.kind in "fc" or asarray(value).dtype.kind in "biu"
    if not is_same_kind:
        raise TypeError(f"floats cannot be added to an array of {x.dtype}")
    value = (astype(value, x.dtype, copy=False) if isinstance(value, Array) else
             asarray(value, x.dtype, device=x.device))
    if _is_mask(key) and key.ndim and not adds:
        return _put_under_mask(x, asarray(key, device=x.device), value)
    s = _select(x, key)
    if s.indices:
        s.view._call(lib.fm_tensor_put, s.axis, [index._tensor for index in s.indices],
                     len(s.indices), value._tensor, adds)
    else:
        value = s.view + value if adds else value
        s.view._call(lib.fm_tensor_assign, value._tensor)


def scatter_add(x: Array, key: Any, values: Operand, /) -> None:
    """x[key] += values, but an element that is named twice gains twice, as in np.add.at.

    >>> x = fm.zeros(3)
    >>> fm.scatter_add(x, [0, 2, 2], [1.0, 10.0, 100.0])
    >>> x
    Array([  1.,   0., 110.], dtype=float32)
    """
    if not isinstance(x, Array):
        raise TypeError("scatter_add changes an array on the device, and this is not one")
    put(x, key, values, adds=True)
