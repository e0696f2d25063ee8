"""pip installs the package into a fresh virtual environment, from each kind of source."""
import shutil
import sys

import pytest
from test_install import clone, unpack_tarball

QUICKLY = {"CFLAGS": "-O0", "MAKEFLAGS": "", "PIP_NO_CACHE_DIR": "1"}
PROGRAM = """
import importlib.metadata, pathlib
import fragmill as fm

@fm.kernel
def squares():
    return fm.thread() ** 2

assert fm.__version__ == importlib.metadata.version("fragmill")
assert "environment" in fm.__file__ and (pathlib.Path(fm.__file__).parent / "py.typed").exists()
print(squares(shape=4).sum(), fm.trial_factor(11, 1, 6))
"""


def built(fragmill, kind):
    source = unpack_tarball(fragmill)
    fragmill.program(sys.executable, "-m", "build", "--no-isolation", f"--{kind}", "-o", "dist",
                     source, env=QUICKLY)
    shutil.rmtree(source)
    return next((fragmill.folder / "dist").iterdir())


@pytest.mark.installs
@pytest.mark.parametrize("kind", ["sdist", pytest.param("wheel", marks=pytest.mark.full_size),
                                  pytest.param("git", marks=pytest.mark.full_size)])
def test_installing(fragmill, kind):
    source = f"git+file://{clone(fragmill)}" if kind == "git" else built(fragmill, kind)
    assert kind != "wheel" or "-py3-none-linux" in source.name
    fragmill.program(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip",
                     "environment")
    python = fragmill.folder / "environment/bin/python"
    fragmill.program(python, "-m", "pip", "install", "--no-build-isolation", "--no-index", source,
                     env=QUICKLY)
    (fragmill.folder / "program.py").write_text(PROGRAM)
    assert fragmill.program(python, "program.py").stdout == "14 [23]\n"
