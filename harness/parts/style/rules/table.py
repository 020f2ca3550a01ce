"""The style rules and what each costs: the one table behind both the score and the handout's text."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    """What a rule's findings take off a file's share, in percent."""

    each: int  # For one finding.
    most: int  # For all of them.


# The rules' names, which result.json stores.
NAMES = "names"
INDENTATION = "indentation"
DUPLICATED = "duplicated code"
PRIVATE = "private state"
UNMARKED = "not marked"  # It costs the file's whole share.
BANNED = "banned"  # It costs all the style points.

COSTS = {
    NAMES: Cost(each=10, most=40),
    INDENTATION: Cost(each=10, most=30),
    DUPLICATED: Cost(each=15, most=30),
    PRIVATE: Cost(each=20, most=20),
}

# What the handout says of each rule that holds in every assignment.
TEXTS = {
    NAMES: (
        "A name says what it holds: `card`, not `c`, `c1` or `foo`. `i`, `j` and `k` are fine as indices, `n` as a "
        "count, and any letter inside a comprehension or a `lambda`. Write `lower_case` for variables and functions, "
        "`CapWords` for classes and `UPPER_CASE` for constants."
    ),
    INDENTATION: (
        "Indent every block of a file by the same step: four spaces (or two, or one tab). "
        "Do not join statements with `;`."
    ),
    DUPLICATED: (
        "Do not repeat a stretch of five or more statements, even with other variable names or a changed number. "
        "Put it in a helper function."
    ),
}


def percent_lost(rules: Iterable[str]) -> dict[str, int]:
    """What a file loses under each rule, given the rule of each of its findings."""
    times = Counter(rules)
    lost = {}
    for rule, cost in COSTS.items():
        if times[rule]:
            lost[rule] = min(cost.each * times[rule], cost.most)
    return lost
