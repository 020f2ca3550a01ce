"""What Canvas, Moodle, Blackboard and Brightspace say in the names of the files that they hand out."""

import contextlib
import re
from collections.abc import Container
from dataclasses import dataclass
from datetime import datetime

from harness.intake.times import parse_time


@dataclass(frozen=True)
class Label:
    student: str
    name: str = ""
    file: str = ""  # The name that the student gave; empty for a folder or a receipt.
    attempt: str = ""  # The same for all files of one attempt, where a download can hold several.
    time: datetime | None = None
    late: bool = False
    serial: int = 0  # Grows with each upload.
    is_work: bool = True  # False for a text entry, a link, a comment or a receipt.


_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{5})_(?P<tail>.+)", re.DOTALL)
_CANVAS_ID = re.compile(r"(?=(?:^|_)(?P<id>[1-9]\d*)_(?P<tail>.+))", re.DOTALL | re.ASCII)
_CANVAS_TAIL = re.compile(r"(?P<serial>[1-9]\d{0,18})_(?P<file>.+)|(?:text|link)\.html", re.DOTALL | re.ASCII)
_MOODLE = re.compile(
    r"(?P<name>.*?)_(?P<id>\d+)_assign(?P<plugin>(?:submission|feedback)_[a-z]+)(?:_(?P<file>.*))?", re.DOTALL
)
_BLACKBOARD = re.compile(r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))", re.DOTALL)
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<date>(?:(?! - ).)*\b\d{4}\b(?:(?! - ).)*?)"
    r"\s(?P<hour>\d\d?)[:_h.]?(?P<minute>\d\d)(?P<half>\s?[AaPp]\.?\s?[Mm]\.?)?(?: ?\(\d+\))?(?: ?- ?(?P<file>.+))?",
    re.DOTALL,
)


def canvas(name: str, known: Container[str] = ()) -> Label | None:
    """`quillada_LATE_4101_880231_stack.py`. A group's name or a file's may hold numbers too; `known` ids settle it."""
    readings = []
    if found := _CANVAS_ANONYMOUS.fullmatch(name):
        readings.append(("_LATE" if found["late"] else "", found))
    readings += [(name[: found.start()], found) for found in _CANVAS_ID.finditer(name) if name[found.start()] == "_"]
    labels = []
    for head, found in readings:
        if tail := _CANVAS_TAIL.fullmatch(found["tail"]):
            who = re.sub(r"(^|_)LATE$|_late$", "", head)
            file, serial = tail["file"] or "", int(tail["serial"] or 0)
            labels.append(Label(found["id"], who, file, late=who != head, serial=serial, is_work=bool(file)))
    # Canvas leaves no space or dot in the name. Hyphens have been seen.
    labels = [label for label in labels if not re.search(r"[\s.]", label.name)]
    return min(labels, key=lambda label: (label.student not in known, len(label.student) < 3), default=None)


def moodle(name: str) -> Label | None:
    """`Ada Quill_310442_assignsubmission_file_`, which a file's name follows if folders are switched off."""
    found = _MOODLE.fullmatch(name)
    if not found:
        return None
    who = "" if found["name"] == "Participant" else found["name"]
    return Label(found["id"], who, found["file"] or "", is_work=found["plugin"] == "submission_file")


def blackboard(name: str) -> Label | None:
    """`Lab 3_aquill_attempt_2026-03-02-21-15-07_stack.py`. One name cannot tell title from user: `student` is both."""
    found = _BLACKBOARD.fullmatch(name)
    if found:
        with contextlib.suppress(ValueError):
            time = datetime.fromisoformat(f"{found['time'][:10]} {found['time'][11:].replace('-', ':')}")
            return Label(found["head"], "", found["file"] or "", found["time"], time, is_work=bool(found["file"]))
    return None


def brightspace(name: str) -> Label | None:
    """`51877-204113 - Ada Quill - Mar 2, 2026 115 PM`, which ` - stack.py` follows in the flat form."""
    found = _BRIGHTSPACE.fullmatch(name)
    if not found:
        return None
    # Brightspace writes 1:15 as "115", which strptime would read as 11:05.
    attempt = f"{found['date']} {found['hour']}:{found['minute']}{found['half'] or ''}"
    time = None
    with contextlib.suppress(ValueError):
        time = parse_time(attempt)
    return Label(found["id"], found["name"], found["file"] or "", attempt, time)
