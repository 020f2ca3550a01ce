"""Wacky Poker against the recorded behaviour of real students' solutions and tests, where that is at hand."""

import csv
import os
import random
import runpy
import statistics
import subprocess
import sys
from pathlib import Path

import pytest
from helpers.support import ROOT, harness, write_tree

from harness.assignment.find import load_assignment
from harness.parts.student_tests.bug_set import load_bug_set

RECORDS = os.environ.get("HARNESS_REAL_WORK")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not RECORDS, reason="HARNESS_REAL_WORK does not name a folder of recorded student work"),
]


def grades_of(folder):
    harness("grade", "class", "--assignment", ROOT, cwd=folder, timeout=1800)
    with (folder / "results/grades.csv").open(encoding="utf-8-sig", newline="") as stream:
        return {row["student"]: row for row in csv.DictReader(stream)}


def test_the_recorded_class(tmp_path):
    command = [sys.executable, "-B", Path(RECORDS, "make_class.py"), ROOT / "reference", tmp_path / "class"]
    exposed = dict(line.split() for line in subprocess.check_output(command, text=True).splitlines())
    grades = grades_of(tmp_path)
    lost = {
        name: 85 - sum(float(row[part]) for part in ("public", "release", "secret")) for name, row in grades.items()
    }
    assert {name for name in lost if lost[name] == 0} == set(exposed)
    assert max(lost.values()) <= 12
    assert float(grades["t07"]["student_tests"]) == 0
    assert "test_case_6" in harness("show", "t07", cwd=tmp_path).stdout
    scores = {name: float(grades[name]["student_tests"]) for name in exposed if float(grades[name]["student_tests"])}
    correlation = statistics.correlation([float(exposed[name]) for name in scores], list(scores.values()))
    print(f"correlation {correlation:.3f} over {len(scores)} suites")
    assert correlation >= 0.85


def wrong_versions():
    """Each bug's function, with the name of the function that it stands for."""
    assignment = load_assignment(ROOT)
    written = runpy.run_path(str(ROOT / "reference/bugs.py"))
    for bug in load_bug_set(assignment, assignment.rubric.student_tests).bugs:
        names = {}
        if bug.edit:
            exec(bug.edit.applied_to((ROOT / "reference" / bug.file).read_text(encoding="utf-8")), names)
        yield bug.function, names[bug.function] if bug.edit else written[bug.id]


def barely_complete_suite(chance, bugs):
    """Random checks, each kept only if it catches a bug that none before it did."""
    import poker_hand_evaluator
    from card import Card

    checks, waiting = [], list(bugs)
    while waiting:
        name = waiting[0][0]
        start, kind = chance.randrange(13), chance.randrange(3)
        run = [(start + 2 * step) % 13 + 1 for step in range(5)] if kind else chance.sample(range(1, 14), 5)
        run = chance.choice([run, run, [6, 8, 10, 12, 1], [*run[:4], chance.randint(1, 13)], [*range(3, 8)]])
        values = chance.sample(run, 5) if kind == 2 else chance.choices(run[: chance.randint(2, 5)], k=5)
        suits = chance.choices(chance.sample(range(4), chance.randint(1, 4)), k=5)
        cards = list(zip(values, suits, strict=True))
        hand = [Card(*card) for card in cards]
        expected = getattr(poker_hand_evaluator, name)(hand)
        left = [bug for bug in waiting if bug[0] != name or answer(bug[1], hand) == expected]
        if len(left) < len(waiting) and len(set(cards)) == 5:
            checks.append([{"function": name, "hand": cards, "expected": expected}])
            waiting = left
    return checks


def answer(function, hand):
    try:
        return bool(function(list(hand)))
    except Exception:
        return None


def test_suites_that_only_just_earn_ten_expose_nearly_every_real_fault(tmp_path):
    recorded = runpy.run_path(str(Path(RECORDS, "make_class.py")))
    faults, bugs = recorded["load_faults"](Path(RECORDS)), list(wrong_versions())
    suites = [barely_complete_suite(random.Random(seed), bugs) for seed in range(30)]
    for number, suite in enumerate(suites[:3]):
        files = load_assignment(ROOT).solution_files() | {"student_tests.py": recorded["as_pytest"](suite)}
        write_tree(tmp_path / "class" / f"s{number}", files)
    assert {float(row["student_tests"]) for row in grades_of(tmp_path).values()} == {10}
    shares = [recorded["share_exposed"](suite, faults) for suite in suites]
    size = statistics.mean(map(len, suites))
    print(f"{size:.0f} checks; share exposed: mean {statistics.mean(shares):.3f}, least {min(shares):.3f}")
    assert statistics.mean(shares) >= 0.95
