"""The package in Chromium against NumPy, and the suites that are written in JavaScript."""
import json
import os
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest

from conftest import BUILD, ROOT
from jobs.test_published import ghia_error
from lang.test_random_kernels import UNIFORMS, judge

pytestmark = pytest.mark.browser
full_size = pytest.mark.full_size
ENV = {**os.environ, "FRAGMILL_BUILD": str(BUILD)}
# WebGL 2 and 1, each as it comes and without float textures.
WAYS = [("es3", "gl3"), ("es2", "gl2"), ("es3", "gl3"), ("es2", "rgba8"), ("es3", "gl2"),
        ("es2", "sm2"), ("es3", "rgba8")]


@pytest.mark.parametrize("suite, size", [
    *((suite, "quick") for suite in ("page", "package", "failures", "tarball")),
    *(pytest.param(suite, "full", marks=full_size) for suite in ("page", "failures", "slow"))])
def test_suite(suite, size):
    result = subprocess.run(["node", "--test", "--test-reporter=spec", f"{suite}.test.js"],
                            env={**ENV, "FRAGMILL_FULL_SIZE": str(int(size == "full"))},
                            cwd=ROOT / "tests/web", capture_output=True, text=True, timeout=1800)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture
def browser():
    def encode(array):
        return dict(bytes=list(array.tobytes()), shape=array.shape, dtype=array.dtype.name)

    def call(name, **request):
        print(json.dumps([name, request], default=encode), file=bridge.stdin, flush=True)
        answer = json.loads(bridge.stdout.readline())
        return answer if isinstance(answer, str) else [
            np.frombuffer(bytes(each["bytes"]), each["dtype"]).reshape(each["shape"])
            for each in answer]

    with subprocess.Popen(["node", ROOT / "tests/web/bridge.js"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True, env=ENV) as bridge:
        yield call


def test_operations_mean_what_numpys_do(browser):
    random = np.random.default_rng(17)
    x, y = np.float32(random.uniform(-2, 2, (2, 5, 6)))
    whole, edges = np.int32(random.integers(-99, 99, (5, 6))), np.float32([-2, -0.5, 0, 3])
    cases = [(x, "exp", [], np.exp(x)), (x, "atan2", [y], np.arctan2(x, y)),
             (x, "subtract", [y[0]], x - y[0]), (x, "lessEqual", [0.5], x <= 0.5),
             (whole, "floorDivide", [7], whole // 7), (x, "cumsum", [0], x.cumsum(0)),
             (whole, "add", [0.5], np.float32(whole + 0.5)),
             (x, "sum", [], x.sum()), (x, "mean", [-1], x.mean(-1)),
             (x, "argmax", [0], np.int32(x.argmax(0))), (x, "transpose", [], x.T),
             (x, "sort", [dict(axis=0, descending=True)], -np.sort(-x, 0)),
             (x, "reshape", [[3, 10]], x.reshape(3, 10)), (x, "take", [[4, 0], 1], x[:, [4, 0]]),
             (x, "matmul", [y.T], x @ y.T), (x, "cumsum", [], x.cumsum()),
             (x, "take", [[7]], x.take([7])), (x, "max", [[0, 1]], x.max((0, 1))),
             (x, "reshape", [[-1, 2]], x.reshape(-1, 2)),
             *((x, "slice", [[1, 99], each], x[1:99, slice(*each)]) for each in (
                 [None, None, -2], [-2, None], [-99, -1, 3], [99, 0, -1], [4, 2], [-99, None, -1])),
             (x, "histogram", [edges], np.int32(np.histogram(x, edges)[0])),
             (x, "rfft", [], np.complex64(np.fft.rfft(x))), (x, "astype", ["int32"], np.int32(x))]
    for api in "es3", "es2":
        for array, method, values, wanted in cases:
            got = browser("method", open=dict(api=api), method=method, self=array, values=values)
            assert not isinstance(got, str), (api, method, got)
            assert (got[0].shape, got[0].dtype) == (wanted.shape, wanted.dtype), (api, method)
            np.testing.assert_allclose(got[0], wanted, 1e-5, 1e-5, err_msg=f"{api} {method}")


@pytest.mark.parametrize("seeds", [
    pytest.param(range(len(WAYS)), id="quick"),
    *(pytest.param(range(first, first + 100), id=str(first), marks=full_size)
      for first in range(0, 1000, 100))])
def test_random_kernels(browser, seeds):
    outcomes = []
    for seed in seeds:
        api, profile = WAYS[seed % len(WAYS)]
        print("seed", seed)
        outcomes.append(judge(lambda text, inputs, edge: browser(
            "kernel", open=dict(api=api, profile=profile), source=text, inputs=inputs,
            uniforms={name: np.ravel(value).tolist() for name, value in UNIFORMS.items()},
            options=dict(inputs=["a", "b"], outputs=["z", "n"], edges=dict(a=edge), name="k.glsl")),
            seed, profile)[0])
    assert outcomes.count("ran") >= 0.3 * len(seeds) and outcomes.count("refused") <= 4


@full_size
@pytest.mark.parametrize("api", ["es3", "es2"])
def test_the_cavity_against_ghia(browser, api):
    [velocity] = browser("flow", open=dict(api=api), options=dict(scene="cavity"))
    distance = ghia_error(
        SimpleNamespace(velocity=velocity, width=128, reynolds=100, reference_speed=0.1))
    print(f"{api}: {distance:.4f} of the lid's speed")
    assert distance < 0.01
