from datetime import datetime

import pytest

from harness.errors import InputError
from harness.grading.arrivals import mend, receive, unmend
from harness.intake.model import Submission
from harness.results.work import Work

OLD, NEW = {"a.py": b"old", "b.py": b"b"}, {"a.py": b"new", "b.py": b"b"}
MONDAY, TUESDAY = datetime(2027, 3, 1), datetime(2027, 3, 2)


def after(old, *new):
    works, warnings = receive({old.student: Work(submission=old)}, new)
    return {student: work.submission for student, work in works.items()}, warnings


@pytest.mark.parametrize(
    ("new", "files", "time", "warned"),
    [
        ({"missing": True}, OLD, TUESDAY, False),
        ({"files": OLD}, OLD, TUESDAY, False),
        ({"files": OLD, "submitted_at": MONDAY}, OLD, MONDAY, False),
        ({"files": NEW, "submitted_at": MONDAY}, OLD, TUESDAY, True),
        ({"files": NEW, "submitted_at": TUESDAY}, NEW, TUESDAY, False),
        ({"files": NEW}, NEW, None, False),
    ],
)
def test_what_a_second_arrival_replaces(new, files, time, warned):
    old = Submission("ada", "Quill, Ada", OLD, submitted_at=TUESDAY, aliases=("aq",))
    found, warnings = after(old, Submission("ada", "quillada", **new))
    assert found == {"ada": Submission("ada", "Quill, Ada", files, submitted_at=time, aliases=("aq",))}
    assert bool(warnings) == warned


@pytest.mark.parametrize(
    ("old", "new", "students"),
    [
        (Submission("aq", files=OLD), [Submission("41", missing=True, aliases=("AQ",))], {"aq"}),
        (Submission("41", missing=True, aliases=("aq",)), [Submission("aq", files=NEW)], {"41"}),
        (Submission("41", "Quill, Ada", aliases=("aq",)), [Submission("aq", "Ada Quill")], {"41"}),
        (Submission("41", "Ada Quill", aliases=("77",)), [Submission("77", "Bo Quill")], {"77"}),
        (Submission("41", aliases=("77",)), [Submission("41"), Submission("77")], {"41", "77"}),
        (Submission("41", aliases=("x", "y")), [Submission("x"), Submission("y")], {"x", "y"}),
        (Submission("ada", files=OLD), [Submission("Ada", files=NEW)], {"Ada"}),
    ],
)
def test_two_ids_are_one_student_only_when_a_roster_leaves_no_doubt(old, new, students):
    assert after(old, *new)[0].keys() == students


def test_ids_that_are_not_valid_text_stay_apart():
    works, _ = receive({}, [Submission("a\udc80"), Submission("a\udc81")])
    assert works.keys() == {"a\\udc80", "a\\udc81"}


def test_mends_are_laid_over_one_another_and_withdrawn_together():
    work = Work(submission=Submission("ada", files=OLD))
    mended = mend(mend(work, Submission("", files={"a.py": b"A"})), Submission("", files={"b.py": b"B"}))
    assert (mended.files, mended.mend.changed) == ({"a.py": b"A", "b.py": b"B"}, ("a.py", "b.py"))
    assert unmend(mended) == work


@pytest.mark.parametrize(
    ("copy", "message"),
    [({"files": OLD}, "the same as"), ({}, "none of the files"), ({"held": "Two a.py"}, "Two a.py")],
)
def test_a_useless_copy_is_refused(copy, message):
    with pytest.raises(InputError, match=message):
        mend(Work(submission=Submission("ada", files=OLD)), Submission("", **copy))
