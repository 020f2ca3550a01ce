"""Writes calls that differ only in one number or text as a loop, so that a long list of them stays short and whole."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from harness.runner.recipe import PLACEHOLDER, Role, Statement

_FEWEST_ROUNDS = 4
_MOST_CALLS_IN_A_ROUND = 3
# A placeholder is matched too, so that its number is not taken for a literal.
_LITERAL = re.compile(
    PLACEHOLDER.pattern + r"""|(?<![\w.'"+-])(?P<literal>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|-?\d+(?![\w.]))"""
)
_BLANK = "\1"


class Loop(NamedTuple):
    """A loop's header, as in "for number in range(5)", and the code that it repeats."""

    header: str
    body: str


def as_loop(rounds: Sequence[str]) -> Loop | None:
    """The loop that does these pieces of code in turn, if they differ in one value at most."""
    shapes, literals = zip(*map(_split, rounds), strict=True)
    columns = list(zip(*literals, strict=False))
    varying = {column for column in columns if len(set(column)) > 1}
    if len(set(shapes)) > 1 or len(varying) > 1:
        return None
    if not varying:
        return Loop(f"for _ in range({len(rounds)})", rounds[0])
    (values,) = varying
    are_numbers = all(value.lstrip("-").isdecimal() for value in values)
    variable = "number" if are_numbers else "value"
    fillings = iter(variable if column == values else column[0] for column in columns)
    body = re.sub(_BLANK, lambda _: next(fillings), shapes[0])
    source = f"[{', '.join(values)}]"
    if are_numbers:
        source = as_range(list(map(int, values))) or source
    return Loop(f"for {variable} in {source}", body)


def as_range(numbers: Sequence[int]) -> str:
    """The call of `range` that gives two or more numbers, or "" if there is none."""
    step = numbers[1] - numbers[0]
    stop = numbers[-1] + step
    if not step or any(after - before != step for before, after in zip(numbers, numbers[1:], strict=False)):
        return ""
    if step != 1:
        return f"range({numbers[0]}, {stop}, {step})"
    if numbers[0]:
        return f"range({numbers[0]}, {stop})"
    return f"range({stop})"


def fold_into_loops(statements: list[Statement]) -> list[Statement]:
    folded = []
    position = 0
    while position < len(statements):
        candidates = [_longest_loop(statements, position, size) for size in range(1, _MOST_CALLS_IN_A_ROUND + 1)]
        statement, length = max(candidates, key=lambda candidate: candidate[1])
        folded.append(statement)
        position += length
    return folded


def _longest_loop(statements: list[Statement], start: int, size: int) -> tuple[Statement, int]:
    """A loop with `size` calls in each round, or else the first statement; and how many statements that stands for."""
    first = statements[start]
    rounds: list[str] = []
    for position in range(start, len(statements) - size + 1, size):
        calls = statements[position : position + size]
        if not all(_is_plain(call) and call.is_from_earlier_test == first.is_from_earlier_test for call in calls):
            break
        code = "\n    ".join(call.code for call in calls)
        if rounds and not as_loop([rounds[0], rounds[-1], code]):
            break
        rounds.append(code)
    loop = as_loop(rounds) if len(rounds) >= _FEWEST_ROUNDS else None
    if loop is None:
        return first, 1
    length = len(rounds) * size
    imports = {line for statement in statements[start : start + length] for line in statement.imports}
    code = f"{loop.header}:\n    {loop.body}"
    return Statement(code=code, imports=tuple(imports), is_from_earlier_test=first.is_from_earlier_test), length


def _is_plain(statement: Statement) -> bool:
    has_more = statement.target or statement.typed or statement.raises
    return statement.role is Role.CALL and statement.is_complete and not has_more


def _split(code: str) -> tuple[str, list[str]]:
    """The code with a blank for each whole number and text, and those."""
    literals = []

    def blank(found: re.Match[str]) -> str:
        if found["literal"] is None:
            return found[0]
        literals.append(found["literal"])
        return _BLANK

    return _LITERAL.sub(blank, code), literals
