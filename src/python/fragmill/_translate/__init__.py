"""From a Python function to the kernel language.

    values.py       what an expression can stand for, and its type
    source.py       a function's syntax tree, and the names that it takes from outside
    writer.py       lines of the kernel, each with the Python line behind it
    operators.py    arithmetic, with Python's meaning
    calls.py        built-in functions, and those of math
    functions.py    expressions, statements and whole functions
    kernel.py       the decorator
"""
