"""No-break and full-width spaces: ordinary in prose, and spelled out where they may be the fault."""

import pytest
from helpers.page_fixtures import RUBRIC, checked, graded
from msgspec.structs import replace

from harness.assignment.model import View
from harness.records import Failure
from harness.reports.gradebooks.grades_csv import grades_csv
from harness.reports.pages.student_page import feedback_page
from harness.reports.terminal.failure import print_failure
from harness.reports.terminal.printer import printed
from harness.results.details import SuiteDetails
from harness.results.student_ids import find_student
from harness.text import without_invisible

FAILURE = Failure(message="Not equal.", output="5\xa0kg")


@pytest.mark.parametrize("name", ["森\u3000花子", "Zoë\xa0Li", "Noé\u202fRoy"])
def test_a_name_keeps_its_spaces_and_is_found_with_plain_ones(name):
    result = replace(graded("a"), name=name)
    assert name in grades_csv([result]).decode()
    assert name in feedback_page(result, {}, RUBRIC, View.ALL).decode()
    assert name in printed(lambda terminal: terminal.say(name))
    assert find_student(" ".join(name.split()), [result]) is result


def test_they_are_spelled_out_in_code_and_output():
    result = graded("a", details={"public": SuiteDetails(tests=(checked("test_unit", FAILURE),))})
    page = feedback_page(result, {"stack.py": "pass\u3000\n".encode()}, RUBRIC, View.ALL).decode()
    assert r"5\xa0kg" in page and r"\u3000" in page
    assert r"5\xa0kg" in printed(lambda terminal: print_failure(terminal, FAILURE))


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("\ufeff\u202aa\xadq\u200d7\u202c \u200b", "aq7"),
        ("علی\u200cرضا", "علی\u200cرضا"),
    ],
)
def test_what_cannot_be_seen_is_removed_but_for_a_scripts_own_joiners(text, seen):
    assert without_invisible(text) == seen
