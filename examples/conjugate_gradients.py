"""Solves Poisson's equation on a square by conjugate gradients, with no matrix."""
from typing import Callable

import fragmill as fm


@fm.kernel
def laplacian(u: fm.Array) -> fm.Array:
    """With its sign turned, so that it is positive definite. Beyond the edges u is 0."""
    i, j = fm.thread()
    total = 4 * u[i, j]
    for y, x in (i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1):
        if 0 <= y < u.shape[0] and 0 <= x < u.shape[1]:
            total -= u[y, x]
    return total


def solve(times: Callable[[fm.Array], fm.Array], b: fm.Array, tolerance: float = 1e-5) -> fm.Array:
    """The x for which times(x) is b."""
    x, residual, direction = fm.zeros_like(b), b, b
    size = first_size = fm.sum(b * b)
    while size > tolerance**2 * first_size:
        bent = times(direction)
        stride = size / fm.sum(direction * bent)
        x, residual = x + stride * direction, residual - stride * bent
        size, last_size = fm.sum(residual * residual), size
        direction = residual + size / last_size * direction
    return x


if __name__ == "__main__":
    side = 127
    sag = solve(laplacian, fm.full((side, side), 1 / (side + 1) ** 2))
    print(f"the middle of a loaded membrane sags by {sag.max():.4f}")
