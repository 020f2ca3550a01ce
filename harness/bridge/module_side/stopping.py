"""Ends the module process in the middle of a call, after saying where student code was and what it had printed."""

import signal
import sys
import traceback
from types import FrameType
from typing import NoReturn

from harness.bridge.interpreter.locations import Location, location_in
from harness.bridge.interpreter.loop_finder import LoopFinder
from harness.bridge.module_side.channel import Channel, exit_at_once
from harness.bridge.module_side.programs import Program
from harness.bridge.module_side.streams import Streams
from harness.bridge.module_side.turn import Turn
from harness.bridge.protocol.messages import Answer, AnswerKind, Extras, HostSetup, pack
from harness.sandbox.frames import STOP_REPORT, FrameSocket

_MOST_PRINTED = 2000


class Stopper:
    """The two ways in which the module process ends early: by its own decision, or on the grader's signal."""

    def __init__(self, setup: HostSetup, frames: FrameSocket, channel: Channel, streams: Streams, turn: Turn) -> None:
        self._setup = setup
        self._frames = frames
        self._channel = channel
        self._streams = streams
        self._turn = turn
        self.program: Program | None = None  # While one runs, the report is about it.

    def listen_for_signal(self) -> None:
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR1, self._on_signal)

    def stop(self, reason: str, location: Location) -> NoReturn:
        """Give a FATAL answer, and exit."""
        try:
            self._channel.drop_waiting()
            self._channel.put(Answer(AnswerKind.FATAL, reason, self._report(location)))
        finally:
            exit_at_once(1)

    def _on_signal(self, _: int, frame: FrameType | None) -> None:
        if self.program or self._setup.compiled_reference is not None:
            self._send_report(self.current_location(frame))
        finder = LoopFinder(self._setup.folder, self._setup.interface.provided, self._send_report)
        if self._turn.is_in_callback:
            finder.report_without_watching(frame)
        finder.watch(frame)

    def _send_report(self, location: Location) -> NoReturn:
        try:
            self._frames.send(STOP_REPORT + pack(self._report(location)))
        finally:
            exit_at_once(1)

    def current_location(self, frame: FrameType | None = None) -> Location:
        """The innermost line of student code that is running."""
        if self.program:
            return self.program.location()
        innermost_first = list(traceback.walk_stack(frame or sys._getframe()))
        return location_in(self._setup.folder, reversed(innermost_first), self._setup.interface.provided)

    def _report(self, location: Location) -> Extras:
        if self._setup.compiled_reference is not None:  # Nothing of the reference or a bug may be shown.
            return Extras()
        if self.program:
            printed = self.program.out[:_MOST_PRINTED].decode("utf-8", "replace")
        else:
            printed = self._streams.out.take()
        return Extras(out=printed[:_MOST_PRINTED], where=location.where, code=location.code)
