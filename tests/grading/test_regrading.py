"""The real commands on a class that has been graded once."""

import json
import shutil

import pytest
from helpers.support import harness, write_tree
from helpers.tiny_course import ABSOLUTE, RIGHT, TYPO, TinyCourse

from harness.assignment.find import load_assignment
from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.class_update import ClassUpdate
from harness.intake.model import Submission
from harness.results.store import Store

FIRST = {"ada": "100", "bo": "70", "cy": "0", "di": "100"}
DEADLINE = "deadline: {due: 2027-03-01 23:59, timezone: America/New_York, percent_per_day: 10, max_days: 3}"
slow = pytest.mark.slow


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    course = TinyCourse(tmp_path_factory.mktemp("course")).start(ada=RIGHT, bo=ABSOLUTE, cy=TYPO, di=RIGHT)
    return course, course.run("grade", "class", "--jobs", 2)


@pytest.fixture
def course(graded_once, tmp_path):
    return TinyCourse(shutil.copytree(graded_once[0].folder, tmp_path / "course"))


def test_a_class_is_graded_and_summed_up(graded_once):
    course, out = graded_once
    assert course.grades() == FIRST
    assert "Assignment: Doubling" in out and "4 students: 4 graded. Mean 67.5 and median 85" in out
    assert ["bo", "40", "30", "70"] in [line.split() for line in out.splitlines()]
    assert (course.results / "students/bo/files/twice.py").read_text() == ABSOLUTE
    assert (course.results / "index.html").exists()


def test_identical_files_make_one_job(graded_once, tmp_path):
    assignment = load_assignment(graded_once[0].folder)
    work = {"ada": RIGHT, "bo": RIGHT, "cy": TYPO}
    with AssignmentGrader(assignment) as grader:
        course = ClassUpdate(Store.create(tmp_path, assignment), grader)
        course.receive([Submission(student, files={"twice.py": code.encode()}) for student, code in work.items()])
        assert next(course.run()) == (0, 2)


def test_show_needs_only_the_results_and_honours_the_view(course, tmp_path):
    moved = shutil.move(course.results, tmp_path / "moved")
    shutil.rmtree(course.folder)
    everything = " ".join(harness("show", "bo", "--results", moved, cwd=tmp_path).stdout.split())
    assert "test_negative" in everything and "double(-3) expected: -6 actual: 6" in everything
    public = harness("show", "bo", "--results", moved, "--view", "public", cwd=tmp_path).stdout
    assert "30 / 60" in public and "negative" not in public and "double(-3)" not in public


def test_an_unchanged_class_runs_and_writes_nothing(course):
    course.run("grade", "class")  # Notes where the assignment now lies.
    stamps = course.stamps()
    assert "Ran the code of 0 students. No grade moved." in course.run("grade", "class")
    assert course.stamps() == stamps


@pytest.mark.parametrize(
    ("file", "old", "new", "move"),
    [
        ("rubric.yaml", "points: 60", "points: 80", "70 -> 80 (+10): release 30 -> 40 (now out of 80)"),
        (
            "rubric.yaml",
            "points: 60",
            "points: 60, weights: {test_negative: 0}",
            "70 -> 100 (+30): release 30 -> 60 (the weights changed)",
        ),
        (
            "release_tests/test_depth.py",
            "def test_large",
            "@pytest.mark.weight(3)\ndef test_large",
            "70 -> 85 (+15): release 30 -> 45 (the weights changed)",
        ),
    ],
)
def test_new_points_and_weights_run_nothing(course, file, old, new, move):
    course.edit(file, old, new)
    out = course.run("grade", "class")
    assert f"bo: {move}" in out and "Ran the code of 0 students" in out


def test_a_regrade_lists_the_parts_that_moved_for_a_student_who_waits_for_a_mark(course):
    course.edit("rubric.yaml", "parts:", "parts:\n  design: {points: 5, by_hand: true}")
    assert "bo: 70 -> waiting: not marked: design" in course.run("grade")
    course.edit("rubric.yaml", "points: 60", "points: 60, weights: {test_negative: 0}")
    assert "bo: still waiting: release 30 -> 60 (the weights changed)" in course.run("grade")
    assert "No grade moved." in course.run("grade")


@slow
def test_a_changed_suite_alone_is_run_again_for_everyone_even_with_a_straggler(course):
    marked = course.result("cy")
    marked["parts"]["public"]["details"]["tests"][0]["failure"]["message"] = "from the first run"
    (course.results / "students/cy/result.json").write_text(json.dumps(marked))
    shutil.rmtree(course.folder / "class")
    course.edit("release_tests/test_depth.py", "double(-3) == -6", "double(3) == 6")
    out = course.submit("late", ed=ABSOLUTE).run("grade", "late/ed")
    assert course.grades() == {**FIRST, "bo": "100", "ed": "100"}
    assert "bo: 70 -> 100 (+30): release 30 -> 60 (the tests changed)" in out
    assert "4 of them from files stored earlier" in out
    assert "from the first run" in json.dumps(course.result("cy"))


def test_a_new_submission_touches_only_its_student_and_a_roster_unmakes_nobody(course):
    stamps = course.stamps()
    write_tree(course.folder, {"roster.csv": "id,name\nada,Ada Quill\nbo,\nfay,Fay Reed\n"})
    out = course.submit("late", bo=RIGHT).run("grade", "late", "--roster", "roster.csv")
    assert course.grades() == {**FIRST, "bo": "100", "fay": "missing"}
    assert "bo: 70 -> 100 (+30): a new submission" in out and "Ran the code of 1 student." in out
    assert course.result("ada")["name"] == "Ada Quill"
    assert all(course.stamps()[name] == stamp for name, stamp in stamps.items() if name.startswith("students/cy/"))


@slow
def test_a_mended_copy_stands_in_until_it_is_withdrawn(course):
    course.submit("mended", copy=RIGHT)
    assert "cy: 0 -> 100 (+100): a mended copy" in course.run("grade", "mended/copy", "--mend", "cy")
    assert (course.results / "students/cy/original/twice.py").read_text() == TYPO
    assert "newer submission" not in course.run("grade", "class")
    assert course.grades() == {**FIRST, "cy": "100"}
    assert "cy: A newer submission arrived" in course.submit("class", cy=ABSOLUTE).run("grade", "class")
    assert course.grades()["cy"] == "100"
    assert "cy: 100 -> 70 (-30): the mended copy was withdrawn" in course.run("grade", "--unmend", "cy")
    assert not (course.results / "students/cy/original").exists()


@slow
def test_adjustments_survive_a_regrade_and_can_be_listed_and_withdrawn(course):
    assert "bo: 70 -> 85 (+15)" in course.run("adjust", "bo", "--set", "release=45", "--reason", "appeal")
    course.run("adjust", "bo", "--add", "-2.5", "--reason", "wrong file")
    assert "already recorded" in course.run("adjust", "bo", "--add", "-2.5", "--reason", "wrong file")
    course.run("adjust", "cy", "--excuse", "--reason", "ill")
    assert course.grades() == {**FIRST, "bo": "82.5", "cy": "excused"}
    course.edit("rubric.yaml", "points: 60", "points: 40")
    assert "sets release to 45, but it is now worth only 40" in course.run("grade")
    assert course.grades() == {"ada": "80", "bo": "82.5", "cy": "excused", "di": "80"}
    assert "bo: 82.5 -> 57.5 (-25)" in course.run("adjust", "--withdraw", 1)
    listed = course.run("adjust", "bo", "--list")
    assert "release set to 45 (withdrawn)" in listed and "wrong file" in listed and "excused" not in listed


@slow
def test_a_held_student_is_settled_by_hand(course):
    write_tree(course.folder, {"class/ed.zip": b"PK\x03\x04 cut short"})
    assert "ed: Held." in course.run("grade", "class")
    assert "--set release" in course.run("adjust", "ed", "--set", "public=40", "--reason", "read on paper")
    assert course.grades()["ed"] == "held"
    course.run("adjust", "ed", "--set", "release=12.5", "--reason", "read on paper")
    course.run("grade", "class")
    assert course.grades()["ed"] == "52.5"


@slow
def test_lateness_comes_from_the_lms_and_is_never_guessed(course):
    course.extend_rubric(DEADLINE)
    blackboard = {"Lab_eve_attempt_2027-03-03-08-00-00_twice.py": RIGHT}
    course.run("grade", write_tree(course.folder / "blackboard", blackboard))
    out = course.run("grade", write_tree(course.folder / "canvas", {"reedfay_LATE_4102_880377_twice.py": RIGHT}))
    assert course.grades() == {**FIRST, "eve": "80", "4102": "100"}
    assert "Marked late by the LMS, with no time" in out
    out = course.run("adjust", "eve", "--extend", 1, "--reason", "ill")
    assert "eve: 80 -> 90 (+10)" in out and "2027-03-02 23:59" in out


def test_the_table_explains_a_total_and_untimed_work_is_named(course):
    course.extend_rubric(DEADLINE)
    times = "ada,2027-03-01 12:00\nbo,2027-03-03 08:00\ncy,2027-03-01 12:00\ndi,\n"
    write_tree(course.folder, {"roster.csv": f"ID,Submitted at\n{times}"})
    for words in (["--roster", "roster.csv"], []):  # The times are remembered.
        out = " ".join(course.run("grade", "class", *words).split())
        assert "release late +/- total ada 40 60 100 bo 40 30 2d -14 56 cy" in out
        assert "no time and no late mark (1): di." in out


def test_a_namesake_is_called_ambiguous_and_not_absent(course):
    write_tree(course.folder, {"d2l/51877-204113 - Sam Lee - Mar 1, 2027 915 PM/twice.py": RIGHT})
    write_tree(course.folder, {"roster.csv": "Username,Name\nsl1,Sam Lee\nsl2,Sam Lee\n"})
    out = course.run("grade", "d2l", "--roster", "roster.csv", "--dry-run")
    assert "was joined to none" in out and "Not found on the roster" not in out


def test_a_gradebooks_name_may_be_typed_first_name_first(course):
    write_tree(course.folder, {"roster.csv": 'ID,Name\nbo,"Neil, Bo"\n'})
    course.run("grade", "class", "--roster", "roster.csv")
    assert "70 / 100" in course.run("show", "Bo Neil")


@pytest.mark.parametrize("name", ["grades.csv", "adjustments.json", "students/bo/result.json"])
def test_export_never_overwrites_the_results(course, name):
    write_tree(course.folder, {"book.csv": "ID,Lab\nbo,\n"})
    before = course.stamps()
    out = course.run("export", "--into", "book.csv", "--column", "Lab", "--out", f"results/{name}", status=2)
    assert "belongs to the results" in out and course.stamps() == before


@slow
def test_a_broken_suite_is_our_fault_and_nobody_s_zero(course):
    course.edit("release_tests/test_depth.py", "== -6", "== -7")
    assert "test_negative" in course.run("grade", "class", status=3)
    assert all(grade in (FIRST[student], "held") for student, grade in course.grades().items())
    course.edit("release_tests/test_depth.py", "== -7", "== -6")
    course.run("grade", "class")
    assert course.grades() == FIRST


@slow
def test_a_student_who_ran_out_of_time_is_held_and_tried_again(tmp_path):
    sleeper = f"import time\ntime.sleep(1.5)\n{RIGHT}"
    course = TinyCourse(tmp_path).start(ada=sleeper)
    course.extend_rubric("limits: {submission_seconds: 1}")
    course.run("grade", "class/ada")
    assert course.grades() == {"ada": "held"}
    assert "Ran the code of 1 student" in course.run("grade")
    course.run("adjust", "ada", "--set", "total=50", "--reason", "too slow")
    assert "Ran the code of 0 students" in course.run("grade")
    assert course.grades() == {"ada": "50"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("show adda", "Did you mean 'ada'?"),
        ("show ada --results nowhere", "no results in nowhere"),
        ("adjust ada --add 1", "--reason"),
        ("adjust ada --set relase=1 --reason x", "Did you mean 'release'?"),
        ("adjust ada --set public=1 --set release=61 --reason x", "0 to 60"),
        ("adjust ada --add nan --reason x", "takes a number"),
        ("adjust ada --extend 1 --reason x", "no deadline"),
        ("adjust --withdraw 7", "no adjustment 7"),
        ("grade class --jobs 0", "from 1 up"),
        ("grade class/bo --mend zz", "no student 'zz'"),
        ("grade --unmend ada", "no mended copy"),
        ("grade class --assignment wacky-poker", "holds the grades of 'Doubling'"),
    ],
)
def test_bad_input_names_the_cause_and_changes_nothing(graded_once, words, message):
    course, stamps = graded_once[0], graded_once[0].stamps()
    assert message in course.run(*words.split(), status=2)
    assert course.stamps() == stamps


def test_a_dry_run_lists_the_files_and_writes_nothing(tmp_path):
    course = TinyCourse(tmp_path).start(ada=RIGHT)
    write_tree(tmp_path, {"class/bo/lab/Twice.py": RIGHT, "class/stray.pdf": "x"})
    out = course.run("grade", "class", "--dry-run")
    assert "ada" in out and "lab/Twice.py" in out and "stray.pdf" in out
    assert not course.results.exists()


@slow
def test_the_demo_grades_afresh_and_keeps_out_of_real_results(course):
    course.submit("examples/submissions", invented=ABSOLUTE)
    assert "holds real grades" in course.run("demo", "--results", "results", status=2)
    course.run("demo")
    assert course.grades() == FIRST
    course.results = course.folder / "demo-results"
    course.edit("demo-results/students/invented/result.json", '"failed"', '"passed"')
    course.run("demo")
    assert course.grades() == {"invented": "70"}
