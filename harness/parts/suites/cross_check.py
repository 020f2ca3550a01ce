"""A second opinion on a suite's verdicts, from plain pytest.

The whole suite shares a process with student code here, which could read it. So all
that is kept of the run is which of the reference's tests passed: no text, and no name
that the student's code could have chosen.
"""

from dataclasses import dataclass

from harness.bridge.test_side.comparisons import ALWAYS_EQUAL
from harness.files import Files
from harness.parts.suites.suite import Suite
from harness.records import Verdict
from harness.results.details import CheckedTest, SuiteDetails
from harness.runner.events import COLLECTION, RANDOM, REFUSED, Case, Finished
from harness.runner.session import Run
from harness.runner.time_limits import time_limits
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
        outcome = "fails" if self.verdict is Verdict.PASSED else "passes"
        text = f"{self.test} {self.verdict.value} here, but {outcome} under plain pytest"
        if self.reason:
            text += f" ({self.reason})"
        return text


def cross_check(suite: Suite, files: Files, details: SuiteDetails) -> list[Difference]:
    """Run the suite under plain pytest, and list where it disagrees with `details`."""
    assert suite.recording is not None
    folder = suite.rule.folder
    our_tests = {f"{folder}/{test.id}": test for test in details.tests}

    own_limits = time_limits(suite.recording.cases)

    def time_limit(case: str) -> float:
        return _time_limit(suite, case, our_tests.get(Case(case).function), own_limits.get(case, 0))

    run = suite.run_plain_pytest(files, time_limit)
    cases = as_collected(suite.recording.cases, [run])
    endings = [(case, ending_of(case, [run])) for case in cases]

    plain_reasons: dict[str, str] = {}
    for case, finished in endings:
        if reason := _reason_in_plain_run(run, case, finished):
            plain_reasons[case.function] = reason

    differences = []
    for plain_test in checked_tests(endings, suite.rule):
        function = f"{folder}/{plain_test.id}"
        our_test = our_tests.get(function)
        if our_test and _passed(our_test) != _passed(plain_test):
            reason = _reason_in_our_run(our_test) or plain_reasons.get(function, "")
            differences.append(Difference(function, our_test.verdict, reason))
    return differences


def _passed(test: CheckedTest) -> bool:
    return test.verdict is Verdict.PASSED


def _reason_in_our_run(test: CheckedTest) -> str:
    if test.verdict in (Verdict.TIMED_OUT, Verdict.CRASHED):
        return "plain pytest has no limit for one call"
    if test.failure and ALWAYS_EQUAL in test.failure.message:
        return "an __eq__ is always true"
    return ""


def _reason_in_plain_run(run: Run, case: Case, finished: Finished) -> str:
    if case.id not in run.endings and run.errors:
        return _NOT_IMPORTED
    if finished.doubt in (RANDOM, REFUSED):
        return finished.doubt
    return ""


def _time_limit(suite: Suite, case: str, our_test: CheckedTest | None, own_limit: float) -> float:
    """The seconds that a case gets under plain pytest, which has no limits of its own.

    A test that timed out for us gets its own limit, or what its calls had together. Any other gets plenty.
    """
    assert suite.recording is not None
    limits = suite.context.limits
    has_timed_out = our_test is not None and our_test.verdict is Verdict.TIMED_OUT
    if has_timed_out and own_limit:
        return own_limit
    segment = suite.recording.transcript.get(case)
    if case == COLLECTION or segment is None:
        return 2 * max(own_limit, limits.test_seconds)
    for_calls = (own_limit or limits.call_seconds) * len(segment.requests)
    if has_timed_out:
        return min(for_calls, limits.test_seconds)
    return suite.seconds_between_calls(case) + min(for_calls, _LONGEST_CALLS_SECONDS + own_limit)
