"""`fragmill work` beside AutoPrimeNet and mfaktc, and with lines that depend on each other."""
import json
import math

import pytest

from app.test_work import AID, get, put, results


def kinds(fragmill):
    return [(line["worktype"], line["exponent"], line["status"]) for line in results(fragmill)]


@pytest.mark.beyond_es2
def test_a_factored_number_is_not_tested(fragmill):
    put(fragmill, "results.json.txt", '{"exponent":523,"status":"F","factors":["1047"]}\n')
    put(fragmill, "worktodo.txt", "Factor=100043,1,20\nPRP=1,2,100043,-1\nTest=100043\nTest=523\n")
    assert fragmill("work").stderr.count("M100043 has a factor, so its test is retired") == 2
    assert [line["worktype"] for line in results(fragmill)[1:]] == ["TF", "LL"]
    assert get(fragmill, "worktodo.txt") == ""


@pytest.mark.beyond_es2
def test_owed_p_minus_1_runs_first(fragmill):
    put(fragmill, "worktodo.txt", f"B1=30,B2=2700;PRP={AID},1,2,67,-1,20,1\n"
                                  "B1=5,B2=9;Test=523,20,0\nTest=127,20,1\nTest=7,1,0\n")
    fragmill("work")
    assert kinds(fragmill) == [("PM1", 67, "F"), ("PM1", 523, "NF"), ("LL", 523, "C"),
                               ("LL", 127, "P"), ("LL", 7, "P")]
    assert results(fragmill)[0]["aid"] == AID and get(fragmill, "worktodo.txt") == ""
    put(fragmill, "worktodo.txt", "B1=5,B2=9;PRP=1,2,523,-1,20,1\n")
    fragmill("work")
    assert kinds(fragmill)[5:] == [("PRP-3", 523, "C")]


@pytest.mark.beyond_es2
def test_a_product_of_factors_is_split(fragmill):
    put(fragmill, "worktodo.txt", "Pminus1=1,2,10007,-1,2000,40000,30\n")
    [report] = fragmill.json("work")["results"]
    factors = [int(factor) for factor in report["factors"]]
    assert len(factors) >= 2 and report["factors"] == results(fragmill)[0]["factors"][:len(factors)]
    assert all(pow(3, factor - 1, factor) == 1 for factor in factors)
    assert all(pow(3, int(rest) - 1, int(rest)) != 1 for rest in report["composites"])
    assert pow(2, 10007, math.prod(map(int, results(fragmill)[0]["factors"]))) == 1


def test_results_are_appended_in_place(fragmill):
    put(fragmill, "results.json.txt", '{"cut":')
    with open(fragmill.folder / "results.json.txt") as watched:
        fragmill("tf", 11, 1, 7)
        assert json.loads(watched.readlines()[1])["factors"] == ["23", "89"]


@pytest.mark.parametrize("first, second", [("txt", "add"), ("add", "txt")])
def test_no_order_of_locks_can_deadlock(fragmill, first, second):
    put(fragmill, "worktodo.add", "Factor=11,1,7\n")
    held, wanted = (fragmill.folder / f"worktodo.{end}.lck" for end in (first, second))
    held.touch()
    run = fragmill.start("work")
    assert f"waiting for {held.name}" in run.stderr.readline()
    wanted.touch(exist_ok=False)
    held.unlink()
    wanted.unlink()
    run.communicate()
    assert run.returncode == 0 and len(results(fragmill)) == 1


def test_settings_out_of_range_are_corrected(fragmill):
    put(fragmill, "mfaktc.ini", "CheckpointDelay=1800\nWorkFileAddDelay=5\nStopAfterFactor=7\n")
    warnings = fragmill.json("work")["warnings"]
    assert [warning.split()[-1] for warning in warnings] == ["1", "900", "30"]


def test_any_number_of_lines_may_be_passed_over(fragmill):
    primes = [p for p in range(1001, 4000, 2) if all(p % d for d in range(3, 64, 2))]
    tests = "".join(f"Test={p}\n" for p in primes)
    put(fragmill, "worktodo.txt", tests + "Factor=11,1,7\n")
    fragmill("work", "--profile", "sm2")
    assert len(primes) > 300 and kinds(fragmill) == [("TF", 11, "F")]
    assert get(fragmill, "worktodo.txt") == tests
