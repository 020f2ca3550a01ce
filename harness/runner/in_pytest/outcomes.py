"""Works out how a test ended, from pytest's stages (set-up, call and teardown) and from what crossed the bridge."""

from dataclasses import dataclass, field

import pytest
from msgspec.structs import replace

from harness.bridge.test_side.client import Client
from harness.records import Failure
from harness.runner.events import Case, Ending, Finished, RunConfig
from harness.runner.explain.exception_text import is_test_failure
from harness.runner.explain.explainer import Explainer, Explanation, brief_failure
from harness.runner.in_pytest.call_tracer import CallTracer
from harness.runner.in_pytest.plugin_common import HookWrapper
from harness.sandbox.inside import semaphores

_UNEXPECTED_PASS = Explanation(Failure(message="The test is marked as one that must fail, but it passed."))
_UNEXPLAINED = Explanation(Failure(message="The test failed."))
_PRINTED_PER_STAGE = 4000  # In characters, from the end.


@dataclass
class _CurrentTest:
    """What is known so far about the test that is running."""

    function: str = ""
    outcomes: list[str] = field(default_factory=list)  # pytest's word for each stage and subtest, such as "passed".
    printed: str = ""
    explanation: Explanation | None = None  # Of the first failure.
    by_assertion: bool = False
    cut_short: bool = False
    failed_as_expected: bool = False


class OutcomeRecorder:
    """A collector of what happens during each test, from which it makes the test's `Finished` event."""

    def __init__(self, config: RunConfig, client: Client, explainer: Explainer, call_tracer: CallTracer) -> None:
        self._config = config
        self._client = client
        self._explainer = explainer
        self._call_tracer = call_tracer
        # A shared fixture that has failed raises the same exception again for each test, without making its calls.
        self._set_up_errors: list[tuple[BaseException, Explanation]] = []
        self._failed_functions: set[str] = set()
        self._test = _CurrentTest()

    def begin_test(self, case: str) -> None:
        self._test = _CurrentTest(Case(case).function)

    def note_stage(self, outcome: str, printed: str) -> None:
        self._test.outcomes.append(outcome)
        self._test.printed += printed[-_PRINTED_PER_STAGE:]

    def note_expected_failure(self) -> None:
        self._test.failed_as_expected = True

    def note_unexpected_pass(self) -> None:
        """A test with a strict xfail mark has passed."""
        self._test.explanation = self._test.explanation or _UNEXPECTED_PASS
        self._test.by_assertion = True

    def note_error(self, error: BaseException, *, in_set_up: bool) -> None:
        """An exception has ended a stage or a subtest. Only the test's first one is explained."""
        test = self._test
        if self._call_tracer.cut_short:
            test.cut_short = test.explanation is None
            return
        if test.explanation is not None:
            return
        call_log = self._client.call_log
        if not self._config.stand_in_modules and semaphores.is_refusal(error):
            call_log.cannot_cross = semaphores.REFUSED
        test.explanation = self._explain(error)
        if in_set_up:
            self._set_up_errors.append((error, test.explanation))
        is_from_the_module = error is call_log.raised or bool(call_log.interruption)
        test.by_assertion = is_test_failure(error) and not is_from_the_module

    def _explain(self, error: BaseException) -> Explanation:
        for earlier_error, explanation in self._set_up_errors:
            if earlier_error is error:
                return explanation
        if self._config.explain and self._test.function in self._failed_functions:
            return Explanation(brief_failure(error))  # Only a function's first failing case is ever shown.
        return self._explainer.explain(error)

    def end_test(self) -> Finished:
        test = self._test
        call_log = self._client.call_log
        foreign_types = self._client.codec.foreign
        # The test fails even if it swallowed the exception.
        if call_log.interruption or call_log.cannot_cross or call_log.import_problem:
            test.outcomes.append("failed")
            with self._client.quiet():
                test.explanation = test.explanation or self._explain(RuntimeError())
        finished = Finished(
            self._ending(),
            foreign=foreign_types[0] if foreign_types else "",
            changed_variables=frozenset(self._client.changed_variables),
        )
        if finished.ending is not Ending.FAILED:
            return finished
        self._failed_functions.add(test.function)
        failure, recipe = test.explanation or _UNEXPLAINED
        return replace(
            finished,
            failure=self._explainer.with_output(failure, test.printed),
            recipe=recipe,
            by_assertion=test.by_assertion,
            cannot_cross=call_log.cannot_cross or call_log.lost_patch,
            doubt=call_log.doubt,
        )

    def _ending(self) -> Ending:
        test = self._test
        if test.cut_short:
            return Ending.CUT_SHORT
        if "failed" in test.outcomes:
            return Ending.FAILED
        if test.failed_as_expected:
            return Ending.EXPECTED_FAILURE
        if "skipped" in test.outcomes[-2:]:  # The teardown and the stage before it. A skipped subtest comes earlier.
            return Ending.SKIPPED
        return Ending.PASSED


class JsonStageListener:
    """A pytest plugin that passes on each stage of pytest-json-report's report as it is made.

    A killed process writes no report at the end, and the finished report would show only the last stage of a test whose
    subTest failed.
    """

    def __init__(self, recorder: OutcomeRecorder) -> None:
        self._recorder = recorder

    @pytest.hookimpl(wrapper=True, optionalhook=True)
    def pytest_json_runtest_stage(self) -> HookWrapper:
        stage = yield
        printed = stage.get("stdout", "") + stage.get("stderr", "")
        self._recorder.note_stage(stage["outcome"], printed)
        return stage


class LogReportListener:
    """A pytest plugin that passes on each stage's outcome alone, without the JSON report.

    It is for the many runs of a student's tests that need only pass or fail.
    """

    def __init__(self, recorder: OutcomeRecorder) -> None:
        self._recorder = recorder

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._recorder.note_stage(report.outcome, "")
