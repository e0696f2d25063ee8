"""Shapes and axes, in the ways that NumPy takes them."""
from __future__ import annotations

import operator
from typing import Any, Sequence, Union

import numpy as np

from ._array import Shape

Axes = Union[int, Sequence[int], None]
AxisError: type[ValueError] = getattr(np, "exceptions", np).AxisError


def ints(given: Any) -> Shape:
    """One int, or several."""
    try:
        return (operator.index(given),)
    except TypeError:
        return tuple(map(operator.index, given))


def shape_from(given: Any) -> Shape:
    shape = ints(given)
    if any(length < 0 for length in shape):
        raise ValueError(f"the shape {shape} has a negative length")
    if any(length >= 2**31 for length in shape):
        raise MemoryError(f"the shape {shape} is too large: an axis has fewer than 2^31 elements")
    return shape


def axis_from(axis: Any, ndim: int) -> int:
    axis = operator.index(axis)
    if not -ndim <= axis < ndim:
        raise AxisError(axis, ndim)
    return int(axis % ndim)


def axes_from(axes: Axes, ndim: int) -> Shape:
    """None means all."""
    found = tuple(range(ndim) if axes is None else (axis_from(axis, ndim) for axis in ints(axes)))
    if len(set(found)) < len(found):
        raise ValueError(f"{axes} names an axis twice")
    return found


def with_length(shape: Shape, axis: int, length: int) -> Shape:
    return (*shape[:axis], length, *shape[axis + 1:])
