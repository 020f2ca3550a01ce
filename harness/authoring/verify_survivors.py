"""The step of `harness verify` that looks into the bugs which the suites do not catch."""

import difflib
from collections.abc import Iterator, Mapping

from harness.authoring.bugs.candidates import mutant_name
from harness.authoring.bugs.effects import SuiteTesters
from harness.authoring.bugs.selection import BugDecision
from harness.authoring.bugs.trials import BugTrials
from harness.authoring.verify_check import Check
from harness.calls.python_text import PythonWriter, scenario_text
from harness.parts.student_tests.bug_set import Bug
from harness.parts.student_tests.targets import Targets
from harness.probing.faults import Example
from harness.pytest_support.notebooks.script import place_in
from harness.results.wording import count
from harness.runner.events import Case
from harness.text import listed, shorten

_DIFF_HEADER_LINES = 3  # Those that start with ---, +++ and @@.
_LONGEST_ANSWER = 200


def check_survivors(
    targets: Targets, decisions: Mapping[Bug, BugDecision], trials: BugTrials, testers: SuiteTesters
) -> Iterator[Check]:
    """Try generated inputs on each survivor. One that none of them shows is set aside, and does not fail the check."""
    by_missing_test: dict[str, list[tuple[Bug, Example]]] = {}
    by_uncalled_function: dict[str, list[Bug]] = {}
    untried = []
    equivalent = []
    for bugs in _survivors(decisions):
        examples = ((bug, trials.missing_test(bug)) for bug in bugs)
        bug, example = next((pair for pair in examples if pair[1]), (bugs[0], None))
        if example:
            by_missing_test.setdefault(scenario_text(example.probe.steps), []).append((bug, example))
        elif bug.is_written:
            untried.append(bug)
        elif all(trials.topics(one) for one in bugs):
            equivalent.append(bug)
        elif not testers.reference_calls.is_called(bug.file, bug.function):
            by_uncalled_function.setdefault(targets.function_label(bug), []).append(bug)
        else:
            untried.append(bug)

    lines = []
    for function, bugs in by_uncalled_function.items():
        lines += [f"No test calls {function}, which has {count(len(bugs), 'mutant')}:"]
        lines += [f"  {', '.join(map(mutant_name, bugs))}", ""]
    for found in by_missing_test.values():
        lines += _describe_missing_test(targets, found)
    for bug in untried:
        lines += describe_bug(targets, bug)
    missed = [bug for found in by_missing_test.values() for bug, _ in found]
    missed += [bug for bugs in by_uncalled_function.values() for bug in bugs]
    missed += untried

    if missed:
        summary = f"No test outside a `together` file catches {len(missed)} of the bugs:"
        yield Check(False, summary, (*lines, *_note_on_left_out(testers.left_out()), *_advice(missed)))
    elif equivalent:
        yield Check(True, "The suites catch every bug that an input was found to show.")
    else:
        yield Check(True, "The suites catch every bug.")
    if equivalent:
        summary = f"Set aside as probably equivalent, since no input was found to show them: {_mutants(equivalent)}."
        yield Check(True, summary, tuple(line for bug in equivalent for line in describe_bug(targets, bug)))


def _note_on_left_out(cases: list[str]) -> list[str]:
    if not cases:
        return []
    functions = dict.fromkeys(Case(case).function for case in cases)
    return [
        "These tests are left out here. They do what a student's test cannot, such as run a script or patch a library:",
        *(f"  {function}" for function in functions),
        "",
    ]


def describe_bug(targets: Targets, bug: Bug) -> list[str]:
    """Lines that show an instructor a bug: a mutant's diff, or any other's hint. The last is empty."""
    name = mutant_name(bug)
    if bug.is_written:
        return [f"{name} (written): {bug.hint}", ""]
    if bug.edit is None:
        return [f"{name}: {bug.hint}", ""]
    source = targets.source_text(bug.file)
    mutated = bug.edit.applied_to(source)
    diff = difflib.unified_diff(source.split("\n"), mutated.split("\n"), n=0, lineterm="")
    changes = [f"  {line}" for line in list(diff)[_DIFF_HEADER_LINES:]]
    place = place_in(source.split("\n"), bug.edit.line)
    return [f"{name} ({place.in_file(bug.file)}):", *changes, ""]


def _survivors(decisions: Mapping[Bug, BugDecision]) -> list[list[Bug]]:
    """Each survivor, once for each function that owns it.

    If a helper's mutant changes nothing for one of its callers but shows through another, the suites have no gap.
    """
    by_name: dict[tuple[str, str], list[Bug]] = {}
    for bug in decisions:
        by_name.setdefault((bug.file, mutant_name(bug)), []).append(bug)
    return [bugs for bugs in by_name.values() if all(decisions[bug] is BugDecision.SURVIVES for bug in bugs)]


def _describe_missing_test(targets: Targets, found: list[tuple[Bug, Example]]) -> list[str]:
    (bug, example), *others = found
    writer = PythonWriter()
    correct = shorten(writer.outcome(example.probe.calls[-1].outcome), _LONGEST_ANSWER)
    wrong = shorten(writer.outcome(example.outcome), _LONGEST_ANSWER)
    lines = [f"Missing test: {scenario_text(example.probe.steps)} {correct}.", f"  This bug {wrong}:"]
    lines += [f"  {line}" for line in describe_bug(targets, bug) if line]
    if others:
        lines.append(f"  The test also catches {listed((mutant_name(other) for other, _ in others), len(others))}.")
    return [*lines, ""]


def _advice(missed: list[Bug]) -> list[str]:
    names = [mutant_name(bug) for bug in missed if not bug.is_written]
    if not names:
        return ["Add a test for each."]
    return [
        "Add a test for each. If no valid input can show a mutant, list it under parts.student_tests:",
        f"    equivalent: [{names[0]}]",
    ]


def _mutants(bugs: list[Bug]) -> str:
    return count(len(bugs), "mutant")
