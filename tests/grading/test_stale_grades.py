"""No grade outlives what it was made with, and a fault of the machine is never stored as one."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from helpers.engine import failures
from helpers.support import ROOT, harness, need_program, write_tree
from helpers.tiny_course import ABSOLUTE, RIGHT, TinyCourse

from harness.assignment.find import load_assignment
from harness.grading.assignment_grader import AssignmentGrader

FROM_A_FIXTURE = "from twice import double\ndef test_it(number): assert double(number) == 2 * number\n"
FIXTURE = "import pytest\n@pytest.fixture\ndef number(): return {}\n"


@pytest.mark.slow
@pytest.mark.parametrize("source", ["plugin", "data file", "line endings", "outside"])
def test_a_change_to_any_file_that_a_suite_reads_is_noticed(source, tmp_path):
    course = TinyCourse(tmp_path / "course").start(bo=ABSOLUTE)
    beside = "__import__('pathlib').Path(__file__).with_name('number.txt')"
    reads, file, old, new = {
        "plugin": ("", "public_tests/numbers_plugin.py", FIXTURE.format(3), FIXTURE.format(-3)),
        "data file": (f"int({beside}.read_text())", "public_tests/number.txt", "3", "-3"),
        "line endings": (f"2 - 2 * {beside}.stat().st_size + 1", "public_tests/number.txt", b"\n", b"\r\n"),
        "outside": (f"int(open({str(tmp_path / 'number.txt')!r}).read())", "../number.txt", "3", "-3"),
    }[source]
    files = {"conftest.py": "pytest_plugins = ['numbers_plugin']", "public_tests/test_basics.py": FROM_A_FIXTURE}
    write_tree(course.folder, files | {"public_tests/numbers_plugin.py": FIXTURE.format(reads)} | {file: old})
    course.run("grade", "class")
    assert course.grades() == {"bo": "70"}
    write_tree(course.folder, {file: new})
    assert "bo: 70 -> 30" in course.run("grade")


def test_a_run_uses_the_assignment_as_it_was_at_the_start(tmp_path):
    course = TinyCourse(tmp_path).start()
    keys = AssignmentGrader(load_assignment(tmp_path)).keys
    with AssignmentGrader(load_assignment(tmp_path)) as grader:
        course.edit("release_tests/test_depth.py", "double(-3) == -6", "double(3) == 6")
        course.edit("reference/twice.py", "* 2", "* 3")
        assert list(failures(grader, {"twice.py": ABSOLUTE}, "release")) == ["test_negative"]
        assert grader.keys == keys != AssignmentGrader(load_assignment(tmp_path)).keys


@pytest.mark.slow
def test_fresh_runs_everything_again(tmp_path):
    course = TinyCourse(tmp_path).start(ada=RIGHT, bo=ABSOLUTE)
    course.run("grade", "class")
    result = course.results / "students/ada/result.json"
    result.write_text(result.read_text("utf-8").replace('"passed"', '"failed"', 1), "utf-8")
    assert "Ran the code of 0 students" in course.run("grade") and course.grades()["ada"] == "60"
    out = course.run("grade", "--fresh")
    assert "Ran the code of 2 students" in out and "ada: 60 -> 100 (+40): public 0 -> 40 (it was run again)" in out


@pytest.mark.slow
def test_another_engine_setting_or_library_runs_everything_again(tmp_path):
    course = TinyCourse(tmp_path / "course").start(ada=RIGHT)
    course.extend_rubric("libraries: [abacus]")
    engine = shutil.copytree(ROOT / "harness", tmp_path / "engine/harness")
    variables = {"PYTHONPATH": os.pathsep.join([str(engine.parent), str(tmp_path / "site")])}

    def install(name, version):
        write_tree(tmp_path / "site", {f"{name}-0.dist-info/METADATA": f"Name: {name}\nVersion: {version}\n"})

    def runs_again():
        return "Ran the code of 1 student" in harness("grade", "class", cwd=course.folder, env=variables).stdout

    install("abacus", "1")
    runs_again()
    assert not runs_again()
    install("abacus", "2")
    assert runs_again()
    install("pytest", "9.99")
    assert runs_again()
    write_tree(engine, {"text.py": (engine / "text.py").read_bytes() + b"# Changed.\n"})
    assert runs_again()
    variables["HARNESS_SHORTCUTS"] = "0"
    assert runs_again()


def run_in_shell(course, script, *prefix):
    grade = f"{sys.executable} -m harness grade class --jobs 1"
    command = [*prefix, "bash", "-c", script.format(grade=grade)]
    done = subprocess.run(command, cwd=course.folder, capture_output=True, text=True, timeout=120)
    return done.returncode, " ".join((done.stdout + done.stderr).split())


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory in this way")
def test_a_low_memory_limit_in_the_shell_is_a_hold_until_it_is_raised(tmp_path):
    course = TinyCourse(tmp_path).start(ada=RIGHT)
    course.run("grade", "class")
    course.submit("class", bo="TABLE = bytearray(300_000_000)\n" + RIGHT)
    may_raise_limits = os.geteuid() == 0
    prefix = [need_program("setpriv"), "--bounding-set=-sys_resource"] if may_raise_limits else []
    status, out = run_in_shell(course, "ulimit -v 300000; {grade}", *prefix)
    assert status == 3 and "`ulimit -v` does not allow the rubric's memory_mb" in out
    assert course.grades() == {"ada": "100", "bo": "held"}
    course.run("grade", "class")
    assert course.grades() == {"ada": "100", "bo": "100"}


@pytest.mark.slow
@pytest.mark.parametrize("cleans_up", [False, True])
def test_a_full_temporary_folder_is_a_hold_until_there_is_room(cleans_up, tmp_path):
    unshare = [need_program("unshare"), "--mount"]
    if subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("this user may not mount a small file system")
    opening = "__import__('tempfile').TemporaryFile()" if cleans_up else "open('notes', 'wb')"
    writes = f"def double(number):\n    with {opening} as file: file.write(bytes(3_000_000))\n    return number * 2\n"
    course = TinyCourse(tmp_path).start(ada=writes, bo=RIGHT)
    script = "mkdir small; mount -t tmpfs -o size=2m none small; TMPDIR=$PWD/small {grade}"
    status, out = run_in_shell(course, script, *unshare)
    assert status == 3 and "small is full" in out
    assert course.grades() == {"ada": "held", "bo": "100"}
    course.run("grade", "class")
    assert course.grades() == {"ada": "100", "bo": "100"}


EDITS = {
    "removed": lambda found: found["bugs"].pop(),
    "changed": lambda found: next(bug for bug in found["bugs"] if "edit" in bug)["edit"].update(inserted=" 99"),
    "invented": lambda found: found["bugs"][0].update(id="no_such_bug"),
    "repeated": lambda found: found["bugs"].append(found["bugs"][0]),
}


@pytest.mark.parametrize(("version", "edit"), [(3, "removed"), (3, "changed"), *((1, e) for e in list(EDITS)[1:])])
def test_a_bug_set_that_was_edited_by_hand_is_refused(version, edit, tmp_path):
    source = ROOT / ("tests/released/d67c27a/assignment" if version == 1 else "examples/video_poker")
    folder = shutil.copytree(source, tmp_path / "assignment")
    found = json.loads((folder / "bug_set.json").read_bytes())
    assert found["format"] == version
    (folder / "bug_set.json").write_text(json.dumps(found), "utf-8")
    assert AssignmentGrader(load_assignment(folder)).keys  # Its layout does not matter.
    EDITS[edit](found)
    (folder / "bug_set.json").write_text(json.dumps(found), "utf-8")
    assert "has been edited" in harness("grade", "reference", cwd=folder, status=2).stderr
