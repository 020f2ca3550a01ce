"""The pytest plugin that selects tests and reports how each one ended."""

import contextlib
import inspect
import os
import sys
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any

import pytest
from msgspec.structs import replace

from harness.bridge.protocol.codec import CannotCross
from harness.bridge.test_side.call_log import CallLog
from harness.bridge.test_side.client import Client
from harness.records import Failure
from harness.runner.events import Case, Collected, Done, Ending, Event, Finished, RunConfig, Started, label_of
from harness.runner.explain.explainer import Comparison, Explainer
from harness.runner.in_pytest.call_tracer import CallTracer
from harness.runner.in_pytest.monitor import Monitor
from harness.sandbox.inside import semaphores
from harness.text import encodable

Wrapper = Generator[None, Any, Any]
_UNEXPECTED_PASS = Failure(message="The test is marked as one that must fail, but it passed.")


def outcome_carrier(config: RunConfig, reporter: "Reporter") -> object:
    return _Stages(reporter) if config.explain else _Reports(reporter)


@dataclass(eq=False)
class _Stages:
    """Takes each stage of pytest-json-report's report as it is made. A killed process writes no report at the end,
    and the finished report would show only the last stage of a test whose subTest failed."""

    reporter: "Reporter"

    @pytest.hookimpl(wrapper=True, optionalhook=True)
    def pytest_json_runtest_stage(self) -> Wrapper:
        stage = yield
        self.reporter.stage(stage["outcome"], stage.get("stdout", "") + stage.get("stderr", ""))
        return stage


@dataclass(eq=False)
class _Reports:
    """The same without the JSON report, for the many runs of a student's tests that need only pass or fail."""

    reporter: "Reporter"

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.reporter.stage(report.outcome, "")


class Reporter:
    def __init__(
        self,
        config: RunConfig,
        client: Client,
        tracer: CallTracer,
        monitor: Monitor | None,
        tell: Callable[[Event], None],
    ) -> None:
        self._config, self._client, self._tracer, self._monitor, self.tell = config, client, tracer, monitor, tell
        self._explainer = Explainer(config, client, tracer.last_call)
        self._errors: dict[str, Failure] = {}
        # A shared fixture that has failed raises the same exception again for each test, without making its calls.
        self._set_up_errors: list[tuple[BaseException, Failure]] = []
        self._outcomes: list[str] = []
        self._printed = ""
        self._failure: Failure | None = None
        self._by_assertion = self._cut_short = self._failed_as_expected = False
        self.internal_error = ""

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "weight(n): how much the test counts")

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.internal_error = encodable(excinfo.exconly())
        return True

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(self) -> Wrapper:
        try:
            result = yield
            if self._client.call_log.cannot_cross:
                raise RuntimeError
            return result
        except (Exception, CannotCross) as error:
            self.tell(Collected([], {"": self._explainer.failure(error.__cause__ or error)}))
            self.tell(Done())
            raise

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        def describe(excinfo: pytest.ExceptionInfo[BaseException]) -> str:
            error = excinfo.value
            cause = error.__cause__ if isinstance(error, pytest.Collector.CollectError) else None
            self._errors[collector.nodeid] = self._explainer.failure(cause or error)
            return "not collected"

        collector.repr_failure = describe  # type: ignore[method-assign]

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Wrapper:
        call_log = self._client.call_log = CallLog()
        try:
            with self._tracer.lines_only(isinstance(collector, pytest.Module)):
                report = yield
            if not call_log.cannot_cross or self._config.by_student:
                return report
            error: BaseException = CannotCross()  # The file may have swallowed the real one.
        except (SystemExit, KeyboardInterrupt) as leaving:  # pytest would end the whole run.
            error = leaving
        self._errors[collector.nodeid] = self._explainer.failure(error)
        return pytest.CollectReport(collector.nodeid, "failed", "not collected", [])

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        config = self._config
        self.tell(Collected([_case(item, config.explain) for item in items], self._errors))
        items[:] = [
            item
            for item in items[:: -1 if config.backwards else 1]
            if encodable(item.nodeid) not in config.already_ended
        ]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self) -> Wrapper:
        yield
        if monitor := self._monitor:
            self.tell(Done(saw_only_answers=monitor.saw_only_answers, outside_files=frozenset(monitor.outside_files)))
        else:
            self.tell(Done(self._tracer.unrun_lines()))
        os._exit(0)  # What pytest would still write must not look like the work of a test.

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        name, client = encodable(item.nodeid), self._client
        self._outcomes, self._printed, self._failure = [], "", None
        self._by_assertion = self._cut_short = self._failed_as_expected = False
        # pytest would spend longer on its own account of a failure than the test took.
        item.repr_failure = item._repr_failure_py = lambda *_, **__: "failed"  # type: ignore[method-assign, assignment]
        self.tell(Started(name, client.begin_test(label_of(name))))
        self._tracer.begin_test(name)
        result = yield
        if self._monitor:
            self._monitor.end_test()
        self.tell(self._finished())
        return result

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Wrapper:
        if not self._config.stand_in_modules:
            for stream in (sys.stdout, sys.stderr):  # Closing pytest's capture would break every later test.
                with contextlib.suppress(AttributeError):
                    stream.close = lambda: None  # type: ignore[method-assign]
        self._client.in_test_body = True
        try:
            with self._tracer.running():
                return (yield)
        except KeyboardInterrupt:  # pytest would end the whole run.
            raise RuntimeError("the code raised KeyboardInterrupt") from None
        finally:
            self._client.in_test_body = False

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[Any]) -> Wrapper:
        if fixturedef.argname == "caplog" and self._config.stand_in_modules and not self._config.by_student:
            self._client.call_log.cannot_cross = "the log of the student's code"  # It would just seem to be empty.
        before, self._client.in_shared_fixture = self._client.in_shared_fixture, fixturedef.scope != "function"
        try:
            with self._tracer.lines_only(True):
                return (yield)
        finally:
            self._client.in_shared_fixture = before

    @pytest.hookimpl(wrapper=True)
    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> Wrapper:
        self._explainer.comparison = Comparison.of(op, left, right, self._client)
        with self._client.quiet():
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Wrapper:
        with self._client.quiet():
            report = yield
            if call.excinfo is not None and not report.skipped:
                self._note(call.excinfo.value, call.when == "setup")
        if report.skipped and hasattr(report, "wasxfail"):
            self._failed_as_expected = True
        elif report.failed and call.excinfo is None:  # A strict xfail.
            self._failure, self._by_assertion = self._failure or _UNEXPECTED_PASS, True
        self._explainer.comparison = None
        return report

    def _note(self, error: BaseException, in_set_up: bool) -> None:
        if self._tracer.cut_short:
            self._cut_short = self._failure is None
        elif self._failure is None:
            if not self._config.stand_in_modules and semaphores.is_refusal(error):
                self._client.call_log.cannot_cross = semaphores.REFUSED
            explain = self._explainer.failure if self._config.explain else self._explainer.brief
            self._failure = next((told for old, told in self._set_up_errors if old is error), None) or explain(error)
            if in_set_up:
                self._set_up_errors.append((error, self._failure))
            objected = isinstance(error, (AssertionError, pytest.fail.Exception))
            call_log = self._client.call_log
            self._by_assertion = objected and error is not call_log.raised and not call_log.interruption

    def stage(self, outcome: str, printed: str) -> None:
        self._outcomes.append(outcome)
        self._printed += printed[-4000:]

    def _finished(self) -> Finished:
        call_log, foreign = self._client.call_log, self._client.codec.foreign
        # The test fails even if it swallowed the exception.
        if call_log.interruption or call_log.cannot_cross or call_log.import_problem:
            self._outcomes.append("failed")
            with self._client.quiet():
                self._failure = self._failure or self._explainer.failure(RuntimeError())
        finished = Finished(
            Ending.PASSED,
            foreign=foreign[0] if foreign else "",
            changed_variables=frozenset(self._client.changed_variables),
        )
        if self._cut_short:
            return replace(finished, ending=Ending.CUT_SHORT)
        if "failed" in self._outcomes:
            failure = self._explainer.with_output(self._failure or Failure(message="The test failed."), self._printed)
            finished = replace(finished, ending=Ending.FAILED, failure=failure, by_assertion=self._by_assertion)
            return replace(finished, cannot_cross=call_log.cannot_cross or call_log.lost_patch, doubt=call_log.doubt)
        if self._failed_as_expected:
            return replace(finished, ending=Ending.EXPECTED_FAILURE)
        return replace(finished, ending=Ending.SKIPPED) if "skipped" in self._outcomes[-2:] else finished


def _case(item: pytest.Item, in_full: bool) -> Case:
    if not in_full:
        return Case(encodable(item.nodeid))
    text, mark = getattr(getattr(item, "obj", None), "__doc__", None), item.get_closest_marker("weight")
    title = inspect.cleandoc(text).partition("\n")[0] if isinstance(text, str) else ""
    weight = next(iter((*mark.args, *mark.kwargs.values())), None) if mark else 1
    return Case(encodable(item.nodeid), encodable(title), str(weight))
