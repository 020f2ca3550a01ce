import csv
import io
import sys

import pytest
from helpers.sample_results import BANNED, HOSTILE, RUBRIC, adjustment, checked, details, scored

from harness.records import Failure
from harness.reports.gradebooks.grades_csv import grades_csv
from harness.reports.terminal import class_grades
from harness.reports.terminal.failure import print_failure
from harness.reports.terminal.one_grade import print_result
from harness.reports.terminal.printer import Terminal
from harness.results.details import SuiteDetails
from harness.results.model import Cause, Hold


def test_students_text_cannot_drive_the_terminal_or_forge_a_line(capsys):
    text = f"{HOSTILE}\nTotal: 100 / 100"
    parts = {**details(), "public": SuiteDetails(tests=(checked(text, False),), notes=(text,))}
    graded = scored(student=text, name=text, notes=(text,), parts=parts)
    held = scored(student=text, parts={}, hold=Hold(cause=Cause.INTAKE, reason=text))
    terminal = Terminal()
    for result in (graded, held):
        print_result(terminal, result, RUBRIC)
    class_grades.print_grades(terminal, [graded, held])
    class_grades.print_attention(terminal, [graded, held])
    class_grades.print_leftovers(terminal, [text], [text])
    out = capsys.readouterr().out
    assert out.replace("\n", "").isprintable()
    assert "\\x1b[2J" in out and "[bold]x[/nope] :smile:" in out
    assert "\nTotal: 100" not in out


def test_a_grade_is_explained_in_full(capsys):
    print_result(Terminal(), scored(adjustment("add", 2), parts={**details(), "style": BANNED}), RUBRIC)
    out = " ".join(capsys.readouterr().out.split())
    for expected in [
        "ada: 39 / 100",
        "Secret tests: 5 / 15 1 of 3 tests passed.",
        "FAILED test_SECRET: SECRET title (cost: 5 points)",
        "call: SECRET call expected: SECRET expected actual: SECRET actual",
        "sums.py, line 3: sorted is banned.",
        "Your tests were scored.",
        "BUGS_function: caught 1 of 2 bugs, for 5 / 10 points (cost: 5 points) missed: BUGS hint",
        "45 Sum of the parts -8 Penalty for a banned construct +2 Bonus: appeal",
    ]:
        assert expected in out


def test_long_text_is_cut_but_the_last_call_is_kept(capsys):
    failure = Failure(call="\n".join(f"step({n})" for n in range(500)), output="spam\n" * 10_000)
    print_failure(Terminal(), failure)
    out = capsys.readouterr().out
    assert "step(499)" in out and out.count("left out") == 2 and out.count("\n") < 90


def test_on_a_narrow_screen_nothing_overflows_and_no_number_is_cut(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TTY_COMPATIBLE", "0")  # No colours.
    result = scored(adjustment("add", "0.25"), name="Wolfeschlegelsteinhausen " * 3, notes=("word " * 40,))
    class_grades.print_grades(Terminal(), [result])
    print_result(Terminal(), result, RUBRIC)
    lines = capsys.readouterr().out.splitlines()
    assert max(map(len, lines)) <= 80
    assert lines[2].split()[-7:] == ["10", "25", "5", "5", "5", "+0.25", "50.25"]


def rows(results, **dialect):
    return list(csv.reader(io.StringIO(grades_csv(results).decode(), newline=""), **dialect))


def test_only_graded_rows_have_points():
    held = scored(student="bo", parts={"style": BANNED}, hold=Hold(cause=Cause.GRADING, reason="Out of time."))
    missing = scored(student="cy", parts={}, submitted=False)
    excused = scored(adjustment("excuse", student="di"), student="di")
    assert [",".join(row[:9]) for row in rows([scored(name="Ada"), held, missing, excused])] == [
        "student,name,status,public,release,secret,style,student_tests,total",
        "ada,Ada,graded,10,25,5,5,5,50",
        "bo,,held,,,,,,",
        "cy,,missing,,,,,,",
        "di,,excused,,,,,,",
    ]


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1", "@A1", " =1", "\t=1", "\r=1", "a\n=1", "a;=1", 'a;"=1', "\uff1d1"]
)
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_no_cell_is_a_formula(text, delimiter):
    table = rows(
        [scored(student=text, name=text, parts={}, hold=Hold(cause=Cause.INTAKE, reason=text))], delimiter=delimiter
    )
    assert len(table) == 2
    assert not [cell for cell in table[1] if cell.strip().startswith(tuple("=+-@\uff1d"))]
