"""What docs/kernels.md says that each operation means, in NumPy. The random kernels call these."""
import copy

import numpy as np

PADS = {"clamp": "edge", "wrap": "wrap", "zero": "constant", "reflect": "symmetric"}


class Fault(Exception):
    """The line, and words that the message must have."""


class Unsure(Exception):
    """A float was rounded, so a device may take another path."""


class Thread:
    def __init__(self, place, inputs, edges, wraps, exact_range):
        self.place, self.inputs, self.edges = place, inputs, edges
        self.wraps, self.exact_range = wraps, exact_range
        self.left_exact_range = False
        self.z = np.float64(0)
        self.n = np.float64(0)
        self.total = 0
        self.turns = 0

    copy = staticmethod(copy.deepcopy)

    @staticmethod
    def real(value):
        """Within these bounds a sum is exact in any order."""
        finite = np.where(np.isfinite(value), value, 0)
        if np.any(abs(finite) >= 2**13) or np.any(finite * 2**8 % 1):
            raise Unsure
        return value

    def tick(self):
        self.turns += 1
        if self.turns > 3000:
            raise Unsure

    def whole(self, exact, line, words):
        if self.wraps:
            return (exact + 2**31) % 2**32 - 2**31
        self.left_exact_range |= abs(exact) >= self.exact_range
        if not -2**31 <= exact < 2**31:
            raise Fault(line, words)
        return exact

    def operate(self, a, operator, b, line):
        if operator in ("/", "%", "fm_div", "fm_mod") and b == 0:
            raise Fault(line, f"divides the int {a} by 0")
        if operator in ("<<", ">>") and not 0 <= b < 32:
            raise Fault(line, f"shifts by {b} bits")
        if operator in ("/", "%"):
            quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
            exact = quotient if operator == "/" else a - quotient * b
        else:
            exact = eval(f"a {dict(fm_div='//', fm_mod='%').get(operator, operator)} b")
        return self.whole(exact, line, f"computes {a} {operator} {b}")

    def unsigned(self, a, operator, b, line):
        a, b = a % 2**32, b % 2**32
        if operator in ("/", "%") and b == 0:
            raise Fault(line, f"divides the int {a} by 0")
        if operator == ">>" and b > 31:
            raise Fault(line, f"shifts by {b} bits")
        return self.whole(int(eval(f"a {operator.replace('/', '//')} b")), line, "")

    def to_int(self, value, line):
        if not np.isfinite(value):
            self.left_exact_range |= self.exact_range < 2**31
            raise Fault(line, f"int({value})")
        return int(value)

    def to_output(self, whole, line):
        if int(np.float32(whole)) != whole:
            raise Fault(line, f"the int {whole}, which float32 would round")
        return np.float64(whole)

    @staticmethod
    def index(index, length, line):
        if not 0 <= index < length:
            raise Fault(line, f"[{index}], but its indices run from 0 to {length - 1}")
        return index

    def read(self, name, how, indices, line):
        array, edge = self.inputs[name], self.edges[name]
        array = array.ravel() if len(indices) < array.ndim else array
        places = np.add(indices, self.place) if how == "_near" else np.array(indices)
        if np.all((places >= 0) & (places < array.shape)):
            return np.float64(array[tuple(places)])
        if edge == "error":
            raise Fault(line, f"reads {name}{how}({', '.join(map(str, indices))}), outside")
        # np.pad knows the rules, and two laps on each side hold the whole pattern.
        sizes = np.array(array.shape)
        repeats = edge in ("wrap", "reflect")
        places = places % (2 * sizes) if repeats else np.clip(places, -1, sizes)
        padded = np.pad(array, [(2 * size, 2 * size) for size in sizes], PADS[edge])
        return np.float64(padded[tuple(places + 2 * sizes)])
