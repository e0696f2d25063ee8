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

LACKING = "int8,int16,int64,uint8,uint16,uint64,float64,complex128"
PARTS = {"main": (["array_api_tests", "--disable-extension", "linalg", "fft"], ",complex64"),
         "fft": (["array_api_tests", "-k", "fft", "--disable-extension", "linalg"], "")}


def run(suite, arguments, skipped):
    environment = {"GALLIVM_PERF": "nopt", "LP_NUM_THREADS": "0", **os.environ,
                   "ARRAY_API_TESTS_MODULE": "fragmill", "ARRAY_API_TESTS_SKIP_DTYPES": skipped}
    with tempfile.NamedTemporaryFile() as report:
        subprocess.run([sys.executable, "-m", "pytest", "-q", "--disable-deadline", "--json-report",
                        f"--json-report-file={report.name}", *arguments, *sys.argv[2:]],
                       cwd=suite, env=environment)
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
