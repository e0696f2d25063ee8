"""Lines of the kernel language. Each operation gets a line and a name of its own, so nothing is
evaluated twice or out of order, and an error can be traced to its Python line."""
from __future__ import annotations

import itertools
from contextlib import contextmanager
from typing import Iterator

from .source import Place
from .values import Type, Value, of_type

Line = tuple[str, Place]


class Writer:
    def __init__(self, has_integers: bool, place: Place) -> None:
        self.has_integers = has_integers
        self.place = place
        self.lines: list[Line] = []
        self.complaints: list[tuple[type[Exception], str]] = []
        self._numbers = itertools.count()

    def name(self, hint: str = "t") -> str:
        letters = hint.encode("ascii", "ignore").decode().replace("_", "")
        return f"{letters[:20]}_{next(self._numbers)}v"

    def line(self, text: str) -> None:
        self.lines.append((text, self.place))

    @contextmanager
    def block(self, heading: str) -> Iterator[None]:
        self.line(heading + " {")
        yield
        self.line("}")

    @contextmanager
    def aside(self) -> Iterator[list[Line]]:
        """Collects lines that are to go in later."""
        outer, self.lines = self.lines, []
        try:
            yield self.lines
        finally:
            self.lines = outer

    def let(self, type_: str, code: str) -> Value:
        name = self.name()
        self.line(f"{type_} {name} = {code};")
        return Value(type_, name)

    def variable(self, type_: Type, hint: str = "t") -> Value:
        value = of_type(type_, lambda _: self.name(f"v{hint}"))
        for leaf in value.leaves():
            self.line(f"{leaf.type} {leaf.code};")
        return value

    def assign(self, target: Value, value: Value) -> None:
        for ours, theirs in zip(target.leaves(), value.leaves()):
            self.line(f"{ours.code} = {theirs.as_type(ours.type)};")

    def copy(self, value: Value) -> Value:
        result = self.variable(value.type)
        self.assign(result, value)
        return result

    def require(self, condition: str, error: type[Exception], message: str, *shown: str) -> None:
        """The message may have a {} for each of up to two ints."""
        self.line(f"fm_assert({', '.join([condition, str(len(self.complaints)), *shown])});")
        self.complaints.append((error, message))
