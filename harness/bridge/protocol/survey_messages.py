"""What the grader and a survey process say to each other. See runner/cell_survey.py."""

from msgspec import Struct

from harness.bridge.protocol.messages import Interface
from harness.pytest_support.notebooks.running import CellFailure


class SurveySetup(Struct, frozen=True):
    """The one message to a survey process."""

    interface: Interface
    folder: str
    files: tuple[str, ...]  # Those that have cells.


class StatementBegins(Struct, frozen=True, tag=0):
    """The event that a statement at the top level of a cell is about to run."""

    file: str
    cell: int
    position: int  # Among the cell's statements, from 0.


class OutOfMemory(Struct, frozen=True, tag=1):
    """The event that the latest statement has used up the memory. The process ends."""


class SurveyEnds(Struct, frozen=True, tag=2):
    """The event that every notebook has been imported."""

    failures: dict[str, list[CellFailure]]  # By file.
