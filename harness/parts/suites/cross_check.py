"""A second opinion on a suite's verdicts, from plain pytest.

The whole suite shares a process with student code here, which could read it. So all that is kept of the run is which of
the reference's tests passed: no text, and no name that the student's code could have chosen.
"""

from dataclasses import dataclass

from harness.bridge.test_side.comparisons import ALWAYS_EQUAL
from harness.files import Files
from harness.parts.suites.suite import Suite
from harness.records import Verdict
from harness.results.details import CheckedTest, SuiteDetails
from harness.runner.events import RANDOM, REFUSED, Case, Finished
from harness.runner.session import Run
from harness.runner.verdicts import as_collected, checked_tests, ending_of

_NOT_IMPORTED = "pytest could not import the test's file with this code"
_LONGEST_CALLS_SECONDS = 60


@dataclass(frozen=True)
class Difference:
    """A test on which the harness and plain pytest disagree."""

    test: str
    verdict: Verdict  # Ours.
    reason: str = ""  # If it is one of those that are known to make them differ.

    def __str__(self) -> str:
        plain = "fails" if self.verdict is Verdict.PASSED else "passes"
        reason = f" ({self.reason})" if self.reason else ""
        return f"{self.test} {self.verdict.value} here, but {plain} under plain pytest{reason}"


def cross_check(suite: Suite, files: Files, details: SuiteDetails) -> list[Difference]:
    assert suite.recording is not None
    rule = suite.source.rule
    ours = {f"{rule.folder}/{test.id}": test for test in details.tests}
    run = suite.run_plain(files, lambda case: _seconds(suite, case, ours.get(Case(case).function)))
    endings = [(case, ending_of(case, [run])) for case in as_collected(suite.recording.cases, [run])]
    reasons = {case.function: reason for case, finished in endings if (reason := _reason(run, case, finished))}
    differences = []
    for plain in checked_tests(endings, rule):
        function = f"{rule.folder}/{plain.id}"
        test = ours.get(function)
        if test and (test.verdict is Verdict.PASSED) != (plain.verdict is Verdict.PASSED):
            differences.append(Difference(function, test.verdict, _our_reason(test) or reasons.get(function, "")))
    return differences


def _our_reason(test: CheckedTest) -> str:
    if test.verdict in (Verdict.TIMED_OUT, Verdict.CRASHED):
        return "plain pytest has no limit for one call"
    return "an __eq__ is always true" if test.failure and ALWAYS_EQUAL in test.failure.message else ""


def _reason(run: Run, case: Case, finished: Finished) -> str:
    if case.id not in run.endings and run.errors:
        return _NOT_IMPORTED
    return finished.doubt if finished.doubt in (RANDOM, REFUSED) else ""


def _seconds(suite: Suite, case: str, ours: CheckedTest | None) -> float:
    """Plain pytest has no limits. A test that timed out for us gets what its calls had together; any other, plenty."""
    assert suite.recording is not None
    limits, segment = suite.context.limits, suite.recording.transcript.get(case)
    if not case or segment is None:
        return 2 * limits.test_seconds
    for_calls = limits.call_seconds * len(segment.requests)
    if ours and ours.verdict is Verdict.TIMED_OUT:
        return min(for_calls, limits.test_seconds)
    return suite.own_seconds(case) + min(for_calls, _LONGEST_CALLS_SECONDS)
