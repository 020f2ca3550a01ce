"""How the due dates in Gradescope's metadata move the rubric's deadline."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from harness.assignment.model import Deadline
from harness.gradescope.due_dates import own_deadline
from harness.gradescope.metadata import read_due_dates

ZONE = "America/New_York"  # Its clocks go forward on 14 March 2027.


def march(day):
    return datetime(2027, 3, day, 23, 59, tzinfo=ZoneInfo(ZONE))


def due_on(day):
    if day is None:
        return {}
    pacific = march(day).astimezone(ZoneInfo("America/Los_Angeles"))
    return {"assignment": {"due_date": pacific.isoformat(timespec="microseconds")}}


CASES = {
    "no dates": (None, [None], 10, []),
    "no extension": (10, [10], 10, []),
    "an extension": (10, [12], 12, ["Your extension"]),
    "past a change of the clocks": (10, [16], 16, ["to 2027-03-16 23:59 EDT"]),
    "an earlier date": (10, [8], 10, []),
    "a group": (10, [10, 13, None, 11], 13, ["A group member's extension"]),
    "another date for the class": (12, [12], 10, ["as 2027-03-12 23:59 EST"]),
    "that, and an extension": (12, [15], 13, ["as 2027-03-12", "from 2027-03-10 23:59 EST to 2027-03-13 23:59 EST"]),
    "no date for the class": (None, [12], 12, ["Your extension"]),
}


@pytest.mark.parametrize(("common", "own", "day", "said"), CASES.values(), ids=CASES)
def test_the_deadline_and_its_notes(tmp_path, common, own, day, said):
    path = tmp_path / "metadata.json"
    path.write_text(json.dumps(due_on(common) | {"users": list(map(due_on, own))}), "utf-8")
    deadline, notes = own_deadline(Deadline(march(10), ZONE), read_due_dates(path))
    assert deadline == Deadline(march(day), ZONE)
    assert all(words in note for words, note in zip(said, notes, strict=True))
