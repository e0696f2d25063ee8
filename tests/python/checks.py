"""Comparing with NumPy, and what Hypothesis draws."""
import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

NARROWED = {"float64": "float32", "float16": "float32", "int64": "int32", "int8": "int32",
            "uint64": "uint32", "complex128": "complex64"}


def check(got, want, tolerance=0):
    """The shape, the type and the elements. The tolerance is relative, and absolute below 1."""
    want = np.asarray(want)
    assert got.shape == want.shape
    assert got.dtype == NARROWED.get(want.dtype.name, want.dtype.name)
    if tolerance and want.dtype.kind in "fc":
        np.testing.assert_allclose(np.asarray(got), want, tolerance, tolerance)
    else:
        np.testing.assert_array_equal(np.asarray(got), want)


def numbers(shape, dtype="float32", seed=0, has_nan=False):
    """Small and exact, so that any order of adding them gives the same."""
    random = np.random.default_rng(seed)
    wholes = random.integers(-12, 13, shape)
    array = np.array({"float32": wholes / 4, "int32": wholes, "uint32": abs(wholes),
                      "bool": wholes > 0}[dtype], dtype)
    if has_nan and dtype == "float32":
        array[random.random(shape) < 0.15] = random.choice([np.nan, np.inf, -np.inf])
    return array


def shapes(least_axes=0, most_axes=5):
    lengths = st.sampled_from([3, 2, 1, 4, 5, 6, 7, 0])
    return st.lists(lengths, min_size=least_axes, max_size=most_axes).map(tuple)


@st.composite
def arrays(draw, shape=None, dtypes=("float32", "int32", "uint32", "bool"), has_nan=True):
    return numbers(draw(shapes() if shape is None else shape), draw(st.sampled_from(dtypes)),
                   draw(st.integers(0, 999)), has_nan and draw(st.booleans()))


@st.composite
def views(draw, shape):
    """A function that takes the same view of an array of either kind."""
    steps, model = [], np.empty(shape)
    for kind in draw(st.lists(st.sampled_from("sstrn"), max_size=3)):
        if kind == "s":
            key = draw(hnp.basic_indices(model.shape, allow_newaxis=True, max_dims=6))
            key = key if isinstance(key, tuple) else (key,)
            steps.append(lambda x, key=key: x[key if ... in key else (*key, ...)])
        elif kind == "t":
            order = draw(st.permutations(range(model.ndim)))
            steps.append(lambda x, order=tuple(order): x.transpose(order))
        else:
            parts = [n for n in range(1, model.size + 1) if model.size % n == 0] or [1]
            first = draw(st.sampled_from(parts))
            new = (first, model.size // first) if kind == "r" else (model.size,)
            steps.append(lambda x, new=new: x.reshape(new))
        model = steps[-1](model)

    def view(x):
        for step in steps:
            x = step(x)
        return x

    return view
