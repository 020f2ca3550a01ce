"""`harness similar` pairs neither partners, nor a student with their own earlier work."""

import pytest
from helpers.similar_class import SimilarCourse, others, program
from helpers.support import write_tree

from harness.assignment.find import load_assignment
from harness.grading import arrivals
from harness.intake.collect import collect
from harness.results.store import Store

CODE = program("red")
ROSTER = "ID,Name,Group\nada,Ada Quill,Red\nben,Ben Marsh,Red\ncy,Cy Okoro,\n"
WITH_CY = {("ada", "cy"), ("ben", "cy")}
GRADESCOPE = """
    submission_1:
      :submitters: [{":name": Ada Quill, ":sid": ada}, {":name": Ben Marsh, ":sid": ben}]
    submission_2:
      :submitters: [{":name": Cy Okoro, ":sid": cy}]
    """


@pytest.fixture
def course(tmp_path):
    return SimilarCourse(tmp_path)


def receive(course, source, roster=""):
    """Store a download as `harness grade` does, without the grading."""
    assignment = load_assignment(course.folder)
    store = Store.create(course.results, assignment)
    roster_path = None
    if roster:
        roster_path = write_tree(course.folder, {"roster.csv": roster}) / "roster.csv"
    known = {work.submission.student: work for work in map(store.work_in, store.folders())}
    works, _ = arrivals.receive(known, collect([course.folder / source], assignment, roster_path).submissions)
    for work in works.values():
        store.save_work(work)


def test_a_groups_work_is_paired_only_with_others_even_after_one_member_hands_in_again(course):
    receive(course.submit("class", Red=CODE, cy=CODE), "class", ROSTER)
    assert course.outstanding("--within-groups") == WITH_CY
    assert len(course.page().select(".pair")) == 1
    receive(course.submit("late", ben=f"{CODE}# Fixed.\n"), "late/ben")
    assert course.outstanding("--within-groups") == WITH_CY


def test_gradescope_names_the_partners(course):
    course.submit("export", submission_1=CODE, submission_2=CODE)
    write_tree(course.folder, {"export/submission_metadata.yml": GRADESCOPE})
    receive(course, "export")
    receive(course.submit("late", ben=f"{CODE}# Fixed.\n"), "late/ben")
    assert course.outstanding() == WITH_CY


def test_a_small_group_of_the_roster_is_partners_until_the_roster_or_an_option_says_otherwise(course, capsys):
    receive(course.submit("class", ada=CODE, ben=CODE, cy=CODE), "class", ROSTER)
    receive(course, "class")
    assert course.outstanding() == WITH_CY
    assert "separately: Red. To compare those too, add --within-groups." in capsys.readouterr().out
    assert course.outstanding("--within-groups") == {("ada", "ben"), *WITH_CY}
    receive(course, "class", ROSTER.replace("Red", ""))
    assert course.outstanding() == {("ada", "ben"), *WITH_CY}


def test_a_tutorial_group_is_compared(course):
    course.store({"ada": CODE, "ben": CODE} | others(3), group="Tuesday")
    assert course.outstanding() == {("ada", "ben")}


@pytest.mark.parametrize("facts", [{"receipt": "AB12"}, {"notes": ("This is the work of the group Red.",)}])
def test_results_that_name_no_partners_still_show_shared_work(course, facts):
    course.store({"ada": CODE, "ben": CODE}, **facts)
    course.store({"cy": CODE})
    assert course.outstanding() == WITH_CY


def test_a_returning_student_and_their_partners_are_not_paired_with_their_earlier_work(course, capsys):
    course.store({"ada": CODE}, aliases=("ada@example.edu",), partners=("ben",))
    course.store({"ben": CODE, "cy": CODE})
    course.store({"ADA@example.edu": CODE, "old": CODE}, "2026", receipt="AB12")
    found = course.outstanding("--with", course.folder / "2026")
    assert found == {("cy", "ADA@example.edu"), ("cy", "old"), *WITH_CY}
    assert "their own work of an earlier term: ada." in capsys.readouterr().out


def test_an_id_that_was_someone_elses_is_compared(course):
    course.store({"4101": CODE}, name="Ada Quill")
    course.store({"4101": CODE}, "2026", name="Ben Marsh")
    assert course.outstanding("--with", course.folder / "2026") == {("4101", "4101")}
