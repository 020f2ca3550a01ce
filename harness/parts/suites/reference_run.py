"""Runs a suite on the reference, and says exactly what is wrong if the reference does not pass it."""

from collections.abc import Iterator, Sequence

from harness.errors import GraderFault, InputError
from harness.fingerprint import file_fingerprint
from harness.parts.suites.recording import Recording
from harness.parts.suites.suite import Suite
from harness.records import Failure
from harness.runner.events import Case
from harness.runner.session import Run
from harness.runner.transcript import as_one_segment
from harness.runner.verdicts import spellings, weight_of


def record(suite: Suite, *, backwards: bool = False) -> Recording:
    """Raises GraderFault unless the reference passes every test that has a weight.

    A run in the opposite order is only a check, so it is not monitored, and its recording is not to be used.
    """
    files, source = suite.context.solution, suite.source
    bridged = suite.run_live(files, backwards=backwards, monitored=not backwards)
    runs = [bridged, *(suite.run_together(path, files, backwards=backwards) for path in source.together)]
    problems = [problem for run in runs for problem in _problems(suite, run, run is bridged)]
    if problems:
        order = " when the tests run in the opposite order" if backwards else ""
        raise GraderFault(f"the reference does not pass {source.rule.folder}{order}:\n" + "\n".join(problems))
    cases = [case for run in runs for case in run.cases if run.passed(case.id)]
    skipped = [case for run in runs for case in run.cases if not run.passed(case.id)]
    if not any(weight_of(case, source.rule) for case in cases) and source.rule.points:
        raise GraderFault(
            f"{source.rule.folder} has no test that runs and has a weight, so its points cannot be earned."
        )
    _check_weights(suite, [case for run in runs for case in run.cases])
    slowest = {case: seconds for run in runs for case, seconds in run.slowest.items()}
    is_whole = not bridged.restarts and as_one_segment(bridged.transcript).complete
    return Recording(
        cases=cases,
        transcript=bridged.transcript,
        slowest=slowest,
        replayable=is_whole and bridged.saw_only_answers and not bridged.touched_files,
        skipped=sorted({case.function for case in skipped}),
        changed_variables=frozenset(bridged.changed_variables),
        outside_files={path: file_fingerprint(path) for path in sorted(bridged.outside_files)},
    )


def _check_weights(suite: Suite, cases: list[Case]) -> None:
    rule = suite.source.rule
    for name in rule.weights.keys() - {spelling for case in cases for spelling in spellings(case, rule)}:
        raise InputError(f"rubric.yaml gives a weight to {name!r}, but {rule.folder} has no such test.")


def _problems(suite: Suite, run: Run, bridged: bool) -> Iterator[str]:
    found = {name or suite.source.rule.folder: (_describe(failure), "") for name, failure in run.errors.items()}
    for case in run.cases:
        finished = run.endings.get(case.id)
        if not weight_of(case, suite.source.rule) or case.function in found:
            continue
        if finished is None:
            found[case.function] = ("It did not run.", "")
        elif bridged and (finished.cannot_cross or finished.foreign):
            found[case.function] = ("", finished.cannot_cross or f"a result of type {finished.foreign}")
        elif finished.is_failure:
            found[case.function] = (_describe(finished.failure), "")
    for path in dict.fromkeys(name.partition("::")[0] for name in found):
        mine = {name: why for name, why in found.items() if name.partition("::")[0] == path}
        for name, (failure, obstacle) in mine.items():
            yield f"  {name}: " + (
                f"it needs {obstacle}, which cannot cross to another process." if obstacle else failure
            )
        needs_it = any(obstacle for _, obstacle in mine.values())
        if bridged and path in suite.source.bridged and (needs_it or _passes_together(suite, path)):
            yield _advice(suite, [path])
    if bridged and "" in run.errors and all(_passes_together(suite, path) for path in suite.source.bridged):
        yield _advice(suite, suite.source.bridged)  # The cause lies in a conftest.py.


def _passes_together(suite: Suite, path: str) -> bool:
    run = suite.run_together(path, suite.context.solution)
    return not run.errors and not any(finished.is_failure for finished in run.endings.values())


def _advice(suite: Suite, paths: Sequence[str]) -> str:
    rule = suite.source.rule
    listed = ", ".join((*rule.together, *(path.removeprefix(f"{rule.folder}/") for path in paths)))
    return (
        f"  {', '.join(paths)} must run in one process with the student's code. "
        f"Under parts.{rule.name} in rubric.yaml, add the line:\n      together: [{listed}]"
    )


def _describe(failure: Failure | None) -> str:
    if failure is None:
        return "It failed."
    call = failure.call.rpartition("\n")[2]
    values = f"expected {failure.expected or 'an answer'}, got {failure.actual}." if failure.actual else ""
    place = f"({failure.where})" if failure.where else ""
    parts = (f"{call}:" if call else "", values, failure.message.replace("Your code", "The reference"), place)
    return " ".join(filter(None, parts))
