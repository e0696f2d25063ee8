"""Runs the course's programs. It needs `fragmill` on the PATH, and `cc` for lesson 1."""
import json
import subprocess
import tempfile
from array import array
from math import prod
from pathlib import Path
from typing import NamedTuple, Sequence

COURSE = Path(__file__).resolve().parent


class Failure(Exception):
    pass


class Array(NamedTuple):
    shape: tuple[int, ...]
    values: Sequence[float]


def command(*words: object, folder: str) -> str:
    try:
        result = subprocess.run([str(word) for word in words], cwd=folder, text=True,
                                capture_output=True)
    except FileNotFoundError:
        raise Failure(f"{words[0]} is not on the PATH; see {COURSE}/README.md") from None
    if result.returncode:
        raise Failure(result.stderr.strip().split(", or give")[0])  # the options are ours
    return result.stdout


def run_c(source: Path) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        command("cc", source, "-lEGL", "-lGL", "-o", "program", folder=folder)
        return [float(word) for word in command("./program", folder=folder).split()]


def save(path: Path, data: Array) -> None:
    header = repr({"descr": "<f4", "fortran_order": False, "shape": data.shape}).encode() + b"\n"
    path.write_bytes(b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header +
                     array("f", data.values).tobytes())


def run_kernel(source: Path, shape: tuple[int, ...], outputs: str, options: str = "",
               **inputs: Array) -> tuple[list[Sequence[float]], float]:
    """Gives the outputs, flattened, and the seconds that the device took."""
    with tempfile.TemporaryDirectory() as folder:
        words = [f"--in={name}={name}.npy" for name in inputs]
        words += [f"--out={name}={name}.npy" for name in outputs.split()]
        for name, data in inputs.items():
            save(Path(folder, f"{name}.npy"), data)
        report = command("fragmill", "run", source, "--shape", ",".join(map(str, shape)), *words,
                         *options.split(), "--json", "--quiet", folder=folder)
        return ([array("f", Path(folder, f"{name}.npy").read_bytes()[-4 * prod(shape):])
                 for name in outputs.split()], json.loads(report)["seconds"])


def multiply_in_blocks(source: Path, rows: int, columns: int, a: Array, b: Array,
                       steps: int = 1) -> tuple[list[float], float]:
    """Runs a kernel of lesson 5 on square matrices, and puts its outputs together."""
    n = a.shape[0]
    names = " ".join(f"c{row}{column}" for row in range(rows) for column in range(columns))
    parts, seconds = run_kernel(source, (n // rows, n // columns), names,
                                f"--fold {n} --steps {steps} --variant 1x1", a=a, b=b)
    return [parts[y % rows * columns + x % columns][y // rows * (n // columns) + x // columns]
            for y in range(n) for x in range(n)], seconds
