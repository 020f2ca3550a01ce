"""Compares printed text as a row of words, numbers and signs.

Capitals, spacing and the punctuation of a sentence do not matter, and numbers are compared by value.
"""

import math
import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

_IGNORED = set(".,;:!?'\"‘’“”…")
_NUMBER = r"""
    (?: (?<![\w)\-]) - )?                     # A minus sign, unless it is a hyphen or a subtraction.
    (?: \d+ (?:\.\d+)? | (?<![\w.]) \.\d+ )
    (?: [eE] [-+]? \d{1,3} \b )?
"""
_TOKEN = re.compile(rf"(?P<number>{_NUMBER}) | (?P<word>[^\W\d_]+ (?:['’][^\W\d_]+)*) | \S", re.VERBOSE)


class Token(NamedTuple):
    """One word, number or sign."""

    value: str | Decimal
    position: int  # Where it starts in the text.


def tokens_of(text: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(unicodedata.normalize("NFC", text)):
        if match["number"]:
            tokens.append(Token(Decimal(match[0]), match.start()))
        elif match[0] not in _IGNORED:
            tokens.append(Token(re.sub("['’]", "", match[0]).casefold(), match.start()))
    return tokens


def common_start(one: list[Token], other: list[Token]) -> int:
    """How many tokens at the start of the two rows are the same."""
    for index, (left, right) in enumerate(zip(one, other, strict=False)):
        if not _is_same(left.value, right.value):
            return index
    return min(len(one), len(other))


def end_of_match(printed: list[Token], wanted: list[Token], start: int) -> int | None:
    """The index after the first run of `wanted` in `printed[start:]`, if there is one."""
    for end in range(start + len(wanted), len(printed) + 1):
        if common_start(printed[end - len(wanted) : end], wanted) == len(wanted):
            return end
    return None


def _is_same(left: str | Decimal, right: str | Decimal) -> bool:
    if isinstance(left, str) or isinstance(right, str):
        return left == right
    if left == left.to_integral_value() and right == right.to_integral_value():
        return left == right
    return math.isclose(left, right, rel_tol=1e-12)  # Only the rounding error of floats.
