"""Products of matrices and vectors."""
from __future__ import annotations

import math
import operator
from typing import Any

from ._arguments import axes_from
from ._array import Array, Operand
from ._creation import operands
from ._elementwise import conj
from ._library import lib
from ._shapes import moveaxis, permute_dims, ravel, reshape

__all__ = ["dot", "matmul", "outer", "tensordot", "vecdot"]


def matmul(x1: Operand, x2: Operand, /) -> Array:
    """x1 @ x2, with NumPy's rules for vectors and batches.

    >>> a = fm.asarray([[1.0, 2.0], [3.0, 4.0]])
    >>> a.T @ fm.ones(2)
    Array([4., 6.], dtype=float32)
    """
    left, right = operands(x1, x2)
    return left._derive(lib.fm_tensor_matmul, right._tensor)


def tensordot(x1: Operand, x2: Operand, /, axes: Any = 2) -> Array:
    """Sums the products over x1's last and x2's first so many axes, or over two lists of axes."""
    left, right = operands(x1, x2)
    if not isinstance(axes, (tuple, list)):
        axes = range(-operator.index(axes), 0), range(axes)
    ours, theirs = axes_from(axes[0], left.ndim), axes_from(axes[1], right.ndim)
    lengths = [left.shape[axis] for axis in ours]
    if lengths != [right.shape[axis] for axis in theirs]:
        raise ValueError(f"the shapes {left.shape} and {right.shape} differ along those axes")
    rows = {axis: n for axis, n in enumerate(left.shape) if axis not in ours}
    columns = {axis: n for axis, n in enumerate(right.shape) if axis not in theirs}
    m, k, n = math.prod(rows.values()), math.prod(lengths), math.prod(columns.values())
    product = matmul(reshape(permute_dims(left, [*rows, *ours]), (m, k)),
                     reshape(permute_dims(right, [*theirs, *columns]), (k, n)))
    return reshape(product, [*rows.values(), *columns.values()])


def vecdot(x1: Operand, x2: Operand, /, *, axis: int = -1) -> Array:
    """The dot products of the vectors along that axis, with x1 conjugated."""
    left, right = (moveaxis(x, axis, -1) for x in operands(x1, x2))
    if left.shape[-1] != right.shape[-1]:
        raise ValueError(f"the vectors have the lengths {left.shape[-1]} and {right.shape[-1]}")
    products = conj(left) * right
    total: Array = products.any(-1) if products.dtype == bool else products.sum(-1)
    return total


def dot(a: Operand, b: Operand, /) -> Array:
    """NumPy's dot. For vectors and matrices it is a @ b."""
    left, right = operands(a, b)
    if not left.ndim or not right.ndim:
        return left * right
    return matmul(left, right) if right.ndim <= 2 else tensordot(left, right, (-1, -2))


def outer(a: Operand, b: Operand, /) -> Array:
    """Each of one times each of the other."""
    left, right = operands(a, b)
    return ravel(left)[:, None] * ravel(right)
