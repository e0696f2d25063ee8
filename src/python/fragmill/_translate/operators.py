"""Arithmetic and indexing, with Python's meaning."""
from __future__ import annotations

import ast
from dataclasses import replace
from functools import reduce

from .values import (ArrayType, Mistake, Type, Value, describe, joined, literal, of_type, tuple_of)
from .writer import Writer

SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//",
           ast.Mod: "%", ast.Pow: "**", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^",
           ast.LShift: "<<", ast.RShift: ">>", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">",
           ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=", ast.In: "in", ast.NotIn: "not in"}


def truth(value: Value) -> str:
    return value.as_type("bool")


def common_type(*values: Value) -> str:
    """A bool counts as an int."""
    return "float" if any([value.number().type == "float" for value in values]) else "int"


def _need_bits(w: Writer) -> None:
    if not w.has_integers:
        raise Mistake("operators on the bits of ints need profile gl3. // and % work everywhere")


def _power(w: Writer, base: Value, exponent: Value) -> Value:
    kind = common_type(base, exponent)
    if exponent.type == "int" and exponent.known is not None and abs(exponent.known) <= 8:
        kind = "float" if exponent.known < 0 else kind
        product = " * ".join([base.as_type(kind)] * abs(exponent.known)) or f"{kind}(1)"
        return w.let(kind, f"fm_divide(1.0, {product})" if exponent.known < 0 else product)
    if kind == "float" or (exponent.known or 0) < 0:
        return w.let("float", f"pow({base.as_type('float')}, {exponent.as_type('float')})")
    w.require(f"{exponent.as_type(kind)} >= 0", ValueError,
              "an int to the power {} is no int; make the base a float", exponent.as_type(kind))
    return w.let(kind, f"whole_power({base.as_type(kind)}, {exponent.as_type(kind)})")


def _on_bits(w: Writer, symbol: str, a: Value, b: Value) -> Value:
    if a.type == b.type == "bool" and len(symbol) == 1:
        return w.let("bool", f"{a.code} {symbol * 2} {b.code}")
    _need_bits(w)
    left, right = (value.number("int").as_type("int") for value in (a, b))
    if len(symbol) == 1:
        return w.let("int", f"{left} {symbol} {right}")
    w.require(f"{right} >= 0", ValueError, "a shift by {} is negative", right)
    result = w.let("int", f"shift_{'left' if symbol == '<<' else 'right'}({left}, {right})")
    if symbol == "<<":
        w.require(f"shift_right({result.code}, {right}) == {left}", OverflowError,
                  "{} << {} does not fit 32 bits", left, right)
    return result


def binary(w: Writer, symbol: str, a: Value, b: Value) -> Value:
    if symbol == "**":
        return _power(w, a, b)
    if symbol in ("&", "|", "^", "<<", ">>"):
        return _on_bits(w, symbol, a, b)
    kind = common_type(a, b)
    left, right = a.as_type(kind), b.as_type(kind)
    if symbol in "+-*":
        return w.let(kind, f"{left} {symbol} {right}")
    if kind == "int":
        w.require(f"{right} != 0", ZeroDivisionError, "the int {} is divided by 0", left)
    if symbol == "/":
        return w.let("float", f"fm_divide(float({left}), float({right}))")
    names = {"//": ("fm_div", "floor_divide"), "%": ("fm_mod", "remainder")}[symbol]
    return w.let(kind, f"{names[kind == 'float']}({left}, {right})")


def unary(w: Writer, operator: ast.unaryop, value: Value) -> Value:
    if isinstance(operator, ast.Not):
        return w.let("bool", f"!{truth(value)}")
    if isinstance(operator, ast.Invert):
        if value.number("int").type == "bool":
            raise Mistake("~ of a bool is one thing in Python and another in NumPy; write not")
        return w.let("int", f"-1 - {value.code}")
    sign, kind = -1 if isinstance(operator, ast.USub) else 1, common_type(value)
    if value.known is not None:
        return literal(sign * value.known)
    return w.let(kind, f"{'-' * (sign < 0)}{value.as_type(kind)}")


def comparison(symbol: str, a: Value, b: Value) -> str:
    if symbol in ("in", "not in"):
        is_in = " || ".join(comparison("==", a, item) for item in b.as_tuple()) or "false"
        return f"{'!' * (symbol != 'in')}({is_in})"
    if isinstance(a.type, tuple) and symbol in ("==", "!="):
        each = [comparison("==", *pair) for pair in zip(a.items, b.as_tuple())]
        are_equal = " && ".join([str(len(a.items) == len(b.as_tuple())).lower(), *each])
        return f"{'!' * (symbol == '!=')}({are_equal})"
    kind = common_type(a, b)
    return f"({a.as_type(kind)} {symbol} {b.as_type(kind)})"


def shape_of(array: Value) -> Value:
    if not isinstance(array.type, ArrayType):
        raise Mistake(f"only an array has a shape, and this is {describe(array.type)}")
    axes = "xyz"[:array.type.ndim - array.type.indices][::-1]
    return tuple_of(Value("int", f"{array.type.name}_size.{axis}") for axis in axes)


def _from_either_end(w: Writer, index: Value, length: str) -> Value:
    i = index.number("int").as_type("int")
    w.require(f"{i} >= -{length} && {i} < {length}", IndexError,
              "the index {} is outside an axis of length {}", i, length)
    return w.let("int", f"{i} < 0 ? {i} + {length} : fm_max({i}, 0)")


def read(w: Writer, array: ArrayType, indices: tuple[Value, ...]) -> Value:
    element = f"{array.name}({', '.join(index.code for index in indices) or 0})"
    kind = {"bool": "bool", "float32": "float"}.get(array.dtype, "int")
    value = w.let(kind, f"{kind}({element})")
    if array.dtype == "uint32" and w.has_integers:
        w.require(f"{value.code} >= 0", OverflowError, "a uint32 from 2^31 on does not fit an int")
    return value


def subscript(w: Writer, whole: Value, index: Value) -> Value:
    if isinstance(whole.type, ArrayType):
        for each in index.items if isinstance(index.type, tuple) else [index]:
            if not isinstance(whole.type, ArrayType):
                raise Mistake("there are more indices than the array has axes")
            indices = (*whole.items, _from_either_end(w, each, shape_of(whole).items[0].code))
            whole = (read(w, whole.type, indices) if len(indices) == whole.type.ndim else
                     Value(replace(whole.type, indices=len(indices)), items=indices))
        return whole
    items = whole.as_tuple()
    if not items or not -len(items) <= (index.number("int").known or 0) < len(items):
        raise Mistake(f"that index is outside a tuple of {len(items)}")
    if index.known is not None:
        return items[int(index.known)]
    place = _from_either_end(w, index, str(len(items))).code
    columns = zip(*(item.leaves() for item in items))
    common: Type = reduce(joined, [item.type for item in items])
    return of_type(common, lambda kind: w.let(kind, "{}[]({})[{}]".format(
        kind, ", ".join(leaf.as_type(kind) for leaf in next(columns)), place)).code)
