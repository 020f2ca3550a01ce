"""A roster for the students who are already in the results."""

from datetime import datetime
from xml.etree import ElementTree

import pytest
from helpers.intake_samples import DEADLINE, WORK
from helpers.support import write_tree
from helpers.tiny_course import RIGHT, TinyCourse

from harness.errors import InputError
from harness.grading import arrivals
from harness.intake.model import Submission
from harness.intake.roster.roster import Roster
from harness.intake.roster.stored import apply_to_stored
from harness.results.work import Work

EARLY = datetime(2027, 3, 1, 8)
LATE = datetime(2027, 3, 3, 8)


@pytest.fixture
def apply(tmp_path):
    def apply(roster, *stored):
        intake = apply_to_stored(stored, Roster(write_tree(tmp_path, {"r.csv": roster}) / "r.csv"), DEADLINE)
        return {one.student: one for one in intake.submissions}, "\n".join(intake.warnings)

    return apply


def test_the_command_applies_and_corrects_times_without_running_any_code(tmp_path):
    course = TinyCourse(tmp_path).start(ada=RIGHT)
    course.extend_rubric("deadline: {due: 2027-03-01 23:59, timezone: UTC, percent_per_day: 10}")
    course.run("grade", "class")
    junit = course.results / "students/ada/junit.xml"
    seconds = ElementTree.parse(junit).getroot().attrib["time"]
    for time, total in ((LATE, "80"), (EARLY, "100")):
        write_tree(tmp_path, {"times.csv": f"ID,Submitted at\nADA,{time}\nbo,\n"})
        assert "Ran the code of 0 students" in course.run("grade", "--roster", "times.csv")
        assert course.grades() == {"ada": total, "bo": "missing"}
    assert ElementTree.parse(junit).getroot().attrib["time"] == seconds != "0.000"


def test_the_lmss_own_time_stays(apply):
    found, warnings = apply(f"ID,Submitted at\nada,{EARLY}\n", Submission("ada", files=WORK, submitted_at=LATE))
    assert found["ada"].submitted_at == LATE
    assert "The stored time was kept" in warnings


def test_partners_share_a_time_and_keep_their_group(apply):
    stored = [Submission(one, partners=(other,), group="Red") for one, other in ("ab", "ba")]
    found, _ = apply(f"ID,Submitted at\na,\nb,{LATE}\n", *stored)
    assert [(one.submitted_at, one.group) for one in found.values()] == [(LATE, "Red")] * 2


def test_nobody_changes_id_or_is_added_twice(apply):
    roster = "ID,Login,Name\n1,ada,Ada Quill\n2,bo,Bo Neil\n3,cy,Cy Reyes\n"
    found, warnings = apply(roster, Submission("ada"), Submission("2", missing=True), Submission("eve"))
    assert {student: one.missing for student, one in found.items()} == {"ada": False, "2": True, "cy": True}
    assert warnings == "Not found on the roster: eve."


def test_the_members_of_a_group_whose_work_was_never_shared_are_not_called_missing(apply):
    found, warnings = apply("ID,Group\n1,Red\n2,Red\n3,Blue\n", Submission("3", "Red"))
    assert found == {} and "name the download too: 3" in warnings


def test_another_courses_roster_is_refused(apply):
    with pytest.raises(InputError, match="no row matches.*'ada'.*'zed'"):
        apply("ID\nzed\n", Submission("ada"))


def test_an_id_that_was_stored_with_an_invisible_character_is_kept():
    known = {"bo\u200b": Work(submission=Submission("bo\u200b", missing=True))}
    works, _ = arrivals.receive(known, [Submission("bo", files=WORK)])
    assert {student: work.files for student, work in works.items()} == {"bo\u200b": WORK}
