"""The process of a cross-check: plain pytest, in one sandbox with the student's code, with no part of the bridge."""

import os
import random
import sys
from typing import Any

import pytest

from harness.bridge.interpreter.seeding import RandomSeeder
from harness.bridge.interpreter.student_imports import forget_modules, install_notebook_finder
from harness.pytest_support.notebooks.plugin import DeferredImports
from harness.records import Failure
from harness.runner.events import RANDOM, REFUSED, Case, Collected, Done, Ending, Finished, RunConfig, Started, label_of
from harness.runner.in_pytest.display_on_demand import DisplayOnDemand
from harness.runner.in_pytest.grader_connection import GraderConnection
from harness.runner.in_pytest.plugin_common import HookWrapper, case_id
from harness.runner.in_pytest.pytest_start import run_pytest
from harness.sandbox.frames import FrameSocket


def serve(frames: FrameSocket) -> None:
    """Run the suite that the grader's first message names. If all goes well, the reporter ends the process."""
    grader = GraderConnection(frames)
    config = grader.receive_config()
    forget_modules((*config.interface.names, *config.interface.provided))
    sys.path[:0] = (*config.import_path, config.modules)
    sys.dont_write_bytecode = True
    install_notebook_finder(config.modules, config.interface.names)
    DisplayOnDemand(grader).install()
    status = run_pytest(config.root, config.paths, [_CrossCheckReporter(config, grader), DeferredImports()])
    grader.send_event(Done(error=f"pytest ended with status {status}"))


class _CrossCheckReporter:
    """A pytest plugin that tells the grader whether each test passed, according to the JSON report.

    It passes on each test's part of the report at once, since an endless loop would keep the file from being saved.
    """

    def __init__(self, config: RunConfig, grader: GraderConnection) -> None:
        self._config = config
        self._grader = grader
        self._errors: dict[str, Failure] = {}
        self._stages: list[dict[str, Any]] = []  # Of the current test.
        self._is_seeded = False  # A test has given `random` a seed that still holds.
        self._is_seeded_for_good = False  # It did so outside its body, so the seed holds for all later tests.
        self._is_in_test_body = False
        self._is_numpy_seeded_for_good = False
        self._seeder = RandomSeeder("module", self._note_seed, self._note_numpy_seed)  # Making one pins `random`.

    def _note_numpy_seed(self, _: object) -> None:
        if not self._is_in_test_body:
            self._is_numpy_seeded_for_good = True

    def _note_seed(self, _: object) -> None:
        self._is_seeded = True
        if not self._is_in_test_body:
            self._is_seeded_for_good = True

    def _pin_random(self, case: str) -> None:
        """Give the student's code the random numbers that it had in grading, so that fewer verdicts differ."""
        self._is_seeded = self._is_seeded_for_good
        file = case.partition("::")[0]
        self._seeder.side = "test" if file in self._config.together else "module"
        if not self._is_seeded_for_good:
            self._seeder.restart_random(label_of(case))
        if not self._is_numpy_seeded_for_good:
            self._seeder.restart_numpy(label_of(case))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> HookWrapper:
        self._is_in_test_body = True
        try:
            return (yield)
        finally:
            self._is_in_test_body = False

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._errors[report.nodeid] = Failure()

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        cases = [Case(case_id(item)) for item in items]
        self._grader.send_event(Collected(cases, self._errors))
        items[:] = [item for item in items if case_id(item) not in self._config.already_ended]

    @pytest.hookimpl(wrapper=True, optionalhook=True)
    def pytest_json_runtest_stage(self) -> HookWrapper:
        stage = yield
        self._stages.append(stage)
        return stage

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> HookWrapper:
        case = case_id(item)
        self._stages = []
        self._pin_random(case)
        random_state = random.getstate()
        self._grader.send_event(Started(case, b""))
        result = yield
        doubt = self._doubt(random_state)
        self._grader.send_event(Finished(self._ending(), doubt=doubt))
        return result

    def _doubt(self, random_state_before: object) -> str:
        """Why the test that has just run might end otherwise here than in grading, if any reason is known."""
        for stage in self._stages:
            message = stage.get("crash", {}).get("message", "")
            if message.startswith("PermissionError"):
                return REFUSED
        if random.getstate() != random_state_before and not self._is_seeded:
            return RANDOM
        return ""

    def _ending(self) -> Ending:
        outcomes = [stage["outcome"] for stage in self._stages]
        if "failed" in outcomes:
            return Ending.FAILED
        if outcomes[-2] == "skipped":  # The last is the teardown.
            return Ending.SKIPPED
        return Ending.PASSED

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self) -> HookWrapper:
        yield
        self._grader.send_event(Done())
        os._exit(0)
