"""Reads the dates and times that LMSs and spreadsheets write.

A time decides a late penalty, so this never guesses between day and month and never
supplies a missing part. The libraries do both. dateparser, even with STRICT_PARSING, and
python-dateutil read 02.03.2027 as 3 February, pick an order for 3/2/2027, and take a bare
date for midnight. dateparser also reads 2027-13-02 as 13 February and picks a zone for IST.
python-dateutil drops such a zone, reverses GMT+2, and knows only English months. Babel's
month names could replace the table below, but would add 36 MB to each student's install.
"""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

# How each month's name starts in English, French, Spanish, Portuguese, Italian, German and Dutch.
_MONTH_STARTS = {
    1: ("jan", "ene", "gen"),
    2: ("feb", "fev"),
    3: ("mar", "maa", "mrt", "mrz"),
    4: ("apr", "avr", "abr"),
    5: ("may", "mai", "mei", "mag"),
    6: ("jun", "juin", "giu"),
    7: ("jul", "juil", "lug"),
    8: ("aug", "aou", "ago"),
    9: ("sep", "set"),
    10: ("oct", "okt", "out", "ott"),
    11: ("nov",),
    12: ("dec", "dez", "dic"),
}
# Other languages' names that start like a different month, such as Finnish marraskuu (November).
_MISLEADING_STARTS = ("marras", "meith", "maai", "maaj", "maay", "mayr", "giugnettu")
_LAST_MONTH = 12
_CLOCK = re.compile(
    r"(?:(?<=\d)t|\s)(?P<hour>\d{1,2})"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?|(?=\s*[ap]))"
    r"\s*(?:(?P<half>[ap])\.?\s?m\.?)?\s*(?:uhr)?\s*"
    r"(?P<zone>(?:z|utc|gmt)?\s?(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?)$"
)
_YEAR_FIRST = re.compile(r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)")
_YEAR_LAST = re.compile(
    r"(?P<first>\d\d?)(?P<separator>[-/.])(?P<second>\d\d?)"
    r"(?P=separator)(?P<year>\d{4}|\d\d)\b"
)
_DAY_MONTH = re.compile(
    r"\b(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?[- ](?:de )?"
    r"(?P<month>[a-z]+)\.?,?[- ](?:de )?(?P<year>\d{4}|\d\d)\b"
)
_MONTH_DAY = re.compile(r"(?P<month>[a-z]+)\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})\b")
# Chinese, Japanese and Korean, as in "2027年03月2日(二) 下午 9:15". Any other word could change the hour.
_EAST_ASIAN = re.compile(
    r"(?P<year>\d{4}) ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일]"
    r"[ ,(]*(?:(?:星期|[週周])?[一二三四五六日天]|[月火水木金土日](?:曜日?)?|[월화수목금토일](?:요일)?)?[ ,)]*"
    r"(?:(?P<am>上午|午前|오전)|(?P<pm>下午|午後|오후))? ?(?P<clock>\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)"
)
_MICROSECOND_DIGITS = 6
_ADVICE = "Write it like 2027-03-01 23:59"


class _Date(NamedTuple):
    """A date as it was written, which may not exist."""

    year: int
    month: int
    day: int


def _simplified(text: str) -> str:
    """The text in lower case, without accents, and with single spaces."""
    decomposed = unicodedata.normalize("NFKD", text)
    unaccented = "".join(char for char in decomposed if not unicodedata.combining(char))
    return " ".join(unaccented.lower().split())


def _in_western_form(text: str) -> str:
    found = _EAST_ASIAN.fullmatch(unicodedata.normalize("NFC", text))
    if not found:
        return text
    date = f"{found['year']}-{found['month']}-{found['day']}"
    for half in ("am", "pm"):
        if found[half]:
            return f"{date} {found['clock']} {half}"
    return f"{date} {found['clock']}"


def is_day_first(texts: Iterable[str]) -> bool | None:
    """Whether the day comes first in a column of dates such as 3/2/2027. None unless its values show that and agree."""
    answers = set()
    for text in texts:
        date = _YEAR_LAST.match(_simplified(text))
        if not date:
            continue
        if int(date["first"]) > _LAST_MONTH:
            answers.add(True)
        elif int(date["second"]) > _LAST_MONTH:
            answers.add(False)
    return answers.pop() if len(answers) == 1 else None


def _year(digits: str) -> int:
    if len(digits) == 2:
        return 2000 + int(digits)
    return int(digits)


def _year_last_date(found: re.Match[str], day_first: bool | None) -> _Date:
    first = int(found["first"])
    second = int(found["second"])
    if day_first is None:
        fits_either_way = first != second and max(first, second) <= _LAST_MONTH
        if fits_either_way and found["separator"] != ".":  # With dots, the day comes first.
            raise ValueError(f"is ambiguous: either the day or the month may come first. {_ADVICE}")
        day_first = second <= _LAST_MONTH
    if day_first:
        return _Date(_year(found["year"]), month=second, day=first)
    return _Date(_year(found["year"]), month=first, day=second)


def _date(text: str, day_first: bool | None) -> _Date:
    if found := _YEAR_FIRST.match(text):
        return _Date(int(found["year"]), int(found["month"]), int(found["day"]))
    if found := _YEAR_LAST.match(text):
        return _year_last_date(found, day_first)
    found = _DAY_MONTH.search(text) or _MONTH_DAY.search(text)
    if found and not found["month"].startswith(_MISLEADING_STARTS):
        for month, starts in _MONTH_STARTS.items():
            if found["month"].startswith(starts):
                return _Date(_year(found["year"]), month, int(found["day"]))
    raise ValueError(f"is not a date that can be read. {_ADVICE}")


def _hour(clock: re.Match[str]) -> int:
    """The hour on a 24-hour clock."""
    hour = int(clock["hour"])
    if clock["half"] == "a" and hour == 12:
        return 0
    if clock["half"] == "p" and hour < 12:
        return hour + 12
    return hour


def _microsecond(clock: re.Match[str]) -> int:
    fraction = clock["fraction"] or ""
    return int(fraction[:_MICROSECOND_DIGITS].ljust(_MICROSECOND_DIGITS, "0"))


def _zone(clock: re.Match[str]) -> timezone | None:
    if not clock["zone"]:
        return None
    offset = timedelta(hours=int(clock["hours"] or 0), minutes=int(clock["minutes"] or 0))
    if clock["sign"] == "-":
        offset = -offset
    return timezone(offset)


def parse_time(text: str, day_first: bool | None = None) -> datetime:
    """The time that the text gives, which is naive unless the text has an offset.

    A ValueError's message continues a sentence that starts with the text.
    """
    text = _in_western_form(_simplified(text))
    clock = _CLOCK.search(text)
    if clock is None:
        _date(text, day_first)  # If the date is wrong too, that is what is reported.
        cause = "has a time or a zone that cannot be read" if ":" in text else "has no time of day"
        raise ValueError(f"{cause}. {_ADVICE}, or with an offset such as -05:00")
    date = _date(text[: clock.start()], day_first)
    try:
        return datetime(
            date.year,
            date.month,
            date.day,
            hour=_hour(clock),
            minute=int(clock["minute"] or 0),
            second=int(clock["second"] or 0),
            microsecond=_microsecond(clock),
            tzinfo=_zone(clock),
        )
    except ValueError:
        raise ValueError(f"is not a real date and time. {_ADVICE}") from None
