"""The test process: runs pytest once, and tells the grader about each test as it happens."""

import contextlib
import os
import signal
import sys
from types import FrameType
from typing import NoReturn

from harness.bridge.interpreter.hashing import pin_hashes
from harness.bridge.interpreter.locations import Location
from harness.bridge.interpreter.loop_finder import LoopFinder
from harness.bridge.protocol.messages import Extras, pack
from harness.bridge.test_side.client import Client
from harness.pytest_support.notebooks.plugin import DeferredImports
from harness.runner.events import Done, RunConfig
from harness.runner.explain.explainer import Explainer
from harness.runner.in_pytest.call_tracer import CallTracer
from harness.runner.in_pytest.case_limit import CaseLimit
from harness.runner.in_pytest.collection_reporter import CollectionReporter
from harness.runner.in_pytest.display_on_demand import DisplayOnDemand
from harness.runner.in_pytest.grader_connection import GraderConnection
from harness.runner.in_pytest.line_tracer import LineTracer
from harness.runner.in_pytest.monitor import Monitor
from harness.runner.in_pytest.outcomes import JsonStageListener, LogReportListener
from harness.runner.in_pytest.preparation import prepare_for_bridged_suite, prepare_for_student_code
from harness.runner.in_pytest.prewarmed_pytest import PrewarmedPytest
from harness.runner.in_pytest.pytest_start import BUG_RUN_OPTIONS, run_pytest
from harness.runner.in_pytest.reporter import Reporter
from harness.sandbox.frames import STOP_REPORT, FrameSocket


def serve(frames: FrameSocket) -> None:
    """Run the tests that the grader's first message names. If all goes well, the reporter ends the process."""
    grader = GraderConnection(frames)
    config = grader.receive_config()
    client = Client(config.interface, grader.exchange, config.modules, config.salt)
    line_tracer = LineTracer(config)
    call_tracer = CallTracer(config, line_tracer)
    _prepare(config, client, grader)
    explainer = Explainer(config, client, call_tracer.last_call)
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, lambda _, frame: _report_stop(frames, config, explainer, frame))

    monitor = Monitor(config, client) if config.monitored else None
    reporter = Reporter(config, client, grader, explainer, call_tracer, line_tracer, monitor)
    plugins: list[object] = [CollectionReporter(config, client, grader, explainer, line_tracer), reporter]
    if config.explain:
        plugins.append(JsonStageListener(reporter.recorder))
    else:
        plugins.append(LogReportListener(reporter.recorder))
    if not config.stand_in_modules:
        plugins.append(DeferredImports())
    if config.max_cases is not None:
        plugins.append(CaseLimit(config.max_cases, grader))
    if monitor:
        monitor.start()

    # Each frame between here and a test takes one level of recursion from the student's code.
    prewarmed = PrewarmedPytest.current
    if prewarmed and prewarmed.folder == config.root:
        with contextlib.suppress(BaseException):  # pytest.main does not let an exception out either.
            prewarmed.run(config.paths, plugins)
    else:
        run_pytest(config.root, [*_pytest_options(config), *config.paths], plugins, json_report=config.explain)
    grader.send_event(Done(error=reporter.internal_error or "it ended before the last test"))


def _prepare(config: RunConfig, client: Client, grader: GraderConnection) -> None:
    sys.path[:0] = config.import_path
    pin_hashes(config.modules)
    if config.is_bridged_suite:
        prepare_for_bridged_suite(config, client)
    else:
        prepare_for_student_code(config, client)
        DisplayOnDemand(grader).install()
    if config.stand_in_modules:
        client.connect(config.stand_in_modules)


def _pytest_options(config: RunConfig) -> tuple[str, ...]:
    if not config.explain:
        return BUG_RUN_OPTIONS
    if config.by_student:
        return ("--capture=sys", "--noconftest")
    return ("--capture=sys",)


def _report_stop(frames: FrameSocket, config: RunConfig, explainer: Explainer, frame: FrameType | None) -> None:
    """The grader is stopping this process: say where the student's code is stuck and what was called, and exit."""
    sys.settrace(None)
    calls = explainer.calls_at(frame)

    def report(location: Location) -> NoReturn:
        try:
            frames.send(STOP_REPORT + pack(Extras(where=location.where, code=location.code, err=calls)))
        finally:
            os._exit(1)

    LoopFinder(config.modules, config.interface.provided, report).watch(frame)
