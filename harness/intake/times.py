"""Reads the dates and times that LMSs and spreadsheets write. It never guesses between day and month."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime, timedelta, timezone

# How each month starts in English, French, Spanish, Portuguese, Italian, German and Dutch.
_MONTHS = (
    *("jan|ene|gen", "feb|fev", "mar|maa|mrt|mrz", "apr|avr|abr", "may|mai|mei|mag", "jun|juin|giu"),
    *("jul|juil|lug", "aug|aou|ago", "sep|set", "oct|okt|out|ott", "nov", "dec|dez|dic"),
)
_CLOCK = re.compile(
    r"(?:(?<=\d)t|\s)(?P<hour>\d{1,2})(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?|(?=\s*[ap]))"
    r"\s*(?:(?P<half>[ap])\.?\s?m\.?)?\s*(?:uhr)?\s*"
    r"(?P<zone>(?:z|utc|gmt)?\s?(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?)$"
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)\b")
_DAY_MONTH = re.compile(
    r"\b(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?[- ](?:de )?(?P<month>[a-z]+)\.?,?[- ](?:de )?(\d{4}|\d\d)\b"
)
_MONTH_DAY = re.compile(r"(?P<month>[a-z]+)\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (\d{4})\b")
_ADVICE = "Write it like 2027-03-01 23:59"


def _plain(text: str) -> str:
    letters = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return " ".join(letters.lower().split())


def is_day_first(texts: Iterable[str]) -> bool | None:
    """Which comes first in a column of dates such as 3/2/2027, if its values show that and agree."""
    dates = [found for text in texts if (found := _YEAR_LAST.match(_plain(text)))]
    orders = {int(date[1]) > 12 for date in dates if max(int(date[1]), int(date[3])) > 12}
    return orders.pop() if len(orders) == 1 else None


def _year(digits: str) -> int:
    return int(digits) + (2000 if len(digits) == 2 else 0)


def _date(text: str, day_first: bool | None) -> tuple[int, int, int]:
    if found := _YEAR_FIRST.match(text):
        return int(found[1]), int(found[2]), int(found[3])
    if found := _YEAR_LAST.match(text):
        first, second = int(found[1]), int(found[3])
        if day_first is None:
            if first != second and max(first, second) <= 12 and found[2] != ".":
                raise ValueError(f"is ambiguous: either the day or the month may come first. {_ADVICE}")
            day_first = second <= 12
        return (_year(found[4]), second, first) if day_first else (_year(found[4]), first, second)
    if found := _DAY_MONTH.search(text) or _MONTH_DAY.search(text):
        for month, starts in enumerate(_MONTHS, 1):
            if re.match(starts, found["month"]):
                return _year(found[3]), month, int(found["day"])
    raise ValueError(f"is not a date that can be read. {_ADVICE}")


def _zone(clock: re.Match[str]) -> timezone | None:
    offset = timedelta(hours=int(clock["hours"] or 0), minutes=int(clock["minutes"] or 0))
    return timezone(-offset if clock["sign"] == "-" else offset) if clock["zone"] else None


def parse_time(text: str, day_first: bool | None = None) -> datetime:
    """Naive unless the text gives an offset. A ValueError's message continues a sentence that starts with the text."""
    text = _plain(text)
    clock = _CLOCK.search(text)
    year, month, day = _date(text[: clock.start()] if clock else text, day_first)
    if clock is None:
        cause = "has a time or a zone that cannot be read" if ":" in text else "has no time of day"
        raise ValueError(f"{cause}. {_ADVICE}, or with an offset such as -05:00")
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    minute, second = int(clock["minute"] or 0), int(clock["second"] or 0)
    microsecond = int((clock["fraction"] or "").ljust(6, "0")[:6])
    try:
        return datetime(year, month, day, hour, minute, second, microsecond, _zone(clock))
    except ValueError:
        raise ValueError(f"is not a real date and time. {_ADVICE}") from None
