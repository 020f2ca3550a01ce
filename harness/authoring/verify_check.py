"""The result of each step of `harness verify`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    """One thing that was checked about an assignment, and how it came out."""

    passed: bool
    summary: str
    details: tuple[str, ...] = ()  # Lines to show under the summary.
    may_be_cached: bool = True  # Not if a fault of the machine could look the same.
