"""Rosters, however they were saved, and what they add to a download."""

import csv
import io
import random
from datetime import datetime

import pytest
from helpers.intake_samples import (
    ADA,
    BO,
    COLUMNS,
    CY,
    DEADLINE,
    DI,
    OTHER,
    PEOPLE,
    STACK,
    WORK,
    download,
    gradebook,
    read_class,
    states,
    zipped,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.errors import InputError
from harness.intake.roster.roster import Roster

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=100)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("roster") / "roster.csv"

    def load(data):
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return Roster(path)

    return load


@pytest.mark.parametrize(
    "data",
    [
        "id,name\n007,Zoë Li\n",
        "id,name\n007,Zoë Li\n".encode("cp1252"),
        "id\tname\r\n007\tZoë Li".encode("utf-16-le"),
        "Full name,Identifier\nZoë Li,Participant 007\n,Total\n",
        "id,name\n007,Zoë Li\nTotal,1\n---\n",
        "sep=;\nid;name\n007;Zoë Li\n",
        "CS2, spring\nStudent\n\nStudent ID; Full Name\n;\n 007 ; Zoë Li \n",
        ",Campus ID,First name,Last name\n,#007,Zoë,Li\n",
        'student,name\n="007","Zoë Li"\n',
        "ID,Student\n,Points Possible\n007,Zoë Li\nID,Student\n007,Zoë Li\n",
        'Student,ID,Section\n"Student, Test",9,A\nZoe\u0308 Li,007,A\n',
        "LastName,FirstName,ID,Section\n\xa0 Points\xa0 Possible,,1,\nLi,Zoë,007,A\nStudent,Test,9,A\n",
        "\u200bCampus\xa0ID,name\n\u202a0\xad07\u202c\ufeff,\u200eZoë Li\n\u200b,\n",
        "id,name\n007,\n007,Zoë Li\n007,li zoe\n",
        "ID,Vollständiger Name,E-Mail,Bewertung,Zuletzt (Abgabe),Zuletzt (Bewertung)\n"
        "Teilnehmer/in007,Zoë Li,z@x.de,,-,-\n",
    ],
)
def test_forms_of_one_roster(load, data):
    assert [(student.id, student.name) for student in load(data).distinct()] == [("007", "Zoë Li")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"name,mark\nAda,3\n", "no id column"),
        (b"id,name\n", "no students"),
        (zipped({"xl/workbook.xml": b""}), "workbook"),
        (b"id,name\n1,Quill, Ada\n", "roster.csv:2: this row has 3 cells"),
        (b'id,name\n1,"Ada\n2,Bo\n', "roster.csv:2: a quotation mark"),
        (b"id,name\n1,Ada\n1,Bo\n", r"line 2.*line 3.*same id"),
        ("id,name\n1,Hùng Lê\n1,Hưng Lê\n", "same id"),
        (b"id,name\n#REF!,Ada\n", "roster.csv:2: #REF! is a formula without a value"),
        (b"id,name\n1.23457E+11,Ada\n", "rounded by a spreadsheet"),
        ("id,name\n1,Ada\n".encode("utf-16")[:-1], "damaged"),
    ],
)
def test_a_roster_that_cannot_be_trusted(load, data, cause):
    with pytest.raises(InputError, match=cause):
        load(data).distinct()


@SEEDED
@given(
    st.dictionaries(
        st.text("0123456789ab", min_size=1, max_size=6), st.text("aé李,;\t\"'\n |", max_size=8), min_size=1
    ),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([[], [["Class list, spring"], []]]),
    st.sampled_from(["id", "USERNAME", "Student ID"]),
)
def test_what_the_csv_module_writes_is_read_back_and_can_be_filled(
    load, people, encoding, mark, end, quoting, top, key
):
    def saved(grade):
        text = io.StringIO()
        rows = [*top, ["Name", key, "Lab"], *([name, student, grade] for student, name in people.items()), ["", "", ""]]
        csv.writer(text, delimiter=mark, lineterminator=end, quoting=quoting).writerows(rows)
        return text.getvalue().encode(encoding)

    roster = load(saved(""))
    assert {student.id: student.name for student in roster.students} == {k: v.strip() for k, v in people.items()}
    assert roster.table.with_columns({2: {student.line: "7.5" for student in roster.students}}) == saved("7.5")


@SEEDED
@given(st.lists(st.sampled_from([b"id", b"name", b",", b";", b'"', b"\n", b"\r", b"1", b"\0", b"\xff\xfe", b"\x81"])))
def test_any_bytes_are_refused_or_survive_whole(load, pieces):
    try:
        roster = load(b"".join(pieces))
    except InputError as error:
        assert "roster.csv" in str(error)
    else:
        assert roster.table.with_columns({}) == b"".join(pieces)


def take(folder, files, roster, **rules):
    return {submission.student: submission for submission in read_class(folder, files, roster, **rules).submissions}


@pytest.mark.parametrize("book", COLUMNS)
@pytest.mark.parametrize("system", [*COLUMNS, "gradescope"])
def test_any_gradebook_is_a_roster_for_any_download(tmp_path, system, book):
    found = take(tmp_path, download(system, dict.fromkeys((ADA, BO, CY), WORK)), gradebook(book))
    assert len(found) == len(PEOPLE)
    for person in (ADA, BO, CY):
        submission = found.pop(person.id_in(system))
        assert person.first in submission.name
        assert any(text.startswith(person.login) for text in (submission.student, *submission.aliases))
    assert [(s.missing, DI.first in s.name) for s in found.values()] == [(True, True)]


LATE = {"teamred_LATE_4101_87_stack.py": STACK, "reyescy_4103_88_stack.py": STACK}
TIMED = "id,name,group,Submitted at\n4101,Ada,Team Red,{}\n4102,Bo,Team Red,\n4103,Cy,,{}\n"


def test_canvas_times_come_from_the_roster_and_a_group_shares_them(tmp_path):
    found = take(tmp_path, LATE, TIMED.format("3/2/2027 1:15", "2/28/2027 9:00"), deadline=DEADLINE)
    late, early = datetime(2027, 3, 2, 1, 15), datetime(2027, 2, 28, 9)
    assert [(s.submitted_at, s.marked_late) for s in found.values()] == [(late, True), (late, True), (early, False)]


def test_an_ambiguous_time_is_an_error_only_where_there_is_a_deadline(tmp_path):
    roster = TIMED.format("3/2/2027 1:15", "-")
    assert take(tmp_path, LATE, roster)["4101"].submitted_at is None
    with pytest.raises(InputError, match=r"roster.csv:2: .*'3/2/2027 1:15' is ambiguous"):
        take(tmp_path, LATE, roster, deadline=DEADLINE)


def test_moodles_times_come_from_its_worksheet(tmp_path):
    roster = gradebook("moodle").replace(b"Yes,-", b'Yes,"Tuesday, 2 March 2027, 9:15 PM"', 1)
    found = take(tmp_path, download("moodle", {ADA: WORK, BO: WORK}), roster, deadline=DEADLINE)
    assert (found["4101"].submitted_at, found["4102"].submitted_at) == (datetime(2027, 3, 2, 21, 15), None)


def test_an_id_in_a_csv_file_is_text_whatever_it_looks_like(load):
    assert [row.id for row in load("ID\n=SUM(A1)\n2027-03-01\n").students] == ["=SUM(A1)", "2027-03-01"]


def test_a_test_student_who_is_not_canvass_stays(load):
    assert [row.id for row in load("ID,First name,Last name\ntry,Test,Student\n").students] == ["try"]


@pytest.mark.parametrize(("folder", "cell"), [("aq", "aq\u200b"), ("\u2066aq\u2069", "AQ"), ("417", "００４１７")])
def test_an_id_is_matched_as_it_looks_and_the_folder_keeps_its_own(tmp_path, folder, cell):
    found = take(tmp_path, {f"{folder}/stack.py": STACK}, f"ID,Name\n{cell},Ada Quill\n")
    assert {student: one.name for student, one in found.items()} == {folder: "Ada Quill"}


@pytest.mark.parametrize(
    ("sender", "listed", "is_same"),
    [
        ("Hùng Lê", "Lê Hùng", True),
        ("Hung Le", "Lê Hùng", True),
        ("Anne-Marie Roy", "Roy Anne Marie", True),
        ("Hùng Lê", "Hưng Lê", False),
        ("Li Nan", "Lin An", False),
        ("कमल राय", "कोमल राय", False),
        ("カトウ ケン", "ガトウ ケン", False),
    ],
)
def test_names_that_differ_are_not_matched(tmp_path, sender, listed, is_same):
    files = {f"51877-9 - {sender} - Mar 1, 2027 115 PM/stack.py": STACK}
    found = take(tmp_path, files, f"Username,Name\nu1,{listed}\n")
    assert found["51877"].aliases == (("u1",) if is_same else ())


TWICE = "id,Submitted at\nada,2027-03-01 08:00\nbo,\nada,{}\n"


@pytest.mark.parametrize(
    ("time", "deadline", "hour"),
    [("", DEADLINE, 8), ("2027-03-01 23:59", DEADLINE, 23), ("2027-03-03 10:00Z", None, 10)],
)
def test_of_two_times_that_cost_nothing_the_later_is_kept(tmp_path, time, deadline, hour):
    found = take(tmp_path, {"ada/stack.py": STACK}, TWICE.format(time), deadline=deadline)
    assert found["ada"].submitted_at.hour == hour


@pytest.mark.parametrize(
    ("folder", "roster", "who"),
    [
        ("ada", TWICE.format("2027-03-03 10:00"), "ada .lines 2, 4"),
        ("Red", "id,team,Submitted at\nbo,Red,2027-03-03 10:00\nada,Red,2027-03-01 10:00\n", "ada and bo .lines 2, 3"),
    ],
)
def test_times_that_disagree_about_a_penalty_are_refused(tmp_path, folder, roster, who):
    with pytest.raises(InputError, match=f"different times.*{who}"):
        take(tmp_path, {f"{folder}/stack.py": STACK}, roster, deadline=DEADLINE)


def test_the_order_of_the_rows_changes_nothing(tmp_path):
    rows = [
        "1,aq,Ada Quill,Red,2027-03-01 10:00",
        "2,bn,Bo Neil,RED,2027-03-01 11:00",
        "2,bn,Neil Bo,Lab 4,",
        "3,cr,,,",
        "3,creyes,Cy Reyes,,2027-03-04 09:00",
        "4,dm,Di Moss,Group 1.1,",
        "5,el,Ed Lund,Group 11,2027-03-02 09:00",
        "6,fo,Fay Oke,Group 11,",
    ]
    files = {"red/stack.py": STACK, "creyes/stack.py": OTHER, "Group 11/stack.py": OTHER}
    dice = random.Random(1)
    found = []
    for _ in range(20):
        dice.shuffle(rows)
        roster = "\n".join(["ID,Login,Name,Group,Submitted at", *rows])
        found.append(read_class(tmp_path, files, roster, deadline=DEADLINE))
    assert all(intake.submissions == found[0].submissions for intake in found)
    assert states(found[0]) == {"aq": 1, "bn": 1, "creyes": 2, "dm": "missing", "el": 2, "fo": 2}
    assert [one.submitted_at and one.submitted_at.day for one in found[0].submissions] == [1, 1, 4, None, 2, 2]


ANONYMOUS = {"anon_k3Tq8_87_stack.py": STACK}


def test_an_anonymous_download_is_explained_and_makes_nobody_missing(tmp_path):
    intake = read_class(tmp_path, ANONYMOUS, gradebook("canvas"))
    assert states(intake) == {"k3Tq8": 1}
    assert ["graded anonymously" in warning for warning in intake.warnings] == [True]


def test_a_roster_may_say_whose_anonymous_work_is(tmp_path):
    intake = read_class(tmp_path, ANONYMOUS, "user_id,anonymous_id\n4101,k3Tq8\n4102,K3tQ8\n")
    assert states(intake) == {"k3Tq8": 1, "K3tQ8": "missing"}
    assert intake.submissions[1].aliases == ("4101",)
    assert not any("anonymously" in warning for warning in intake.warnings)
