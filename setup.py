"""pip's way into `make python`, which builds the whole package. The rest is in pyproject.toml."""
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Distribution, setup  # type: ignore[import]
from setuptools.command.build_py import build_py  # type: ignore[import]
from wheel.bdist_wheel import bdist_wheel  # type: ignore[import]


class Make(build_py):  # type: ignore[misc]
    def run(self) -> None:
        subprocess.run(["make", f"-j{os.cpu_count()}", "python", f"PYTHON={sys.executable}",
                        "BUILD=build"], check=True)
        shutil.copytree("build/python", self.build_lib, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("__pycache__"))


class WithMachineCode(Distribution):  # type: ignore[misc]
    def has_ext_modules(self) -> bool:
        return True


class ForAnyPython(bdist_wheel):  # type: ignore[misc]
    """cffi loads the library as it runs, so one wheel serves every version of Python."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


header = Path("src/include/fragmill/base.h").read_text()
setup(version=re.findall(r'FM_VERSION "(.*)"', header)[0], license="MIT",
      distclass=WithMachineCode, cmdclass={"build_py": Make, "bdist_wheel": ForAnyPython})
