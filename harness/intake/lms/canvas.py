"""Canvas's downloads, with names such as `quillada_LATE_4101_880231_stack.py`."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace

from harness.intake.files.expected_files import ExpectedFiles
from harness.intake.files.listing import EntriesByName
from harness.intake.lms.base import Lms, ParsedName, ParsedNames, count_unparsed_work

_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{5})_(?P<tail>.+)", re.DOTALL)
_ID_AND_TAIL = re.compile(r"(?=_(?P<id>[1-9]\d*)_(?P<tail>.+))", re.DOTALL | re.ASCII)
_TAIL = re.compile(r"(?P<upload>[1-9]\d{0,18})_(?P<file>.+)|(?:text|link)\.html", re.DOTALL | re.ASCII)
_LATE_MARK = re.compile(r"(^|_)LATE$|_late$")
_SHORTEST_LIKELY_ID = 3


def _from_parts(head: str, student: str, tail: str) -> ParsedName | None:
    """The name that has `head` before the student's id and `tail` after it, if Canvas could write that."""
    found = _TAIL.fullmatch(tail)
    name = _LATE_MARK.sub("", head)
    # Canvas leaves no space or dot in the name. Hyphens have been seen.
    if not found or re.search(r"[\s.]", name):
        return None
    file = found["file"] or ""
    upload_number = int(found["upload"] or 0)
    return ParsedName(student, name, file, late=name != head, upload_number=upload_number, is_work=bool(file))


def _possible_parses(name: str) -> Iterator[ParsedName | None]:
    if found := _ANONYMOUS.fullmatch(name):
        head = "_LATE" if found["late"] else ""
        if parsed := _from_parts(head, found["id"], found["tail"]):
            yield replace(parsed, is_anonymous=True)
    for found in _ID_AND_TAIL.finditer(name):
        yield _from_parts(name[: found.start()], found["id"], found["tail"])


class Canvas(Lms):
    """Canvas, whose names give a late flag and an upload's number, but no time."""

    name = "Canvas"
    has_folders = False

    def parse_name(self, name: str, on_roster: Container[str] = ()) -> ParsedName | None:
        """A group's name or a file's may hold numbers too, so an id on the roster is preferred, then a long one."""

        def doubts(parsed: ParsedName) -> tuple[bool, bool]:
            return parsed.student not in on_roster, len(parsed.student) < _SHORTEST_LIKELY_ID

        return min(filter(None, _possible_parses(name)), key=doubts, default=None)

    def is_download(self, parsed: ParsedNames, children: EntriesByName, expected: ExpectedFiles) -> bool:
        """Stricter than for the others, since any name with two numbers in it can look like Canvas's."""
        ids = {one.student for one in parsed.values()}
        names = {one.name for one in parsed.values()}
        if 2 * len(ids) <= len(names):
            return False  # Such as ada_2027_3_1.zip beside bo_2027_3_1.zip.
        uploads = [one.student_files(children[name]) for name, one in parsed.items()]
        work = [entries for entries in uploads if expected.holds_work(entries)]
        unparsed_work = count_unparsed_work(parsed, children, expected)
        if work:
            return len(work) >= unparsed_work
        return not unparsed_work and 2 * len(parsed) > len(children)
