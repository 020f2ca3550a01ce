"""The mistakes that the class report lists, and their titles."""

from helpers.page_fixtures import checked, graded, suite

from harness.records import Failure
from harness.reports.pages import class_summary
from harness.reports.pages.common_mistakes import common_mistakes
from harness.results.details import SuiteDetails


def students_of(mistake):
    return [result.student for result in mistake.students]


def failing(student, *tests, **hidden):
    suites = {"public": tests, **hidden}
    return graded(student, details={name: SuiteDetails(tests=tuple(tests)) for name, tests in suites.items()})


def test_the_same_wrong_answer_is_one_mistake_and_another_answer_is_another():
    answers = {"a": "None", "b": "3", "c": "None", "d": "3", "e": "3", "f": "4"}
    results = [graded(name, details={"public": suite("public", {0}, actual)}) for name, actual in answers.items()]
    mistakes = common_mistakes(results, limit=10)
    assert [(m.example.failure.actual, students_of(m)) for m in mistakes] == [
        ("3", ["b", "d", "e"]),
        ("None", ["a", "c"]),
    ]
    assert len(common_mistakes(results, limit=1)) == 1


def test_line_numbers_addresses_and_prints_do_not_split_a_mistake():
    def failure(n):
        return Failure(message=f"line {n}: oops", actual=f"<Node at 0x7f{n}>", where=f"s.py, line {n}", output=str(n))

    results = [failing(str(n), checked("test_top", failure(n))) for n in (1, 2)]
    assert [students_of(mistake) for mistake in common_mistakes(results, 10)] == [["1", "2"]]


def test_one_mistake_that_fails_several_tests_is_listed_once():
    results = [graded(name, details={"release": suite("release", {0, 1, 3})}) for name in "ab"]
    [mistake] = common_mistakes(results, limit=1)
    assert [test.name[-1] for test in (mistake.example, *mistake.also)] == ["0", "1", "3"]


def test_a_dropped_test_is_no_mistake():
    results = [failing(name, checked("test_bad", Failure(actual="1"), weight="0")) for name in "ab"]
    assert common_mistakes(results, 10) == []
    assert class_summary.pass_rates(results)["public"][0].dropped


def wrong(name, call, actual="False"):
    return checked(name, Failure(call=call, expected="True", actual=actual))


def titles(results):
    return [(mistake.part, mistake.example.name) for mistake in common_mistakes(results, 10)]


def test_a_mistake_is_titled_by_the_test_that_is_named_after_the_function():
    tests = (wrong("test_worked_example", "has_two_pair(1)"), wrong("test_two_pair_of_aces", "has_two_pair(2)"))
    [mistake] = common_mistakes([failing(name, *tests) for name in "ab"], 10)
    assert [test.name for test in (mistake.example, *mistake.also)] == ["test_two_pair_of_aces", "test_worked_example"]


def test_a_test_that_only_trips_over_the_mistake_does_not_title_it():
    """Both stop at the same call only in the test of something else."""
    secret = [wrong("test_straight_leaves_the_hand_alone", "has_straight(9)")]
    results = [
        failing(name, release=[wrong("test_each_straight", f"has_straight({hand})")], secret=secret)
        for hand, name in enumerate("ab")
    ]
    [mistake] = common_mistakes(results, 10)
    assert (mistake.part, mistake.example.failure.call) == ("release", "has_straight(0)")
    assert [test.name for test in mistake.also] == ["test_straight_leaves_the_hand_alone"]


def test_a_test_that_many_others_fail_too_does_not_title_it():
    results = [failing(name, wrong("test_long_game", "top()"), wrong("test_empty", "top()")) for name in "ab"]
    results += [failing(name, wrong("test_long_game", "size()", actual=name)) for name in "cde"]
    assert titles(results) == [("public", "test_empty")]


def test_a_test_that_only_one_of_the_students_fails_does_not_title_it():
    shared = wrong("test_example", "peek()")
    assert titles([failing("a", wrong("test_peek", "peek()"), shared), failing("b", shared)]) == [
        ("public", "test_example")
    ]
