"""Properties: whatever NumPy gives, on each profile. FRAGMILL_EXAMPLES=300 looks harder."""
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import fragmill as fm
from python.checks import arrays, check, numbers, shapes, views

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
SIGNED = ("float32", "int32")


@given(st.data())
def test_views_and_broadcasting(device, data):
    a = data.draw(arrays(dtypes=SIGNED))
    view = data.draw(views(a.shape))
    b = data.draw(arrays(hnp.broadcastable_shapes(view(a).shape, max_dims=4, max_side=3), SIGNED))
    then = data.draw(views((view(a) + b).shape))
    x, y = fm.asarray(a), fm.asarray(b)
    check(view(x), view(a))
    check(then(view(x * 2) - y) * 3, then(view(a * 2) - b) * 3)


@given(st.data())
def test_writes_through_views_that_overlap(device, data):
    a = data.draw(arrays(shapes(1, 4), SIGNED))
    x, pending = fm.asarray(a), []
    for step in range(3):
        target, source = data.draw(views(a.shape)), data.draw(views(a.shape))
        pending.append((source(x) + 1, source(a) + 1))
        for array, library in (a, np), (x, fm):
            part, other = target(array), source(array).ravel()
            if step == 0 or not other.size:
                part[...] = 7
            else:
                part += library.take(other, np.arange(part.size) % other.size).reshape(part.shape)
    check(x, a)
    for got, want in pending:
        check(got, want)


@given(st.data())
def test_indexing_with_arrays(device, data):
    a = data.draw(arrays(shapes(1, 4)))
    common = data.draw(st.sampled_from([(), (3,), (2, 3), (0,)]))
    random, key = np.random.default_rng(data.draw(st.integers(0, 99))), []
    for length in a.shape:
        kind = data.draw(st.sampled_from("aas:inm" if length else "s:"))
        key += {"a": lambda: [random.integers(-length, length, common)],
                "s": lambda: [data.draw(st.slices(length))], ":": lambda: [slice(None)],
                "i": lambda: [-1], "n": lambda: [None, slice(None)],
                "m": lambda: [np.arange(length) == length // 2]}[kind]()
    key, x = tuple(key), fm.asarray(a)
    ours = tuple(fm.asarray(item) if isinstance(item, np.ndarray) else item for item in key)
    assume(a[key].ndim <= 8)
    check(x[ours], a[key])
    values = numbers(a[key].shape, a.dtype.name, 5)
    before, x[key], a[key] = (x + x, a + a), values, values
    check(x, a)
    check(*before)
    fm.scatter_add(x, ours, values)
    np.add.at(a, key, values)
    check(x, a)


@given(st.data())
def test_masks(device, data):
    a = data.draw(arrays(shapes(1, 3)))
    mask = numbers(a.shape[:data.draw(st.integers(1, a.ndim))], "bool", a.size)
    x, ours = fm.asarray(a), fm.asarray(mask)
    check(x[ours], a[mask])
    for got, want in zip(fm.nonzero(x), np.nonzero(a)):
        check(got, want)
    for values in numbers(a[mask].shape, a.dtype.name, 1), 1:
        x[ours], a[mask] = values, values
        check(x, a)


@pytest.mark.parametrize("names", ["sum mean var", "min argmax any", "max argmin all prod"])
@given(data=st.data())
def test_reductions(device, names, data):
    a = data.draw(arrays(shapes() | st.sampled_from([(70, 3), (2, 33, 2), (1100,)])))
    view, keepdims = data.draw(views(a.shape)), data.draw(st.booleans())
    x, a = view(fm.asarray(a)), view(a)
    for name in names.split():
        one = st.integers(-a.ndim, a.ndim - 1) if a.ndim else st.none()
        axis = data.draw(st.none() | (one if "arg" in name else hnp.valid_tuple_axes(a.ndim)))
        if name == "prod" and a.dtype != bool:
            x, a = fm.sign(x), np.sign(a)
        try:
            want = getattr(np, name)(a, axis, keepdims=keepdims)
        except ValueError:
            pytest.raises(ValueError, getattr(fm, name), x, axis)
        else:
            check(getattr(fm, name)(x, axis, keepdims=keepdims), want, 1e-5)


@given(st.data())
def test_scans_and_sorts(device, data):
    a = data.draw(arrays(shapes(1, 3) | st.sampled_from([(70, 3), (2, 33), (300,)])))
    x, axis = fm.asarray(a), data.draw(st.integers(-a.ndim, a.ndim - 1))
    check(fm.cumsum(x, axis), np.cumsum(a, axis))
    check(fm.sort(x, axis), np.sort(a, axis))
    order = fm.argsort(x, axis)
    check(order, np.argsort(a, axis, kind="stable"))
    check(fm.take_along_axis(x, order, axis), np.sort(a, axis))
    side = data.draw(st.sampled_from(["left", "right"]))
    check(fm.searchsorted(fm.sort(x, None), x, side), np.searchsorted(np.sort(a, None), a, side))


@given(st.data())
def test_joining(device, data):
    a = data.draw(arrays(shapes(1, 4)))
    axis, shift = data.draw(st.integers(0, a.ndim - 1)), data.draw(st.integers(-9, 9))
    parts = [a, a[(slice(None),) * axis + (slice(1, None),)], numbers(a.shape, "int32")]
    check(fm.concat([fm.asarray(part) for part in parts], axis), np.concatenate(parts, axis))
    x = fm.asarray(a)
    check(fm.roll(x, shift, axis), np.roll(a, shift, axis))
    check(fm.stack([x, x], axis), np.stack([a, a], axis))
    counts = numbers(a.shape[axis], "uint32") % 3
    check(fm.repeat(x, counts, axis), np.repeat(a, counts, axis))


@given(st.data())
def test_matmul(device, data):
    drawn = data.draw(hnp.mutually_broadcastable_shapes(signature=np.matmul.signature, min_side=0,
                                                        max_side=5, max_dims=2))
    a, b = (data.draw(arrays(st.just(shape))) for shape in drawn.input_shapes)
    assume(np.isfinite(a).all() and np.isfinite(b).all())
    check(fm.asarray(a) @ fm.asarray(b), a @ b)


@given(st.data())
def test_fft(device, data):
    a = data.draw(arrays(shapes(1, 3).filter(all) | st.just((19, 34)), SIGNED, has_nan=False))
    axis, n = data.draw(st.integers(-a.ndim, a.ndim - 1)), data.draw(st.none() | st.integers(2, 40))
    spectrum = fm.fft.fft(fm.asarray(a), n, axis)
    check(spectrum, np.fft.fft(a, n, axis), 2e-4)
    check(fm.fft.irfft(spectrum, n or 5, axis),
          np.fft.irfft(np.asarray(spectrum), n or 5, axis), 1e-4)
    check(fm.fft.ifftn(spectrum, norm="ortho"),
          np.fft.ifftn(np.asarray(spectrum), norm="ortho"), 2e-4)
    check(fm.fft.rfftn(fm.asarray(a)), np.fft.rfftn(a), 4e-4)


@given(st.data())
def test_histograms(device, data):
    a = data.draw(arrays(dtypes=SIGNED))
    bins, weights = data.draw(st.integers(1, 12)), numbers(a.shape, seed=3)
    x = fm.asarray(a)
    for given_weights in None, weights:
        got = fm.histogram(x, bins, (-2, 2.5), weights=given_weights)
        for ours, theirs in zip(got, np.histogram(a, bins, (-2, 2.5), weights=given_weights)):
            check(ours, theirs, 1e-6)
    places = numbers(a.size, "uint32").astype(int)
    check(fm.bincount(places, minlength=bins), np.bincount(places, minlength=bins))
    assume(a.size)
    check(fm.bincount(places, weights.ravel()), np.bincount(places, weights.ravel()))
