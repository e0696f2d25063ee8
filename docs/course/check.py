#!/usr/bin/env python3
"""Checks your answers to the course's exercises, against plain Python."""
import argparse
import re
import sys
from math import prod
from pathlib import Path
from typing import Sequence

from running import COURSE, Failure, run_c, run_kernel
from trials import EXERCISES, Rule, Trial, demands_of


def hold_to(rule: Rule, source: Path) -> None:
    code = re.sub(r"//[^\n]*|/\*.*?\*/", "", source.read_text(), flags=re.S)
    count = len(re.findall(rule.pattern, code))
    if not rule.fewest <= count <= rule.most:
        raise Failure(rule.complaint.replace("COUNT", str(count)))


def put_to(trial: Trial, source: Path) -> None:
    options = [*(f"--{name} {count}" for name, count in trial.counts.items()),
               *(f"--feed {output}={fed}" for output, fed in trial.feed.items()),
               *(f"--edge {name}={rule}" for name, rule in trial.edges.items())]
    outputs: Sequence[Sequence[float]] = [run_c(source)] if source.suffix == ".c" else run_kernel(
        source, trial.shape, " ".join(trial.wanted), " ".join(options), **trial.inputs)[0]
    small = "".join(f"\n    {name} = {list(data.values)}" for name, data in trial.inputs.items()
                    if len(data.values) <= 60)
    for got, (name, wanted) in zip(outputs, trial.wanted.items()):
        if len(got) != prod(trial.shape):
            raise Failure(f"{name} has {len(got)} numbers, and should have {prod(trial.shape)}")
        for index, (one, other) in enumerate(zip(got, wanted)):
            if not abs(one - other) < 1e-3:
                place = "".join(f"[{index // prod(trial.shape[axis + 1:]) % size}]"
                                for axis, size in enumerate(trial.shape))
                raise Failure(f"{name}{place} is {one:.9g}, and should be {other:.9g}{small}")


def passes(name: str, folder: Path) -> bool:
    source = folder / f"{name}.{'c' if name[0] == '1' else 'glsl'}"
    try:
        for demand in demands_of(name):
            if isinstance(demand, Rule):
                hold_to(demand, source)
            else:
                put_to(demand, source)
    except Failure as failure:
        print(f"{name}: not yet: {failure}")
        return False
    print(f"{name}: right")
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("which", nargs="?", default="",
                        help="an exercise such as 2a, or a lesson such as 2; otherwise all")
    parser.add_argument("--solutions", action="store_true", help="check ours in place of yours")
    options = parser.parse_args()
    names = [name for name in EXERCISES if name.startswith(options.which)]
    if not names:
        parser.error(f"the exercises are {', '.join(EXERCISES)}")
    folder = COURSE / ("solutions" if options.solutions else "exercises")
    return 0 if all([passes(name, folder) for name in names]) else 1


if __name__ == "__main__":
    sys.exit(main())
