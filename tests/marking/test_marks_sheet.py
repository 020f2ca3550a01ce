"""`harness marks`, on a graded class."""

import csv
import io
import shutil
from fractions import Fraction

import pytest
from helpers.made_once import made_once
from helpers.marked_course import BADLY_NAMED, REWRITTEN, add_marked_parts
from helpers.sample_results import comment
from helpers.support import write_tree
from helpers.tiny_course import ABSOLUTE, RIGHT, TinyCourse

from harness.cli.main import main
from harness.errors import InputError
from harness.marking.typed_points import read_points
from harness.results.marks import Marking
from harness.results.store import Store

HELPERS, NAMES = "design: Helpers (of 6)", "design: Names (of 4)"
LONG_ID = "202600012345"
WAITING = {"007": "waiting", LONG_ID: "waiting", "ada": "waiting", "ben": "waiting", "mo": "missing"}


class MarkedClass(TinyCourse):
    """Before design, ada earns 110, ben 109, and the others 80."""

    def marks(self, *words, status=0):
        """In this process, which is many times faster."""
        found = main(["marks", *map(str, words), "--results", str(self.results)])
        said = "".join(self.capture.readouterr())
        assert found == status, said
        return said

    def sheet(self, name="marks.csv", *options):
        self.marks("--out", name, *options)
        return self.rows(name)

    def rows(self, name):
        with (self.folder / name).open(encoding="utf-8-sig", newline="") as stream:
            return {row["student"]: row for row in csv.DictReader(stream)}

    def send(self, rows, *options, status=0, **changes):
        """Import the rows, with some of their cells changed."""
        text = io.StringIO()
        writer = csv.DictWriter(text, list(next(iter(rows.values()))))
        writer.writeheader()
        writer.writerows(row | changes.get(student, {}) for student, row in rows.items())
        return self.send_file(text.getvalue(), *options, status=status)

    def send_file(self, content, *options, status=0):
        (self.folder / "sent.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.marks("--import", "sent.csv", *options, status=status)


@pytest.fixture
def course(tmp_path, tmp_path_factory, capsys, monkeypatch):
    def make(folder):
        work = {"ada": RIGHT, "ben": BADLY_NAMED, "007": ABSOLUTE, LONG_ID: ABSOLUTE}
        course = add_marked_parts(TinyCourse(folder).start(**work))
        write_tree(folder, {"roster.csv": f"ID,Name\nada,Zoë Quill\nben,=Ben\n007,Cy\n{LONG_ID},Di\nmo,Mo\n"})
        return course.run("grade", "class", "--roster", "roster.csv")

    folder, said = made_once(tmp_path_factory, "marked-class", make)
    course = MarkedClass(shutil.copytree(folder, tmp_path / "course"))
    course.capture = capsys
    course.said = said
    monkeypatch.chdir(course.folder)
    return course


def test_until_it_is_marked_a_student_waits(course):
    assert course.grades() == WAITING
    assert "Waiting. Not marked yet: design." in course.said and "4 waiting, 1 missing" in course.said
    row = course.rows("results/grades.csv")["ben"]
    assert (row["style"], row["design"], row["total"]) == ("9", "", "")
    assert "Nothing has changed" in course.send(course.sheet())
    assert course.grades() == WAITING


@pytest.mark.parametrize(
    "content",
    [
        "student,design,comment\nada,7.5,Très bien\nben,,\n",
        "\ufeffsep=;\r\nMarks for week 1;;\r\n\r\n Student ;DESIGN (of 10);Comments\r\nada;7,5;Très bien\r\n;;\r\n",
        "comment\tdesign\tstudent\nTrès bien\t7.50\tADA\n".encode("utf-16"),
        'student,design,comment\rZoë Quill,"7,5 / 10",Très bien\r'.encode("cp1252"),
        f"student,design,{HELPERS},{NAMES},comment\nada,7.5,4.5,3,Très bien\nThe end,,,,\n",
    ],
)
def test_a_sheet_is_read_however_it_was_saved(course, content):
    course.send_file(content, "--by", "ta1")
    assert course.grades() == WAITING | {"ada": "117.5"}
    row = course.rows("results/grades.csv")["ada"]
    assert (row["design"], row["marked_by"], row["comments"]) == ("7.5", "ta1", "On the whole work: Très bien")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("ben,11,,,", "worth 10, so it cannot be '11'"),
        ("ben,-1,,,", "from 0 to 10, not '-1'"),
        ("ben,07-Oct,,,", "not '07-Oct'"),
        ("ben,7/20,,,", "not '7/20'"),
        ("ben,7½,,,", "from 0 to 10"),
        ("ben,+2,,,", "not '+2'"),
        ("ben,70%,,,", "not '70%'"),
        ("ben,,,,#NAME?", "took it for a formula"),
        ("ben,,1,2,5", "split at its decimal comma"),
        ("ben,9,5,3,", "its items come to 8"),
        ("ben,7,2,,", "or are not all marked"),
        ("bem,7,,,", "Did you mean 'ben'"),
        (",7,,,", "names no student"),
        ("mo,0,,,", "has no work to mark"),
        ("ada,6,,,", "'6' here, and '5' at sent.csv:2"),
        ("2.026E+11,6,,,", "the spreadsheet has shortened"),
    ],
)
def test_one_bad_row_imports_nothing_and_names_its_line(course, row, cause):
    said = course.send_file(f"student,design,{HELPERS},{NAMES},comment\nada,5,,,\n\n{row}\n", status=2)
    assert "nothing was imported" in said and "sent.csv:4: " in said and cause in said
    assert course.grades() == WAITING and not list(course.results.glob("marks/*.json"))


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("who,design,comment", "no column 'student'"),
        ("student,desing,comment", "Did you mean 'design'?"),
        ("student,design,Design", "two columns 'design'"),
        ("student,design (of 20),comment", "now worth 10"),
        ("student,a,b", "no column for a mark"),
    ],
)
def test_a_bad_header_is_refused(course, header, cause):
    assert cause in course.send_file(f"{header}\nada,5,Fine\n", status=2)


def test_ids_that_a_spreadsheet_has_changed(course):
    changes = {"007": {"student": "7", "design": "1"}, LONG_ID: {"student": "2,026E+11", "design": "2"}}
    course.send(course.sheet(), **changes)
    assert course.grades() == WAITING | {"007": "81", LONG_ID: "82"}


def test_a_row_that_is_another_students_or_another_assignments_is_refused(course):
    rows = course.sheet()
    swapped = {"version": rows["ben"]["version"], "design": "1"}
    assert "Were only some columns sorted?" in course.send(rows, ada=swapped, status=2)
    course.edit("results/assignment.json", '"Doubling"', '"Week 2"')
    assert "written for another assignment" in course.send(rows, ada={"design": "1"}, status=2)


def test_a_blank_is_no_mark_and_comments_survive_the_round_trip(course):
    text = "- one; =two\n\nthree"
    course.send(course.sheet(), ada={HELPERS: "6", "comment": text}, ben={"design": "0"})
    assert course.grades() == WAITING | {"ben": "109"}
    rows = course.sheet()
    assert (rows["ben"]["name"], rows["ada"]["comment"]) == ("'=Ben", "'- one;' =two\n\nthree")
    course.send(rows, ada={NAMES: "1", "comment": rows["ada"]["comment"] + "!"}, ben={"design": ""})
    assert course.grades() == WAITING | {"ada": "117", "ben": "109"}
    assert course.result("ada")["marking"]["comments"][0]["text"] == f"{text}!"


def test_an_old_sheet_never_undoes_newer_marks(course):
    course.send_file("student,design\nada,5\nben,5\n")
    old = course.sheet()
    assert "design was '5'" in course.send(course.sheet("new.csv"), "--by", "ta2", ada={"design": "9"})
    course.send(old, "--by", "ta1", ben={"design": "6"})
    course.send(old, "--by", "ta1", ben={"design": "7"})  # A marker may correct their own sheet.
    assert course.grades() == WAITING | {"ada": "119", "ben": "116"}
    assert "ta2 has made it '9'" in course.send(old, "--by", "ta1", ada={"design": "4"}, status=2)
    course.send(old, "--by", "ta1", "--replace", ada={"design": "4"})
    assert course.grades() == WAITING | {"ada": "114", "ben": "114"}


def test_items_and_the_whole_take_each_others_place(course):
    course.send(course.sheet(), ada={HELPERS: "3", NAMES: "4"})
    course.send(course.sheet(), ada={HELPERS: "5"})  # The part's own cell still says 7.
    assert course.grades()["ada"] == "119"
    course.send(course.sheet(), ada={"design": "2", HELPERS: "", NAMES: ""})
    assert course.grades()["ada"] == "112"


def test_a_whole_mark_is_ambiguous_beside_comments_that_cost_points(course):
    Store(course.results).marks.save("ada", Marking(comments=(comment("design", 2),)))
    assert "comments take points off design" in course.send(course.sheet(), ada={"design": "8"}, status=2)
    course.send(course.sheet(), ada={HELPERS: "6", NAMES: "4"})
    assert (course.grades()["ada"], course.sheet()["ada"]["design"]) == ("118", "8")


def test_the_class_is_divided_evenly_and_stays_so(course):
    course.sheet("all.csv", "--markers", "ta1,ta2")
    first, second = course.rows("all-ta1.csv"), course.rows("all-ta2.csv")
    assert (list(first), list(second)) == (["007", "ada"], [LONG_ID, "ben"])
    course.send(first, **{student: {"design": "10"} for student in first})
    assert course.result("ada")["marking"]["marks"][0]["signature"]["marker"] == "ta1"
    course.sheet("all.csv", "--markers", "ta1", "ta2")
    assert list(course.rows("all-ta2.csv")) == list(second)
    course.sheet("all.csv", "--markers", "ta1", "ta2", "ta3")
    assert [len(course.rows(f"all-ta{number}.csv")) for number in (1, 2, 3)] == [3, 1, 0]


def test_a_new_sheet_overwrites_nothing_that_would_be_lost(course):
    write_tree(course.folder, {"mine.csv": "student,design\nada,5\n"})
    assert "not imported" in course.marks("--out", "mine.csv", status=2)
    assert "is no marks sheet" in course.marks("--out", "roster.csv", status=2)
    assert "belongs to the results" in course.marks("--out", "results/grades.csv", status=2)
    course.marks("--import", "mine.csv")
    assert course.sheet("mine.csv")["ada"]["design"] == "5"


def test_marks_survive_a_regrade_and_a_new_submission_asks_for_a_second_look(course):
    before = course.sheet("before.csv")
    course.send(before, "--by", "ta1", ben={HELPERS: "3", NAMES: "4", "comment": "Good"})
    course.edit(
        "rubric.yaml",
        "points: 10\n    by_hand: true\n    items: {Helpers: 6",
        "points: 16\n    by_hand: true\n    items: {Helpers: 12",
    )
    course.submit("again", ben=REWRITTEN, ada=REWRITTEN)
    assert "The files have changed since ta1 marked them" in course.run("grade", "again")
    assert course.grades() == WAITING | {"ben": "119"}
    shown = course.run("show", "ben")
    assert "Helpers: 6 / 12" in shown and "Good (written on an earlier submission)" in shown
    rows = course.sheet()
    assert (rows["ben"]["second_look"], rows["ada"]["second_look"]) == ("needed", "")
    assert "Needing a second look (1): ben" in course.send(rows)
    course.send(rows, ben={"second_look": "Done"})
    assert (course.grades()["ben"], course.result("ben")["flags"]) == ("119", [])


def test_a_mark_from_a_sheet_that_is_older_than_the_files_needs_a_second_look(course):
    rows = course.sheet()
    course.submit("again", ben=REWRITTEN).run("grade", "again")
    assert "Needing a second look (1): ben" in course.send(rows, ben={"design": "5", "second_look": "done"})


def test_full_marks_and_large_numbers():
    assert read_points("3,33", Fraction(10, 3), "design") == Fraction(10, 3)
    assert read_points("1.500", Fraction(10), "design") == Fraction(3, 2)
    assert read_points("7,50E+00", Fraction(10), "design") == Fraction(15, 2)
    with pytest.raises(InputError, match="can be read in two ways"):
        read_points("1.500", Fraction(2000), "design")


@pytest.mark.parametrize(
    ("first", "second", "total"),
    [({"design": "3"}, {HELPERS: "6", NAMES: "4"}, "120"), ({HELPERS: "1"}, {"design": "10"}, "120")],
)
def test_a_whole_mark_and_items_never_replace_each_other_unseen(course, first, second, total):
    one, other = course.sheet("one.csv"), course.sheet("other.csv")
    course.send(one, "--by", "ta1", ada=first)
    assert "but ta1 has made design" in course.send(other, "--by", "ta2", ada=second, status=2)
    assert "(ta1), and gives way to design" in course.send(other, "--by", "ta2", "--replace", ada=second)
    assert course.grades()["ada"] == total
    assert len(course.result("ada")["marking"]["marks"]) == len(second)


def test_the_whole_sheet_does_not_undo_a_markers_own(course):
    course.send_file("student,design\nada,2\n")
    whole = course.sheet("all.csv", "--markers", "ta1")
    course.send(course.sheet("later.csv"), ada={"design": "6", "marker": "ta1"})
    course.send(whole, ada={"marker": "ta1"}, ben={"design": "1"})
    assert course.grades() == WAITING | {"ada": "116", "ben": "110"}
