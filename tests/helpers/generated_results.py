"""Seeded rubrics and results with awkward arithmetic: weights, dropped tests, bans, lateness and adjustments."""

import random
from dataclasses import replace
from datetime import timedelta
from fractions import Fraction

from harness.assignment.model import SUITES, Rubric, StudentTestsRule, StyleRule, SuiteRule, View
from harness.records import Failure, Verdict
from harness.results.details import (
    BugOutcome,
    CheckedTest,
    Finding,
    FunctionBugs,
    ScoringRule,
    StudentTestsDetails,
    StyleDetails,
    StyleLoss,
    SuiteDetails,
)
from harness.results.model import Result
from harness.results.scores import score
from helpers.sample_results import DEADLINE, adjustment


def generated_result(seed, by_hand=True):
    """A result and its rubric. Unless `by_hand`, it has every part and no adjustments, as on Gradescope."""
    dice = random.Random(seed)
    rubric = _rubric(dice)
    details = {name: _suite(dice) for name in SUITES} | {"style": _style(dice), "student_tests": _own_tests(dice)}
    adjustments = _adjustments(dice) if by_hand else ()
    if by_hand and dice.random() < 0.15:
        del details[dice.choice(list(details))]
    submitted_at = DEADLINE.due + timedelta(hours=dice.choice([-5, -5, 1, 30, 60, 200]))
    return score(Result(student="ada", submitted_at=submitted_at), details, rubric, adjustments), rubric


def _rubric(dice):
    def worth():
        return Fraction(dice.choice(["10", "10", "7", "20", "12.5", "0.1", "3.333", "0"]))

    return Rubric(
        name="Sums",
        provided=(),
        submitted=("a.py", "b.py", "c.py"),
        suites=tuple(SuiteRule(name, worth()) for name in SUITES),
        style=StyleRule(worth(), banned_penalty=Fraction(dice.choice([0, 5]))),
        student_tests=StudentTestsRule(worth(), hints=dice.choice(list(View))),
        deadline=replace(DEADLINE, percent_per_day=Fraction(dice.choice(["10", "7.5", "40"]))),
    )


def _suite(dice):
    weights = dice.choice([["1"], ["1"], ["1", "1", "2", "1/3", "0"], ["1", "5000"], ["0"]])
    failing = dice.choice([0, 0.3, 0.8, 1])
    tests = []
    for number in range(dice.choice([1, 3, 7, 13])):
        test = {"id": f"test_a.py::test_{number}", "weight": dice.choice(weights), "verdict": Verdict.PASSED}
        if dice.random() < failing:
            test |= {"verdict": Verdict.FAILED, "failure": Failure(actual=dice.choice("12"))}
        tests.append(CheckedTest(**test))
    return SuiteDetails(tests=tuple(tests))


def _style(dice):
    if dice.random() < 0.2:
        finding = Finding(file="a.py", line=1, rule="banned", message="No.", banned=True)
        return StyleDetails(share="0", findings=(finding,), losses=(StyleLoss(file="", rule="banned", share="1"),))
    faults = [(file, rule) for file in ("a.py", "b.py", "c.py") for rule in ("names", "lint") if dice.random() < 0.4]
    shares = [Fraction(dice.choice([10, 15, 40]), 300) for _ in faults]
    findings = tuple(Finding(file=file, line=1, rule=rule, message="No.") for file, rule in faults)
    losses = [StyleLoss(file=f, rule=rule, share=str(share)) for (f, rule), share in zip(faults, shares, strict=True)]
    is_old = dice.random() < 0.3
    return StyleDetails(share=str(1 - sum(shares)), findings=findings, losses=() if is_old else tuple(losses))


def _own_tests(dice):
    if dice.random() < 0.2:
        return StudentTestsDetails(rule=dice.choice(list(ScoringRule)[1:]), explanation="Nothing is earned.")
    weights = dice.choice([[0], [1, 40, 100]])

    def bug(catching):
        is_caught = dice.random() < catching
        return BugOutcome(id="b", hint="h", written=dice.random() < 0.3, caught=is_caught, weight=dice.choice(weights))

    functions = []
    for number in range(dice.choice([1, 3, 6, 11])):
        catching = dice.choice([0, 0.6, 1])
        bugs = tuple(bug(catching) for _ in range(dice.choice([0, 1, 3, 7])))
        functions.append(FunctionBugs(function=f"f{number}", bugs=bugs))
    return StudentTestsDetails(rule=ScoringRule.SCORED, explanation="Scored.", test_count=4, functions=tuple(functions))


def _adjustments(dice):
    choices = [
        adjustment("add", "2.5"),
        adjustment("add", "-0.125"),
        adjustment("add", -30),
        adjustment("extend", 1),
        adjustment("set", "0.055", "secret"),
        adjustment("set", "0.1", "style"),
        adjustment("set", 0, "student_tests"),
        adjustment("set", "7.777", "total"),
    ]
    return dice.sample(choices, dice.choice([0, 0, 1, 2, 4]))
