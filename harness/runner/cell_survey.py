"""Finds, by running them once, which cells of a submission's notebooks fail, and which must be kept from running.

A statement that hangs, uses up the memory or ends the process would take the whole import with it. The survey stops it
from outside, and starts again without it. Every later process is told to end that cell there.
"""

import contextlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import msgspec

from harness.bridge.interpreter.notebook_cells import stops_file
from harness.bridge.protocol.messages import UNREADABLE
from harness.bridge.protocol.survey_messages import OutOfMemory, StatementBegins, SurveyEnds
from harness.files import Files
from harness.pytest_support.notebooks.running import CellFailure
from harness.sandbox.process import Process, Stopped
from harness.sandbox.time_budget import TimeBudget

_read_event = msgspec.msgpack.Decoder(StatementBegins | OutOfMemory | SurveyEnds).decode
_TIME_FACTOR = 2  # Another run of the same cells may be this much slower.

StartSurvey = Callable[[Files], contextlib.AbstractContextManager[Process]]  # Takes the files that list the stops.


@dataclass
class CellSurvey:
    """What happened when the notebooks were imported. It is empty for a submission without any."""

    stops: dict[StatementBegins, str] = field(default_factory=dict)  # Each with its reason.
    failures: dict[str, list[CellFailure]] = field(default_factory=dict)  # By file. The stopped cells are among them.
    extra_seconds: float = 0  # What an import gets beyond its usual limit, since each statement has that limit.

    def stops_files(self) -> Files:
        """The files from which a sandbox's runner reads the stops."""
        by_file: dict[str, list[tuple[int, int, str]]] = {}
        for statement, reason in self.stops.items():
            by_file.setdefault(statement.file, []).append((statement.cell, statement.position, reason))
        return {stops_file(file): json.dumps(stops).encode() for file, stops in by_file.items()}

    def failed_cells(self) -> Iterator[tuple[str, CellFailure]]:
        for file, failures in self.failures.items():
            for failure in failures:
                yield file, failure


def survey_cells(notebooks: tuple[str, ...], start: StartSurvey, seconds: float, budget: TimeBudget) -> CellSurvey:
    """Import the notebooks until they get to their end. `seconds` limits each statement."""
    survey = CellSurvey()
    while True:
        spent_before = budget.spent
        with start(survey.stops_files()) as process:
            statement, ending = _follow(process, seconds)
        if isinstance(ending, SurveyEnds):
            survey.failures = {file: ending.failures.get(file, []) for file in notebooks}
            survey.extra_seconds = _TIME_FACTOR * (budget.spent - spent_before)
            return survey
        # What a process says is the student's word, and must not choose a path to write to.
        if statement is None or statement.file not in notebooks or statement in survey.stops:
            return survey
        survey.stops[statement] = ending


def _follow(process: Process, seconds: float) -> tuple[StatementBegins | None, SurveyEnds | str]:
    """The last statement that began, and the survey's result or else the reason why the process is gone."""
    statement = None
    while True:
        try:
            event = _read_event(process.receive(seconds))
        except Stopped as stopped:
            return statement, stopped.reason.removesuffix(" instead of returning")
        except UNREADABLE:
            return statement, process.sent_malformed_frame().reason
        if isinstance(event, OutOfMemory):
            return statement, "used more memory than the limit"
        if isinstance(event, SurveyEnds):
            return statement, event
        statement = event
