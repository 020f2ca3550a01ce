"""The overall time limit of one submission."""

import time
from dataclasses import dataclass, field

BUSY_FACTOR = 10  # How much slower than its CPU time a busy machine may run a submission.


class OutOfTime(Exception):
    """The error for a submission that has used up its overall time, and so must be held."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = seconds


@dataclass
class TimeBudget:
    """The time that all of one submission's processes may use together."""

    seconds: float = float("inf")
    spent: float = 0.0
    started: float = field(default_factory=time.monotonic)

    def check(self) -> None:
        elapsed = time.monotonic() - self.started
        if self.spent > self.seconds or elapsed > BUSY_FACTOR * self.seconds:
            raise OutOfTime(self.seconds)
