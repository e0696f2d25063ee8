"""Kernels in the kernel language itself."""
from __future__ import annotations

from typing import Any, Mapping, Sequence

import numpy as np

from . import _dtypes
from ._arguments import shape_from
from ._array import Array, Operand, Shape, made_by
from ._creation import asarray
from ._device import Device, Handle, chosen
from ._dtypes import DType, float32
from ._library import c_text, ffi, lib, sized, text_of

__all__ = ["Kernel"]

EDGES = ["error", "clamp", "wrap", "zero", "reflect"]  # as in fm_edge


class DeviceArray(Handle):
    """What a kernel or a job writes into, before it becomes an Array."""

    _c_type, _destroy = ffi.typeof("fm_array **"), lib.fm_array_destroy

    def __init__(self, device: Device, shape: Shape, dtype: DType = float32) -> None:
        if len(shape) > 3:
            raise ValueError(f"a kernel takes up to 3 axes, not {len(shape)}")
        self._shape = shape
        self._open(device, lib.fm_array_new, sized(
            "fm_array_desc", ndim=len(shape) or 1, shape=shape or (1,), type=_dtypes.CODES[dtype],
            skips_zeros=True))

    def adopted(self) -> Array:
        array = made_by(self._device, lib.fm_tensor_adopt, self._cell)
        return array if self._shape else array.reshape(())


def _names(given: str | Sequence[str]) -> list[str]:
    names = given.replace(",", " ").split() if isinstance(given, str) else list(given)
    if len(names) > lib.FM_MAX_ARRAYS:
        raise ValueError(f"a kernel has at most {lib.FM_MAX_ARRAYS} inputs, and as many outputs")
    return names


class Kernel(Handle):
    """A kernel in the language of docs/kernels.md.

    `inputs` and `outputs` are its arrays' names. `edges` gives an input its rule for reads outside
    it, and `feed` makes an output the next step's input. Call it with the inputs, in order or by
    name, and the uniforms by name.

    >>> heat = fm.Kernel('''uniform float rate;
    ...     void kernel() { next = now() + rate * (now_near(-1) - 2.0 * now() + now_near(1)); }''',
    ...     inputs="now", outputs="next", edges={"now": "wrap"}, feed={"next": "now"})
    >>> heat([0.0, 0, 16, 0, 0], rate=0.25, steps=2)
    Array([1., 4., 6., 4., 1.], dtype=float32)
    """

    _c_type, _destroy = ffi.typeof("fm_kernel **"), lib.fm_kernel_destroy

    def __init__(self, text: str, inputs: str | Sequence[str] = (),
                 outputs: str | Sequence[str] = "z", *, edges: Mapping[str, str] | None = None,
                 feed: Mapping[str, str] | None = None, name: str = "kernel",
                 device: Device | None = None) -> None:
        self.inputs, self.outputs = _names(inputs), _names(outputs)
        edges, feeders = edges or {}, {target: source for source, target in (feed or {}).items()}
        for key in {*edges, *feeders} - {*self.inputs}:
            raise ValueError(f"{key!r} is not one of the inputs")
        for rule in {*edges.values()} - {*EDGES}:
            raise ValueError(f"the edge rules are {', '.join(EDGES)}, and not {rule!r}")
        texts = {key: c_text(key)
                 for key in (text, name, *self.inputs, *self.outputs, *feeders.values())}
        self._open(chosen(device), lib.fm_kernel_new, sized(
            "fm_kernel_desc", source=texts[text], name=texts[name],
            inputs=[(texts[key], EDGES.index(edges.get(key, "error")),
                     texts[feeders[key]] if key in feeders else ffi.NULL) for key in self.inputs],
            outputs=[texts[key] for key in self.outputs]))
        self._has_ints = bool(lib.fm_kernel_glsl_version(self._cell[0]) >= 130)
        self._fed_inputs = {output: self.inputs.index(name) for name, output in feeders.items()}
        self.uniforms: dict[str, str] = {}  # the type of each
        for index in range(len(self.inputs) + len(self.outputs),
                           lib.fm_kernel_parameter_count(self._cell[0])):
            found = self._ask(lib.fm_kernel_get_parameter, "fm_kernel_parameter", index)
            self.uniforms[text_of(found.name)] = text_of(found.type)
        self.steps_made = 0  # by the last call

    def _set(self, name: str, value: Any) -> None:
        if name not in self.uniforms:
            raise TypeError(f"the kernel has no input or uniform {name!r}")
        numbers = np.asarray(value, float)
        if self.uniforms[name].startswith("mat") and numbers.ndim >= 2:
            numbers = numbers.swapaxes(-1, -2)  # GLSL's are by columns
        self._call(lib.fm_kernel_set, c_text(name), numbers.ravel().tolist(), numbers.size)

    def _run(self, inputs: Sequence[Array], shape: Shape, dtypes: Sequence[DType],
             uniforms: Mapping[str, Any], run: Any) -> list[Array]:
        """Threads may share a kernel, so its uniforms are set and used in one turn."""
        with self._device._lock:
            for name, value in uniforms.items():
                self._set(name, value)
            lenders = [array.copy() for array in inputs]  # which costs nothing
            for i, lender in enumerate(lenders):
                lender._call(lib.fm_tensor_lend, run.inputs + i)
            outputs = [DeviceArray(self._device, shape, dtype) for dtype in dtypes]
            run.outputs = [output._cell[0] for output in outputs]
            self._call(lib.fm_kernel_run, run)
            return [output.adopted() for output in outputs]

    def __call__(self, *inputs: Operand, shape: Any = None, dtype: Any = None,
                 steps: int | None = None, fold: int | None = None, until: str | None = None,
                 seed: int = 0, max_iterations: int = 0, timeout: float = 0,
                 uniforms: Mapping[str, Any] | None = None, **named: Any) -> Any:
        """Gives the output, or a tuple of several. `shape` is by default the first input's, and
        `dtype` is one type or a dict by name. A uniform keeps its value for later calls; one that
        has an option's name goes in `uniforms`. The other options are those of `fragmill run`."""
        later = self.inputs[len(inputs):]
        if len(inputs) > len(self.inputs) or not named.keys() >= {*later}:
            raise TypeError(f"the kernel's inputs are: {', '.join(self.inputs) or 'none'}")
        arrays = [asarray(given, device=self._device)
                  for given in (*inputs, *(named.pop(name) for name in later))]
        if shape is None and not arrays:
            raise TypeError("a kernel with no inputs needs a shape")
        if (steps is not None and steps < 1) or (fold or 0) < 0:
            raise ValueError("there is at least one step, and a fold is not negative")
        arrays = [array if self._has_ints and array.dtype != bool else self._as_floats(array)
                  for array in arrays]
        types = dtype if isinstance(dtype, Mapping) else dict.fromkeys(self.outputs, dtype)
        fed = {output: arrays[index].dtype for output, index in self._fed_inputs.items()}
        info, watched = sized("fm_run_info"), ffi.NULL if until is None else c_text(until)
        results = self._run(
            arrays, arrays[0].shape if shape is None else shape_from(shape),
            [_dtypes.checked(types.get(name), fed.get(name, float32)) for name in self.outputs],
            {**(uniforms or {}), **named},
            sized("fm_run_desc", steps=steps or 0, seed=seed, max_iterations=max_iterations,
                  fold=lib.FM_EMPTY_FOLD if fold == 0 else fold or 0, timeout=timeout,
                  until=watched, info=info))
        self.steps_made = info.steps
        return results[0] if len(results) == 1 else tuple(results)

    def _as_floats(self, array: Array) -> Array:
        floats = asarray(array, float32)
        if array.dtype.kind in "iu" and (floats.astype(array.dtype) != array).any():
            raise OverflowError("float32 would round these ints; give the kernel #version 130")
        return floats
