"""What a run may assume about its suites and its machine."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RunPolicy:
    """The settings that differ between a run for a grade and a run on a student's laptop."""

    trusts_suites: bool  # Otherwise a suite's test process is confined too.
    may_use_desktop: bool  # Windows may open on the real screen, if there is no virtual one.
    # The limits of one test until a run on the reference has shown what it needs.
    default_test_seconds: float
    default_test_calls: int


FOR_GRADING = RunPolicy(
    trusts_suites=True,
    may_use_desktop=False,
    default_test_seconds=300,
    default_test_calls=1_000_000,
)
