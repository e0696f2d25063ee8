"""A function's syntax tree, and the names that it takes from outside."""
from __future__ import annotations

import ast
import builtins
import inspect
import linecache
from dataclasses import dataclass
from functools import reduce
from typing import Any

from .._library import KernelError
from .values import Mistake


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    column: int = 0

    def text(self) -> str:
        return linecache.getline(self.file, self.line)

    def error(self, message: str) -> KernelError:
        return KernelError(message, (self.file, self.line, self.column + 1, self.text()))


class Source:
    def __init__(self, function: Any) -> None:
        if not inspect.isfunction(function):
            raise TypeError(f"a kernel is made from a Python function, and not from {function!r}")
        self.function, code = function, function.__code__
        self.file, self.locals = code.co_filename, {*code.co_varnames, *code.co_cellvars}
        start = Place(self.file, code.co_firstlineno)
        try:
            lines, first = inspect.getsourcelines(code)
        except OSError:
            raise start.error(f"Python has not kept the text of {code.co_name}. Define it in a "
                              "file or a notebook") from None
        if code.co_name == "<lambda>":
            raise start.error("a kernel's functions are defined with def")
        # Under an `if`, it may be indented in any way.
        is_indented = lines[0][0].isspace()
        tree: Any = ast.parse("if True:\n" * is_indented + "".join(lines))
        ast.increment_lineno(tree, first - 1 - is_indented)
        self.tree: ast.FunctionDef = tree.body[0].body[0] if is_indented else tree.body[0]
        parameters = self.tree.args
        if not isinstance(self.tree, ast.FunctionDef) or parameters.vararg or parameters.kwarg:
            raise start.error("a kernel's functions have no async, *args or **kwargs")
        self.signature = inspect.signature(function, follow_wrapped=False)

    def place(self, node: Any) -> Place:
        return Place(self.file, node.lineno, node.col_offset)

    def look_up(self, names: tuple[str, ...]) -> Any:
        """What a.b.c means to the function now."""
        cells = dict(zip(self.function.__code__.co_freevars, self.function.__closure__ or ()))
        try:
            first = (cells[names[0]].cell_contents if names[0] in cells else
                     self.function.__globals__[names[0]] if names[0] in self.function.__globals__
                     else getattr(builtins, names[0]))
            return reduce(getattr, names[1:], first)
        except (AttributeError, ValueError):
            raise Mistake(f"{'.'.join(names)} is not defined") from None

    def outside_names(self, node: ast.AST) -> tuple[str, ...]:
        """Of a.b.c, unless `a` is local; or else none."""
        if isinstance(node, ast.Attribute):
            names = self.outside_names(node.value)
            return names and (*names, node.attr)
        return (node.id,) if isinstance(node, ast.Name) and node.id not in self.locals else ()
