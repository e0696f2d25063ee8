"""The array. Its methods are the package's functions under NumPy's other spelling."""
from __future__ import annotations

import math
import operator
from typing import Any, Callable, Iterator

import numpy as np
from numpy.typing import NDArray

import fragmill as fm

from ._device import Device, Handle
from ._dtypes import TYPES, DType
from ._library import ffi, lib, span

__all__ = ["Array"]

Shape = tuple[int, ...]
Operand = Any  # an Array, a number, or whatever np.asarray takes


def made_by(device: Device, function: Callable[..., int], *arguments: Any) -> Array:
    """Calls one of the functions of tensor.h that give a result."""
    array = object.__new__(Array)
    array._start(device)
    device._call(function, array._cell, *arguments)
    array._tensor = array._cell[0]
    return array


def _is_foreign(other: object) -> bool:
    """Such an operand gets its own turn at the operator."""
    return not isinstance(other, (Array, int, float, complex, np.ndarray, np.generic, list, tuple))


def _on_cpu(item: Any) -> Any:
    return np.asarray(item) if isinstance(item, Array) else item


def _operators(name: str) -> tuple[Callable[[Array, Operand], Array], ...]:
    """x + y, y + x and x += y."""
    def plain(self: Array, other: Operand) -> Any:
        return NotImplemented if _is_foreign(other) else getattr(fm, name)(self, other)

    def reflected(self: Array, other: Operand) -> Any:
        return NotImplemented if _is_foreign(other) else getattr(fm, name)(other, self)

    def in_place(self: Array, other: Operand) -> Any:
        if _is_foreign(other):
            return NotImplemented
        result = getattr(fm, name)(self, other)
        return self._fill(result) if self.ndim or hasattr(self, "_is_no_scalar") else result

    return plain, reflected, in_place


def _method(name: str, *positional: str) -> Callable[..., Any]:
    """NumPy's methods take by position what the standard's functions take by name."""
    def method(self: Array, *arguments: Any, out: Array | None = None, **options: Any) -> Any:
        if len(arguments) > len(positional):
            raise TypeError(f"{name}() takes at most {len(positional)} positional arguments")
        result = getattr(fm, name)(self, **dict(zip(positional, arguments)), **options)
        return result if out is None else out._fill(result)

    method.__name__, method.__doc__ = name, f"See fragmill.{name}."
    return method


class Array(Handle):
    """Numbers on a device, with NumPy's operators, indexing and methods. `asarray` makes one.

    >>> x = fm.arange(6).reshape(2, 3)
    >>> x[:, 1:] += 10
    >>> x.sum(axis=0)
    Array([ 3, 25, 27], dtype=int32)
    >>> np.asarray(x > 11)
    array([[False, False,  True],
           [False,  True,  True]])
    """

    __slots__ = ("_tensor", "_is_no_scalar")
    _c_type = ffi.typeof("fm_tensor **")
    _destroy = lib.fm_tensor_destroy
    _tensor: Any

    def __init__(self) -> None:
        raise TypeError("make an array with fragmill.asarray")

    def _derive(self, function: Callable[..., int], *arguments: Any) -> Array:
        return made_by(self._device, function, self._tensor, *arguments)

    def _as_no_scalar(self) -> Array:
        """A sum or an element stands for a NumPy scalar, which += replaces. This one it changes."""
        self._is_no_scalar = True
        return self

    def _fill(self, result: Array) -> Array:
        dtype, given = self.dtype, result.dtype
        if given is not dtype and not np.can_cast(given, dtype, "same_kind"):
            raise TypeError(f"the result is {given}, and cannot be put in an array of {dtype}")
        if result.ndim > self.ndim:
            raise ValueError(f"the result has the shape {result.shape}, and not {self.shape}")
        self._call(lib.fm_tensor_assign, result._tensor)
        return self

    @property
    def dtype(self) -> DType:
        code: int = lib.fm_tensor_type(self._tensor)
        return TYPES[code]

    @property
    def ndim(self) -> int:
        return int(lib.fm_tensor_ndim(self._tensor))

    @property
    def shape(self) -> Shape:
        return tuple(lib.fm_tensor_shape(self._tensor)[0:self.ndim])

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.itemsize

    @property
    def T(self) -> Array:
        return fm.transpose(self)

    @property
    def mT(self) -> Array:
        return fm.matrix_transpose(self)

    @property
    def real(self) -> Array:
        return fm.real(self)

    @property
    def imag(self) -> Array:
        return fm.imag(self)

    def compute(self) -> Array:
        """Carries out what is pending, and waits for it. Only timing needs this."""
        self._call(lib.fm_tensor_compute)
        return self

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("reading an array from its device makes a copy")
        host = np.empty(self.shape, self.dtype)
        self._call(lib.fm_tensor_read, span(host))
        return host if dtype is None else host.astype(dtype, copy=False)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        """np.sin(x) and `numpy_array + x` run on the device too. What we lack, NumPy does."""
        if ufunc is np.add and method == "at":
            return fm.scatter_add(*operands)
        name = {"true_divide": "divide", "conjugate": "conj", "rint": "round"}.get(
            ufunc.__name__, ufunc.__name__)
        outs = operands[:1] if method == "at" else options.get("out", ())
        goes_to_device = [isinstance(out, Array) for out in outs if out is not None]
        if method == "__call__" and {*options} <= {"out"} and hasattr(fm, name) and all(
                goes_to_device):
            result = getattr(fm, name)(*operands)
            return outs[0]._fill(result) if goes_to_device else result
        if any(goes_to_device):
            raise TypeError(f"this use of {ufunc.__name__} runs on the CPU, and cannot write into "
                            "an array on the device")
        return getattr(ufunc, method)(*map(_on_cpu, operands),
                                      **{key: _on_cpu(value) for key, value in options.items()})

    def __array_namespace__(self, /, *, api_version: str | None = None) -> Any:
        if api_version not in (None, "2021.12", "2022.12", "2023.12"):
            raise ValueError(f"fragmill follows version 2023.12, and not {api_version}")
        return fm

    def __dlpack__(self, /, *, stream: Any = None, max_version: Any = None, dl_device: Any = None,
                   copy: bool | None = None) -> Any:
        """A texture has no address, so other libraries get a copy on the CPU."""
        if copy is False or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("an array can be exported only as a copy on the CPU")
        return self.__array__().__dlpack__(stream=stream)

    def __dlpack_device__(self, /) -> tuple[int, int]:
        return 1, 0

    def to_device(self, device: Device, /, *, stream: Any = None) -> Array:
        if stream is not None:
            raise ValueError("a device has no streams")
        return fm.asarray(self, device=device)

    def item(self, *index: Any) -> Any:
        if not index and self.size != 1:
            raise ValueError(f"an array of shape {self.shape} is not one number")
        return self.__array__().item(*index)

    def tolist(self) -> Any:
        return self.__array__().tolist()

    def _number(self) -> Any:
        if self.size != 1:
            raise TypeError(f"an array of shape {self.shape} is not one number")
        return self.item()

    def __bool__(self, /) -> bool:
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} is neither true nor false; "
                             "use any() or all()")
        return bool(self.item())

    def __float__(self, /) -> float:
        return float(self._number())

    def __int__(self, /) -> int:
        return int(self._number())

    def __complex__(self, /) -> complex:
        return complex(self._number())

    def __index__(self, /) -> int:
        if self.ndim or self.dtype.kind not in "iu":
            raise TypeError(f"one int is needed here, and not {self.dtype} of shape {self.shape}")
        return operator.index(self.item())

    def __round__(self, digits: int | None = None) -> Any:
        return round(self._number(), digits)

    def __len__(self) -> int:
        if not self.ndim:
            raise TypeError("an array with no axes has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Array]:
        return (self[i] for i in range(len(self)))

    def __contains__(self, value: Operand) -> bool:
        return bool(fm.any(self == value))

    def __getitem__(self, key: Any, /) -> Array:
        return fm._indexing.get(self, key)

    def __setitem__(self, key: Any, value: Operand, /) -> None:
        fm._indexing.put(self, key, value, adds=False)

    def __str__(self) -> str:
        return str(self.__array__())

    def __format__(self, style: str) -> str:
        return format(self.__array__(), style)

    def __repr__(self) -> str:
        shape = f"shape={self.shape}, " if self.ndim > 1 and not self.size else ""
        numbers = np.array2string(self.__array__(), separator=", ", prefix="Array(")
        return f"Array({numbers}, {shape}dtype={self.dtype})"

    def __reduce__(self) -> Any:
        return fm.asarray, (self.__array__(),)

    def copy(self) -> Array:
        return fm.astype(self, self.dtype)

    def __copy__(self) -> Array:
        return self.copy()

    def __deepcopy__(self, memo: Any) -> Array:
        return self.copy()

    def fill(self, value: Operand) -> None:
        self[...] = value

    def flatten(self) -> Array:
        return fm.ravel(self).copy()

    def astype(self, dtype: Any, copy: bool = True) -> Array:
        return fm.astype(self, dtype, copy=copy)

    def reshape(self, *shape: Any, order: str = "C") -> Array:
        if order != "C":
            raise ValueError("arrays are in C order")
        return fm.reshape(self, shape[0] if len(shape) == 1 else shape)

    def transpose(self, *axes: Any) -> Array:
        is_one = len(axes) == 1 and not isinstance(axes[0], int)
        return fm.transpose(self, axes[0] if is_one else axes or None)

    def diagonal(self) -> Array:
        """A copy, of a matrix."""
        if self.ndim != 2:
            raise ValueError(f"the shape {self.shape} is no matrix's")
        places = fm.arange(min(self.shape), device=self._device)
        return self[places, places]

    def dot(self, other: Operand) -> Array:
        return fm.dot(self, other)

    def repeat(self, repeats: Operand, axis: int | None = None) -> Array:
        return fm.repeat(self, repeats, axis=axis)

    def sort(self, axis: int = -1) -> None:
        self._fill(fm.sort(self, axis=axis))

    sum, prod, mean = (_method(name, "axis", "dtype") for name in ("sum", "prod", "mean"))
    var, std = (_method(name, "axis", "dtype") for name in ("var", "std"))
    cumsum, cumprod = (_method(name, "axis", "dtype") for name in ("cumsum", "cumprod"))
    min, max, any, all = (_method(name, "axis") for name in ("min", "max", "any", "all"))
    argmin, argmax, argsort = (_method(name, "axis") for name in ("argmin", "argmax", "argsort"))
    ravel, nonzero, conj = (_method(name) for name in ("ravel", "nonzero", "conj"))
    squeeze = _method("squeeze", "axis")
    swapaxes = _method("swapaxes", "axis1", "axis2")
    clip = _method("clip", "min", "max")
    round = _method("round", "decimals")

    __add__, __radd__, __iadd__ = _operators("add")
    __sub__, __rsub__, __isub__ = _operators("subtract")
    __mul__, __rmul__, __imul__ = _operators("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _operators("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators("floor_divide")
    __mod__, __rmod__, __imod__ = _operators("remainder")
    __pow__, __rpow__, __ipow__ = _operators("pow")
    __matmul__, __rmatmul__, __imatmul__ = _operators("matmul")
    __and__, __rand__, __iand__ = _operators("bitwise_and")
    __or__, __ror__, __ior__ = _operators("bitwise_or")
    __xor__, __rxor__, __ixor__ = _operators("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _operators("bitwise_left_shift")
    __rshift__, __rrshift__, __irshift__ = _operators("bitwise_right_shift")
    __lt__, __le__ = _operators("less")[0], _operators("less_equal")[0]
    __gt__, __ge__ = _operators("greater")[0], _operators("greater_equal")[0]

    def __eq__(self, other: Operand, /) -> Array:  # type: ignore[override]
        if _is_foreign(other):
            return NotImplemented
        return fm.equal(self, other)

    def __ne__(self, other: Operand, /) -> Array:  # type: ignore[override]
        if _is_foreign(other):
            return NotImplemented
        return fm.not_equal(self, other)

    def __divmod__(self, other: Operand) -> tuple[Array, Array]:
        return self // other, self % other

    def __neg__(self, /) -> Array:
        return fm.negative(self)

    def __pos__(self, /) -> Array:
        return fm.positive(self)

    def __abs__(self, /) -> Array:
        return fm.abs(self)

    def __invert__(self, /) -> Array:
        return fm.bitwise_invert(self)
