"""A submission's verdicts on one suite."""

from harness.errors import NoVerdict
from harness.files import Files
from harness.parts.suites.recording import Recording
from harness.parts.suites.shortcut import answers_like_the_reference
from harness.parts.suites.suite import Suite
from harness.results.details import SuiteDetails
from harness.runner.events import COLLECTION, Case, Ending, Finished
from harness.runner.explain.value_text import tidy_text
from harness.runner.session import Run
from harness.runner.verdicts import as_collected, checked_tests, ending_of, weight_of

_PASSED = Finished(Ending.PASSED)
_WHAT_TO_DO = "Set the part with `harness adjust --set`, or grade an edited copy with `harness grade --mend`."
Endings = list[tuple[Case, Finished]]


class SuiteJudge:
    """Without a recording, as on a student's laptop, the submission's own run says which tests there are."""

    def __init__(self, suite: Suite, recording: Recording | None) -> None:
        self._suite, suite.recording = suite, recording

    def details(self, files: Files) -> SuiteDetails:
        """Raises NoVerdict if a test that counts cannot be judged."""
        suite, recording = self._suite, self._suite.recording
        bridged = self._run_bridged(files)
        runs = [bridged, *(suite.run_together(path, files) for path in suite.source.together)]
        cases = recording.cases if recording else self._cases_of(runs)
        endings = [(case, ending_of(case, runs)) for case in as_collected(cases, runs)]
        tests = checked_tests(endings, suite.source.rule)
        if recording is None:
            return SuiteDetails(tests=tests)
        counted = [(case, finished) for case, finished in endings if weight_of(case, suite.source.rule)]
        _require_verdicts(counted)
        if bridged.changed_variables - recording.changed_variables:
            self._require_no_gain_from_changes(files, recording, bridged, counted)
        return SuiteDetails(
            tests=tests, notes=skip_notes(recording), doubts=_doubts(counted), outside_files=recording.outside_files
        )

    def _run_bridged(self, files: Files) -> Run:
        suite, recording = self._suite, self._suite.recording
        if recording and answers_like_the_reference(suite.context, recording, files):
            suite.context.shortcuts_taken += 1
            return Run(endings={case: _PASSED for case in recording.transcript if case != COLLECTION})
        run = suite.run_live(files)
        if COLLECTION in run.errors:
            run.errors |= dict.fromkeys(suite.source.bridged, run.errors.pop(COLLECTION))
        return run

    def _require_no_gain_from_changes(self, files: Files, recording: Recording, run: Run, counted: Endings) -> None:
        """Tests see what student code does to provided variables, so emptying a table could make them check nothing."""
        passed = [case for case, _ in counted if run.passed(case.id)]
        if not passed:
            return
        unseen = self._suite.run_live(files, followed_variables=recording.changed_variables)
        if gained := [case for case in passed if not unseen.passed(case.id)]:
            variables = ", ".join(sorted(run.changed_variables - recording.changed_variables)[:5])
            raise NoVerdict(
                f"{gained[0].function} passes only because the code changes {variables}, which is provided and which "
                f"the reference leaves alone. {_WHAT_TO_DO}"
            )

    def _cases_of(self, runs: list[Run]) -> list[Case]:
        source = self._suite.source
        left_out = (Ending.SKIPPED, Ending.EXPECTED_FAILURE)
        found = [case for run in runs for case in run.cases if ending_of(case, runs).ending not in left_out]
        broken = [path for run in runs for path in run.errors if path in (*source.bridged, *source.together)]
        return found + [case for path in broken for case in source.cases_in(path)]


def _require_verdicts(endings: Endings) -> None:
    """A case that could not be judged matters only if no other case of its function has failed anyway."""
    lost = {case.function for case, finished in endings if finished.is_failure and not finished.cannot_cross}
    for case, finished in endings:
        if finished.cannot_cross and case.function not in lost:
            need = tidy_text(finished.cannot_cross, 200)
            raise NoVerdict(f"{case.function} cannot be judged: with this code it needs {need}. {_WHAT_TO_DO}")


def _doubts(endings: Endings) -> tuple[str, ...]:
    by_function = {case.function: finished.doubt for case, finished in endings if finished.doubt}
    return tuple(f"{function}: {tidy_text(doubt, 200)}" for function, doubt in by_function.items())


def skip_notes(recording: Recording) -> tuple[str, ...]:
    counted = {case.function for case in recording.cases}
    names = [name.partition("/")[2] for name in recording.skipped if name not in counted]
    return (f"Not counted, since the reference skips or fails them: {', '.join(names)}.",) if names else ()
