"""A submission's verdicts on one suite."""

from harness.errors import NoVerdict
from harness.files import Files
from harness.parts.suites.recording import Recording
from harness.parts.suites.shortcut import answers_like_the_reference
from harness.parts.suites.suite import Suite
from harness.pytest_support.notebooks.cells import is_notebook
from harness.pytest_support.notebooks.script import has_cells
from harness.results.details import SuiteDetails
from harness.runner.confirmation import confirm_calls
from harness.runner.events import COLLECTION, Case, Ending, Finished
from harness.runner.explain.value_text import tidy_text
from harness.runner.notebook_failures import notes_on_failed_cells, reword_for_notebooks
from harness.runner.session import Run
from harness.runner.verdicts import as_collected, checked_tests, ending_of, weight_of
from harness.text import listed

_PASSED = Finished(Ending.PASSED)
_WHAT_TO_DO = "Set the part with `harness adjust --set`, or grade an edited copy with `harness grade --mend`."
_MOST_VARIABLES_NAMED = 5
_LONGEST_REASON = 200  # In characters.

Endings = list[tuple[Case, Finished]]


class SuiteJudge:
    """The judge of one suite: it turns a submission's files into a verdict for each test.

    The recording says which tests there are. Without one, as on a student's laptop,
    the submission's own run says so.
    """

    def __init__(self, suite: Suite, recording: Recording | None) -> None:
        suite.recording = recording
        self._suite = suite

    def details(self, files: Files) -> SuiteDetails:
        """The verdicts on these files. Raises NoVerdict if a test that counts cannot be judged."""
        suite = self._suite
        recording = suite.recording
        bridged_run = self._run_bridged(files)
        runs = [bridged_run]
        for path in suite.suite_files.together:
            runs.append(suite.run_together(path, files))
            if path not in suite.suite_files.window_files:
                confirm_calls(runs[-1], suite.context, files)
        survey = suite.context.cell_survey(files)
        for run in runs:
            reword_for_notebooks(run, survey)

        cases = recording.cases if recording else self._cases_found_in(runs)
        endings = [(case, ending_of(case, runs)) for case in as_collected(cases, runs)]
        tests = checked_tests(endings, suite.rule)
        notes: tuple[str, ...] = ()
        if any(end.is_failure for _, end in endings):
            notes = notes_on_failed_cells(survey)
        if recording is None:
            return SuiteDetails(tests=tests, notes=notes)

        counted = [(case, end) for case, end in endings if weight_of(case, suite.rule)]
        _require_verdicts(counted)
        if suite.rule == suite.context.assignment.rubric.suites[0]:
            _require_conversion_to_work(files, counted)
        self._require_no_gain_from_changes(files, recording, bridged_run, counted)
        return SuiteDetails(
            tests=tests,
            notes=(*notes, *_notes_on_skipped_tests(recording)),
            doubts=_doubts(counted),
            outside_files=recording.outside_files,
        )

    def _run_bridged(self, files: Files) -> Run:
        suite = self._suite
        recording = suite.recording
        if recording and answers_like_the_reference(suite.context, recording, files):
            suite.context.shortcuts_taken += 1
            cases = [case for case in recording.transcript if case != COLLECTION]
            return Run(endings=dict.fromkeys(cases, _PASSED))
        run = suite.run_bridged(files)
        confirm_calls(run, suite.context, files, reference=suite.context.solution if recording else None)
        if COLLECTION in run.errors:  # It concerns these files, not the `together` ones.
            failure = run.errors.pop(COLLECTION)
            run.errors |= dict.fromkeys(suite.suite_files.bridged, failure)
        return run

    def _require_no_gain_from_changes(self, files: Files, recording: Recording, run: Run, counted: Endings) -> None:
        """Raise NoVerdict if a test passes only because the code changes a provided variable.

        Tests see such changes, so emptying a table could make them check nothing.
        """
        extra_changes = run.changed_variables - recording.changed_variables
        if not extra_changes:
            return
        passed = [case for case, _ in counted if run.passed(case.id)]
        if not passed:
            return
        without_changes = self._suite.run_bridged(files, followed_variables=recording.changed_variables)
        gained = [case for case in passed if not without_changes.passed(case.id)]
        if gained:
            variables = ", ".join(sorted(extra_changes)[:_MOST_VARIABLES_NAMED])
            raise NoVerdict(
                f"{gained[0].function} passes only because the code changes {variables}, "
                f"which is provided and which the reference leaves alone. {_WHAT_TO_DO}"
            )

    def _cases_found_in(self, runs: list[Run]) -> list[Case]:
        """The cases that ran, and then those of the test files that could not be imported."""
        suite_files = self._suite.suite_files
        left_out = (Ending.SKIPPED, Ending.EXPECTED_FAILURE)
        cases = []
        for run in runs:
            for case in run.cases:
                if ending_of(case, runs).ending not in left_out:
                    cases.append(case)
        for run in runs:
            for path in run.errors:
                if path in suite_files.test_files:
                    cases += suite_files.cases_in(path)
        return cases


def _require_verdicts(endings: Endings) -> None:
    """Raise NoVerdict for a case that could not be judged, unless its function has failed anyway."""
    failed_functions = set()
    for case, finished in endings:
        if finished.is_failure and not finished.cannot_cross:
            failed_functions.add(case.function)
    for case, finished in endings:
        if finished.cannot_cross and case.function not in failed_functions:
            need = tidy_text(finished.cannot_cross, _LONGEST_REASON)
            raise NoVerdict(f"{case.function} cannot be judged: with this code it needs {need}. {_WHAT_TO_DO}")


def _require_conversion_to_work(files: Files, endings: Endings) -> None:
    """Raise NoVerdict if a notebook that was handed in for a Python file passes nothing. That may be our doing."""
    converted = [name for name, data in files.items() if has_cells(name, data) and not is_notebook(name)]
    functions = {case.function for case, _ in endings}
    failed_functions = {case.function for case, finished in endings if finished.ending is not Ending.PASSED}
    if converted and failed_functions == functions:
        raise NoVerdict(
            f"{listed(converted)} was handed in as a notebook. Converted, it passes no test of the first suite, "
            f"which the conversion may have caused. {_WHAT_TO_DO}"
        )


def _doubts(endings: Endings) -> tuple[str, ...]:
    """A line for each test function on which plain pytest might disagree."""
    doubts = {case.function: end.doubt for case, end in endings if end.doubt}
    return tuple(f"{function}: {tidy_text(doubt, _LONGEST_REASON)}" for function, doubt in doubts.items())


def _notes_on_skipped_tests(recording: Recording) -> tuple[str, ...]:
    counted = {case.function for case in recording.cases}
    skipped = [function for function in recording.skipped if function not in counted]
    if not skipped:
        return ()
    names = ", ".join(function.partition("/")[2] for function in skipped)
    return (f"Not counted, since the reference skips or fails them: {names}.",)
