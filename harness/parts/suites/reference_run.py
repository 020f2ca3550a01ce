"""Runs a suite on the reference, and makes the recording of that run."""

from harness.assignment.model import SuiteRule
from harness.errors import GraderFault, InputError
from harness.fingerprint import file_fingerprint
from harness.parts.suites.recording import Recording
from harness.parts.suites.reference_problems import describe_problems
from harness.parts.suites.suite import Suite
from harness.runner.events import Case
from harness.runner.session import Run
from harness.runner.transcript import as_one_segment
from harness.runner.verdicts import spellings, weight_of


def record(suite: Suite, *, backwards: bool = False) -> Recording:
    """Record the reference's run. Raises GraderFault unless it passes every test that has a weight.

    A run backwards is only a check, so it is not monitored, and its recording is not
    to be used.
    """
    solution = suite.context.solution
    bridged_run = suite.run_bridged(solution, backwards=backwards, monitored=not backwards)
    together_runs = []
    for path in suite.suite_files.together:
        together_runs.append(suite.run_together(path, solution, backwards=backwards))
    _require_no_problems(suite, bridged_run, together_runs, backwards)

    passed: list[Case] = []
    skipped: list[Case] = []
    slowest: dict[str, float] = {}
    for run in (bridged_run, *together_runs):
        passed += [case for case in run.cases if run.passed(case.id)]
        skipped += [case for case in run.cases if not run.passed(case.id)]
        slowest |= run.slowest
    _require_a_test_with_weight(suite.rule, passed)
    _require_weights_to_name_tests(suite.rule, passed + skipped)

    outside_files = sorted(bridged_run.outside_files)
    return Recording(
        cases=passed,
        transcript=bridged_run.transcript,
        slowest=slowest,
        replayable=_is_replayable(bridged_run),
        skipped=sorted({case.function for case in skipped}),
        changed_variables=frozenset(bridged_run.changed_variables),
        outside_files={path: file_fingerprint(path) for path in outside_files},
    )


def _is_replayable(run: Run) -> bool:
    if any(case.time_limit for case in run.cases):  # A replay times many calls at once.
        return False
    has_whole_transcript = not run.restarts and as_one_segment(run.transcript).complete
    return has_whole_transcript and run.saw_only_answers and not run.touched_files


def _require_no_problems(suite: Suite, bridged_run: Run, together_runs: list[Run], backwards: bool) -> None:
    lines = describe_problems(suite, bridged_run, is_bridged=True)
    for run in together_runs:
        lines += describe_problems(suite, run, is_bridged=False)
    if not lines:
        return
    heading = f"the reference does not pass {suite.rule.folder}"
    if backwards:
        heading += " when the tests run in the opposite order"
    raise GraderFault(f"{heading}:\n" + "\n".join(lines))


def _require_a_test_with_weight(rule: SuiteRule, passed: list[Case]) -> None:
    has_weight = any(weight_of(case, rule) for case in passed)
    if rule.points and not has_weight:
        raise GraderFault(f"{rule.folder} has no test that runs and has a weight, so its points cannot be earned.")


def _require_weights_to_name_tests(rule: SuiteRule, cases: list[Case]) -> None:
    known_names: set[str] = set()
    for case in cases:
        known_names.update(spellings(case, rule))
    for name in rule.weights.keys() - known_names:
        raise InputError(f"rubric.yaml gives a weight to {name!r}, but {rule.folder} has no such test.")
