"""The style rules and what each costs: the one table behind both the score and the handout's text."""

from harness.assignment.model import StyleRule
from harness.assignment.style_costs import DEFAULT_COSTS, Cost

# The rules' names, which result.json stores and students read.
NAMES = "names"
INDENTATION = "indentation"
DUPLICATED = "duplicated code"
PRIVATE = "private state"
LINT = "common mistakes"
UNMARKED = "not marked"  # It costs the file's whole share.
BANNED = "banned"  # It costs all the style points.

# The key of each under the rubric's `rules`.
_KEYS = {
    NAMES: "names",
    INDENTATION: "indentation",
    DUPLICATED: "duplicated_code",
    PRIVATE: "private_state",
    LINT: "lint",
}

# What the handout says of each rule that needs no key in the rubric.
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


def costs_in_force(style: StyleRule) -> dict[str, Cost]:
    """The cost of each rule that the rubric has not turned off, by the rule's name."""
    costs = {}
    for name, key in _KEYS.items():
        if cost := style.rules.get(key, DEFAULT_COSTS[key]):
            costs[name] = cost
    return costs
