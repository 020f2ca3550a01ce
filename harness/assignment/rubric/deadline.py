"""The rubric's `deadline` section."""

import re
import zoneinfo
from datetime import datetime

from harness.assignment.model import Deadline
from harness.assignment.rubric.yaml_values import YamlValue, at_most
from harness.text import suggestion

_TIME = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)(?:T| +)(\d\d?):(\d\d)(?::(\d\d))?", re.ASCII)


def read_deadline(entry: YamlValue | None) -> Deadline | None:
    if entry is None or entry.is_empty:
        return None
    readers = {
        "due": lambda due: due,  # Read below, once the zone is known.
        "timezone": read_timezone,
        "percent_per_day": at_most(100, YamlValue.number),
        "max_days": at_most(36500, YamlValue.whole),
        "grace_minutes": at_most(10**6, YamlValue.whole),
    }
    values = entry.fields(readers, required=["due", "timezone"])
    due = read_time(values.pop("due"), values["timezone"])
    return Deadline(due=due, **values)


def read_timezone(entry: YamlValue) -> str:
    name = entry.text()
    try:
        zoneinfo.ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        zones = sorted(zoneinfo.available_timezones())
        advice = suggestion(name, zones, or_list_all=False) or " Use a name such as America/New_York."
        raise entry.error(f"unknown time zone {name!r}.{advice}") from None
    return name


def read_time(entry: YamlValue, timezone: str) -> datetime:
    match = _TIME.fullmatch(entry.text())
    if not match:
        raise entry.expected("a date and a 24-hour time with no zone, such as 2027-03-01 23:59")
    year, month, day, hour, minute, second = (int(digits or 0) for digits in match.groups())
    try:
        due = datetime(year, month, day, hour, minute, second, tzinfo=zoneinfo.ZoneInfo(timezone))
    except ValueError as error:
        raise entry.error(f"{entry.text()!r} is not a real time: {error}.") from None
    if due.utcoffset() != due.replace(fold=1).utcoffset():
        raise entry.error(f"the clocks in {timezone} skip or repeat {entry.text()}. Choose another time.")
    return due
