"""What the array API standard lets a library ask about this one."""
from __future__ import annotations

from typing import Any

from ._device import Device, _State, get_device
from ._dtypes import TYPES, DType, complex64, float32, int32, isdtype
from ._library import lib

__all__ = ["__array_namespace_info__"]


class Info:
    def capabilities(self) -> dict[str, Any]:
        return {"boolean indexing": True, "data-dependent shapes": True,
                "max dimensions": lib.FM_MAX_AXES}

    def default_device(self) -> Device:
        return get_device()

    def devices(self) -> list[Device]:
        """Those that are open."""
        default = get_device()
        return [default, *(d for d in _State.devices if d is not default and d._cell[0])]

    def default_dtypes(self, *, device: Device | None = None) -> dict[str, DType]:
        return {"real floating": float32, "complex floating": complex64, "integral": int32,
                "indexing": int32}

    def dtypes(self, *, device: Device | None = None, kind: Any = None) -> dict[str, DType]:
        return {dtype.name: dtype for dtype in TYPES if kind is None or isdtype(dtype, kind)}


def __array_namespace_info__() -> Info:
    return Info()
