"""Whatever stops `harness grade`, every stored file is whole and the same command carries on."""

import json
import os
import signal
import subprocess
import sys

import pytest
from helpers.support import write_tree
from helpers.tiny_course import ABSOLUTE, RIGHT, TinyCourse
from helpers.waiting import Gate, gated, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="uses signals and resource limits")]

# No two are alike. The first two are graded at once, and the others wait while the gate is closed.
CODE = {f"s{n}": f"{ABSOLUTE if n % 2 else RIGHT}# {n}\n" for n in range(6)}
CLASS = {name: code if name in ("s0", "s1") else gated(name, code) for name, code in CODE.items()}
GRADES = {f"s{n}": "70" if n % 2 else "100" for n in range(6)}


def start(course, *words, jobs=1, **options):
    return subprocess.Popen(
        [sys.executable, "-m", "harness", *words, "--jobs", str(jobs)],
        cwd=course.folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        start_new_session=True,
        **options,
    )


def stop_after_two_results(course, gate, stop, jobs=1):
    """Run `grade`, and stop it when it has stored the results of s0 and s1 and is in the middle of s2."""
    before = course.stamps()
    firsts = ["students/s0/result.json", "students/s1/result.json"]
    with start(course, "grade", "class", jobs=jobs) as process:
        try:
            gate.wait_for("s2")
            wait_until(lambda: all(stamp(course.results / name) != before.get(name) for name in firsts))
        finally:
            os.killpg(process.pid, stop)
        try:
            out = process.communicate(timeout=60)[0]
        finally:
            gate.open()  # Or a run that did not stop would keep the test waiting.
    assert "Traceback" not in out
    assert_whole(course)
    return process.returncode


def stamp(path):
    return path.stat().st_mtime_ns if path.exists() else None


def assert_whole(course):
    for path in (*course.results.glob("*.json"), *course.results.glob("students/*/*.json")):
        assert json.loads(path.read_bytes())["format"] == 1


@pytest.mark.parametrize(("stop", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_stopped_run_carries_on_without_repeating_its_work(tmp_path, stop, status):
    course = TinyCourse(tmp_path).start(**CLASS)
    assert stop_after_two_results(course, Gate(course), getattr(signal, stop), jobs=2) == status
    assert len(list(course.results.glob("students/*/result.json"))) == 2
    assert "was stopped" in course.run("show", "s0")
    assert "Ran the code of 4 students" in course.run("grade", "class")
    assert course.grades() == GRADES
    assert "was stopped" not in course.run("show", "s0")
    assert not list(course.results.glob("students/**/*.tmp"))


def test_a_stopped_regrade_never_mixes_two_versions_and_still_reports_every_move(tmp_path):
    course = TinyCourse(tmp_path).start(**CLASS)
    gate = Gate(course)
    gate.open()
    course.run("grade", "class")
    gate.close()
    course.edit("release_tests/test_depth.py", "double(500) == 1000", "double(-5) == -10")
    course.edit("rubric.yaml", "points: 40", "points: 41")
    stop_after_two_results(course, gate, signal.SIGINT)
    assert course.grades() == {"s0": "101", "s1": "41", "s2": "held", "s3": "held", "s4": "held", "s5": "held"}
    out = course.run("grade", "class")
    assert "6 grades moved" in out and "s0: 100 -> 101" in out and "s5: 70 -> 41" in out


def test_a_full_disk_is_a_fault_that_loses_nothing(tmp_path):
    import resource

    course = TinyCourse(tmp_path).start(ada=RIGHT, bo=ABSOLUTE + "#" * 50_000)
    course.run("grade", "class/ada")
    course.edit("rubric.yaml", "points: 40", "points: 41")
    small = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))  # noqa: E731
    with start(course, "grade", "class", preexec_fn=small) as process:
        out = process.communicate(timeout=120)[0]
    assert process.returncode == 3 and "submission.json: File too large" in out
    assert_whole(course)
    assert "ada: 100 -> 101" in course.run("grade", "class")
    assert course.grades() == {"ada": "101", "bo": "71"}


def test_two_runs_on_one_folder_take_turns(tmp_path):
    students = list(CLASS.items())
    course = TinyCourse(tmp_path).start(**dict(students[:3])).submit("others", **dict(students[3:]))
    gate = Gate(course)
    with start(course, "grade", "class") as one:
        gate.wait_for("s2")
        with start(course, "grade", "others") as other:
            had_to_wait = any("Waiting for another harness command" in line for line in other.stdout)
            gate.open()
            outputs = [process.communicate(timeout=120)[0] for process in (one, other)]
    assert had_to_wait
    assert (one.returncode, other.returncode) == (0, 0), outputs
    assert course.grades() == GRADES


@pytest.mark.parametrize(("kills", "status", "grade"), [(1, 0, "100"), (2, 3, "held")])
def test_a_killed_worker_of_the_pool_costs_at_most_its_own_submission(tmp_path, kills, status, grade):
    course = TinyCourse(tmp_path).start(**{name: CLASS[name] for name in ("s0", "s1", "s2", "s3")})
    gate = Gate(course)
    with start(course, "grade", "class", jobs=2) as process:
        try:
            gate.wait_for("s3")
            for _ in range(kills):
                fork_server = gate.wait_for("s2").parent()
                fork_server.parent().kill()
        finally:
            gate.open()
        out = process.communicate(timeout=120)[0]
    assert process.returncode == status, out
    assert course.grades() == {"s0": "100", "s1": "70", "s2": grade, "s3": "70"}
    assert ("killed twice" in out) == (kills == 2)


def test_a_fault_holds_one_student_who_is_tried_again(tmp_path):
    course = TinyCourse(tmp_path).start(ada=RIGHT, bo=ABSOLUTE, cy=RIGHT)
    course.run("grade", "class/ada")
    obstacle = write_tree(course.results, {"students/bo/files": "not a folder"}) / "students/bo/files"
    assert "held 1 student" in course.run("grade", "class", status=3)
    assert course.grades() == {"ada": "100", "bo": "held", "cy": "100"}
    obstacle.unlink()
    assert "bo: held -> 70: graded again" in course.run("grade", "class")


def test_a_damaged_result_is_made_afresh(tmp_path):
    course = TinyCourse(tmp_path).start(ada=RIGHT, bo=ABSOLUTE)
    course.run("grade", "class")
    course.run("adjust", "bo", "--add", 1, "--reason", "bonus")
    (course.results / "students/bo/result.json").write_bytes(b"\0\0")
    assert "was damaged" in course.run("grade")
    assert course.grades() == {"ada": "100", "bo": "71"}


def test_a_reader_that_goes_away_does_not_stop_the_grading(tmp_path):
    course = TinyCourse(tmp_path).start(ada=RIGHT, bo=ABSOLUTE)
    with start(course, "grade", "class") as process:
        process.stdout.close()
    assert process.returncode == 0
    assert course.grades() == {"ada": "100", "bo": "70"}
