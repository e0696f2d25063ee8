"""What an expression can stand for. Only single numbers reach the kernel: a tuple is its items, and
an array is a name and the indices that it has been given so far."""
from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Callable, Iterator, Union

import numpy as np

NUMBERS = ("bool", "int", "float")  # each can stand for those before it


class Mistake(Exception):
    """It becomes a KernelError at the line that is being translated."""


@dataclass(frozen=True)
class ArrayType:
    name: str
    dtype: str
    ndim: int
    indices: int = 0


Type = Union[str, ArrayType, tuple[Any, ...]]


@dataclass(frozen=True)
class Value:
    type: Type
    code: str = ""  # a name or a literal
    items: tuple[Value, ...] = ()
    known: Any = None  # the number, if it is a constant
    unpacks: bool = False  # the thread of a vector, which is an int and a tuple of one

    def leaves(self) -> Iterator[Value]:
        if self.code:
            yield self
        for item in self.items:
            yield from item.leaves()

    def as_tuple(self) -> tuple[Value, ...]:
        if not isinstance(self.type, tuple) and not self.unpacks:
            raise Mistake(f"a tuple is needed here, and this is {describe(self.type)}")
        return (Value(self.type, self.code),) if self.unpacks else self.items

    def number(self, widest: str = "float") -> Value:
        if self.type not in NUMBERS[:NUMBERS.index(widest) + 1]:
            hint = ", here or elsewhere in the function" if self.type == "float" else ""
            raise Mistake(f"{'a number' if widest == 'float' else 'an int'} is needed here, and "
                          f"this is {describe(self.type)}{hint}")
        return self

    def as_type(self, wanted: Type) -> str:
        return self.code if self.number().type == wanted else f"{wanted}({self.code})"


def describe(type_: Type) -> str:
    if isinstance(type_, tuple):
        return f"a tuple of {len(type_)}"
    if isinstance(type_, ArrayType):
        return "an array"
    return "an int" if type_ == "int" else f"a {type_}"


def has_an_array(type_: Type) -> bool:
    return any(map(has_an_array, type_)) if isinstance(type_, tuple) else not isinstance(type_, str)


def tuple_of(items: Any) -> Value:
    items = tuple(items)
    return Value(tuple(item.type for item in items), items=items)


def of_type(type_: Type, name_for: Callable[[str], str]) -> Value:
    """A value with a new name for each number in it."""
    if isinstance(type_, str):
        return Value(type_, name_for(type_))
    parts = ["int"] * type_.indices if isinstance(type_, ArrayType) else type_
    return Value(type_, items=tuple(of_type(part, name_for) for part in parts))


def joined(one: Type | None, other: Type) -> Type:
    """A type that can hold both."""
    if one is None or one == other:
        return other
    if isinstance(one, str) and isinstance(other, str):
        return max(one, other, key=NUMBERS.index)
    if isinstance(one, tuple) and isinstance(other, tuple) and len(one) == len(other):
        return tuple(map(joined, one, other))
    raise Mistake(f"this is {describe(other)} here, and {describe(one)} elsewhere")


def kind_of(number: Any) -> str | None:
    for kind, classes in zip(NUMBERS, [(bool, np.bool_), (int, np.integer), (float, np.floating)]):
        if isinstance(number, classes):
            return kind
    return None


def literal(given: Any) -> Value:
    kind = kind_of(given)
    if kind == "bool":
        return Value(kind, str(bool(given)).lower(), known=bool(given))
    if kind == "int" and abs(given) < 2**31:
        return Value(kind, f"({given})", known=int(given))
    if kind:
        with np.errstate(over="ignore"):
            number = float(np.float32(given))
        number = math.copysign(0, number) if abs(number) < 2**-126 else number
        code = {"inf": "1.0 / 0.0", "-inf": "-1.0 / 0.0", "nan": "0.0 / 0.0"}.get(repr(number))
        return Value("float", f"({code or repr(number)})", known=float(given))
    if isinstance(given, (tuple, list, range)):
        return tuple_of(map(literal, given))
    raise Mistake(f"a kernel knows numbers, tuples and arrays, and no {type(given).__name__}")
