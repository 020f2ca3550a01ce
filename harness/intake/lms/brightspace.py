"""Brightspace's downloads, with names such as `51877-204113 - Ada Quill - Mar 2, 2026 115 PM`.

That is a folder. In the flat form, ` - stack.py` follows it.
"""

import contextlib
import re
from collections.abc import Container

from harness.intake.lms.base import Lms, ParsedName
from harness.intake.model import Submission
from harness.intake.times import parse_time

_NAME = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - "
    r"(?P<date>(?:(?! - ).)*\b\d{4}\b(?:(?! - ).)*?)"
    r"\s(?P<hour>\d\d?)[:_h.]?(?P<minute>\d\d)(?P<half>\s?[AaPp]\.?\s?[Mm]\.?)?"
    r"(?: ?\(\d+\))?(?: ?- ?(?P<file>.+))?",
    re.DOTALL,
)
_STUDENT_NUMBER = re.compile(r"\(?\b([A-Za-z]{0,3}\d{5,})\b\)?")


class Brightspace(Lms):
    """Brightspace, whose names give the time of each attempt in the course's language."""

    name = "Brightspace"
    own_files = ("index.html",)
    names_have_dates = True

    def parse_name(self, name: str, on_roster: Container[str] = ()) -> ParsedName | None:
        found = _NAME.fullmatch(name)
        if not found:
            return None
        # Brightspace writes 1:15 as "115", which strptime would read as 11:05.
        attempt = f"{found['date']} {found['hour']}:{found['minute']}{found['half'] or ''}"
        time = None
        with contextlib.suppress(ValueError):
            time = parse_time(attempt)
        return ParsedName(found["id"], found["name"], found["file"] or "", attempt, time)

    def person(self, parsed: ParsedName) -> Submission:
        """Some sites add the student number to the name, and a group's name comes before a member's."""
        numbers = tuple(_STUDENT_NUMBER.findall(parsed.name))
        without_numbers = _STUDENT_NUMBER.sub("", parsed.name).strip(" -_,")
        member = without_numbers.rpartition(" - ")[2]
        return Submission(parsed.student, member, aliases=numbers)

    def possible_groups(self, parsed: ParsedName) -> tuple[str, ...]:
        """The whole name, or all that stands before the member's name and number."""
        without_numbers = _STUDENT_NUMBER.sub("", parsed.name).strip(" -_,")
        before_member = [name.rpartition(" - ")[0].strip(" -") for name in (parsed.name, without_numbers)]
        return (parsed.name, *filter(None, before_member))
