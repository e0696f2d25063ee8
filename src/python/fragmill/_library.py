"""The C library, and its statuses as exceptions."""
from __future__ import annotations

import os
import re
from typing import Any

from ._ffi import ffi as ffi

__all__ = ["DeviceError", "DeviceWarning", "KernelError"]

lib = ffi.dlopen(os.path.join(os.path.dirname(os.path.abspath(__file__)), "libfragmill.so"))


class DeviceError(RuntimeError):
    """There is no device, it has failed or been closed, or the work is past one of its limits."""


class DeviceWarning(RuntimeWarning):
    """Something that may matter to a result, or to its speed."""


class KernelError(SyntaxError):
    """A mistake in a kernel's text, or Python that a kernel cannot express."""


EXCEPTIONS: dict[int, type[Exception]] = {
    lib.FM_E_ARGUMENT: ValueError, lib.FM_E_FEEDBACK: ValueError, lib.FM_E_TYPE: TypeError,
    lib.FM_E_HOST_MEMORY: MemoryError, lib.FM_E_DEVICE_MEMORY: MemoryError,
    lib.FM_E_RANGE: OverflowError, lib.FM_E_INDEX: IndexError, lib.FM_E_FILE: OSError,
    lib.FM_E_KERNEL: KernelError, lib.FM_E_ASSERTION: AssertionError,
    lib.FM_E_TIMEOUT: TimeoutError, lib.FM_E_DIVERGED: FloatingPointError}


def text_of(pointer: Any) -> str:
    return str(ffi.string(pointer), errors="replace")


def c_text(text: str) -> Any:
    if "\0" in text:
        raise ValueError(f"{text[:40]!r} has a null character")
    return ffi.new("char[]", text.encode())


def in_pythons_words(message: str) -> str:
    """The library's advice names the command line's options."""
    message = re.sub(r"--size (\d+)x(\d+)x(\d+)", r"shape=(\3, \2, \1)", message)
    message = re.sub(r"--re (?=\d)", "reynolds=", message)
    message = re.sub(r"--size (\d+)x(\d+)", r"shape=(\2, \1)", message)
    message = re.sub(r"--precision (\w+)", r"precision='\1'", message)
    message = re.sub(r"--type (\w+)=(\w+)", r"dtype={'\1': fm.\2}", message)
    return re.sub(r"--(dt|g|softening|fixed-step|lattice-speed|length|smagorinsky|max-iterations|"
                  r"fold)\b( (?=\d))?",
                  lambda m: m[1].replace("-", "_") + "=" * bool(m[2]), message)


def exception_for(status: int) -> Exception:
    """Of the call that this thread has just made."""
    advice, line_break, quoted = text_of(lib.fm_last_error(ffi.NULL)).partition("\n")
    return EXCEPTIONS.get(status, DeviceError)(in_pythons_words(advice) + line_break + quoted)


def sized(name: str, /, **fields: Any) -> Any:
    """A struct that starts with its own size. What it points to, the caller must keep alive."""
    return ffi.new(f"{name} *", {"size": ffi.sizeof(name), **fields})


def span(host: Any) -> tuple[Any, int]:
    """Of a contiguous NumPy array, which the caller must keep alive."""
    return ffi.cast("void *", host.ctypes.data), host.nbytes
