"""make_ffi.py HEADERS OUTPUT: writes cffi's description of the public headers in that folder."""
import re
import sys
from pathlib import Path

import cffi  # type: ignore[import]


def declarations(folder: Path, name: str, seen: set[str]) -> str:
    """A header after those that it includes, less what only a C compiler understands."""
    if name in seen:
        return ""
    seen.add(name)
    text = (folder / name).read_text()
    earlier = [declarations(folder, other, seen)
               for other in re.findall(r"#include <fragmill/(.*)>", text)]
    text = re.sub(r"^static inline .*?^}", "", text, flags=re.M | re.S)
    return "".join(earlier) + re.sub(r"^#.*|FM_API", "", text, flags=re.M)


def main(folder: Path, output: str) -> None:
    builder = cffi.FFI()
    seen: set[str] = set()
    builder.cdef("".join(declarations(folder, path.name, seen)
                         for path in sorted(folder.glob("*.h"))))
    builder.set_source("fragmill._ffi", None)
    builder.emit_python_code(output)


main(Path(sys.argv[1]), sys.argv[2])
