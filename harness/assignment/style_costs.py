"""What each style rule costs, unless the rubric's `rules` says otherwise."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    """What a rule's findings take off a file's share, in percent."""

    percent_each: int  # For one finding.
    max_percent: int  # For all of them.


# By the rule's key under `rules`.
DEFAULT_COSTS = {
    "names": Cost(percent_each=10, max_percent=40),
    "indentation": Cost(percent_each=10, max_percent=30),
    "duplicated_code": Cost(percent_each=15, max_percent=30),
    "private_state": Cost(percent_each=20, max_percent=20),
    "lint": Cost(percent_each=15, max_percent=60),
}
