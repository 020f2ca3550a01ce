"""`harness release`, run for real on a tiny assignment."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers.student_side import GOSSIP, RIGHT, WRONG, hours, leaked, tiny_assignment
from helpers.support import harness, write_tree


@pytest.fixture
def course(tmp_path):
    return tiny_assignment(tmp_path)


def release(course, code, at=None, status=0, folder="work"):
    write_tree(course / folder, code if isinstance(code, dict) else {"twice.py": code})
    done = harness("release", folder, "--student", "ada", "--at", at or hours(0), cwd=course, status=status)
    return done.stdout.partition("\n")[2] + done.stderr  # The first line holds a path, which may hold anything.


def spent(course):
    path = course / "results/tokens/ada.json"
    return len(json.loads(path.read_bytes())["spends"]) if path.exists() else 0


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_a_token_names_two_tests_and_passes_on_nothing_that_the_code_saw(course):
    text = release(course, GOSSIP)
    assert "1 of 4 passed.\nThe first to fail:\n  test_first\n  test_second\n" in text
    assert leaked(text) == []
    assert "1 of 4 passed" in release(course, GOSSIP.replace("\n", "\r\n"), hours(1))
    assert spent(course) == 1


@pytest.mark.slow
def test_dropping_a_test_refreshes_the_answer_for_free(course):
    release(course, GOSSIP)
    edit(course / "rubric.yaml", "{points: 50}", "{points: 50, weights: {test_first: 0}}")
    assert "1 of 3 passed.\nFailing:\n  test_second\n  test_third\n" in release(course, GOSSIP)
    assert spent(course) == 1


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"twice.py": WRONG}, "  test_three\n"),
        ({"a/twice.py": RIGHT, "b/twice.py": WRONG}, "more than one candidate"),
        ({"essay.pdf": "words"}, "twice.py is missing"),
    ],
)
def test_a_declined_request_says_why_and_costs_nothing(course, files, why):
    text = release(course, files, status=1)
    assert why in text and "No token was spent" in text
    assert spent(course) == 0


def test_a_broken_suite_costs_nothing_and_only_the_instructor_learns_the_cause(course):
    edit(course / "release_tests/test_depth.py", "14006", "1")
    text = release(course, RIGHT, status=3)
    assert "No token was spent" in text and leaked(text.partition("The instructor")[0]) == []
    assert "test_third" in (course / "results/tokens/ada.log").read_text("utf-8")
    assert spent(course) == 0


@pytest.mark.slow
def test_a_submission_that_uses_up_its_time_costs_nothing(tmp_path):
    course = tiny_assignment(tmp_path, "limits: {submission_seconds: 1, call_seconds: 3}\n")
    text = release(course, RIGHT.replace("    return", "    while number > 100:\n        pass\n    return"), status=1)
    assert "took so long" in text and leaked(text) == []
    assert spent(course) == 0


@pytest.mark.slow
def test_simultaneous_calls_spend_no_more_than_there_is(tmp_path):
    course = tiny_assignment(tmp_path, "tokens: {count: 2}\n")
    with ThreadPoolExecutor(4) as pool:
        texts = list(pool.map(lambda n: release(course, f"{RIGHT}# {n}\n", status=None, folder=f"w{n}"), range(4)))
    assert sum("One token was spent" in text for text in texts) == spent(course) == 2
    assert sum("all your tokens are in use" in text for text in texts) == 2


def test_a_time_without_a_zone_is_on_the_clocks_of_the_course(tmp_path):
    course = tiny_assignment(tmp_path, "deadline: {due: 2027-03-09 23:59, timezone: Asia/Tokyo}\n")
    assert "returns at 2027-03-02 09:30 JST" in release(course, RIGHT, "2027-03-01 09:30")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["reference", "--student", "ada", "--at", "soon"], "'soon' is not a date"),
        (["reference", "--student", " "], "the id is empty"),
        (["nowhere", "--student", "ada"], "no such file"),
    ],
)
def test_bad_usage_names_the_cause_and_writes_nothing(course, words, cause):
    assert cause in harness("release", *words, cwd=course, status=2).stderr
    assert not (course / "results").exists()
