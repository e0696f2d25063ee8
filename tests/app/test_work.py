"""`fragmill work` in a folder like mfaktc's: nothing lost, nothing done twice."""
import json
import re
import resource
import signal
import time
import zlib

import pytest

AID = "0123456789ABCDEF0123456789ABCDEF"
FACTORS = ["200087", "9604129", "47420383"]
OTHERS = (b"// a comment\r\n\r\nCert=0,1,2,100003,-1,9\r\n# " + b"x" * 200 + b"\r\n",
          b"[Worker #2]")
MIXED_QUEUE = (b"\xef\xbb\xbf" + OTHERS[0] + f"Factor={AID},100043,1,40 // a, b\r\n".encode() +
               b' factor = N/A, M11 , 1, 7,"23"\r\n' + OTHERS[1])

# After class 100, with the factors of k = 1 and 48.
CHECKPOINT_V1 = "M100043 1 40 4620 fragmill1,1,5495195,0,0: 100 2 200087,9604129 1500 C35D602C"
CHECKPOINT = "M100043_1-40_4620.ckp"


def put(fragmill, name, text):
    (fragmill.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def get(fragmill, name):
    path = fragmill.folder / name
    return path.read_text() if path.exists() else ""


def results(fragmill):
    return [json.loads(line) for line in get(fragmill, "results.json.txt").splitlines()]


def signed(text):
    body = text.rsplit(" ", 1)[0]
    return f"{body} {zlib.crc32(body.encode()):08X}"


def test_only_finished_lines_change(fragmill):
    put(fragmill, "worktodo.txt", MIXED_QUEUE)
    put(fragmill, "mfaktc.ini", 'V5UserID=a"b\\\r\ncomputerid = box # x\r\nGridSize=3\r\n'
                                'LegacyResultsTxt=1\r\n')
    fragmill("work", fragmill.folder)
    assert (fragmill.folder / "worktodo.txt").read_bytes() == b"\xef\xbb\xbf" + b"".join(OTHERS)
    first, second = results(fragmill)
    assert (first["factors"], first["aid"], first["user"]) == (FACTORS, AID, 'a"b\\')
    assert second["factors"] == ["23", "89"] and "aid" not in second
    assert 'UID: a"b\\/box, found 3 factors for M100043 from 2^ 1 to 2^40 [fragmill' in get(
        fragmill, "results.txt")
    assert not [path for path in fragmill.folder.iterdir() if path.suffix in (".lck", ".ckp")]


def test_faulty_lines_are_named_and_kept(fragmill):
    faulty = "Factor=100001,1,30\nFactor=100043,41,40\nFactor=100043x,64.9,65\nFactor=100043,1\n"
    put(fragmill, "worktodo.txt", faulty + "Factor=11,1,7\n")
    message = fragmill("work", status=2).stderr
    assert re.findall(r"line (\d)", message) == list("1234") and "not prime" in message
    assert get(fragmill, "worktodo.txt") == faulty and len(results(fragmill)) == 1


def test_additions_stay_lines_of_their_own(fragmill):
    put(fragmill, "worktodo.txt", "ECM=86243")
    put(fragmill, "worktodo.add", "Factor=11,1,7\nECM=44497")
    fragmill("work")
    assert get(fragmill, "worktodo.txt") == "ECM=86243\nECM=44497"
    assert len(results(fragmill)) == 1 and not (fragmill.folder / "worktodo.add").exists()


def test_additions_in_utf16_harm_nothing(fragmill):
    put(fragmill, "worktodo.txt", "ECM=86243\n")
    put(fragmill, "worktodo.add", "Factor=11,1,7\n".encode("utf-16"))
    assert "worktodo.add holds zero bytes" in fragmill("work", status=2).stderr
    assert get(fragmill, "worktodo.txt") == "ECM=86243\n"
    assert (fragmill.folder / "worktodo.add").exists()


def test_a_line_edited_during_its_search_is_not_searched_again(fragmill):
    put(fragmill, "worktodo.txt", "Factor=100000007,40,41\n")
    put(fragmill, "results.json.txt.lck", "")
    run = fragmill.start("work")
    fragmill.wait_for(run, lambda: get(fragmill, "M100000007_40-41_4620.ckp"))
    put(fragmill, "worktodo.txt", f"Factor={AID},100000007,40,42\n")
    (fragmill.folder / "results.json.txt.lck").unlink()
    run.communicate()
    assert [(r["bitlo"], r["bithi"]) for r in results(fragmill)] == [(40, 41), (41, 42)]


def test_a_known_factor_does_not_end_the_search(fragmill):
    put(fragmill, "worktodo.txt", 'Factor=100043,1,40,"200087, 9604129"\n')
    put(fragmill, "mfaktc.ini", "StopAfterFactor=2\n")
    fragmill("work")
    assert [result["factors"] for result in results(fragmill)] == [FACTORS]


def test_a_search_that_stopped_early_goes_on_when_all_is_wanted(fragmill):
    put(fragmill, CHECKPOINT, signed(CHECKPOINT_V1.replace(",0,0:", ",0,1800000000:")))
    report = fragmill.json("tf", 100043, 1, 40)
    assert report["factors"] == FACTORS and report["rangecomplete"]


def test_a_stage_raises_the_lower_level_in_place(fragmill):
    """The first stage's checkpoint says that it is finished, which spares the test a day."""
    put(fragmill, "worktodo.txt", f"Factor={AID}, 100000007, 70 ,72 // keep\r\n")
    first, last = (2**69 - 1) // 100000007 + 1, (2**70 - 1) // 100000007
    put(fragmill, "M100000007_70-71_4620.ckp",
        signed(f"M100000007 70 71 4620 fragmill1,{first},{last},0,1800000000: 4619 0 0 9 CRC"))
    run = fragmill.start("work")
    fragmill.wait_for(run, lambda: (fragmill.folder / "M100000007_71-72_4620.ckp.lck").exists())
    run.kill()
    run.communicate()
    assert (fragmill.folder / "worktodo.txt").read_bytes() == (
        f"Factor={AID}, 100000007, 71 ,72 // keep\r\n".encode())
    [result] = results(fragmill)
    assert (result["status"], result["bitlo"], result["bithi"]) == ("NF", 70, 71)


def test_stopping_after_the_class_of_a_factor(fragmill):
    put(fragmill, "worktodo.txt", "Factor=100043,1,40\n")
    put(fragmill, "mfaktc.ini", "StopAfterFactor=2\n")
    fragmill("work")
    [result] = results(fragmill)
    assert (result["factors"], result["rangecomplete"]) == (["200087"], False)
    put(fragmill, "mfaktc.ini", "StopAfterFactor=yes\n")
    assert "StopAfterFactor" in fragmill("work", status=2).stderr


@pytest.mark.parametrize("checkpoint, words", [
    (CHECKPOINT_V1, "resuming"),
    (signed(CHECKPOINT_V1.replace("9604129", "9404043")), "false factor"),
    (CHECKPOINT_V1.replace(": 100", ": 900"), "checksum"),
    (signed(CHECKPOINT_V1.replace("5495195", "5495194")), "another search"),
    (signed("M100043 1 40 4620 0.24: 4000 0 0 12345 CRC"), "another program")])
def test_checkpoints_resume_only_when_sound(fragmill, checkpoint, words):
    put(fragmill, "worktodo.txt", "Factor=100043,1,40\n")
    put(fragmill, CHECKPOINT, checkpoint)
    assert words in fragmill("work").stderr
    assert [result["factors"] for result in results(fragmill)] == [FACTORS]


def test_ctrl_c_saves_and_another_profile_resumes(fragmill):
    put(fragmill, "worktodo.txt", "Factor=100043,1,44\n")
    path = "M100043_1-44_4620.ckp"
    run = fragmill.start("work")
    fragmill.wait_for(run, lambda: get(fragmill, path))
    run.send_signal(signal.SIGINT)
    assert "resumes from" in run.communicate()[1] and run.returncode == 130
    assert re.fullmatch(r"M100043 1 44 4620 [^ :]+: \d+ \d+ [\d,]+ \d+ [\dA-F]{8}",
                        get(fragmill, path))
    assert "resuming" in fragmill("work", "--profile", "gl2").stderr
    assert [result["factors"] for result in results(fragmill)] == [FACTORS]


def test_killed_between_the_result_and_its_line(fragmill):
    """Another program's lock holds it at that very point, and must be respected."""
    put(fragmill, "worktodo.txt", "Factor=100043,1,40\n")
    put(fragmill, "results.json.txt.lck", "")
    run = fragmill.start("work")
    fragmill.wait_for(run, lambda: ": 4619 " in get(fragmill, CHECKPOINT))
    put(fragmill, "worktodo.txt.lck", "")
    assert not results(fragmill)
    (fragmill.folder / "results.json.txt.lck").unlink()
    while "worktodo.txt.lck" not in run.stderr.readline():
        assert run.poll() is None
    run.kill()
    run.communicate()
    assert len(results(fragmill)) == 1 and get(fragmill, "worktodo.txt")

    put(fragmill, "worktodo.txt.lck", "fragmill process 1\n")  # as a killed fragmill leaves it
    fragmill("work")
    assert len(results(fragmill)) == 1 and not get(fragmill, "worktodo.txt")


def test_kills_at_ever_later_moments(fragmill):
    exponents = [11, 23, 29, 37, 41, 43, 47, 53, 59, 67, 71, 73]
    put(fragmill, "worktodo.txt", "".join(f"Factor={p},1,14\n" for p in exponents))
    put(fragmill, "mfaktc.ini", "CheckpointDelay=0\n")
    for attempt in range(8):
        run, before = fragmill.start("work"), get(fragmill, "worktodo.txt")
        while run.poll() is None and get(fragmill, "worktodo.txt") == before:
            time.sleep(0.001)
        time.sleep(0.003 * attempt)
        run.kill()
        run.communicate()
    fragmill("work")
    assert [result["exponent"] for result in results(fragmill)] == exponents


def test_a_full_disk_loses_nothing(fragmill):
    earlier = json.dumps({"padding": "x" * 4000}) + "\n"
    put(fragmill, "results.json.txt", earlier)
    put(fragmill, "worktodo.txt", "Factor=11,1,7\n")
    fragmill("work", status=1, env={"MESA_SHADER_CACHE_DISABLE": "true",
                                    "__GL_SHADER_DISK_CACHE": "0"},
             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4100, 4100)))
    assert get(fragmill, "results.json.txt") == earlier and get(fragmill, "worktodo.txt")
    fragmill("work")
    assert len(results(fragmill)) == 2 and not get(fragmill, "worktodo.txt")


def test_two_workers_give_one_result_a_line(fragmill):
    put(fragmill, "worktodo.txt", "Factor=100043,1,40\nFactor=100003,1,40\nFactor=11,1,7\n")
    for run in [fragmill.start("work"), fragmill.start("work")]:
        run.communicate()
        assert run.returncode == 0
    assert sorted(result["exponent"] for result in results(fragmill)) == [11, 100003, 100043]
