"""Random arrays, made on the device. A seed gives the same numbers on every device, but not
NumPy's.

>>> rng = fm.random.default_rng(1)
>>> abs(float(rng.normal(10, 2, size=100_000).mean()) - 10) < 0.05
True
>>> rng.integers(1, 7, size=(2, 3)).shape
(2, 3)
"""
from __future__ import annotations

import operator
import os
from typing import Any

import numpy as np

from . import _dtypes
from ._arguments import axis_from, shape_from
from ._array import Array, Operand, Shape
from ._creation import arange, asarray, made_on
from ._device import Device, chosen
from ._elementwise import add, log1p, minimum, multiply
from ._library import ffi, lib
from ._shapes import take
from ._sorting import argsort, searchsorted

__all__ = ["Generator", "default_rng", "seed", "random", "rand", "randn", "randint", "uniform",
           "normal", "choice", "permutation", "shuffle"]


def _seed_from(seed: int | None) -> int:
    if seed is None:
        return int.from_bytes(os.urandom(8), "little")
    if not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"a seed is an int from 0 to 2^64 - 1, and not {seed}")
    return operator.index(seed)


def _shape(size: Any, *parameters: Operand) -> Shape:
    shapes = [getattr(each, "shape", None) or np.shape(each) for each in parameters]
    shape = np.broadcast_shapes(*shapes) if size is None else shape_from(size)
    if np.broadcast_shapes(shape, *shapes) != shape:
        raise ValueError(f"the parameters cannot be broadcast to the size {shape}")
    return shape


def _check_scale(scale: Operand) -> None:
    if not isinstance(scale, Array) and np.any(np.less(scale, 0)):
        raise ValueError("a scale cannot be negative")


class Generator:
    """As numpy.random.Generator. With no `size`, a result has no axes."""

    def __init__(self, seed: int | None = None, *, device: Device | None = None) -> None:
        self._state = ffi.new("fm_generator *", [_seed_from(seed)])
        self._device = device

    def __getstate__(self) -> tuple[int, int]:
        return self._state.seed, self._state.calls

    def __setstate__(self, state: tuple[int, int]) -> None:
        self._state, self._device = ffi.new("fm_generator *", state), None

    def _draw(self, function: Any, size: Any, *arguments: Any) -> Array:
        shape = _shape(size)
        return made_on(chosen(self._device), function, self._state, len(shape), shape, *arguments)

    def random(self, size: Any = None, dtype: Any = None) -> Array:
        """Uniform from 0 up to 1, in steps of 2^-24."""
        return asarray(self._draw(lib.fm_tensor_uniform, size), dtype)

    def standard_normal(self, size: Any = None, dtype: Any = None) -> Array:
        """With mean 0 and deviation 1."""
        return asarray(self._draw(lib.fm_tensor_normal, size), dtype)

    def uniform(self, low: Operand = 0.0, high: Operand = 1.0, size: Any = None) -> Array:
        """Rounding may give `high` itself, as in NumPy."""
        shares = self.random(_shape(size, low, high))
        start, end = (asarray(each, float, device=shares.device) for each in (low, high))
        return start + (end - start) * shares

    def normal(self, loc: Operand = 0.0, scale: Operand = 1.0, size: Any = None) -> Array:
        """With that mean and deviation."""
        _check_scale(scale)
        return add(self.standard_normal(_shape(size, loc, scale)) * scale, loc)

    def exponential(self, scale: Operand = 1.0, size: Any = None) -> Array:
        """With that mean."""
        _check_scale(scale)
        return multiply(abs(log1p(-self.random(_shape(size, scale)))), scale)

    def integers(self, low: int, high: int | None = None, size: Any = None, dtype: Any = None,
                 endpoint: bool = False) -> Array:
        """From `low` up to `high`, or from 0 up to `low`. Each is exactly as likely."""
        low, high = (0, low) if high is None else (low, high)
        return self._draw(lib.fm_tensor_integers, size,
                          _dtypes.CODES[_dtypes.checked(dtype, _dtypes.int32)],
                          operator.index(low), operator.index(high) + bool(endpoint))

    def _population(self, x: Operand) -> Array:
        is_a_count = not isinstance(x, Array) and np.ndim(x) == 0
        device = chosen(self._device)
        return arange(operator.index(x), device=device) if is_a_count else asarray(x, device=device)

    def permutation(self, x: Operand, axis: int = 0) -> Array:
        """A shuffled copy, or of an int, a shuffled range."""
        array = self._population(x)
        count = array.shape[axis_from(axis, array.ndim)]
        # Keys of 24 bits often tie, and the second sort breaks ties as the first left them.
        order = argsort(self.random(count))
        return take(array, order[argsort(self.random(count))], axis)

    def shuffle(self, x: Array, axis: int = 0) -> None:
        """In place."""
        if not isinstance(x, Array):
            raise TypeError("shuffle changes an array on the device, and this is not one")
        x[...] = self.permutation(x, axis)

    def choice(self, a: Operand, size: Any = None, replace: bool = True,
               p: Operand = None) -> Array:
        """Rows of `a`, or with an int, numbers below it. `p` needs `replace`."""
        array, shape = self._population(a), _shape(size)
        if p is not None and replace:
            chances = asarray(p, float, device=array.device)
            if chances.shape != array.shape[:1]:
                raise ValueError(f"p has the shape {chances.shape}, for {len(array)} choices")
            ends = chances.cumsum()
            if not ((chances >= 0).all() and abs(float(ends[-1]) - 1) < 1e-3):
                raise ValueError("the chances must not be negative, and must add up to 1")
            places = searchsorted(ends, self.random(shape) * ends[-1], side="right")
            return array[minimum(places, len(array) - 1)]
        if replace:
            return array[self.integers(len(array), size=shape)]
        if p is not None or np.prod(shape) > len(array):
            raise ValueError("without replacement there is no p, and no more than there are")
        return array[self.permutation(len(array))[:int(np.prod(shape))].reshape(shape)]


def default_rng(seed: int | Generator | None = None, *, device: Device | None = None) -> Generator:
    """With no seed, it starts from the system's entropy."""
    return seed if isinstance(seed, Generator) else Generator(seed, device=device)


_shared = Generator()
random, uniform, normal, randint = (_shared.random, _shared.uniform, _shared.normal,
                                    _shared.integers)
choice, permutation, shuffle = _shared.choice, _shared.permutation, _shared.shuffle


def _next_seed() -> int:
    """For a kernel that is given none, so that seed() repeats its numbers too."""
    _shared._state.calls += 1
    return int(np.random.SeedSequence(_shared.__getstate__()).generate_state(1, np.uint64)[0])


def seed(seed: int | None = None) -> None:
    """Starts the generator of this module's own functions again."""
    _shared._state[0] = _seed_from(seed), 0


def rand(*shape: int) -> Array:
    """Uniform from 0 up to 1."""
    return _shared.random(shape)


def randn(*shape: int) -> Array:
    """With mean 0 and deviation 1."""
    return _shared.standard_normal(shape)
