"""The simulations, and trial factoring. Their results are NumPy arrays, ready to plot."""
from __future__ import annotations

import json
import math
import operator
import os
from typing import Any, Mapping, NamedTuple, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._array import Array
from ._device import Device, Handle, chosen
from ._kernel import DeviceArray
from ._library import c_text, ffi, lib, sized, span, text_of

__all__ = ["NBody", "Plasma", "WindTunnel", "trial_factor"]

Scene = Union[str, "os.PathLike[str]", Mapping[str, Any]]
Floats = NDArray[Any]


def _name_and_text(scene: Scene) -> tuple[Any, Any]:
    if not isinstance(scene, Mapping):
        return c_text(os.fspath(scene)), ffi.NULL
    text = json.dumps({"version": 1, **scene}, default=lambda item: item.tolist(), allow_nan=False)
    return ffi.NULL, c_text(text)


def _count(steps: int) -> int:
    if operator.index(steps) < 0:
        raise ValueError(f"steps cannot be {steps}")
    return steps


def _to_arrays(device: Device, function: Any, job: Any, *shapes: Any) -> tuple[Array, ...]:
    arrays = [DeviceArray(device, shape) for shape in shapes]
    device._call(function, job, *(array._cell[0] for array in arrays))
    return tuple(array.adopted() for array in arrays)


class _Means(NamedTuple):
    drag: float
    lift: float
    drag_coefficient: float
    lift_coefficient: float
    strouhal: float
    periods: int
    history: Floats  # rows of time, drag coefficient and lift coefficient


class Forces(_Means):
    """Means over the periods found, or else the latest values. The Strouhal number is 0 if the
    force is steady, and NaN if it is too early to say; so are the coefficients' standard errors.
    The moment is about the obstacle's centre, or a wing's quarter chord."""
    side_force: float
    side_force_coefficient: float
    moment: Floats
    moment_coefficient: Floats
    drag_uncertainty: float
    lift_uncertainty: float


class Medium(NamedTuple):
    """What a flow that is driven through its obstacle says of that."""
    porosity: float
    flow_rate: float
    permeability: float


def _field(name: str, summary: str) -> Any:
    def read(self: WindTunnel) -> Floats:
        is_vector = name == "velocity" or (name == "vorticity" and len(self.shape) == 3)
        values = np.empty(self.shape + (len(self.shape),) * is_vector, np.float32)
        self._call(lib.fm_flow_get_field, getattr(lib, f"FM_FLOW_{name.upper()}"), span(values))
        return values > 0 if name == "solid" else values

    return property(read, doc=summary)


class WindTunnel(Handle):
    """A flow in two or three dimensions, as `fragmill lbm` runs it.

    `obstacle` covers the whole domain, and is true where it is solid; shares from 0 to 1 give a
    smoother wall. As in the fields, its row 0 is at the bottom. The stream comes from the left.
    Or it is the name of an STL or aerofoil file; or else `triangles`, of shape (n, 3, 3), are a
    body's surface. `scene` is a built-in one's name, a JSON file, or a dict of its keys.
    `shape` is the grid's rows and columns, after any slices. The other options are the command's.

    >>> y, x = np.mgrid[:40, :100]
    >>> flow = fm.WindTunnel(np.hypot(x - 25, y - 19.5) < 5, reynolds=20).step(200)
    >>> flow.velocity.shape, flow.forces().drag_coefficient > 0
    ((40, 100, 2), True)
    """

    _c_type, _destroy = ffi.typeof("fm_flow **"), lib.fm_flow_destroy

    def __init__(self, obstacle: ArrayLike | os.PathLike[str] | None = None, *,
                 scene: Scene = "tunnel", reynolds: float | None = None,
                 shape: tuple[int, ...] | None = None, length: float | None = None,
                 lattice_speed: float | None = None, smagorinsky: float | None = None,
                 triangles: ArrayLike | None = None, up: str = "z", yaw: float = 0,
                 angle: float = 0, area: float | None = None,
                 device: Device | None = None) -> None:
        name, text = _name_and_text(scene)
        if shape is not None and (len(shape) not in (2, 3) or min(shape) < 1):
            raise ValueError(f"a grid has rows and columns, after any slices, not {shape}")
        depth, height, width = (0, 0, 0, *(shape or ()))[-3:]
        numbers = {"reynolds": reynolds, "length": length, "lattice_speed": lattice_speed,
                   "area": area}
        if 0 in numbers.values():
            raise ValueError("the Reynolds number, length, area and speed must be positive")
        axis, body = c_text(up), ffi.NULL
        if isinstance(obstacle, (str, os.PathLike)):
            body, obstacle = c_text(os.fspath(obstacle)), None
        desc = sized("fm_flow_desc", scene=name, json=text, width=width, height=height, depth=depth,
                     smagorinsky=smagorinsky or 0, body=body, up=axis, yaw=yaw, angle=angle,
                     **{key: n or 0 for key, n in numbers.items()})
        if obstacle is not None:
            mask = np.ascontiguousarray(obstacle, np.float32)
            if mask.ndim not in (2, 3) or not mask.size:
                raise ValueError(f"an obstacle has rows and columns, not the shape {mask.shape}")
            desc.obstacle = span(mask)
            desc.obstacle_depth, desc.obstacle_height, desc.obstacle_width = (0, *mask.shape)[-3:]
        if triangles is not None:
            corners = np.asarray(triangles, float)
            if corners.shape[1:] != (3, 3) or not corners.size:
                raise ValueError(f"triangles have the shape (n, 3, 3), not {corners.shape}")
            # It is centred anyway, and float32 would blur one that is far from the origin.
            nearby = np.ascontiguousarray(corners - corners[0, 0], np.float32)
            desc.triangles = span(nearby)
        self._open(chosen(device), lib.fm_flow_new, desc)
        info = self._info()
        self.shape: tuple[int, ...] = (info.depth, info.height, info.width)[not info.depth:]
        self.length, self.area = float(info.length), float(info.area)
        self.blockage = float(info.blockage)
        self.reynolds, self.dx, self.dt = float(info.reynolds), float(info.dx), float(info.dt)

    def _info(self) -> Any:
        return self._ask(lib.fm_flow_get_info, "fm_flow_info")

    @property
    def steps(self) -> int:
        return int(self._info().steps)

    @property
    def time(self) -> float:
        return self.steps * self.dt

    def step(self, steps: int = 1) -> WindTunnel:
        """Makes so many more."""
        last = self.steps + _count(steps)
        while (left := last - self.steps) > 0:
            self._call(lib.fm_flow_step, left)
        return self

    def run(self) -> WindTunnel:
        """Goes on until it has settled, or its wake has grown, or the scene's steps are made."""
        while not (info := self._info()).settled and info.steps < info.last_step:
            self._call(lib.fm_flow_step, info.last_step - info.steps)
        return self

    velocity = _field("velocity", "Along x, y and any z, in the scene's units, as all fields are.")
    density = _field("density", "The fluid's.")
    pressure = _field("pressure", "Above that of still fluid.")
    speed = _field("speed", "The size of the velocity.")
    vorticity = _field("vorticity", "Positive if anticlockwise; a vector in three dimensions.")
    solid = _field("solid", "Whether each cell is in the obstacle.")

    def forces(self) -> Forces:
        """On the obstacle."""
        with self._device._lock:
            info, found = self._info(), sized("fm_flow_forces")
            samples = np.empty((info.samples, 2))
            self._call(lib.fm_flow_get_forces, found, span(samples))
        times = np.arange(1, info.samples + 1) * info.sample_interval * self.dt
        forces = Forces(found.drag, found.lift, found.drag_coefficient, found.lift_coefficient,
                        found.strouhal, found.periods, np.column_stack([times, samples]))
        for name in "side_force", "side_force_coefficient", "drag_uncertainty", "lift_uncertainty":
            setattr(forces, name, getattr(found, name))
        forces.moment = np.array(list(found.moment))
        forces.moment_coefficient = np.array(list(found.moment_coefficient))
        return forces

    def medium(self) -> Medium:
        """The porosity, flow rate and permeability, if a force or a pressure drives the flow."""
        found = self._ask(lib.fm_flow_get_medium, "fm_flow_medium")
        return Medium(found.porosity, found.flow_rate, found.permeability)

    def to_arrays(self) -> tuple[Array, ...]:
        """The velocity and the density in lattice units, without leaving the device."""
        *others, width = self.shape
        velocity, density = _to_arrays(
            self._device, lib.fm_lbm_to_arrays, lib.fm_flow_lattice(self._cell[0]),
            (math.prod(others), width, len(self.shape)), self.shape)
        return velocity.reshape((*self.shape, len(self.shape))), density


class NBody(Handle):
    """Bodies under their own gravity, in any units. Close passes get shorter steps.

    `positions` and `velocities` have a row of three for each mass. `precision` is "single",
    "extended" for about 14 digits, or None for what the bodies need.

    >>> orbit = fm.NBody([1, 0], [[0, 0, 0], [1, 0, 0]], [[0, 0, 0], [0, 1, 0]], dt=np.pi / 200)
    >>> round(float(orbit.step(200).positions[1, 0]), 3)
    -1.0
    """

    _c_type, _destroy = ffi.typeof("fm_nbody **"), lib.fm_nbody_destroy

    def __init__(self, masses: ArrayLike, positions: ArrayLike, velocities: ArrayLike, *,
                 dt: float, g: float = 1.0, softening: float = 0.0, precision: str | None = None,
                 fixed_step: bool = False, device: Device | None = None) -> None:
        precisions = [None, "single", "extended"]
        mass, at, moving = (np.asarray(part, float) for part in (masses, positions, velocities))
        if at.ndim != 2 or at.shape[1] != 3 or moving.shape != at.shape:
            raise ValueError(f"positions and velocities have the shape (bodies, 3), and not "
                             f"{at.shape} and {moving.shape}")
        if precision not in precisions or g < 0:
            raise ValueError('precision is "single", "extended" or None, and g is not negative')
        bodies = np.ascontiguousarray(np.column_stack([np.broadcast_to(mass, len(at)), at, moving]))
        self._shape = bodies.shape
        self._open(chosen(device), lib.fm_nbody_new, sized(
            "fm_nbody_desc", bodies=span(bodies), dt=dt, g=g or lib.FM_NO_GRAVITY,
            softening=softening, precision=precisions.index(precision), fixed_step=fixed_step))

    def _info(self) -> Any:
        return self._ask(lib.fm_nbody_get_info, "fm_nbody_info")

    def _bodies(self) -> Floats:
        bodies = np.empty(self._shape)
        self._call(lib.fm_nbody_read, span(bodies))
        return bodies

    @property
    def steps(self) -> int:
        return int(self._info().steps)

    @property
    def time(self) -> float:
        return float(self._info().time)

    @property
    def positions(self) -> Floats:
        return self._bodies()[:, 1:4]

    @property
    def velocities(self) -> Floats:
        return self._bodies()[:, 4:]

    def step(self, steps: int = 1) -> NBody:
        """Makes so many more."""
        self._call(lib.fm_nbody_step, _count(steps))
        return self

    def energy(self) -> tuple[float, float]:
        """Kinetic and potential. If their sum drifts, `dt` is too long."""
        both = ffi.new("double[2]")
        self._call(lib.fm_nbody_energy, both, both + 1)
        return both[0], both[1]

    def to_arrays(self) -> tuple[Array, ...]:
        """The positions and the velocities in float32, without leaving the device."""
        return _to_arrays(self._device, lib.fm_nbody_to_arrays, self._cell[0],
                          *[(self._shape[0], 3)] * 2)


class Totals(NamedTuple):
    kinetic_energy: float
    field_energy: float
    momentum: tuple[float, float]
    charge: float


class Plasma(Handle):
    """An electrostatic plasma in a periodic box, as `fragmill pic` runs it.

    `scene` is "landau", "two-stream", a JSON file, or a dict of its keys.

    >>> beams = fm.Plasma("two-stream")
    >>> quiet = beams.totals().field_energy
    >>> beams.step(100).totals().field_energy > 10 * quiet, beams.field.shape
    (True, (64,))
    """

    _c_type, _destroy = ffi.typeof("fm_pic **"), lib.fm_pic_destroy

    def __init__(self, scene: Scene, *, device: Device | None = None) -> None:
        device, desc, steps = chosen(device), sized("fm_pic_desc"), ffi.new("int64_t *")
        device._call(lib.fm_pic_load_scene, desc, steps, *_name_and_text(scene))
        self._open(device, lib.fm_pic_new, desc)
        self.shape: tuple[int, ...] = tuple(cells for cells in list(desc.cells)[::-1] if cells)
        self.dt, self._last_step = float(desc.dt), int(steps[0])
        self._field_shape = (2,) * (len(self.shape) - 1) + self.shape

    @property
    def steps(self) -> int:
        return int(lib.fm_pic_steps_done(self._cell[0]))

    @property
    def time(self) -> float:
        return self.steps * self.dt

    def step(self, steps: int = 1) -> Plasma:
        """Makes so many more."""
        self._call(lib.fm_pic_step, _count(steps))
        return self

    def run(self) -> Plasma:
        """Makes the scene's own steps."""
        if not self._last_step:
            raise ValueError('the scene has no "steps"; use step()')
        return self.step(max(0, self._last_step - self.steps))

    def _grids(self) -> tuple[Floats, Floats]:
        field, charge = np.empty(self._field_shape, np.float32), np.empty(self.shape, np.float32)
        self._call(lib.fm_pic_read, span(field), span(charge))
        return field, charge

    @property
    def field(self) -> Floats:
        """The electric field. In two dimensions, its first axis chooses x or y."""
        return self._grids()[0]

    @property
    def charge(self) -> Floats:
        """Its density."""
        return self._grids()[1]

    def totals(self) -> Totals:
        """Over the whole box."""
        found = self._ask(lib.fm_pic_get_totals, "fm_pic_totals")
        return Totals(found.kinetic_energy, found.field_energy,
                      (found.momentum[0], found.momentum[1]), found.charge)

    def to_arrays(self) -> tuple[Array, ...]:
        """The field and the charge, without leaving the device."""
        return _to_arrays(self._device, lib.fm_pic_to_arrays, self._cell[0], self._field_shape,
                          self.shape)


class _Search(Handle):
    _c_type, _destroy = ffi.typeof("fm_tf **"), lib.fm_tf_destroy


def trial_factor(exponent: int, low_bit: int, high_bit: int, *,
                 device: Device | None = None) -> list[int]:
    """The prime factors of 2^exponent - 1 that lie from 2^low_bit up to 2^high_bit.

    >>> fm.trial_factor(29, 1, 12)
    [233, 1103, 2089]
    """
    search, info = _Search(), sized("fm_tf_info")
    search._open(chosen(device), lib.fm_tf_new,
                 sized("fm_tf_desc", exponent=exponent, low_bit=low_bit, high_bit=high_bit))
    while not info.finished:
        search._call(lib.fm_tf_run, 0.5)
        search._call(lib.fm_tf_get_info, info)
    factors: list[int] = []
    while factor := lib.fm_tf_factor(search._cell[0], len(factors)):
        factors.append(int(text_of(factor)))
    return factors
