"""course.yaml, the roster as the server reads it, and what is refused before anything is served."""

import csv
import socket
from datetime import datetime

import pytest
from helpers.intake_samples import workbook
from helpers.server_course import ServedCourse
from helpers.support import harness, write_tree

from harness.errors import InputError
from harness.server.address import PublicUrl
from harness.server.course_file import AssignmentEntry, read_course_file
from harness.server.course_folder import CourseFolder
from harness.server.members import read_members


@pytest.fixture
def course(tmp_path):
    return ServedCourse(tmp_path / "course").create()


def read(course):
    return read_course_file(CourseFolder.find(course.folder))


def test_an_assignment_is_a_folder_or_a_group_of_keys(course):
    write_tree(course.folder, {"labs/week3/rubric.yaml": ""})
    course.edit("course.yaml", "[week1]", "[./week1/, {folder: labs\\week3, opens: 2027-03-02 09:00, groups: no}]")
    later = AssignmentEntry("labs/week3", datetime(2027, 3, 2, 9), groups=False)
    assert read(course).assignments == (AssignmentEntry("week1"), later)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 1", "format: 2\nfuture: 1", ":1: format 2 is newer"),
        ("late_days", "latedays", ":7: unknown key 'latedays'. Did you mean 'late_days'?"),
        ("late_days: 3", "late_days: 1.5", ":7: 'late_days' must be a whole number"),
        ("roster.csv", "Roster.csv", ":3: there is no file .* Did you mean 'roster.csv'?"),
        ("role: marker", "role: ta", ":4: 'role' must be instructor or marker"),
        ("role: instructor", "role: marker", ":4: 'staff' needs an instructor"),
        ("id: ta1", "id: Prof", ":4: 'Prof' is listed twice"),
        ("[week1]", "[weeks1]", ":5: there is no rubric.yaml in .* Did you mean 'week1'?"),
        ("[week1]", "[week1, week1/]", ":5: 'week1' is listed twice"),
        ("[week1]", "[../week1]", ":5: '../week1' is not inside the course's folder"),
        ("[week1]", "[results]", ":5: the server needs the name 'results'"),
        ("[week1]", "[{folder: week1, opens: 03/02/2027}]", ":5: 'opens' must be a date and a 24-hour time"),
        ("UTC", "America/New York", ":6: unknown time zone"),
        ("late_days: 3", "oidc: {issuer: 'http://id.example.edu', client_id: a}", ":7: 'issuer' must be .*https"),
    ],
)
def test_a_mistake_is_named_with_its_line(course, old, new, message):
    course.edit("course.yaml", old, new)
    with pytest.raises(InputError, match=f"course.yaml{message}"):
        read(course)


def test_staff_on_the_roster_are_not_students(course):
    roster = "ID,Login,Name,Email\n17,TA1,Tam Ito,tam@example.edu\n18,ada,Ada\xa0Quill,ada@example.edu\n,,Nils Berg,\n"
    write_tree(course.folder, {"roster.csv": roster})
    members, without_id = read_members(read(course))
    assert [(one.key, one.role.value, one.name, one.email) for one in members] == [
        ("prof", "instructor", "", "prof@example.edu"),
        ("ta1", "marker", "Tam Ito", "tam@example.edu"),
        ("18", "student", "Ada Quill", "ada@example.edu"),
    ]
    assert without_id == ["Nils Berg (line 4)"]


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("https://CS1.example.edu:443/", "https://cs1.example.edu"),
        ("http://[::1]:8000/cs1/", "http://[::1]:8000/cs1"),
    ],
)
def test_a_url_is_spelled_as_a_browser_would(text, url):
    assert str(PublicUrl.parse(text)) == url


@pytest.mark.parametrize("text", ["cs1.example.edu", "https://", "https://a:port", "https://a/?b", "ftp://a", ""])
def test_what_is_no_url_is_refused(text):
    with pytest.raises(InputError, match="--url takes"):
        PublicUrl.parse(text)


def test_links_stay_the_same_until_one_is_reissued(course):
    course.edit("roster.csv", "Eve Lund", "=Eve")
    first = dict(course.links())
    out = course.folder.with_suffix(".csv")
    with out.open(encoding="utf-8", newline="") as stream:
        rows = {row["id"]: row for row in csv.DictReader(stream)}
    link = first["ada"]
    assert rows["ada"] == {
        "id": "ada",
        "name": "Ada Quill",
        "email": "ada@example.edu",
        "role": "student",
        "link": link,
    }
    assert (rows["eve"]["name"], rows["ta1"]["role"]) == ("'=Eve", "marker")
    assert len(set(first.values())) == 7
    assert out.stat().st_mode & 0o077 == 0
    second = course.links("--reissue", "ben")
    assert [person for person in first if first[person] != second[person]] == ["ben"]


def test_a_student_keeps_their_link_when_the_roster_changes_its_ids(course):
    write_tree(course.folder, {"roster.csv": "Name,Email,Adviser ID\nAda Quill,ada@example.edu,\n"})
    first = dict(course.links())
    for roster in ("ID,Name,Email\n17,Ada Quill,ada@example.edu\n", "ID,Name\n17,Ada Quill\n"):
        write_tree(course.folder, {"roster.csv": roster})
        assert course.links() == first


def test_a_newcomer_does_not_inherit_the_link_of_one_who_left(course):
    write_tree(course.folder, {"roster.csv": "ID,Adviser ID\nada,9\n"})
    first = dict(course.links())
    write_tree(course.folder, {"roster.csv": "ID,Adviser ID\nben,9\n"})
    assert course.links()["ben"] != first["ada"]


def test_links_do_not_overwrite_the_roster(course):
    done = harness("links", course.folder, "--url", course.url, "--out", course.folder / "roster.csv", status=2)
    assert "belongs to the course itself" in done.stderr
    assert "Ada Quill" in (course.folder / "roster.csv").read_text("utf-8")


@pytest.mark.parametrize("options", [["--host", "0.0.0.0"], ["--url", "https://cs1.example.edu"]])
def test_other_machines_are_not_served_without_isolation(course, options):
    done = harness("serve", course.folder, *options, env={"HARNESS_ISOLATION": "no-landlock"}, status=2, timeout=60)
    assert "will not serve other machines" in done.stderr


def test_a_port_in_use_is_named(course):
    with socket.create_server(("127.0.0.1", course.port)):
        done = harness("serve", course.folder, "--port", course.port, status=2, timeout=60)
    assert f"cannot listen on 127.0.0.1, port {course.port}: Address already in use." in done.stderr


def test_the_roster_may_be_a_workbook(course):
    write_tree(course.folder, {"class.xlsx": workbook([["ID", "Name"], [(417, "00000"), "Ada Quill"]])})
    course.edit("course.yaml", "roster.csv", "class.xlsx")
    assert read_members(read(course))[0][-1].key == "00417"


def test_the_order_of_the_rows_does_not_choose_between_two_groups(course):
    write_tree(course.folder, {"roster.csv": "ID,Group\nada,Red\nada,Blue\n"})
    with pytest.raises(InputError, match="ada .line 2. is in the groups Blue and Red"):
        read_members(read(course))
