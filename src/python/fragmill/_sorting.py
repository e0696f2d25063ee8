"""Sorting, searching, and the distinct values."""
from __future__ import annotations

from typing import Any, NamedTuple

from ._arguments import axis_from
from ._array import Array, Operand
from ._creation import asarray, operands
from ._indexing import nonzero
from ._library import lib
from ._shapes import concat, diff, ravel, take

__all__ = ["argsort", "searchsorted", "sort", "unique", "unique_all", "unique_counts",
           "unique_inverse", "unique_values"]


def _sort(function: Any, x: Operand, axis: int | None, descending: bool) -> Array:
    array = asarray(x) if axis is not None else ravel(x)
    return array._derive(function, axis_from(axis or 0, array.ndim), bool(descending))


def sort(x: Operand, /, axis: int | None = -1, *, descending: bool = False,
         stable: bool = True, kind: str | None = None) -> Array:
    """NaN counts as the greatest."""
    return _sort(lib.fm_tensor_sort, x, axis, descending)


def argsort(x: Operand, /, axis: int | None = -1, *, descending: bool = False,
            stable: bool = True, kind: str | None = None) -> Array:
    """The indices that would sort it. Equal elements always keep their order.

    >>> fm.argsort(fm.asarray([3, 1, 3, 2]))
    Array([1, 3, 0, 2], dtype=int32)
    """
    return _sort(lib.fm_tensor_argsort, x, axis, descending)


def searchsorted(x1: Operand, x2: Operand, /, side: str = "left", sorter: Operand = None) -> Array:
    """Where each of x2 would go into the sorted vector x1."""
    if side not in ("left", "right"):
        raise ValueError(f'the side is "left" or "right", and not {side!r}')
    vector, values = operands(x1, x2)
    vector = vector if sorter is None else take(vector, sorter)
    return vector._derive(lib.fm_tensor_search, values._tensor, side == "right")


class UniqueAll(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCounts(NamedTuple):
    values: Array
    counts: Array


class UniqueInverse(NamedTuple):
    values: Array
    inverse_indices: Array


def _starts_a_run(ordered: Array, joins_nans: bool = False) -> Array:
    earlier, later = ordered[:-1], ordered[1:]
    is_new = later != earlier
    return concat([asarray([True], device=ordered.device)[:len(ordered)],
                   is_new & (earlier == earlier) if joins_nans else is_new])


def _lengths(starts: Array, ordered: Array) -> Array:
    return diff(concat([starts, asarray([len(ordered)], device=ordered.device)]))


def _unique(x: Operand, joins_nans: bool) -> UniqueAll:
    x = asarray(x)
    order = argsort(x, None)
    ordered = take(x, order)
    is_first = _starts_a_run(ordered, joins_nans)
    starts, = nonzero(is_first)
    inverse = (is_first.cumsum() - 1)[argsort(order)].reshape(x.shape)
    return UniqueAll(ordered[starts], order[starts], inverse, _lengths(starts, ordered))


def unique_all(x: Operand, /) -> UniqueAll:
    """The distinct values in order, where each first occurs, which each element is, and how many
    there are of each. Every NaN is distinct."""
    return _unique(x, False)


def unique_inverse(x: Operand, /) -> UniqueInverse:
    """See unique_all."""
    found = unique_all(x)
    return UniqueInverse(found.values, found.inverse_indices)


def unique_counts(x: Operand, /) -> UniqueCounts:
    """See unique_all."""
    ordered = sort(x, None)
    starts, = nonzero(_starts_a_run(ordered))
    return UniqueCounts(ordered[starts], _lengths(starts, ordered))


def unique_values(x: Operand, /) -> Array:
    """See unique_all."""
    ordered = sort(x, None)
    return ordered[_starts_a_run(ordered)]


def unique(x: Operand, /, return_index: bool = False, return_inverse: bool = False,
           return_counts: bool = False) -> Any:
    """NumPy's form of unique_all, in which all NaNs are one value."""
    wanted = (True, return_index, return_inverse, return_counts)
    if any(wanted[1:]):
        return tuple(part for part, is_wanted in zip(_unique(x, True), wanted) if is_wanted)
    ordered = sort(x, None)
    return ordered[_starts_a_run(ordered, True)]
