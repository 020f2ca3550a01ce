"""How much each bug counts."""

import pytest

from harness.authoring.bugs.weights import Evidence, weights
from harness.parts.student_tests.bug_set import Bug, Edit, LearnedCode


def mutant(name, function="f", hint=None):
    return Bug(name, "work.py", function, hint or name, edit=Edit(1, 1, name))


def learned(name, function="f"):
    return Bug(name, "work.py", function, name, learned=LearnedCode((), ()))


def weighed(evidence):
    return {bug.id: weight for bug, weight in weights(evidence, 3).items()}


def test_a_bug_that_any_smoke_test_catches_earns_little():
    weight = weighed({mutant("rare"): Evidence(share=0.02), mutant("common"): Evidence(share=0.9)})
    assert weight["rare"] > 4 * weight["common"] > 0


def test_bugs_with_one_hint_share_one_weight():
    bugs = [mutant("a", hint="same"), mutant("b", hint="same"), mutant("c")]
    weight = weighed(dict.fromkeys(bugs, Evidence(share=0.1)))
    assert weight["a"] + weight["b"] == weight["c"]


def test_a_function_in_which_more_can_go_wrong_is_worth_more():
    evidence = {mutant(f"delete {number}", "delete"): Evidence(share=0.1) for number in range(5)}
    weight = weighed(evidence | {mutant("len", "__len__"): Evidence(share=0.1)})
    assert weight["len"] == pytest.approx(sum(weight.values()) / 6, abs=1)


def test_a_learned_bug_counts_more_the_more_students_had_it():
    weight = weighed({learned("many"): Evidence(0.1, students=16), learned("one"): Evidence(0.1, students=1)})
    assert weight["many"] == 4 * weight["one"]


def test_a_written_bug_weighs_as_a_rare_mutant_until_scoring_multiplies_it():
    weight = weighed({Bug("written", "work.py", "f", "Try."): Evidence(), mutant("rare"): Evidence(share=0)})
    assert weight["written"] == weight["rare"]
