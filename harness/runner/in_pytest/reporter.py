"""The pytest plugin that tells the grader when each test begins, and how it ended."""

import contextlib
import os
import sys
from typing import Any

import pytest

from harness.bridge.test_side.client import Client
from harness.runner.events import Done, RunConfig, Started, label_of
from harness.runner.explain.explainer import Explainer
from harness.runner.in_pytest.call_tracer import CallTracer
from harness.runner.in_pytest.grader_connection import GraderConnection
from harness.runner.in_pytest.line_tracer import LineTracer
from harness.runner.in_pytest.monitor import Monitor
from harness.runner.in_pytest.monitored_calls import STUDENTS_LOG
from harness.runner.in_pytest.outcomes import OutcomeRecorder
from harness.runner.in_pytest.plugin_common import HookWrapper, case_id
from harness.text import encodable


class Reporter:
    """A pytest plugin that follows each test through its stages, and sends the grader an event at its start and end."""

    def __init__(
        self,
        config: RunConfig,
        client: Client,
        grader: GraderConnection,
        explainer: Explainer,
        call_tracer: CallTracer,
        line_tracer: LineTracer,
        monitor: Monitor | None,
    ) -> None:
        self._config = config
        self._client = client
        self._grader = grader
        self._explainer = explainer
        self._call_tracer = call_tracer
        self._line_tracer = line_tracer
        self._monitor = monitor
        self._positions: dict[str, int] = {}  # Of each case among all that were collected.
        self.recorder = OutcomeRecorder(config, client, explainer, call_tracer)
        self.internal_error = ""  # Why pytest gave up, if it did.

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.internal_error = encodable(excinfo.exconly())
        return True

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self._positions.setdefault(case_id(item), len(self._positions))

    def _label(self, case: str) -> str:
        if self._config.seeds_by_position:
            return label_of(str(self._positions.get(case, case)))
        return label_of(case)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self) -> HookWrapper:
        yield
        self._grader.send_event(self._done())
        os._exit(0)  # What pytest would still write must not look like the work of a test.

    def _done(self) -> Done:
        if self._monitor is None:
            return Done(unrun_lines=self._line_tracer.unrun_lines())
        return Done(
            saw_only_answers=self._monitor.saw_only_answers,
            outside_files=frozenset(self._monitor.outside_files),
        )

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> HookWrapper:
        case = case_id(item)
        self.recorder.begin_test(case)
        # pytest would spend longer on its own account of a failure than the test took.
        item.repr_failure = item._repr_failure_py = lambda *_, **__: "failed"  # type: ignore[method-assign, assignment]
        mark = self._client.begin_test(self._label(case))
        self._grader.send_event(Started(case, mark))
        self._call_tracer.begin_test(case)
        result = yield
        if self._monitor:
            self._monitor.end_test()
        self._grader.send_event(self.recorder.end_test())
        return result

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self) -> HookWrapper:
        if not self._config.stand_in_modules:
            _keep_output_streams_open()
        self._client.in_test_body = True
        try:
            with self._call_tracer.tracing():
                return (yield)
        except KeyboardInterrupt:  # pytest would end the whole run.
            raise RuntimeError("the code raised KeyboardInterrupt") from None
        finally:
            self._client.in_test_body = False

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[Any]) -> HookWrapper:
        client = self._client
        if fixturedef.argname == "caplog" and self._config.is_bridged_suite:
            client.call_log.cannot_cross = STUDENTS_LOG  # It would just seem to be empty.
        was_in_shared_fixture = client.in_shared_fixture
        client.in_shared_fixture = fixturedef.scope != "function"
        try:
            with self._line_tracer.tracing():
                return (yield)
        finally:
            client.in_shared_fixture = was_in_shared_fixture

    @pytest.hookimpl(wrapper=True)
    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> HookWrapper:
        self._explainer.note_comparison(op, left, right, sys._getframe())
        with self._client.quiet():
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> HookWrapper:
        with self._client.quiet():
            report = yield
            if call.excinfo is not None and not report.skipped:
                self.recorder.note_error(call.excinfo.value, in_set_up=call.when == "setup")
        if report.skipped and hasattr(report, "wasxfail"):
            self.recorder.note_expected_failure()
        elif report.failed and call.excinfo is None:
            self.recorder.note_unexpected_pass()
        self._explainer.forget_comparison()
        return report


def _keep_output_streams_open() -> None:
    """Student code that closed pytest's capture would break every later test."""
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(AttributeError):
            stream.close = lambda: None  # type: ignore[method-assign]
