"""judge_array_api.py SUITE [PYTEST_OPTION...]: runs the array API standard's own tests.

SUITE is a checkout of data-apis/array-api-tests. Run this with a Python that has the suite's
requirements, and fragmill on its path. It fails on a failure that array_api_failures.txt lacks.
"""
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import pytest

LACKING = "int8,int16,int64,uint8,uint16,uint64,float64,complex128"
PARTS = {"main": (["array_api_tests", "-k", "not fft and not linalg or test_linalg.py",
                   "--disable-extension", "linalg", "fft"], ",complex64"),
         "fft": (["array_api_tests", "-k", "fft"], "")}


def pytest_addoption():
    """As a plugin. With no complex type, the suite asks for the widest of none as it starts."""
    with mock.patch("builtins.max", lambda *given, max=max, **options:
                    [None] if given == ([],) else max(*given, **options)):
        from array_api_tests import dtype_helpers as types
    if not types.complex_dtypes:
        types.widest_complex_dtype = types.widest_real_dtype


def pytest_collection_modifyitems(items):
    """Nor does it then leave out the special cases of complex numbers."""
    for item in items:
        case = item.callspec.params.get("case") if hasattr(item, "callspec") else None
        if getattr(case, "is_complex", False):
            item.add_marker(pytest.mark.skip)


def run(suite, arguments, skipped):
    environment = {"GALLIVM_PERF": "nopt", "LP_NUM_THREADS": "0", **os.environ,
                   "ARRAY_API_TESTS_MODULE": "fragmill", "ARRAY_API_TESTS_SKIP_DTYPES": skipped}
    environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, [
        Path(__file__).parent, *os.environ.get("PYTHONPATH", suite).split(os.pathsep)]))
    with tempfile.NamedTemporaryFile() as report:
        subprocess.run([sys.executable, "-m", "pytest", "-q", "--disable-deadline", "--json-report",
                        f"--json-report-file={report.name}", "-p", "judge_array_api", *arguments,
                        *sys.argv[2:]], cwd=suite, env=environment)
        return {test["nodeid"].removeprefix("array_api_tests/"): test["outcome"]
                for test in json.load(report)["tests"]}


def main():
    listed = (Path(__file__).parent / "array_api_failures.txt").read_text().splitlines()
    results = {name: run(sys.argv[1], arguments, LACKING + more)
               for name, (arguments, more) in PARTS.items()}
    unlisted = []
    for name, outcomes in results.items():
        applying = [test for test, outcome in outcomes.items() if outcome != "skipped"]
        failed = [test for test in applying if outcomes[test] != "passed"]
        unlisted += [test for test in failed if test not in listed]
        print(f"{name}: {len(applying) - len(failed)} of {len(applying)} pass, and "
              f"{len(outcomes) - len(applying)} more do not apply")
    print(*(f"not listed: {test}" for test in unlisted), sep="\n")
    return bool(unlisted)


if __name__ == "__main__":
    sys.exit(main())
