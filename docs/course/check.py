#!/usr/bin/env python3
"""Checks your answers to the course's exercises, against plain Python."""
import argparse
import random
import re
import sys
from itertools import accumulate
from math import prod
from pathlib import Path
from typing import Callable, Sequence

from running import COURSE, Array, Failure, multiply_in_blocks, run_c, run_kernel


def expect(got: Sequence[float], wanted: Sequence[float], name: str = "result",
           shape: tuple[int, ...] = (4, 4)) -> None:
    if len(got) != len(wanted):
        raise Failure(f"{name} has {len(got)} numbers, and should have {len(wanted)}")
    for index, (one, other) in enumerate(zip(got, wanted)):
        if not abs(one - other) < 1e-3:
            place = "".join(f"[{index // prod(shape[axis + 1:]) % size}]"
                            for axis, size in enumerate(shape))
            raise Failure(f"{name}{place} is {one:.9g}, and should be {other:.9g}")


def code_of(source: Path) -> str:
    return re.sub(r"//[^\n]*|/\*.*?\*/", "", source.read_text(), flags=re.S)


def numbers(*shape: int, low: int = -9, high: int = 9) -> Array:
    return Array(shape, [random.randint(low, high) for _ in range(prod(shape))])


def expect_kernel(source: Path, shape: tuple[int, ...], wanted: dict[str, Sequence[float]],
                  options: str = "", **inputs: Array) -> None:
    outputs, _ = run_kernel(source, shape, " ".join(wanted), options, **inputs)
    try:
        for got, name in zip(outputs, wanted):
            expect(got, wanted[name], name, shape)
    except Failure as failure:
        small = "".join(f"\n    {name} = {list(data.values)}" for name, data in inputs.items()
                        if len(data.values) <= 60)
        raise Failure(f"{failure}{small}") from None


def sixteen_bits(source: Path) -> None:
    expect(run_c(source), [i * i for i in range(16)])
    if "16F" not in code_of(source):
        raise Failure("the squares are right, but 16 bits would do")


def backwards(source: Path) -> None:
    x = numbers(7)
    expect_kernel(source, x.shape, {"z": x.values[::-1]}, x=x)


def half_size(source: Path) -> None:
    a = numbers(6, 10)
    z = [sum(a.values[20 * row + 2 * col + offset] for offset in (0, 1, 10, 11)) / 4
         for row in range(3) for col in range(5)]
    expect_kernel(source, (3, 5), {"z": z}, a=a)


def planes(source: Path) -> None:
    a = numbers(4, 5, 3)
    expect_kernel(source, (3, 4, 5), {"z": [v for c in range(3) for v in a.values[c::3]]}, a=a)


def rule_90(source: Path) -> None:
    start = numbers(41, low=0, high=1)
    now = start.values
    for _ in range(9):
        now = [now[i - 1] != now[(i + 1) % 41] for i in range(41)]
    expect_kernel(source, (41,), {"next": now}, "--steps 9 --feed next=now --edge now=wrap",
                  now=start)


def wave(source: Path) -> None:
    start = numbers(30)
    now = before = start.values
    for _ in range(12):
        string = [0, *now, 0]
        now, before = [2 * now[i] - before[i] + (string[i] - 2 * now[i] + string[i + 2]) / 4
                       for i in range(30)], now
    expect_kernel(source, (30,), {"next": now, "kept": before},
                  "--steps 12 --feed next=now --feed kept=before --edge now=zero",
                  now=start, before=start)


def greatest(source: Path) -> None:
    for place in 0, 1, 2, 4, 8, 16, 31:
        top = 50 if place == 8 else -2
        values = [top if i == place else top - random.randint(1, 99) for i in range(32)]
        outputs, _ = run_kernel(source, (32,), "next", "--steps 5 --feed next=now --edge now=clamp",
                                now=Array((32,), values))
        expect(outputs[0][:1], [top], f"with the greatest at {place}, next", (1,))


def histogram(source: Path) -> None:
    values = numbers(300, low=0, high=9)
    expect_kernel(source, (10,), {"counts": [values.values.count(i) for i in range(10)]},
                  "--fold 300", values=values)


def compaction(source: Path) -> None:
    x = numbers(60)
    kept = [value for value in x.values if value > 0]
    places = Array(x.shape, list(accumulate(int(value > 0) for value in x.values)))
    expect_kernel(source, (len(kept),), {"kept": kept}, "--fold 60", x=x, places=places)


def block(source: Path, rows: int, columns: int) -> None:
    a, b = numbers(12, 12), numbers(12, 12)
    expect(multiply_in_blocks(source, rows, columns, a, b)[0],
           [sum(a.values[12 * y + k] * b.values[12 * k + x] for k in range(12))
            for y in range(12) for x in range(12)], "C", (12, 12))
    reads = len(re.findall(r"\b[ab]\s*\(", code_of(source)))
    if re.search(r"\b(for|while|return|define)\b", code_of(source)):
        raise Failure("C is right, but the reads can be counted only if they are written out")
    if reads > rows + columns:
        raise Failure(f"C is right, but it takes {reads} reads where {rows + columns} will do")


def three_bytes(source: Path) -> None:
    if "#version" in code_of(source):
        raise Failure("an old chip has no #version 130; use floats alone")
    n = Array((50,), [0, 255, 256, 2**24 - 1, *numbers(46, low=0, high=2**24 - 1).values])
    expect_kernel(source, n.shape, {name: [int(value) >> shift & 255 for value in n.values]
                                    for name, shift in (("high", 16), ("middle", 8), ("low", 0))},
                  n=n)


def modular_product(source: Path) -> None:
    q = numbers(2000, low=40000, high=64999)
    x, y = (Array(q.shape, [m - random.choice([1, random.randint(1, int(m))]) for m in q.values])
            for _ in range(2))
    expect_kernel(source, q.shape, {"z": [a * b % m for a, b, m in zip(x[1], y[1], q[1])]},
                  x=x, y=y, q=q)


CHECKS: dict[str, Callable[[Path], None]] = {
    "1a": lambda source: expect(run_c(source), [i % 4 * 4 + i // 4 for i in range(16)]),
    "1b": lambda source: expect(run_c(source), [i + i // 4 * 4 + (i + 1) % 4 for i in range(16)]),
    "1c": sixteen_bits,
    "2a": backwards, "2b": half_size, "2c": planes,
    "3a": rule_90, "3b": wave,
    "4a": greatest, "4b": histogram, "4c": compaction,
    "5a": lambda source: block(source, 2, 2), "5b": lambda source: block(source, 2, 4),
    "6a": three_bytes, "6b": modular_product,
}


def passes(name: str, folder: Path) -> bool:
    random.seed(name)
    try:
        CHECKS[name](folder / f"{name}.{'c' if name[0] == '1' else 'glsl'}")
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
    names = [name for name in CHECKS if name.startswith(options.which)]
    if not names:
        parser.error(f"the exercises are {', '.join(CHECKS)}")
    folder = COURSE / ("solutions" if options.solutions else "exercises")
    return 0 if all([passes(name, folder) for name in names]) else 1


if __name__ == "__main__":
    sys.exit(main())
