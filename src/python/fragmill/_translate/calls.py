"""The functions that a kernel may call besides its own: Python's, math's, and their namesakes in
NumPy and fragmill."""
from __future__ import annotations

import inspect
import math
import random
from functools import reduce
from typing import Any, Callable

import numpy as np

import fragmill as fm

from .operators import binary, common_type, comparison, shape_of, truth
from .values import ArrayType, Mistake, Value, literal, tuple_of
from .writer import Writer

Translation = Callable[..., Value]

# With {0} and {1} for floats.
OF_FLOATS = {
    **{name: f"{name}({{0}})" for name in """sqrt exp exp2 expm1 log2 log1p erf sin cos tan asin
       acos atan sinh cosh tanh asinh acosh atanh degrees radians""".split()},
    "log10": "log_10({0})", "fabs": "abs({0})", "atan2": "atan({0}, {1})",
    "hypot": "hypot({0}, {1})", "copysign": "copy_sign({0}, {1})",
    "fmod": "copy_sign(remainder(abs({0}), abs({1})), {0})"}
TESTS = {"isnan": "isnan({0})", "isinf": "isinf({0})", "isfinite": "is_finite({0})"}


def _formula(kind: str, pattern: str) -> Translation:
    count = ("{0}" in pattern) + ("{1}" in pattern)

    def translate(w: Writer, *arguments: Value) -> Value:
        if len(arguments) != count:
            raise Mistake(f"in a kernel this takes {count} argument{'s' * (count != 1)}")
        return w.let(kind, pattern.format(*(each.as_type("float") for each in arguments)))

    return translate


def _to_whole(rounding: str) -> Translation:
    def translate(w: Writer, x: Value) -> Value:
        return w.let("int", f"int({rounding}({x.code}))" if x.type == "float" else x.as_type("int"))

    return translate


def _items(arguments: tuple[Value, ...]) -> tuple[Value, ...]:
    items = arguments[0].as_tuple() if len(arguments) == 1 else arguments
    if not items:
        raise Mistake("there is nothing to choose from")
    return items


def _extreme(symbol: str) -> Translation:
    """The first stays unless another beats it, which NaN never does."""
    def translate(w: Writer, *arguments: Value) -> Value:
        kind = common_type(*_items(arguments))
        return reduce(lambda best, other: w.let(kind, "{} ? {} : {}".format(
            comparison(symbol, other, best), other.as_type(kind), best.as_type(kind))),
            _items(arguments))

    return translate


def _of_either(of_ints: str, of_floats: str) -> Translation:
    def translate(w: Writer, a: Value, b: Value) -> Value:
        kind = common_type(a, b)
        name = of_ints if kind == "int" else of_floats
        return w.let(kind, f"{name}({a.as_type(kind)}, {b.as_type(kind)})")

    return translate


def _size(w: Writer, x: Value) -> Value:
    return w.let("float", f"abs({x.code})") if x.type == "float" else w.let(
        "int", f"fm_abs({x.as_type('int')})")


def _length(w: Writer, x: Value) -> Value:
    return shape_of(x).items[0] if isinstance(x.type, ArrayType) else literal(len(x.as_tuple()))


def _log(w: Writer, x: Value, base: Value | None = None) -> Value:
    natural = w.let("float", f"log({x.as_type('float')})")
    return natural if base is None else binary(w, "/", natural, _log(w, base))


def _truth(w: Writer, x: Value) -> Value:
    return w.let("bool", truth(x))


def _sum(w: Writer, x: Value) -> Value:
    return reduce(lambda a, b: binary(w, "+", a, b), x.as_tuple(), literal(0))


def _table() -> dict[Any, Translation]:
    table: dict[Any, Translation] = {
        abs: _size, len: _length, min: _extreme("<"), max: _extreme(">"),
        int: _to_whole(""), round: _to_whole("round"), float: _formula("float", "{0}"),
        bool: _truth, sum: _sum, pow: lambda w, a, b: binary(w, "**", a, b),
        divmod: lambda w, a, b: tuple_of([binary(w, "//", a, b), binary(w, "%", a, b)]),
        math.pow: _formula("float", "pow({0}, {1})"),
        np.float32: _formula("float", "{0}"), np.int32: _to_whole("")}
    for uniform in random.random, np.random.random, fm.random.random, fm.random.rand:
        table[uniform] = _formula("float", "fm_random()")
    for normal in np.random.randn, fm.random.randn:
        table[normal] = _formula("float", "fm_normal()")
    for name in "floor", "ceil", "trunc":
        table[getattr(math, name)] = _to_whole(name)
        table[getattr(np, name)] = table[getattr(fm, name)] = _formula("float", name + "({0})")
    shared: dict[str, Translation] = {
        **{name: _formula("float", pattern) for name, pattern in OF_FLOATS.items()},
        **{name: _formula("bool", pattern) for name, pattern in TESTS.items()},
        "log": _log, "abs": _size, "minimum": _of_either("fm_min", "min"),
        "maximum": _of_either("fm_max", "max")}
    for name, translation in shared.items():
        older = "arc" + name[1:] if name[0] == "a" and name != "abs" else name
        for module, spelling in (math, name), (np, older), (fm, name):
            if hasattr(module, spelling):
                table[getattr(module, spelling)] = translation
    return table


TABLE = _table()


def is_built_in(function: Any) -> bool:
    return getattr(function, "__hash__", None) is not None and function in TABLE


def call_built_in(w: Writer, function: Any, arguments: list[Value]) -> Value:
    try:
        inspect.signature(TABLE[function]).bind(w, *arguments)
    except TypeError:
        raise Mistake(f"in a kernel, {function.__name__} does not take {len(arguments)} "
                      "arguments") from None
    return TABLE[function](w, *arguments)
