"""Filling a gradebook's column: the right cell, the right number, and no other byte."""

from fractions import Fraction

import pytest
from helpers.intake_samples import ADA, BO, COLUMNS, CY, DI, PEOPLE, gradebook, gradebook_text, workbook
from helpers.sample_results import comment
from msgspec.structs import replace

from harness.errors import InputError
from harness.intake.roster.roster import Roster
from harness.reports.gradebooks.column import find_column
from harness.reports.gradebooks.fill import fill, filled_file
from harness.results.marks import Marking
from harness.results.model import Result, Status


def result(student, outcome, name="", aliases=()):
    """`outcome` is a total out of 100, or a status."""
    facts = (
        {"status": outcome} if isinstance(outcome, Status) else {"status": Status.GRADED, "total": Fraction(outcome)}
    )
    submitted = outcome is not Status.MISSING
    return Result(student=student, name=name, aliases=aliases, possible=Fraction(100), submitted=submitted, **facts)


def results(system, *outcomes):
    return [result(p.id_in(system), outcome, p.name) for p, outcome in zip(PEOPLE, outcomes, strict=False)]


@pytest.fixture
def export(tmp_path):
    def export(data, grades, title="Lab 3", out_of=None, missing_zero=False, comments=""):
        """The new file, as text if `data` was, and the remarks."""
        (tmp_path / "book.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
        book = Roster(tmp_path / "book.csv")
        column = find_column(book, title, out_of, comments)
        filled = fill(book, column, grades, missing_zero)
        written = filled_file(book, column, filled)
        remarks = "\n".join(f"{heading}: {who}" for heading, some in filled.remarks.items() for who in some)
        return written if isinstance(data, bytes) else written.decode(), remarks

    return export


@pytest.mark.parametrize("system", COLUMNS)
def test_grades_are_scaled_and_the_others_left(export, system):
    grades = results(system, "175/2", Status.HELD, Status.EXCUSED, Status.MISSING)
    written, remarks = export(gradebook(system, ("1", "2", "3", "4")), grades, COLUMNS[system])
    assert written == gradebook(system, ("43.75", "2", "EX" if system == "canvas" else "3", "4"))
    assert all(word in remarks for word in ("1 is now 43.75", "Held", "Missing"))
    assert ("Excused" in remarks) == (system != "canvas")


@pytest.mark.parametrize("system", COLUMNS)
def test_missing_zero_is_only_for_the_missing(export, system):
    grades = results(system, 0, Status.HELD, Status.MISSING)
    written, remarks = export(gradebook(system), grades, COLUMNS[system], missing_zero=True)
    assert written == gradebook(system, ("0", "", "0", ""))
    assert DI.last in remarks.partition("not in the results")[2]


@pytest.mark.parametrize("cell", ["EX", "ex", "Excused"])
def test_a_student_excused_in_canvas_stays_so(export, cell):
    book = gradebook("canvas", (cell, cell, "", ""))
    written, remarks = export(book, results("canvas", Status.MISSING, 80), missing_zero=True)
    assert written == book
    assert remarks.count("Excused in the gradebook") == 2 and "(4102): 80 points" in remarks


def test_canvass_test_student_is_neither_filled_nor_listed(export):
    book = "LastName,FirstName,ID,Section,Lab 3 (5)\nQuill,Ada,1,A,{}\nStudent,Test,2,A,\n"
    assert export(book.format(""), [result("1", 5)]) == (book.format(5), "")


@pytest.mark.parametrize(
    ("system", "mark", "remark"),
    [
        ("canvas", "52.5", "Above"),
        ("moodle", "50", "Capped"),
        ("blackboard", "52.5", "Above"),
        ("brightspace", "52.5", "Can Exceed"),
    ],
)
def test_a_bonus_above_the_maximum(export, system, mark, remark):
    written, remarks = export(gradebook(system), results(system, 105), COLUMNS[system])
    assert written == gradebook(system, (mark, "", "", ""))
    assert remark in remarks


GERMAN = (
    "ID;Name;E-Mail;Bewertung;Bestwertung;Geändert (Abgabe);Geändert (Bewertung)\n"
    "Teilnehmer/in417;Ada;a@x.de;{};10,00;-;-\n"
)
SAVED = {
    "semicolons and decimal commas": ("Student;ID;Section;Lab 3 (5)\nPoints Possible;;;10,00\nAda;417;A;{}\n", "8,75"),
    "commas and decimal commas": ('Student,ID,Section,Lab 3 (5)\nPoints Possible,,,"10,00"\nAda,417,A,{}\n', '"8,75"'),
    "a thousand points": ('Student,ID,Section,Lab 3 (5)\nPoints Possible,,,"1,000.00"\nAda,417,A,{}\n', "875"),
    "odd spaces": ("Student,ID,Lab\xa03\xa0(5)\n\xa0\u3000Points\xa0 possible,,\u200b10\nAda,417\u200b,{}\n", "8.75"),
    "full-width digits": ("Student,ID,Lab 3 (5)\nPoints Possible,,１０．００\nAda,417,{}\n", "8.75"),
    "thirds": ("Student,ID,Section,Lab 3 (5)\nPoints Possible,,,3\nAda,417,A,{}\n", "2.63"),
    "no maximum": ("Student,ID,Section,Lab 3 (5),Lab 3b (6)\rAda,417,A,{},", "87.5"),
    "a title and empty rows": ("sep=;\r\nGrades;;\r\n;;\r\nusername;lab  3;x\r\n\r\n 00417 ;{}; y \r\n;;\r\n", "87.5"),
    "Blackboard without its quotes": ("Username,Lab 3 [Total Pts: 10 Score] |48\r\n417,{}\r\n", "8.75"),
    "Brightspace with a symbol too": (
        "Username,Lab 3 Scheme Symbol,Lab 3 Points Grade,End-of-Line Indicator\n#417,,{},#\n",
        "87.5",
    ),
    "Moodle's gradebook": ("First name,Last name,ID number,Assignment: Lab 3 (Real)\nAda,Quill,417,{}\n", "87.5"),
    "columns in another order": ("Lab 3 (5),Section,ID,Student\n10,,,Points Possible\n{},A,417,Ada\n", "8.75"),
    "capitals": ("USERNAME,LAB 3 POINTS GRADE <NUMERIC MAXPOINTS:10>\n#417,{}\n", "8.75"),
    "Moodle in German": (GERMAN, "8,75"),
}


@pytest.mark.parametrize(("text", "mark"), SAVED.values(), ids=SAVED)
def test_other_ways_of_saving(export, text, mark):
    title = "Bewertung" if text is GERMAN else "Lab 3"
    assert export(text.format(""), [result("00417", "175/2")], title)[0] == text.format(mark)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1250", "mac-roman", "shift_jis"])
def test_every_encoding_is_kept(export, encoding):
    text = "id,name,Lab 3\n1,Zoë Łuk ť 山田,{}\n"
    assert export(text.format("").encode(encoding, "ignore"), [result("1", 5)])[0] == text.format(5).encode(
        encoding, "ignore"
    )


def test_a_short_row_is_lengthened(export):
    assert export("id,a,Lab 3\n1\n2\n", [result("1", 5)])[0] == "id,a,Lab 3\n1,,5\n2\n"


def test_a_maximum_can_be_given(export):
    assert export("id,Lab 3\n1,\n", [result("1", 50)], out_of=Fraction(8))[0] == "id,Lab 3\n1,4\n"


def test_almost_full_marks_are_not_rounded_up_to_them(export):
    assert export("id,Lab 3\n1,\n", [result("1", "99.9")], out_of=Fraction(1))[0] == "id,Lab 3\n1,0.99\n"


def test_the_unmatched_of_both_sides_are_reported(export):
    # The stranger's Canvas id is Bo's student number, and he has Di's name.
    grades = [result("4101", 10, "quillada"), result("418", 20, "mossdi")]
    written, remarks = export(gradebook("canvas"), grades)
    assert written == gradebook("canvas", ("5", "", "", ""))
    assert "not in the gradebook: mossdi (418): 20 points" in remarks
    assert all(person.last in remarks for person in (BO, CY, DI))


def test_an_alias_that_is_another_students_id_does_not_mislead(export):
    text = "Student,ID,Section,Lab 3 (5)\nAda Quill,4101,A,{}\nCy Reyes,4103,A,{}\n"
    grades = [result("4101", 1, "Ada Quill", ("00417",)), result("4103", 3, "Cy Reyes", ("4101",))]
    assert export(text.format("", ""), grades)[0] == text.format(1, 3)


def test_a_login_outranks_a_number_that_happens_to_fit(export):
    written, _ = export(gradebook("brightspace"), [result(CY.sid, 10, aliases=(ADA.login,))])
    assert written == gradebook("brightspace", ("5", "", "", ""))


def test_work_under_another_id_outranks_a_missing_row(export):
    grades = [result(ADA.login, Status.MISSING), result("51877", 10, aliases=(ADA.login,))]
    assert export(gradebook("brightspace"), grades, missing_zero=True)[0] == gradebook("brightspace", ("5", "", "", ""))


TRANSLATED = (
    "識別碼,全名,狀態,成績,最高成績,可以修改,最後修改（學生）,最後修改（老師）\n"
    "參與者1,Ada,草稿（尚未繳交）,{},50.00,{yes},-,-\n"
    "參與者2,Bo,已繳交 - 遲交 (2),{},50.00,{no},-,-\n"
    "參與者3,Cy,已繳交,,,{yes},-,-\n"
)


@pytest.mark.parametrize(("yes", "no", "heading"), [("是", "否", "Locked"), ("Ndiyo", "Hapana", "Perhaps locked")])
@pytest.mark.parametrize("title", ["Grade", "成績"])
def test_a_translated_worksheet_is_filled_with_its_locks_and_drafts_noted(export, yes, no, heading, title):
    written, remarks = export(TRANSLATED.format("", "", yes=yes, no=no), [result("1", 80), result("2", 60)], title)
    assert written == TRANSLATED.format(40, 30, yes=yes, no=no)
    draft, lock, _ = remarks.splitlines()
    assert draft == "Written, but only a draft in Moodle: 1: 草稿（尚未繳交）"
    assert lock.startswith(heading) and lock.endswith(": 2")


def test_a_locked_moodle_grade_is_reported(export):
    assert "Locked" in export(gradebook_text("moodle").replace("Yes", "No"), results("moodle", 5), "Grade")[1]


CANVAS = "Student,ID,Section,{}\nPoints Possible,,,{}\nAda,1,A,\n"
REFUSED = {
    "no such column": (CANVAS.format("Lab 4 (5)", 10), "no grade column 'Lab 3'.*'Lab 4'"),
    "two columns": (CANVAS.format("Lab 3 (5),Lab 3 (6)", 10), "more than one column"),
    "two maxima": (CANVAS.format("Lab 3 (5)", "10\nPoints Possible,,,20"), "different maxima: 10, 20"),
    "a workbook": (workbook([["id", "Lab 3"], [1]]), "is a workbook, which cannot be filled"),
    "read only": (CANVAS.format("Lab 3", "(read only)"), "does not take points"),
    "one or a thousand": (CANVAS.format("Lab 3 (5)", '"1,000"'), "two ways"),
    "a total": ("Username,Lab 3 [Total Pts: up to 30 Score] |4\n1,\n", "calculated"),
    "letters": ("Username,Lab 3 [Total Pts: 30 Letter] |4\n1,\n", "Score"),
    "symbols": ("OrgDefinedId,Lab 3 Grade Symbol\n#1,\n", "does not take points"),
    "a worksheet's title": (gradebook_text("moodle"), "one grade column is 'Grade'"),
    "a row twice": ("id,Lab 3\n1,\n1,\n", "(?s)ambiguous.*line 2.*line 3"),
    "two with the name": ("username,name,Lab 3\nq1,Ada Quill,\nq2,Ada Quill,\n", "ambiguous"),
    "two results for a row": ("id,login,Lab 3\n1,bo,\n", "ambiguous"),
    "another course": ("id,Lab 3\n9,\n", "no row matches"),
}


@pytest.mark.parametrize(("text", "cause"), REFUSED.values(), ids=REFUSED)
def test_what_is_refused(export, text, cause):
    with pytest.raises(InputError, match=cause):
        export(text, [result("1", 5, "Ada Quill"), result("bo", 6)])


def test_an_id_column_cannot_be_filled(export):
    with pytest.raises(InputError, match="no grade column 'ID'"):
        export(gradebook("canvas"), results("canvas", 5), "ID")


def test_a_student_who_waits_for_a_mark_gets_no_zero(export):
    book = gradebook("canvas")
    written, remarks = export(book, results("canvas", Status.WAITING), missing_zero=True)
    assert written == book and "Not marked yet" in remarks


def commented(student, text):
    return replace(student, marking=Marking(comments=(comment(text=text),)))


def test_comments_go_into_the_column_that_is_named(export):
    book = "ID,Name,Lab 3,Other,Notes\na,Ada\nb,Bo,1,2,Old\nc,Cy,,,Kept\n"
    grades = [commented(result("a", 70), 'Say "why",\nplease'), commented(result("b", 80), "a<b"), result("c", 90)]
    written, remarks = export(book, grades, comments="notes")
    assert written.splitlines()[1:] == [
        'a,Ada,70,,"On the whole work: Say ""why"", please"',
        "b,Bo,80,2,On the whole work: a<b",
        "c,Cy,90,,Kept",
    ]
    assert "An earlier comment was replaced: b: Old" in remarks
    assert "comments that were left out" in export(book, grades)[1]
    with pytest.raises(InputError, match="no one column 'Lab 3' for comments"):
        export(book, grades, comments="Lab 3")
    with pytest.raises(InputError, match="cannot hold the '→'"):
        export(book.replace("Ada", "Zoë").encode("cp1252"), [commented(result("a", 70), "→")], comments="Notes")


def test_a_comment_stays_text_in_moodle(export):
    grades = [commented(results("moodle", 70)[0], "<b>")]
    assert "work: &lt;b&gt;" in export(gradebook("moodle"), grades, "Grade", comments="Feedback comments")[0].decode()
