"""A submission's verdicts on one suite."""

from harness.assignment.model import Files
from harness.results.details import SuiteDetails
from harness.suites.events import Case, Ending
from harness.suites.recording import Recording
from harness.suites.session import Run
from harness.suites.shortcut import Shortcut
from harness.suites.suite import Suite
from harness.suites.verdicts import as_collected, checked_tests, ending_of


class Judge:
    """Without a recording, as on a student's laptop, the submission's own run says which tests there are."""

    def __init__(self, suite: Suite, recording: Recording | None) -> None:
        self._suite, suite.recording = suite, recording
        usable = recording is not None and recording.replayable and suite.bench.shortcuts
        self._shortcut = Shortcut(suite, recording) if recording and usable else None

    def details(self, files: Files) -> SuiteDetails:
        suite, recording = self._suite, self._suite.recording
        bridged = (self._shortcut.run(files) if self._shortcut else None) or suite.run_live(files)
        if "" in bridged.errors:
            bridged.errors |= dict.fromkeys(suite.source.bridged, bridged.errors.pop(""))
        runs = [bridged, *(suite.run_together(path, files) for path in suite.source.together)]
        cases = recording.cases if recording else self._cases_of(runs)
        tests = checked_tests(((case, ending_of(case, runs)) for case in as_collected(cases, runs)), suite.source.rule)
        return SuiteDetails(tests=tests, notes=skip_notes(recording) if recording else ())

    def _cases_of(self, runs: list[Run]) -> list[Case]:
        source = self._suite.source
        found = [case for run in runs for case in run.cases if ending_of(case, runs).ending is not Ending.SKIPPED]
        broken = [path for run in runs for path in run.errors if path in (*source.bridged, *source.together)]
        return found + [case for path in broken for case in source.cases_in(path)]


def skip_notes(recording: Recording) -> tuple[str, ...]:
    counted = {case.function for case in recording.cases}
    names = [name.partition("/")[2] for name in recording.skipped if name not in counted]
    return (f"Not counted, since the reference skips or fails them: {', '.join(names)}.",) if names else ()
