"""The time limits that an instructor's tests set for themselves, with `@pytest.mark.time_limit(seconds)`."""

import contextlib
import math
from collections.abc import Iterable

from msgspec.structs import replace

from harness.errors import GraderFault
from harness.records import Failure
from harness.runner.events import Case, Ending, Finished

OWN_LIMIT = "This test has its own limit"  # How the sentence about it starts.


def time_limits(cases: Iterable[Case]) -> dict[str, float]:
    """In seconds of CPU time, by the ids of the cases that have a limit of their own."""
    return {case.id: _seconds(case) for case in cases if case.time_limit}


def _seconds(case: Case) -> float:
    with contextlib.suppress(ValueError):
        seconds = float(case.time_limit)
        if 0 < seconds < math.inf:
            return seconds
    raise GraderFault(f"{case.function}: a time limit must be a number of seconds above 0, not {case.time_limit}.")


def with_limit_named(finished: Finished, seconds: float) -> Finished:
    """If the test ran out of time, add that slow code is enough for that."""
    if finished.ending is not Ending.TIMED_OUT:
        return finished
    failure = finished.failure or Failure()
    sentence = f"{OWN_LIMIT} of {seconds:g} s of CPU time, so code that is right but too slow fails it too."
    return replace(finished, failure=replace(failure, message=f"{failure.message} {sentence}".strip()))
