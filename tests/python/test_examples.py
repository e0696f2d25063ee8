"""The example programs, against NumPy and SciPy."""
import json
import runpy
import sys

import numpy as np
import pytest
from conftest import BUILD, ROOT
from PIL import Image
from scipy import cluster, ndimage, optimize, sparse
from scipy.sparse.linalg import spsolve

import fragmill as fm
from python.checks import check


def example(name):
    return runpy.run_path(str(ROOT / f"examples/{name}.py"))


def test_kmeans(device):
    points = np.random.default_rng(0).normal(size=(200, 2)).astype(np.float32)
    got = example("kmeans")["kmeans"](fm.asarray(points), fm.asarray(points[:4]), 3)
    centres, labels = cluster.vq.kmeans2(points, points[:4], 3)
    check(got[0], centres, 1e-5)
    check(got[1], labels)


def test_conjugate_gradients(gl3):
    names, b = example("conjugate_gradients"), np.random.default_rng(0).normal(size=(9, 14))
    lines = [sparse.diags([-1, 2, -1], [-1, 0, 1], (n, n)) for n in (14, 9)]
    check(names["solve"](names["laplacian"], fm.asarray(b)).ravel(),
          spsolve(sparse.kronsum(*lines, "csr"), b.ravel()), 1e-4)


def test_a_step_of_the_network_follows_the_gradient(gl3):
    names, random = example("neural_network"), fm.random.default_rng(0)
    layers, (x, labels) = names["new_layers"](4, random), names["spirals"](30, random)
    inputs, answers = np.asarray(x), np.asarray(labels)

    def flat():
        return np.asarray(fm.concat(layers, axis=None), float)

    def loss(w):
        scores = np.tanh(inputs @ w[:8].reshape(2, 4) + w[8:12]) @ w[12:24].reshape(4, 3) + w[24:]
        return np.mean(np.log(np.exp(scores).sum(axis=1)) - scores[range(30), answers])

    before = flat()
    names["train"](layers, x, labels, 1, rate=1)
    np.testing.assert_allclose(before - flat(), optimize.approx_fprime(before, loss), atol=1e-5)


def test_sharpen(fragmill):
    photo = np.random.default_rng(0).integers(90, 160, (34, 45, 3), np.uint8)
    Image.fromarray(photo).save(fragmill.folder / "in.png")
    fragmill.program(sys.executable, ROOT / "examples/sharpen.py", "in.png", "out.png",
                     env={"PYTHONPATH": str(BUILD / "python")})
    soft = ndimage.gaussian_filter(photo.astype(float), (2, 2, 0), mode="wrap")
    np.testing.assert_allclose(Image.open(fragmill.folder / "out.png"), 2.0 * photo - soft, 0, 0.52)


@pytest.mark.full_size
@pytest.mark.parametrize("name, right", [
    ("kmeans", lambda text: "-4." in text and "5." in text),
    ("conjugate_gradients", lambda text: "0.0737" in text),  # from the Fourier series
    ("neural_network", lambda text: int(text.split("%")[0]) >= 97)])
def test_as_programs(fragmill, name, right):
    assert right(fragmill.program(sys.executable, ROOT / f"examples/{name}.py",
                                  env={"PYTHONPATH": str(BUILD / "python")}).stdout)


@pytest.mark.full_size
def test_the_notebook(python):
    cells = json.loads((ROOT / "examples/wind_tunnel.ipynb").read_text())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    printed = python(code + """
for number in plt.get_fignums():
    plt.figure(number).savefig(f"{number}.png")
print(forces.strouhal)""", env={"MPLBACKEND": "agg"}).stdout
    assert 0.16 < float(printed) < 0.185  # Williamson's is 0.165, with no walls
