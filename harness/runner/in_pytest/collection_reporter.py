"""The pytest plugin that tells the grader which tests there are, and chooses those to run."""

import contextlib
import inspect

import pytest

from harness.bridge.protocol.codec import CannotCross
from harness.bridge.test_side.client import Client
from harness.records import Failure
from harness.runner.events import COLLECTION, Case, Collected, Done, RunConfig
from harness.runner.explain.explainer import Explainer
from harness.runner.in_pytest.grader_connection import GraderConnection
from harness.runner.in_pytest.line_tracer import LineTracer
from harness.runner.in_pytest.plugin_common import HookWrapper, case_id
from harness.text import encodable


class CollectionReporter:
    """A pytest plugin that reports the collected cases, and explains each file or class that could not be collected."""

    def __init__(
        self,
        config: RunConfig,
        client: Client,
        grader: GraderConnection,
        explainer: Explainer,
        line_tracer: LineTracer,
    ) -> None:
        self._config = config
        self._client = client
        self._grader = grader
        self._explainer = explainer
        self._line_tracer = line_tracer
        self._errors: dict[str, Failure] = {}

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(self) -> HookWrapper:
        try:
            result = yield
            if self._client.call_log.cannot_cross:  # The file has swallowed the refusal.
                raise RuntimeError
            return result
        except (Exception, CannotCross) as error:
            failure = self._explainer.explain(error.__cause__ or error).failure
            self._grader.send_event(Collected([], {COLLECTION: failure}))
            self._grader.send_event(Done())
            raise

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        def explain(excinfo: pytest.ExceptionInfo[BaseException]) -> str:
            error = excinfo.value
            if isinstance(error, pytest.Collector.CollectError):
                error = error.__cause__ or error
            self._errors[collector.nodeid] = self._explainer.explain(error).failure
            return "not collected"

        collector.repr_failure = explain  # type: ignore[method-assign]

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> HookWrapper:
        call_log = self._client.call_log.following()
        self._client.call_log = call_log
        try:
            with self._tracing_lines_of(collector):
                report = yield
            if not call_log.cannot_cross or self._config.by_student:
                return report
            error: BaseException = CannotCross()  # The file may have swallowed the real one.
        except (SystemExit, KeyboardInterrupt) as leaving:  # pytest would end the whole run.
            error = leaving
        self._errors[collector.nodeid] = self._explainer.explain(error).failure
        return pytest.CollectReport(collector.nodeid, "failed", "not collected", [])

    def _tracing_lines_of(self, collector: pytest.Collector) -> contextlib.AbstractContextManager[None]:
        """Lines that run while a test file is imported count as run."""
        if isinstance(collector, pytest.Module):
            return self._line_tracer.tracing()
        return contextlib.nullcontext()

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        cases = [self._case(item) for item in items]
        self._grader.send_event(Collected(cases, self._errors))
        items[:] = [item for item in items if case_id(item) not in self._config.already_ended]
        if self._config.backwards:
            items.reverse()

    def _case(self, item: pytest.Item) -> Case:
        if not self._config.explain:
            return Case(case_id(item))
        weight = _mark_argument(item, "weight") or "1"
        return Case(case_id(item), _title(item), weight, _mark_argument(item, "time_limit"))


def _title(item: pytest.Item) -> str:
    """The first line of a test's docstring."""
    function = getattr(item, "obj", None)
    docstring = getattr(function, "__doc__", None)
    if not isinstance(docstring, str):
        return ""
    return encodable(inspect.cleandoc(docstring).partition("\n")[0])


def _mark_argument(item: pytest.Item, name: str) -> str:
    """The argument of a test's mark as text, or "" if it has no such mark. The grader checks that it is a number."""
    mark = item.get_closest_marker(name)
    if mark is None:
        return ""
    arguments = [*mark.args, *mark.kwargs.values()]
    if not arguments:
        return "None"
    return str(arguments[0]) or repr("")
