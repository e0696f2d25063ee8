"""Runs the built programs, each test in a folder and with a tuner cache of its own."""
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("FRAGMILL_BUILD", "build")


class Runner:
    root = ROOT
    build = BUILD

    def __init__(self, folder, shared):
        self.folder = folder
        self.cache = folder / "cache"
        self.env = {
            **os.environ,
            "XDG_CACHE_HOME": str(self.cache),
            "MESA_SHADER_CACHE_DIR": str(shared / "mesa"),
            "__GL_SHADER_DISK_CACHE_PATH": str(shared),
            "OLDGPU_CACHE": str(shared / "oldgpu"),
            "LSAN_OPTIONS": f"suppressions={ROOT}/tests/driver_leaks.txt:print_suppressions=0",
        }
        for name in "DISPLAY", "WAYLAND_DISPLAY", "FRAGMILL_PROFILE", "FRAGMILL_LIMITS":
            self.env.pop(name, None)

    def program(self, *command, status=0, env=None, **options):
        options.setdefault("stdout", subprocess.PIPE)
        result = subprocess.run(
            [str(word) for word in command], cwd=self.folder, env={**self.env, **(env or {})},
            stderr=subprocess.PIPE, text=True, errors="replace", timeout=900, **options)
        assert result.returncode == status, f"{result.stdout}\n{result.stderr}"
        assert "Sanitizer" not in result.stderr and "runtime error" not in result.stderr
        return result

    def __call__(self, *arguments, under=(), **options):
        return self.program(*under, BUILD / "fragmill", *arguments, **options)

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def multiply(self, a, b, *arguments, **options):
        np.save(self.folder / "a.npy", a)
        np.save(self.folder / "b.npy", b)
        self("matmul", "a.npy", "b.npy", "-o", "c.npy", *arguments, **options)
        return np.load(self.folder / "c.npy")

    def read(self, name, columns, *arguments, **options):
        """The matrix in a file, as its product with the identity, and the run's stderr."""
        np.save(self.folder / "identity.npy", np.eye(columns))
        result = self("matmul", name, "identity.npy", "-o", "read.npy", "--quiet", *arguments,
                      **options)
        return np.load(self.folder / "read.npy"), result.stderr

    def refusal(self, name, *arguments, status=2):
        """The message for a bad input, which must leave no output."""
        result = self("matmul", name, name, "-o", "refused.npy", *arguments, status=status)
        assert not (self.folder / "refused.npy").exists()
        assert name in result.stderr
        return result.stderr


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    return tmp_path_factory.mktemp("shared")


@pytest.fixture
def fragmill(tmp_path, shared):
    return Runner(tmp_path, shared)
