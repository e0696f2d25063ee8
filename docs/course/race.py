#!/usr/bin/env python3
"""Times lesson 5's matrix products on this machine, your own among them."""
import argparse
import random

from running import COURSE, Array, Failure, multiply_in_blocks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", nargs="?", type=int, default=512, help="512 unless given")
    parser.add_argument("--solutions", action="store_true", help="time ours in place of yours")
    options = parser.parse_args()
    n = max(4, options.size // 4 * 4)
    yours = "solutions" if options.solutions else "exercises"
    a, b = (Array((n, n), [random.randint(-9, 9) for _ in range(n * n)]) for _ in range(2))
    corner = sum(a.values[-n + k] * b.values[n * k + n - 1] for k in range(n))
    for name, rows, columns in [("listings/product-1x1.glsl", 1, 1),
                                ("listings/product-1x2.glsl", 1, 2),
                                (f"{yours}/5a.glsl", 2, 2), (f"{yours}/5b.glsl", 2, 4)]:
        try:
            # The first run leaves the compiled shader in the driver's cache.
            runs = [multiply_in_blocks(COURSE / name, rows, columns, a, b, 3) for _ in range(2)]
            product, seconds = runs[-1]
            verdict = f"{6e-9 * n**3 / seconds:.2f} GFLOP/s" if product[-1] == corner else "wrong"
        except Failure as failure:
            verdict = str(failure)
        print(f"{rows} x {columns}  {name:26} {verdict}")


if __name__ == "__main__":
    main()
