"""The examples in the docstrings and in the manual print what they show."""
import doctest
import importlib
import pkgutil

import numpy as np
import pytest
from conftest import ROOT

import fragmill as fm

MODULES = ["fragmill", *(each.name for each in pkgutil.walk_packages(fm.__path__, "fragmill.")
                         if each.name != "fragmill.libfragmill")]


@pytest.mark.parametrize("name", MODULES)
def test_docstrings(gl3, name):
    assert not doctest.testmod(importlib.import_module(name), globs={"np": np, "fm": fm}).failed


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_pages(gl3, page):
    failed, tried = doctest.testfile(str(ROOT / page), module_relative=False)
    assert tried and not failed


def test_all_that_is_public_is_described():
    for module in fm, fm.fft, fm.random:
        for name in getattr(module, "__all__", dir(module)):
            item = getattr(module, name)
            assert name.startswith("_") or not callable(item) or item.__doc__, name
