"""@fm.kernel"""
from __future__ import annotations

import functools
import inspect
import re
import threading
from pathlib import Path
from typing import Any, Callable, Iterator

import numpy as np

from .._arguments import shape_from
from .._array import Array, Shape
from .._creation import asarray
from .._device import Device, chosen
from .._dtypes import float32, int32, narrowed
from .._kernel import Kernel
from .._library import DeviceError, KernelError, sized
from ..random import _next_seed, _seed_from
from . import operators
from .functions import Program
from .source import Place, Source
from .values import ArrayType, Mistake, Value, kind_of, tuple_of
from .writer import Writer

__all__ = ["kernel", "thread"]

_in_python = threading.local()


class _Place(int):
    """The thread of a vector, for `i = fm.thread()` and `i, = fm.thread()` alike."""

    def __iter__(self) -> Iterator[int]:
        yield int(self)

    def __getitem__(self, index: int) -> int:
        return (int(self),)[index]


def thread() -> Any:
    """Within a kernel, the indices of the element that it is computing, in NumPy's order."""
    place = getattr(_in_python, "place", None)
    if place is None:
        raise RuntimeError("fragmill.thread() is for a function under @fragmill.kernel")
    return _Place(place[0]) if len(place) == 1 else place


def _is_array(given: Any) -> bool:
    return isinstance(given, (Array, np.ndarray))


def _form_of(given: Any, with_values: bool) -> Any:
    """All about it that a translation depends on."""
    if _is_array(given):
        return str(narrowed(given.dtype)), given.ndim
    if isinstance(given, (tuple, list)):
        return tuple(_form_of(item, with_values) for item in given)
    if kind_of(given):
        return repr(given) if with_values else kind_of(given)
    if not with_values:
        raise TypeError(f"a kernel takes arrays, numbers and tuples, and no {type(given).__name__}")
    return id(given)


def _flattened(given: Any) -> Iterator[Any]:
    if isinstance(given, (tuple, list)):
        for item in given:
            yield from _flattened(item)
    else:
        yield given


def _nested(model: Value, leaves: Iterator[Array]) -> Any:
    return next(leaves) if model.code else tuple(_nested(item, leaves) for item in model.items)


class _Translation:
    """For one device, and one set of types."""

    def __init__(self, source: Source, arguments: list[Any], ndim: int, device: Device) -> None:
        self.writer = w = Writer(device.profile == "gl3", source.place(source.tree))
        self.inputs: list[str] = []
        self.uniforms: dict[str, str] = {}
        self.watched: dict[tuple[Source, tuple[str, ...]], tuple[Any, Any]] = {}
        self.outside_arrays: dict[tuple[Source, tuple[str, ...]], ArrayType] = {}
        program = Program(w, ndim, thread, self.take_from_outside, functools.cache(_source_of))
        try:
            self.result = program.call(source, list(map(self.parameter, arguments)))
        except Mistake as mistake:
            raise w.place.error(str(mistake)) from None
        outputs = {f"z{i}": leaf for i, leaf in enumerate(self.result.leaves())}
        self.dtypes = [int32 if leaf.type == "int" and w.has_integers else float32
                       for leaf in outputs.values()]
        for (name, leaf), dtype in zip(outputs.items(), self.dtypes):
            w.line(f"{name} = {leaf.as_type('int' if dtype is int32 else 'float')};")
        heading = ["#version 130", "#pragma fm_check_overflow"] * w.has_integers + [
            *(f"uniform {kind} {name};" for name, kind in self.uniforms.items()),
            *(Path(__file__).parent.parent / "elementwise.glsl").read_text().splitlines()]
        lines = [*((text, w.place) for text in heading), *program.lines,
                 ("void kernel() {", w.place), *w.lines, ("}", w.place)]
        self.places = [place for _, place in lines]
        self.text = "\n".join(text for text, _ in lines)
        self.is_random = "fm_random(" in self.text or "fm_normal(" in self.text
        try:
            self.kernel = Kernel(self.text, self.inputs, [*outputs], name="python", device=device)
        except KernelError as error:
            raise self.traced(error) from None

    def array_type(self, given: Any) -> ArrayType:
        if given.ndim > 3 or given.dtype.kind == "c":
            raise Mistake("a kernel's arrays have up to 3 axes, and no complex numbers")
        self.inputs.append(f"x{len(self.inputs)}")
        return ArrayType(self.inputs[-1], str(narrowed(given.dtype)), given.ndim)

    def value_of(self, array: ArrayType) -> Value:
        return Value(array) if array.ndim else operators.read(self.writer, array, ())

    def parameter(self, given: Any) -> Value:
        if _is_array(given):
            return self.value_of(self.array_type(given))
        if isinstance(given, (tuple, list)):
            return tuple_of(map(self.parameter, given))
        name = f"u{len(self.uniforms)}"
        self.uniforms[name] = str(kind_of(given))
        return Value(self.uniforms[name], name)

    def take_from_outside(self, source: Source, names: tuple[str, ...]) -> Any:
        found, key = source.look_up(names), (source, names)
        self.watched[key] = _form_of(found, True), found  # which keeps its id in use
        if not _is_array(found):
            return found
        if key not in self.outside_arrays:
            self.outside_arrays[key] = self.array_type(found)
        return self.value_of(self.outside_arrays[key])

    def is_current(self) -> bool:
        try:
            return all(_form_of(source.look_up(names), True) == form
                       for (source, names), (form, _) in self.watched.items())
        except Mistake:
            return False

    def traced(self, error: Exception, info: Any = None, shape: Shape = ()) -> Exception:
        """The same error, at the Python line in place of the kernel's."""
        found = re.match(r"python:(\d+):\d+: (.*?)(\. |\n)", str(error))
        if not found:
            return error
        place: Place = self.places[int(found[1]) - 1]
        kind, message = type(error), found[2]
        if kind is KernelError:
            return place.error(message)
        if kind is AssertionError:
            number, *shown = map(int, info.fault_values)
            kind, message = self.writer.complaints[number]
            element = tuple(map(int, np.unravel_index(info.fault_thread, shape)))
            message = f"{message.format(*shown)}, for the element {element}"
        return kind(f'{message}\n  File "{place.file}", line {place.line}\n'
                    f"    {place.text().strip()}")

    def run(self, arguments: list[Any], shape: Shape, seed: int, max_iterations: int) -> Any:
        given = [*_flattened(arguments),
                 *(source.look_up(names) for source, names in self.outside_arrays)]
        numbers = dict(zip(self.uniforms, (item for item in given if not _is_array(item))))
        for name, number in numbers.items():
            if self.uniforms[name] == "int" and not -2**31 <= number < 2**31:
                raise OverflowError(f"int32 cannot hold {number}")
        arrays = [asarray(item, device=self.kernel.device) for item in given if _is_array(item)]
        info = sized("fm_run_info")
        try:
            outputs = self.kernel._run(arrays, shape, self.dtypes, numbers, sized(
                "fm_run_desc", seed=seed, max_iterations=max_iterations, info=info))
        except (AssertionError, OverflowError, IndexError, KernelError, DeviceError) as error:
            raise self.traced(error, info, shape) from None
        kinds = {"bool": bool, "int": int, "float": float}
        return _nested(self.result, (asarray(output, kinds[str(leaf.type)])
                                     for output, leaf in zip(outputs, self.result.leaves())))


def _source_of(function: Any) -> Source:
    if isinstance(function, PythonKernel):
        return function._source
    package = str(getattr(function, "__module__", "")).partition(".")[0]
    if not inspect.isfunction(function) or package in ("numpy", "fragmill"):
        raise Mistake(f"a kernel cannot call {getattr(function, '__name__', function)} in this way")
    return Source(function)


class PythonKernel:
    """What @fm.kernel makes of a function."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._source = Source(function)
        self._translations: dict[Any, _Translation] = {}
        functools.update_wrapper(self, function)

    def _bind(self, arguments: Any, named: Any) -> tuple[list[Any], Shape, dict[str, Any]]:
        signature = self._source.signature
        options = {name: named.pop(name) for name in ("shape", "seed", "max_iterations", "device")
                   if name in named and name not in signature.parameters}
        bound = signature.bind(*arguments, **named)
        bound.apply_defaults()
        values = [np.asarray(each) if isinstance(each, list) else each
                  for each in bound.arguments.values()]
        shapes = [each.shape for each in _flattened(values) if _is_array(each) and each.ndim]
        shape = options.get("shape")
        if shape is None and not shapes:
            raise TypeError("a kernel with no array needs shape=")
        return values, shapes[0] if shape is None else shape_from(shape), options

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if getattr(_in_python, "place", None) is not None:
            return self._source.function(*arguments, **named)
        values, shape, options = self._bind(arguments, named)
        if len(shape) > 3:
            raise ValueError(f"a kernel takes up to 3 axes, not {len(shape)}")
        device = chosen(options.get("device") or next(
            (each.device for each in _flattened(values) if isinstance(each, Array)), None))
        key = device, len(shape), _form_of(values, False)
        translation = self._translations.get(key)
        if not translation or not translation.is_current():
            translation = _Translation(self._source, values, len(shape), device)
            self._translations[key] = translation
        seed = options.get("seed")
        if seed is None:
            seed = _next_seed() if translation.is_random else 0
        return translation.run(values, shape, _seed_from(seed),
                               options.get("max_iterations", 0))

    def in_python(self, *arguments: Any, **named: Any) -> Any:
        """Plain Python runs it for each element, for a debugger or a test. Gives NumPy arrays."""
        values, shape, _ = self._bind(arguments, named)
        given = dict(zip(self._source.signature.parameters, (
            np.asarray(each) if isinstance(each, Array) else each for each in values)))
        call = inspect.BoundArguments(self._source.signature, given)  # type: ignore[arg-type]
        results = []
        try:
            for _in_python.place in np.ndindex(shape):
                results.append(self._source.function(*call.args, **call.kwargs))
        finally:
            _in_python.place = None
        return _gathered(results, shape)


def _gathered(results: Any, shape: Shape) -> Any:
    if results and isinstance(results[0], tuple):
        return tuple(_gathered(column, shape) for column in zip(*results))
    return np.reshape(results, shape)


def kernel(function: Callable[..., Any]) -> PythonKernel:
    """Makes a function run on the device, once for each element of its result.

    Call it with arrays and numbers. `shape=` is by default the first array's, `seed=` fixes its
    random numbers, and `max_iterations=` lets a `while` go past 1,048,576.

    >>> @fm.kernel
    ... def moving_sum(x, reach):
    ...     i = fm.thread()
    ...     total = 0
    ...     for k in range(max(0, i - reach), min(len(x), i + reach + 1)):
    ...         total += x[k]
    ...     return total
    >>> moving_sum(np.array([1, 2, 3, 4]), 1)
    Array([3, 6, 9, 7], dtype=int32)
    """
    return PythonKernel(function)
