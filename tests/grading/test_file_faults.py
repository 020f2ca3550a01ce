"""Untouched starters, files that do not parse and zeros for lateness, which all need the instructor's attention."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from helpers.sample_results import DEADLINE, adjustment, scored
from helpers.support import write_tree
from helpers.tiny_course import ASSIGNMENT, RIGHT, TYPO, TinyCourse

from harness.assignment.find import load_assignment
from harness.grading.file_faults import FileInspector
from harness.results.model import Concern

STARTER = 'def double(number):\n    """Twice the number."""\n    if number:\n        number += 1\n        return 0\n'
ERRORS = "class Odd(Exception):\n    pass\n"


@pytest.fixture(scope="module")
def inspector(tmp_path_factory):
    rubric = ASSIGNMENT["rubric.yaml"].replace("[twice.py]", "[twice.py, errors.py]")
    more = {"rubric.yaml": rubric, "starter/twice.py": STARTER, "reference/errors.py": ERRORS}
    return FileInspector(load_assignment(write_tree(tmp_path_factory.mktemp("course"), ASSIGNMENT | more)))


@pytest.mark.parametrize(
    ("code", "is_untouched"),
    [
        (STARTER, True),
        (f'"""By Ada."""\n# Sorry!\n{STARTER.replace("    ", "  ").replace("Twice", "2x")}', True),
        (STARTER.replace("0", "False"), False),
        (STARTER.replace("        return", "    return"), False),
        (STARTER.replace("        return", "    else:\n        return"), False),
        (RIGHT, False),
        ("", False),
    ],
)
def test_a_file_is_untouched_if_it_has_the_starters_syntax_tree(inspector, code, is_untouched):
    faults = inspector.inspect({"twice.py": code.encode(), "errors.py": ERRORS.encode()})
    assert faults.untouched == (("twice.py",) if is_untouched else ())  # errors.py had nothing to write.
    assert faults.parse_errors == ()


def test_only_the_parsers_refusal_of_a_python_file_is_a_parse_error(inspector):
    files = {"twice.py": f"\n{TYPO}", "helper.py": "a\0", "words.txt": "(", "long.py": "x = 1" + " + 1" * 100_000}
    faults = inspector.inspect({name: text.encode() for name, text in files.items()})
    assert [(error.file, error.line) for error in faults.parse_errors] == [("helper.py", 1), ("twice.py", 2)]


@pytest.mark.parametrize(
    ("days", "adjustments", "is_flagged"),
    [(3, [], False), (4, [], True), (4, [adjustment("extend", 1)], False), (4, [adjustment("set", 9, "total")], False)],
)
def test_a_zero_by_the_late_rule_is_flagged_until_it_is_dealt_with(days, adjustments, is_flagged):
    result = scored(*adjustments, submitted_at=DEADLINE.due + timedelta(days=days))
    assert [flag.concern for flag in result.flags] == ([Concern.LATE_ZERO] if is_flagged else [])


def test_the_class_report_and_the_summary_list_them_by_id_without_a_style_part(tmp_path):
    course = TinyCourse(tmp_path).start(s1=RIGHT, s2=STARTER, s3=TYPO, s4=RIGHT)
    course.extend_rubric("deadline: {due: 2027-03-01 12:00, timezone: UTC, max_days: 0}")
    roster = "ID,Name,Submitted at\ns1,Ann Lee,\ns2,Bo Neil,\ns3,Cy Reed,\ns4,Di Stone,2027-03-02 09:00\n"
    write_tree(tmp_path, {"starter/twice.py": STARTER, "roster.csv": roster})
    out = course.run("grade", "class", "--roster", "roster.csv")
    assert "s2 (Bo Neil): Still the starter" in out
    assert "s3 (Cy Reed): twice.py, line 1: Python cannot read this file: expected ':'" in out
    assert "s4 (Di Stone): The late rule takes all the points. Late work earns nothing." in out
    page = BeautifulSoup((course.results / "index.html").read_bytes(), "html.parser")
    assert [(entry.span.text, entry.li.text) for entry in page.select("#attention .entry")] == [
        ("does not parse", "Cy Reed s3"),
        ("untouched starter", "Bo Neil s2"),
        ("zero for lateness", "Di Stone s4"),
    ]

    write_tree(tmp_path, {"starter/twice.py": "def double(number):\n    pass\n"})
    out = course.run("grade")
    assert "Still the starter" not in out and "cannot read this file" in out
