"""The process of a cross-check: plain pytest, in one sandbox with the student's code, with no part of the bridge."""

import os
import random
import sys
from collections.abc import Callable, Generator
from typing import Any

import msgspec
import pytest

from harness.bridge.interpreter.seeding import RandomSeeder
from harness.bridge.interpreter.student_imports import forget_modules
from harness.bridge.protocol.messages import pack
from harness.records import Failure
from harness.runner.events import (
    EVENT,
    RANDOM,
    REFUSED,
    Case,
    Collected,
    Done,
    Ending,
    Event,
    Finished,
    RunConfig,
    Started,
    label_of,
)
from harness.runner.in_pytest.display_on_demand import DisplayOnDemand
from harness.runner.in_pytest.pytest_start import run_pytest
from harness.sandbox.frames import FrameSocket
from harness.text import encodable

Wrapper = Generator[None, Any, Any]


def serve(frames: FrameSocket) -> None:
    config = msgspec.msgpack.decode(frames.receive(), type=RunConfig)

    def tell(event: Event) -> None:
        frames.send(EVENT + pack(event))

    forget_modules((*config.interface.names, *config.interface.provided))
    sys.path[:0] = (*config.import_path, config.modules)
    sys.dont_write_bytecode = True
    DisplayOnDemand(tell).install()
    status = run_pytest(config.root, config.paths, [_Outcomes(config, tell)])
    tell(Done(error=f"pytest ended with status {status}"))


class _Outcomes:
    """Passes on each test's part of the JSON report at once, since a loop would keep the file from being saved."""

    def __init__(self, config: RunConfig, tell: Callable[[Event], None]) -> None:
        self._config, self._tell = config, tell
        self._errors: dict[str, Failure] = {}
        self._stages: list[dict[str, Any]] = []
        self._is_seeded = self._is_seeded_for_good = self._is_in_test_body = False
        RandomSeeder("module", self._note_seed)

    def _note_seed(self) -> None:
        self._is_seeded = True
        self._is_seeded_for_good |= not self._is_in_test_body

    def _pin_random(self, case: str) -> None:
        """Give the student's code the numbers that it had in grading, so that chance causes fewer differences."""
        self._is_seeded = self._is_seeded_for_good
        if not self._is_seeded_for_good:
            side = "test" if case.partition("::")[0] in self._config.together else "module"
            RandomSeeder(side, self._note_seed).restart(label_of(case))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Wrapper:
        self._is_in_test_body = True
        try:
            return (yield)
        finally:
            self._is_in_test_body = False

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "weight(n): how much the test counts")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._errors[report.nodeid] = Failure()

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        self._tell(Collected([Case(encodable(item.nodeid)) for item in items], self._errors))
        items[:] = [item for item in items if encodable(item.nodeid) not in self._config.already_ended]

    @pytest.hookimpl(wrapper=True, optionalhook=True)
    def pytest_json_runtest_stage(self) -> Wrapper:
        stage = yield
        self._stages.append(stage)
        return stage

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        self._stages = []
        self._pin_random(encodable(item.nodeid))
        random_state = random.getstate()
        self._tell(Started(encodable(item.nodeid), b""))
        result = yield
        outcomes = {stage["outcome"] for stage in self._stages}
        messages = [stage.get("crash", {}).get("message", "") for stage in self._stages]
        doubt = ""
        if any(message.startswith("PermissionError") for message in messages):
            doubt = REFUSED
        elif random.getstate() != random_state and not self._is_seeded:
            doubt = RANDOM
        ending = Ending.FAILED if "failed" in outcomes else Ending.PASSED
        if ending is Ending.PASSED and self._stages[-2]["outcome"] == "skipped":  # The last is the teardown.
            ending = Ending.SKIPPED
        self._tell(Finished(ending, doubt=doubt))
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self) -> Wrapper:
        yield
        self._tell(Done())
        os._exit(0)
