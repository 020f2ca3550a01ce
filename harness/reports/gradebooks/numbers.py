"""Reads points as gradebooks write them."""

import re
import unicodedata
from fractions import Fraction

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?|\d{1,3}(?:,\d{3})+\.\d+|\d{1,3}(?:\.\d{3})+,\d+")


def parse_number(text: str) -> Fraction | None:
    """A number whose last comma or point is the decimal mark, or None if the text is no number."""
    text = re.sub(r"\s", "", unicodedata.normalize("NFKC", text))
    if not _NUMBER.fullmatch(text):
        return None
    ungrouped = re.sub(r"[.,](?=.*[.,])", "", text)
    return Fraction(ungrouped.replace(",", "."))
