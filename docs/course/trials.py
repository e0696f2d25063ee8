"""What each exercise must do, worked out in plain Python. check.py and the web page both read it.
As a program, it prints them all as JSON."""
import json
import random
from itertools import accumulate
from math import prod
from typing import Callable, NamedTuple, Sequence, Union

from running import Array


class Trial(NamedTuple):
    """One run. An output's first numbers must be those wanted."""
    shape: tuple[int, ...]
    wanted: dict[str, Sequence[float]]
    inputs: dict[str, Array] = {}
    counts: dict[str, int] = {}  # the steps, or the fold
    feed: dict[str, str] = {}
    edges: dict[str, str] = {}


class Rule(NamedTuple):
    """How often a pattern may occur in the code, once the numbers are right."""
    pattern: str
    fewest: int
    most: int
    complaint: str


Exercise = list[Union[Trial, Rule]]


def numbers(*shape: int, low: int = -9, high: int = 9) -> Array:
    return Array(shape, [random.randint(low, high) for _ in range(prod(shape))])


def square(element: Callable[[int], int]) -> Trial:
    return Trial((4, 4), {"result": [element(i) for i in range(16)]})


def backwards() -> Exercise:
    x = numbers(7)
    return [Trial(x.shape, {"z": x.values[::-1]}, {"x": x})]


def half_size() -> Exercise:
    a = numbers(6, 10)
    z = [sum(a.values[20 * row + 2 * col + offset] for offset in (0, 1, 10, 11)) / 4
         for row in range(3) for col in range(5)]
    return [Trial((3, 5), {"z": z}, {"a": a})]


def planes() -> Exercise:
    a = numbers(4, 5, 3)
    return [Trial((3, 4, 5), {"z": [v for c in range(3) for v in a.values[c::3]]}, {"a": a})]


def rule_90() -> Exercise:
    start = numbers(41, low=0, high=1)
    now = start.values
    for _ in range(9):
        now = [int(now[i - 1] != now[(i + 1) % 41]) for i in range(41)]
    return [Trial((41,), {"next": now}, {"now": start}, {"steps": 9}, {"next": "now"},
                  {"now": "wrap"})]


def wave() -> Exercise:
    start = numbers(30)
    now = before = start.values
    for _ in range(12):
        string = [0, *now, 0]
        now, before = [2 * now[i] - before[i] + (string[i] - 2 * now[i] + string[i + 2]) / 4
                       for i in range(30)], now
    return [Trial((30,), {"next": now, "kept": before}, {"now": start, "before": start},
                  {"steps": 12}, {"next": "now", "kept": "before"}, {"now": "zero"})]


def greatest(place: int) -> Trial:
    top = 50 if place == 8 else -2
    values = [top if i == place else top - random.randint(1, 99) for i in range(32)]
    return Trial((32,), {"next": [top]}, {"now": Array((32,), values)}, {"steps": 5},
                 {"next": "now"}, {"now": "clamp"})


def histogram() -> Exercise:
    values = numbers(300, low=0, high=9)
    return [Trial((10,), {"counts": [values.values.count(i) for i in range(10)]},
                  {"values": values}, {"fold": 300})]


def compaction() -> Exercise:
    x = numbers(60)
    kept = [value for value in x.values if value > 0]
    places = Array(x.shape, list(accumulate(int(value > 0) for value in x.values)))
    return [Trial((len(kept),), {"kept": kept}, {"x": x, "places": places}, {"fold": 60})]


def block(rows: int, columns: int) -> Exercise:
    a, b = numbers(12, 12), numbers(12, 12)
    wanted: dict[str, Sequence[float]] = {
        f"c{row}{column}": [sum(a.values[12 * y + k] * b.values[12 * k + x] for k in range(12))
                            for y in range(row, 12, rows) for x in range(column, 12, columns)]
        for row in range(rows) for column in range(columns)}
    return [Trial((12 // rows, 12 // columns), wanted, {"a": a, "b": b}, {"fold": 12}),
            Rule(r"\b(for|while|return|define)\b", 0, 0,
                 "C is right, but the reads can be counted only if they are written out"),
            Rule(r"\b[ab]\s*\(", 0, rows + columns,
                 f"C is right, but it takes COUNT reads where {rows + columns} will do")]


def three_bytes() -> Exercise:
    n = Array((50,), [0, 255, 256, 2**24 - 1, *numbers(46, low=0, high=2**24 - 1).values])
    return [Trial(n.shape, {name: [int(value) >> shift & 255 for value in n.values]
                            for name, shift in (("high", 16), ("middle", 8), ("low", 0))},
                  {"n": n}),
            Rule("#version", 0, 0, "an old chip has no #version 130; use floats alone")]


def modular_product() -> Exercise:
    q = numbers(2000, low=40000, high=64999)
    x, y = (Array(q.shape, [m - random.choice([1, random.randint(1, int(m))]) for m in q.values])
            for _ in range(2))
    return [Trial(q.shape, {"z": [a * b % m for a, b, m in zip(x[1], y[1], q[1])]},
                  {"x": x, "y": y, "q": q})]


EXERCISES: dict[str, Callable[[], Exercise]] = {
    "1a": lambda: [square(lambda i: i % 4 * 4 + i // 4)],
    "1b": lambda: [square(lambda i: i + i // 4 * 4 + (i + 1) % 4)],
    "1c": lambda: [square(lambda i: i * i),
                   Rule("16F", 1, 9, "the squares are right, but 16 bits would do")],
    "2a": backwards, "2b": half_size, "2c": planes,
    "3a": rule_90, "3b": wave,
    "4a": lambda: [greatest(place) for place in (0, 1, 2, 4, 8, 16, 31)],
    "4b": histogram, "4c": compaction,
    "5a": lambda: block(2, 2), "5b": lambda: block(2, 4),
    "6a": three_bytes, "6b": modular_product,
}


def demands_of(name: str) -> Exercise:
    random.seed(name)
    return EXERCISES[name]()


if __name__ == "__main__":
    print(json.dumps({name: [demand._asdict() for demand in demands_of(name)]
                      for name in EXERCISES}))
