"""Points as a marker types them, in the browser or in a spreadsheet of any language."""

import re
from fractions import Fraction

from harness.errors import InputError
from harness.results.rounding import rounded
from harness.results.wording import points
from harness.text import shorten

_NUMBER = r"(?:[0-9]{1,9}(?:[.,][0-9]{0,20})?|[.,][0-9]{1,20})(?:E[+-][0-9]{2})?"
_MARK = re.compile(rf"(?P<points>{_NUMBER})(?:/(?P<out_of>{_NUMBER}))?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")  # "1,500" may be one and a half, or fifteen hundred.
_LONGEST_SHOWN = 40


def read_points(text: str, possible: Fraction, what: str) -> Fraction:
    """From 0 to `possible`, as in "7", "7.5", "7,5" or "7/10". `what` names the field in errors."""
    text = re.sub(r"\s*/\s*", "/", text.strip())
    typed = f"'{shorten(text, _LONGEST_SHOWN)}'"
    found = _MARK.fullmatch(text)
    if found is None or (found["out_of"] and _number(found["out_of"]) != rounded(possible)):
        raise InputError(f"{what} takes a number from 0 to {points(possible)}, not {typed}.")
    amount = _number(found["points"])
    if _GROUPED.fullmatch(found["points"]) and amount * 1000 <= possible:
        raise InputError(
            f"{what} is {typed}, which can be read in two ways. Use at most two decimals, and no grouping."
        )
    if amount == rounded(possible):  # Full marks for 10/3 points are shown, and typed, as 3.33.
        return possible
    if amount > possible:
        raise InputError(f"{what} is worth {points(possible)}, so it cannot be {typed}.")
    return amount


def _number(text: str) -> Fraction:
    return Fraction(text.replace(",", "."))
