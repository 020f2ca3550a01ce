"""What the grader needs of whatever answers in place of the modules under test."""

from typing import Protocol

from harness.sandbox.process import Stopped


class ModuleProcess(Protocol):
    """A `Process` that holds the modules, or something that stands before one and changes its answers."""

    @property
    def last_wait_cpu(self) -> float: ...

    def send(self, frame: bytes) -> None: ...

    def receive(self, seconds: float, timeout: float = ...) -> bytes: ...

    def ask(self, frame: bytes, seconds: float) -> bytes: ...

    def ran_too_long(self) -> Stopped: ...

    def __enter__(self) -> "ModuleProcess": ...

    def __exit__(self, *_: object) -> None: ...
