"""Tells an instructor exactly what is wrong when the reference does not pass a suite."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.assignment.model import SuiteRule
from harness.parts.suites.suite import Suite
from harness.records import Failure
from harness.runner.events import COLLECTION
from harness.runner.session import Run
from harness.runner.time_limits import OWN_LIMIT
from harness.runner.verdicts import weight_of

_ROOM_FACTOR = 5
# The words in which a failure tells of a test's own limit, and of each of the rubric's.
_LIMITS_BY_WORDS = {
    OWN_LIMIT: "time_limit",
    "for too long and was stopped": "call_seconds",
    "more memory than the limit": "memory_mb",
    "printed more than the limit": "output_kb",
}


@dataclass(frozen=True)
class _Problem:
    """Why the reference does not pass one test, or why a file could not be collected."""

    text: str
    cannot_cross: bool = False  # The test needs something that the bridge cannot carry.
    limit: str = ""  # The limit at which the reference was stopped.


def describe_problems(suite: Suite, run: Run, *, is_bridged: bool) -> list[str]:
    """The lines that say what went wrong in a run on the reference, file by file.

    If a bridged file would pass under `together`, they say how to list it there.
    Finding that out takes another run of the file.
    """
    by_file: dict[str, dict[str, _Problem]] = {}
    for name, problem in _find_problems(suite.rule, run, is_bridged).items():
        path = name.partition("::")[0]
        by_file.setdefault(path, {})[name] = problem

    bridged_files = suite.suite_files.bridged
    lines = []
    for path, problems in by_file.items():
        lines += [f"  {name}: {problem.text}" for name, problem in problems.items()]
        limits = sorted({problem.limit for problem in problems.values() if problem.limit})
        lines += [_advise_limit(suite, limit) for limit in limits]
        if is_bridged and path in bridged_files:
            cannot_cross = any(problem.cannot_cross for problem in problems.values())
            if cannot_cross or (not limits and _passes_together(suite, path)):
                lines.append(_advise_together(suite.rule, [path]))

    fails_in_conftest = is_bridged and COLLECTION in run.errors
    if fails_in_conftest and all(_passes_together(suite, path) for path in bridged_files):
        lines.append(_advise_together(suite.rule, bridged_files))
    return lines


def _find_problems(rule: SuiteRule, run: Run, is_bridged: bool) -> dict[str, _Problem]:
    """By name: whatever could not be collected, and the first problem of each test that has a weight."""
    problems = {}
    for name, failure in run.errors.items():
        problems[name or rule.folder] = _failed(failure, is_bridged)
    for case in run.cases:
        if not weight_of(case, rule) or case.function in problems:
            continue
        finished = run.endings.get(case.id)
        if finished is None:
            problems[case.function] = _Problem("It did not run.")
        elif is_bridged and (finished.cannot_cross or finished.foreign):
            need = finished.cannot_cross or f"a result of type {finished.foreign}"
            text = f"it needs {need}, which cannot cross to another process."
            problems[case.function] = _Problem(text, cannot_cross=True)
        elif finished.is_failure:
            problems[case.function] = _failed(finished.failure or Failure(message="It failed."), is_bridged)
    return problems


def _failed(failure: Failure, is_bridged: bool) -> _Problem:
    limit = next((key for words, key in _LIMITS_BY_WORDS.items() if words in failure.message), "")
    runs_a_whole_file = "could not be imported" in failure.message or failure.call.startswith("python ")
    if limit == "call_seconds" and (runs_a_whole_file or not is_bridged):
        limit = "test_seconds"
    return _Problem(_describe_failure(failure), limit=limit)


def _passes_together(suite: Suite, path: str) -> bool:
    run = suite.run_together(path, suite.context.solution)
    return not run.errors and not any(end.is_failure for end in run.endings.values())


def _advise_limit(suite: Suite, limit: str) -> str:
    if limit == "time_limit":
        return "  Unless the reference is at fault, raise the test's time_limit, with room for slower solutions."
    value = getattr(suite.context.limits, limit)
    return (
        f"  The reference was stopped by {limit}, which is {value:g}. Unless it is at fault, raise that limit, "
        "with room for slower solutions. For example, in rubric.yaml:\n"
        f"      limits: {{{limit}: {_ROOM_FACTOR * value:g}}}"
    )


def _advise_together(rule: SuiteRule, paths: Sequence[str]) -> str:
    new_entries = [path.removeprefix(f"{rule.folder}/") for path in paths]
    entries = ", ".join([*rule.together, *new_entries])
    return (
        f"  {', '.join(paths)} must run in one process with the student's code. "
        f"Under parts.{rule.name} in rubric.yaml, add the line:\n"
        f"      together: [{entries}]"
    )


def _describe_failure(failure: Failure) -> str:
    pieces = []
    if failure.last_call:
        pieces.append(f"{failure.last_call}:")
    if failure.actual:
        expected = failure.expected or "an answer"
        pieces.append(f"expected {expected}, got {failure.actual}.")
    if failure.message:
        pieces.append(failure.message.replace("Your code", "The reference"))
    if failure.where:
        pieces.append(f"({failure.where})")
    return " ".join(pieces)
