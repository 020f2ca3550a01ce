"""Finds the statement of a test's own code that was running, in a traceback or on the stack."""

from collections.abc import Iterable
from types import FrameType

from harness.runner.events import RunConfig
from harness.runner.explain.code_site import CodeSite, FramePosition


class SiteFinder:
    """A reader of frames that knows which files are the tests', and which the student's."""

    def __init__(self, config: RunConfig) -> None:
        self._config = config

    def raising(self, error: BaseException) -> CodeSite | None:
        return CodeSite.innermost(self.positions(error))

    def running(self, frame: FrameType | None) -> CodeSite | None:
        stack = []
        while frame is not None:
            stack.append(FramePosition(frame, frame.f_lineno, frame.f_lasti))
            frame = frame.f_back
        return CodeSite.innermost(self._of_tests(reversed(stack)))

    def positions(self, error: BaseException) -> list[FramePosition]:
        """The traceback's frames that are the tests' own, from the outermost."""
        return self._of_tests(_traceback(error))

    def student_function(self, error: BaseException) -> str:
        """The function in this process through which the exception left student code, or ""."""
        frames = [position.frame for position in _traceback(error)]
        if not frames or self._is_tests(frames[-1]):  # It may be a function that the test handed over.
            return ""
        return next((frame.f_code.co_name for frame in frames if self._is_students(frame)), "")

    def _of_tests(self, positions: Iterable[FramePosition]) -> list[FramePosition]:
        """Those in the tests' files, as far as the first in student code."""
        found = []
        for position in positions:
            if self._is_students(position.frame):
                break
            if self._is_tests(position.frame):
                found.append(position)
        return found

    def _is_tests(self, frame: FrameType) -> bool:
        path = frame.f_code.co_filename
        return path.startswith(self._config.root) and (path in self._config.paths or not self._is_module(frame))

    def _is_students(self, frame: FrameType) -> bool:
        is_provided = frame.f_globals.get("__name__") in self._config.interface.provided
        return self._is_module(frame) and not is_provided and not self._is_tests(frame)

    def _is_module(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename.startswith(self._config.modules)


def _traceback(error: BaseException) -> list[FramePosition]:
    positions = []
    entry = error.__traceback__
    while entry is not None:
        positions.append(FramePosition(entry.tb_frame, entry.tb_lineno, entry.tb_lasti))
        entry = entry.tb_next
    return positions
