"""Moodle's downloads, with names such as `Ada Quill_310442_assignsubmission_file_`.

That is a folder. If folders are switched off, the file's own name follows it. The folder of the students who are
in no group has no number: `Default group_assignsubmission_file`.
"""

import re
from collections.abc import Container

from harness.intake.lms.base import Lms, ParsedName

_NAME = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assign(?P<plugin>(?:submission|feedback)_[a-z]+)(?:_(?P<file>.*))?",
    re.DOTALL,
)
_ANONYMOUS_NAME = "Participant"


class Moodle(Lms):
    """Moodle, whose names give a participant's or a group's number, but no time."""

    name = "Moodle"
    groups_have_ids = True

    def parse_name(self, name: str, on_roster: Container[str] = ()) -> ParsedName | None:
        found = _NAME.fullmatch(name)
        if not found or not (found["id"] or found["name"]):
            return None
        return ParsedName(
            student=found["id"] or found["name"],
            name="" if found["name"] == _ANONYMOUS_NAME else found["name"],
            file=found["file"] or "",
            is_work=found["plugin"] == "submission_file",
            is_of_default_group=not found["id"],
        )
