"""The parsers of LMS file names, and of dates."""

from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.intake.files.expected_files import normalised_name
from harness.intake.lms.blackboard import Blackboard
from harness.intake.lms.brightspace import Brightspace
from harness.intake.lms.canvas import Canvas
from harness.intake.lms.downloads import SYSTEMS
from harness.intake.lms.moodle import Moodle
from harness.intake.times import is_day_first, parse_time

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=100)
WORDS = st.text(st.characters(categories=["Ll", "Lo"]), min_size=1, max_size=8)
NAMES = st.builds("{} {}{}".format, WORDS, WORDS, st.sampled_from(["", "-Lee", " O'Neil", ", Jr."]))
NUMBERS = st.integers(100, 10**12).map(str)
TIMES = st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1)).map(lambda time: time.replace(microsecond=0))
# A student chooses these, so they may look like any part of an LMS's own pattern.
PIECES = ["a", "_", "1", "777", " - ", ".", "LATE", "_attempt_2030-01-01-00-00-00", "_9_assignsubmission_file_", "\n"]
FILES = st.lists(st.sampled_from([*PIECES, "Mar 2, 2030 115 PM"]), max_size=6).map(lambda some: f"x{''.join(some)}.py")
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


@SEEDED
@given(WORDS, st.sampled_from(["", "_1", "_x"]), st.booleans(), NUMBERS, NUMBERS, FILES)
def test_canvas(name, ending, late, student, serial, file):
    parsed = Canvas().parse_name(f"{name}{ending}{'_LATE' * late}_{student}_{serial}_{file}")
    assert (parsed.name, parsed.student, parsed.late, parsed.file) == (name + ending, student, late, file)


def test_the_roster_settles_a_canvas_group_with_a_year_in_its_name():
    assert Canvas().parse_name("team_2027_4101_880231_stack.py", on_roster={"4101"}).student == "4101"


@SEEDED
@given(NAMES, NUMBERS, FILES | st.just(""))
def test_moodle(name, student, file):
    parsed = Moodle().parse_name(f"{name}_{student}_assignsubmission_file_{file}")
    assert (parsed.name, parsed.student, parsed.file) == (name, student, file)


@SEEDED
@given(NAMES, st.text("ab_.1", min_size=1, max_size=8), TIMES, FILES)
def test_blackboard(title, user, time, file):
    parsed = Blackboard().parse_name(f"{title}_{user}_attempt_{time:%Y-%m-%d-%H-%M-%S}_{file}")
    assert (parsed.student, parsed.time, parsed.file) == (f"{title}_{user}", time, file)


@SEEDED
@given(NUMBERS, NAMES, TIMES, FILES | st.just(""))
def test_brightspace(student, name, time, file):
    clock = f"{time.hour % 12 or 12}{time.minute:02} {'AM' if time.hour < 12 else 'PM'}"
    date = f"{MONTHS[time.month - 1]} {time.day}, {time.year} {clock}"
    parsed = Brightspace().parse_name(f"{student}-204113 - {name} - {date}{file and f' - {file}'}")
    assert (parsed.student, parsed.name, parsed.time, parsed.file) == (student, name, time.replace(second=0), file)


@SEEDED
@given(
    st.lists(st.sampled_from([*PIECES, "1-2 - ", "Feb 31, 2030 9999 PM", "_x_2030-13-01-00-00-00_", "²"])).map("".join)
)
def test_any_name_is_refused_or_gives_an_id_from_within_it(name):
    for lms in SYSTEMS:
        parsed = lms.parse_name(name)
        assert parsed is None or (parsed.student and parsed.student in name and name.endswith(parsed.file))


@pytest.mark.parametrize("name", ["stack2.py", "stack_1.py", "my stack.py", "stack.pyc", "stack.py.bak", "stack.txt"])
def test_a_name_that_may_be_another_file_is_not_repaired(name):
    assert normalised_name(name) == name


EVENING = datetime(2027, 3, 2, 21, 15)


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("2027-03-02 21:15", EVENING),
        ("2027/3/2 9:15:00 PM", EVENING),
        ("Tuesday, 2 March 2027, 9:15 PM", EVENING),
        ("Dienstag, 2. März 2027, 21:15", EVENING),
        ("mardi 2 mars 2027, 21:15", EVENING),
        ("martes, 2 de marzo de 2027, 9:15 p. m.", EVENING),
        ("Mar 2, 2027 at 9:15pm", EVENING),
        ("March 2nd, 2027 9:15\u202fPM", EVENING),
        ("02-Mar-27 21:15", EVENING),
        ("2027年03月2日 星期二 21:15", EVENING),
        ("2027年 03月 2日(週二) 下午 9:15", EVENING),
        ("2027年 03月 2日（火曜日） 21:15", EVENING),
        ("2027년 3월 02일, 화요일, 오후 9:15", EVENING),
        ("2027年3月2日 上午12:00", datetime(2027, 3, 2)),
        ("02.03.2027 21:15", EVENING),
        ("Mar 2, 2027 12am", datetime(2027, 3, 2)),
        ("Mar 2, 2027 12:05 PM", datetime(2027, 3, 2, 12, 5)),
        ("3/13/27 21:15", EVENING.replace(day=13)),
        ("13/3/2027 21:15", EVENING.replace(day=13)),
        ("3/3/2027 21:15", EVENING.replace(day=3)),
        ("2027-03-02T21:15:00Z", EVENING.replace(tzinfo=timezone.utc)),
        ("2027-03-02 21:15:00 UTC", EVENING.replace(tzinfo=timezone.utc)),
        ("2027-03-02 21:15:00.000 -0330", EVENING.replace(tzinfo=timezone(-timedelta(hours=3.5)))),
    ],
)
def test_times(text, time):
    assert parse_time(text) == time


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3/2/2027 21:15", "ambiguous"),
        ("2. marraskuuta 2027, 21:15", "not a date"),  # November, in Finnish.
        ("2 Meitheamh 2027, 21:15", "not a date"),  # June, in Irish.
        ("2027-13-02 21:15", "not a real date"),
        ("March 2027 21:15", "not a date"),
        ("2027-03-02", "no time of day"),
        ("2027-03-02 21:15 IST", "zone"),
        ("2027-02-30 21:15", "not a real date"),
        ("2027年3月2日 晚上 9:15", "not a date"),  # In the evening.
        ("46448.885", "not a date"),
        ("Mar 2 at 9:15pm", "not a date"),
    ],
)
def test_a_doubtful_time_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_time(text)


@pytest.mark.parametrize(
    ("others", "first"), [(["13/2/2027"], True), (["2/13/2027"], False), (["13/2/2027", "2/13/2027"], None), ([], None)]
)
def test_a_column_may_show_whether_the_day_comes_first(others, first):
    assert is_day_first(["3/2/2027", *others]) is first
