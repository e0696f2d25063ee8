#!/usr/bin/python3
"""Checks that includes point down the layers of docs/architecture.md, and form no circle."""
import graphlib
import re
import sys
from pathlib import Path

LAYERS = ["web", "app", "jobs", "live", "array", "lang", "device", "gl", "picture", "base",
          "compat"]
OPEN_TO_THE_PROGRAM = {"base", "picture", "compat"}


def name_of(path: Path) -> str:
    return path.as_posix().removeprefix("src/")


def layer_of(name: str) -> str:
    return name.split("/")[0]


def may_include(name: str, header: str) -> bool:
    ours, theirs = layer_of(name), layer_of(header)
    is_public_side = ours in ("app", "web") or name.endswith("/unstable.h")
    if is_public_side and theirs not in {"app", "web", *OPEN_TO_THE_PROGRAM}:
        if not header.endswith(("/unstable.h", "jobs/json_reader.h", "jobs/lbm/domain.h")):
            return False
    return LAYERS.index(ours) <= LAYERS.index(theirs)


def part_of(name: str) -> str:
    """A job's folder, or else the layer. The files directly in app/ and jobs/ are shared."""
    words = name.split("/")
    return "/".join(words[:2]) if words[0] in ("app", "jobs") and len(words) > 2 else words[0]


def main() -> int:
    includes = {name_of(path): re.findall(r'^#include "(.*)"', path.read_text(), re.M)
                for top in ("src", "compat") for path in Path(top).rglob("*.[ch]")
                if "include" not in path.parts}
    faults = [f"{name} may not include {header}" for name, headers in includes.items()
              for header in headers if not may_include(name, header)]
    parts: dict[str, set[str]] = {}
    for name, headers in includes.items():
        parts.setdefault(part_of(name), set()).update({*map(part_of, headers)} - {part_of(name)})
    for graph in {name: set(headers) for name, headers in includes.items()}, parts:
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as circle:
            faults.append("a circle of includes: " + " <- ".join(circle.args[1]))
    print(*faults, sep="\n", end="\n" if faults else "")
    return bool(faults)


sys.exit(main())
