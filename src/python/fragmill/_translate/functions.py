"""Expressions, statements and whole functions. A variable has one type, the widest that it is
given, so a function is translated again until no type changes."""
from __future__ import annotations

import ast
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, Callable, Iterator

from . import operators
from .calls import call_built_in, is_built_in
from .operators import SYMBOLS, binary, comparison, truth
from .source import Source
from .values import (ArrayType, Mistake, Type, Value, has_an_array, joined, literal, of_type,
                     tuple_of)
from .writer import Line, Writer

RESULT = "return"  # as if it were a variable


@dataclass
class Program:
    """What all of a kernel's functions share."""
    writer: Writer
    ndim: int
    thread: Any  # the function of that name
    take_from_outside: Callable[[Source, tuple[str, ...]], Any]  # a Value, or any other object
    source_of: Callable[[Any], Source]
    lines: list[Line] = field(default_factory=list)
    made: dict[tuple[Any, tuple[Type, ...]], tuple[str, Type]] = field(default_factory=dict)
    under_way: list[Any] = field(default_factory=list)

    def call(self, source: Source, arguments: list[Value]) -> Value:
        key = source.function, tuple(argument.type for argument in arguments)
        if source.function in self.under_way:
            raise Mistake("a kernel's functions cannot call themselves")
        if key not in self.made:
            self.under_way.append(source.function)
            self.made[key] = Function(self, source).translate(key[1])
            self.under_way.pop()
        name, result_type = self.made[key]
        result = self.writer.variable(result_type)
        numbers = tuple_of([*arguments, result]).leaves()
        self.writer.line(f"{name}({', '.join(leaf.code for leaf in numbers)});")
        return result


class Function:
    def __init__(self, program: Program, source: Source) -> None:
        self.program, self.w, self.source = program, program.writer, source
        self.types: dict[str, Type] = {}
        self.variables: dict[str, Value] = {}
        self.flags: dict[str, str] = {}  # whether one is set, if that is in doubt where it is read
        self.surely_set: set[str] = set()

    @contextmanager
    def at(self, node: Any) -> Iterator[None]:
        outer, self.w.place = self.w.place, self.source.place(node)
        try:
            yield
        except Mistake as mistake:
            raise self.w.place.error(str(mistake)) from None
        finally:
            self.w.place = outer

    def translate(self, parameter_types: tuple[Type, ...]) -> tuple[str, Type]:
        w, earlier = self.w, None
        parameters = [of_type(each, lambda _: w.name("p")) for each in parameter_types]
        with self.at(self.source.tree):
            while earlier != (self.types, self.flags):
                earlier = dict(self.types), dict(self.flags)
                with w.aside() as body:
                    self.body(parameters)
            if RESULT not in self.types:
                raise Mistake("this function returns nothing. A kernel returns its element")
            name = w.name("f" + self.source.tree.name)
            heading = [*(f"{p.type} {p.code}" for p in tuple_of(parameters).leaves()),
                       *(f"out {r.type} {r.code}" for r in self.variables[RESULT].leaves())]
            self.program.lines += [(f"void {name}({', '.join(heading)}) {{", w.place), *body,
                                   ("}", w.place)]
        return name, self.types[RESULT]

    def body(self, parameters: list[Value]) -> None:
        w = self.w
        self.variables = {name: of_type(type_, lambda _: w.name("r")) if name == RESULT else
                          w.variable(type_, name) for name, type_ in self.types.items()}
        for flag in self.flags.values():
            w.line(f"bool {flag};")
        self.surely_set = set()
        for name, value in zip(self.source.signature.parameters, parameters):
            self.set(name, value)
        self.statements(self.source.tree.body)
        if RESULT not in self.surely_set:
            w.require("false", TypeError, "the function ends without returning a value")

    def set(self, name: str, value: Value) -> None:
        self.types[name] = joined(self.types.get(name), value.type)
        if name in self.variables and self.variables[name].type == self.types[name]:
            self.w.assign(self.variables[name], value)
        if name in self.flags:
            self.w.line(f"{self.flags[name]} = true;")
        self.surely_set.add(name)

    def get(self, name: str) -> Value:
        if name not in self.surely_set:
            flag = self.flags.setdefault(name, self.w.name("set"))
            self.w.require(flag, UnboundLocalError, f"{name} is read before it is set")
        if name in self.variables and self.variables[name].type == self.types[name]:
            return self.w.copy(self.variables[name])
        return self.w.variable(self.types.get(name, "bool"))  # for the next round to mend

    def dispatch(self, node: ast.AST) -> Any:
        with self.at(node):
            method = getattr(self, f"on_{type(node).__name__}", None)
            if not method:
                raise Mistake(f"a kernel cannot use this ({type(node).__name__})")
            return method(node)

    # Expressions.

    def value(self, node: ast.AST) -> Value:
        result: Value = self.dispatch(node)
        return result

    def on_Constant(self, node: ast.Constant) -> Value:
        return literal(node.value)

    def outside(self, names: tuple[str, ...]) -> Value:
        found = self.program.take_from_outside(self.source, names)
        return found if isinstance(found, Value) else literal(found)

    def on_Name(self, node: ast.Name) -> Value:
        return self.get(node.id) if node.id in self.source.locals else self.outside((node.id,))

    def on_Attribute(self, node: ast.Attribute) -> Value:
        names = self.source.outside_names(node)
        if names and not isinstance(self.program.take_from_outside(self.source, names[:-1]), Value):
            return self.outside(names)
        if node.attr not in ("shape", "size", "ndim"):
            raise Mistake(f"in a kernel an array has a shape, a size and ndim, and no {node.attr}")
        shape = operators.shape_of(self.value(node.value))
        if node.attr == "size":
            return reduce(lambda a, b: binary(self.w, "*", a, b), shape.items)
        return shape if node.attr == "shape" else literal(len(shape.items))

    def on_Tuple(self, node: ast.Tuple | ast.List) -> Value:
        return tuple_of(map(self.value, node.elts))

    def on_Subscript(self, node: ast.Subscript) -> Value:
        return operators.subscript(self.w, self.value(node.value), self.value(node.slice))

    def symbol(self, operator: ast.AST) -> str:
        if type(operator) not in SYMBOLS:
            raise Mistake(f"a kernel cannot use this operator ({type(operator).__name__})")
        return SYMBOLS[type(operator)]

    def on_BinOp(self, node: ast.BinOp) -> Value:
        return binary(self.w, self.symbol(node.op), self.value(node.left), self.value(node.right))

    def on_UnaryOp(self, node: ast.UnaryOp) -> Value:
        return operators.unary(self.w, node.op, self.value(node.operand))

    def choose(self, condition: str, *ways: Callable[[], Value]) -> Value:
        """Only the way that is taken is evaluated."""
        parts = []
        for way in ways:
            with self.w.aside() as lines:
                parts.append((way(), lines))
        result = self.w.variable(joined(parts[0][0].type, parts[1][0].type))
        for heading, (value, lines) in zip([f"if ({condition})", "else"], parts):
            with self.w.block(heading):
                self.w.lines += lines
                self.w.assign(result, value)
        return result

    def on_IfExp(self, node: ast.IfExp) -> Value:
        return self.choose(truth(self.value(node.test)), lambda: self.value(node.body),
                           lambda: self.value(node.orelse))

    def on_BoolOp(self, node: ast.BoolOp) -> Value:
        so_far, negation = self.value(node.values[0]), "!" * isinstance(node.op, ast.Or)
        for operand in node.values[1:]:
            so_far = self.choose(negation + truth(so_far), lambda: self.value(operand),
                                 lambda: so_far)
        return so_far

    def on_Compare(self, node: ast.Compare, left: Value | None = None, at: int = 0) -> Value:
        left, right = left or self.value(node.left), self.value(node.comparators[at])
        holds = self.w.let("bool", comparison(self.symbol(node.ops[at]), left, right))
        return holds if at + 1 == len(node.ops) else self.choose(
            holds.code, lambda: self.on_Compare(node, right, at + 1), lambda: holds)

    def callee(self, node: ast.Call) -> Any:
        names = self.source.outside_names(node.func)
        found = self.program.take_from_outside(self.source, names) if names else None
        if not callable(found):
            raise Mistake("a kernel calls functions by their names, and no methods")
        return found

    def on_Call(self, node: ast.Call) -> Value:
        function, arguments = self.callee(node), list(map(self.value, node.args))
        named = {keyword.arg or "**": self.value(keyword.value) for keyword in node.keywords}
        if function is self.program.thread and not arguments and not named:
            axes = [Value("int", f"thread.{axis}") for axis in "xyz"[:self.program.ndim][::-1]]
            return tuple_of(axes) if len(axes) != 1 else Value("int", "thread.x", unpacks=True)
        if is_built_in(function) and not named:
            return call_built_in(self.w, function, arguments)
        source = self.program.source_of(function)
        try:
            bound = source.signature.bind(*arguments, **named)
        except TypeError as error:
            raise Mistake(f"{source.tree.name}: {error}") from None
        bound.apply_defaults()
        return self.program.call(source, [each if isinstance(each, Value) else literal(each)
                                          for each in bound.arguments.values()])

    # Statements.

    def statements(self, nodes: list[ast.stmt]) -> None:
        for node in nodes:
            self.dispatch(node)

    def store(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name) and target.id in self.source.locals:
            return self.set(target.id, value)
        if not isinstance(target, (ast.Tuple, ast.List)):
            raise Mistake("a kernel sets only its own variables. It returns its element, and "
                          "writes into no array")
        if len(target.elts) != len(value.as_tuple()):
            raise Mistake(f"{len(value.as_tuple())} values cannot go to {len(target.elts)} names")
        for part, item in zip(target.elts, value.as_tuple()):
            self.store(part, item)

    def on_Assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self.store(target, value)

    def on_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.store(node.target, self.value(node.value))

    def on_AugAssign(self, node: ast.AugAssign) -> None:
        self.store(node.target, binary(self.w, self.symbol(node.op), self.value(node.target),
                                       self.value(node.value)))

    def on_Expr(self, node: ast.Expr) -> None:
        if not isinstance(node.value, ast.Constant):  # such as a docstring
            self.value(node.value)

    def on_Pass(self, node: ast.Pass) -> None:
        pass

    def on_Assert(self, node: ast.Assert) -> None:
        message = str(node.msg.value) if isinstance(node.msg, ast.Constant) else "an assert fails"
        self.w.require(truth(self.value(node.test)), AssertionError,
                       message.replace("{", "{{").replace("}", "}}"))

    def jump(self, word: str) -> None:
        """No later line is reached this way, so none can miss a variable."""
        self.w.line(f"{word};")
        self.surely_set |= {RESULT, *self.source.locals}

    def on_Return(self, node: ast.Return) -> None:
        result = self.value(node.value) if node.value else tuple_of([])
        if has_an_array(result.type) or not any(result.leaves()):
            raise Mistake("a kernel's functions return numbers, or tuples of them")
        self.set(RESULT, result)
        self.jump("return")

    def on_Break(self, node: ast.Break) -> None:
        self.jump("break")

    def on_Continue(self, node: ast.Continue) -> None:
        self.jump("continue")

    def on_If(self, node: ast.If) -> None:
        condition, before, after = truth(self.value(node.test)), self.surely_set, []
        for heading, body in (f"if ({condition})", node.body), ("else", node.orelse):
            self.surely_set = set(before)
            with self.w.block(heading):
                self.statements(body)
            after.append(self.surely_set)
        self.surely_set = after[0] & after[1]

    @contextmanager
    def loop(self, node: ast.For | ast.While, heading: str) -> Iterator[None]:
        if node.orelse:
            raise Mistake("a kernel's loops have no else")
        before = set(self.surely_set)
        with self.w.block(heading):
            yield
            self.statements(node.body)
        self.surely_set = before

    def on_While(self, node: ast.While) -> None:
        with self.loop(node, "while (true)"):
            self.w.line(f"if (!{truth(self.value(node.test))}) break;")

    def range_heading(self, counter: str, node: ast.Call) -> str:
        given = [self.value(argument).number("int") for argument in node.args]
        if not 1 <= len(given) <= 3 or node.keywords:
            raise Mistake("range takes one to three ints")
        first, end, step, *_ = [literal(0)] * (len(given) == 1) + given + [literal(1)]
        start, bound, stride = (each.as_type("int") for each in (first, end, step))
        if step.known:
            return (f"for (int {counter} = {start}; {counter} {'<' if step.known > 0 else '>'} "
                    f"{bound}; {counter} {'+' if step.known > 0 else '-'}= {abs(step.known)})")
        self.w.require(f"{stride} != 0", ValueError, "the step of a range cannot be 0")
        return (f"for (int {counter} = {start}; {stride} > 0 ? {counter} < {bound} : "
                f"{counter} > {bound}; {counter} += {stride})")

    def on_For(self, node: ast.For) -> None:
        counter = Value("int", self.w.name("i"))
        if isinstance(node.iter, ast.Call) and self.callee(node.iter) is range:
            with self.loop(node, self.range_heading(counter.code, node.iter)):
                self.store(node.target, counter)
            return
        whole, i = self.value(node.iter), counter.code
        count = (operators.shape_of(whole).items[0].code if isinstance(whole.type, ArrayType) else
                 len(whole.as_tuple()))
        with self.loop(node, f"for (int {i} = 0; {i} < {count}; {i}++)"):
            self.store(node.target, operators.subscript(self.w, whole, counter))
