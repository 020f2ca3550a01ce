"""The rules of release tokens, which `release` and Gradescope share."""

from datetime import datetime, timedelta
from fractions import Fraction
from zoneinfo import ZoneInfo

import pytest
from helpers.student_side import NOON
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.assignment.model import TokenRule
from harness.errors import InputError
from harness.records import Failure, Verdict
from harness.results.details import CheckedTest, SuiteDetails
from harness.results.token_ledger import TokenLedger
from harness.results.tokens import (
    Spend,
    TokenAnswer,
    TokenRequest,
    answer_request,
    describe_tokens_left,
    next_return,
    reveal,
    tokens_left,
)

RULE = TokenRule()
HOUR = timedelta(hours=1)


def suite(*outcomes):
    """Each outcome is `+` or `-`, and then a weight if that is not 1."""
    return SuiteDetails(
        tests=tuple(
            CheckedTest(
                id=f"test_x.py::test_{number}",
                title="title",
                weight=outcome[1:] or "1",
                verdict=Verdict.PASSED if outcome[0] == "+" else Verdict.TIMED_OUT,
                failure=Failure(message="message", case="case"),
            )
            for number, outcome in enumerate(outcomes)
        )
    )


def ask(spends, at=NOON, files="a", version="v", rule=RULE, **suites):
    suites = {"public": suite("+"), "release": suite("+", "-")} | suites
    return answer_request(spends, TokenRequest(at, files, version), rule, suites.__getitem__)


def all_spent():
    spends = ()
    for number in range(3):
        spends = ask(spends, NOON + number * HOUR, files=str(number)).spends
    return spends


@pytest.mark.parametrize(("seconds", "left"), [(0, 2), (86399, 2), (86400, 3), (-1, 2), (-86400, 3)])
def test_a_token_is_away_for_exactly_its_window(seconds, left):
    assert tokens_left([Spend(at=NOON)], NOON + timedelta(seconds=seconds), RULE) == left


def test_a_window_is_real_hours_when_the_clocks_change():
    zone = ZoneInfo("America/New_York")
    spends = [Spend(at=datetime(2027, 3, 13, 12, tzinfo=zone))]
    assert tokens_left(spends, datetime(2027, 3, 14, 12, 30, tzinfo=zone), RULE) == 2
    assert "returns at 2027-03-14 13:00 EDT" in describe_tokens_left(
        spends, datetime(2027, 3, 14, 12, tzinfo=zone), RULE
    )


def test_with_more_spent_than_there_are_the_next_return_is_the_one_that_frees_a_token():
    spends = [Spend(at=NOON + number * HOUR) for number in range(5)]
    assert next_return(spends, NOON + 5 * HOUR, RULE) == NOON + 26 * HOUR
    assert next_return(spends, NOON + 28 * HOUR, RULE) is None


@pytest.mark.parametrize(
    ("outcomes", "most", "answer"),
    [
        ("+ - - -", 2, (1, 4, ("test_1", "test_2"))),
        ("-0 +0 +3 -1/2", 2, (1, 2, ("test_3",))),
        ("- -", 0, (0, 2, ())),
        ("+ +", 2, (2, 2, ())),
    ],
)
def test_a_token_reveals_a_count_and_the_first_names(outcomes, most, answer):
    found = reveal(suite(*outcomes.split()), TokenRule(reveal=most))
    assert found == TokenAnswer(passed=answer[0], total=answer[1], failing=answer[2])


def test_the_reply_says_no_more_than_the_answer():
    assert ask((), release=suite("-", "+", "-", "-")).text == (
        "Release tests: 1 of 4 passed.\nThe first to fail:\n  test_0\n  test_2\n"
        "These tests are hidden, so their details and what each costs are withheld.\nOne token was spent.\n"
        "You have 2 of 3 tokens left. The next one returns at 2027-03-02 12:00 UTC."
    )


def test_a_failing_public_test_declines_without_running_the_release_tests():
    found = ask((), public=suite("+", "-"), release=None)
    assert (found.answered, found.spends) == (False, ())
    assert "test_1" in found.text and "3 of 3 tokens" in found.text


def test_a_dropped_public_test_does_not_stand_in_the_way():
    assert ask((), public=suite("+", "-0")).answered


def test_without_tokens_nothing_is_run_and_the_student_is_told_when():
    found = ask(all_spent(), NOON + 23 * HOUR, public=None, release=None)
    assert (found.answered, found.spends) == (False, all_spent())
    assert "2027-03-02 12:00" in found.text
    assert "gives no release tokens" in ask((), rule=TokenRule(count=0)).text


@pytest.mark.parametrize("later", [3, 300])
def test_any_submission_that_was_paid_for_repeats_its_answer_for_free(later):
    found = ask(all_spent(), NOON + later * HOUR, files="0", public=None, release=None)
    assert (found.answered, found.spends) == (True, all_spent())
    assert "1 of 2 passed" in found.text


def test_a_changed_suite_gives_a_fresh_answer_for_free():
    found = ask(all_spent(), NOON + 3 * HOUR, files="0", version="w", release=suite("+", "+", "+"))
    assert "3 of 3 passed" in found.text and "have changed" in found.text
    assert [spend.at for spend in found.spends] == [spend.at for spend in all_spent()]
    assert "3 of 3 passed" in ask(found.spends, files="0", version="w", release=None).text


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(st.integers(0, 60), max_size=20), st.integers(1, 3), st.integers(1, 24))
def test_no_window_holds_too_many_tokens_in_whatever_order_requests_come(times, count, hours):
    rule, spends = TokenRule(count, Fraction(hours)), ()
    for number, time in enumerate(times):
        spends = ask(spends, NOON + time * HOUR, files=str(number), rule=rule).spends
    assert bool(spends) == bool(times)
    for first in spends:
        assert sum(first.at <= spend.at < first.at + rule.window for spend in spends) <= count


def test_each_id_has_its_own_ledger_inside_the_folder(tmp_path):
    students = ["ada", "Ada", "../ada", "con", "a/b", "x" * 300]
    for number, student in enumerate(students):
        with TokenLedger(tmp_path, student).locked():
            TokenLedger(tmp_path, student).save([Spend(at=NOON + number * HOUR)])
    assert len({path.name.lower() for path in tmp_path.glob("tokens/*.json")}) == len(students)
    for number, student in enumerate(students):
        with TokenLedger(tmp_path, f" {student}").locked() as spends:
            assert spends == (Spend(at=NOON + number * HOUR),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": 2}', "Upgrade"),
        ('{"format": 1, "stu', "damaged"),
        ('{"format": 1, "student": "ada", "spends": [{"at": "2027-03-01T12:00:00"}]}', "damaged"),
    ],
)
def test_a_ledger_that_cannot_be_read_is_refused_and_never_taken_for_an_empty_one(tmp_path, text, cause):
    (tmp_path / "tokens").mkdir()
    (tmp_path / "tokens/ada.json").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause), TokenLedger(tmp_path, "ada").locked():
        pass
