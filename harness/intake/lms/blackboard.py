"""Blackboard's downloads, with names such as `Lab 3_aquill_attempt_2026-03-02-21-15-07_stack.py`.

A name runs the assignment's title and the username together, and either may hold underscores.
Here the two together are the name's "head". Each attempt also has a receipt, a text file that
gives the username, the student's name and the files' original names.
"""

import re
from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from harness.decoding import decode
from harness.intake.files.listing import EntriesByName, FileEntry, Unusable
from harness.intake.lms.base import Lms, ParsedName, ParsedNames
from harness.text import common_start_length

_NAME = re.compile(
    r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))",
    re.DOTALL,
)
_LONGEST_RECEIPT = 2**20
# A receipt's labels are in the course's language, so only their shape is relied on.
_RECEIPT_USER = re.compile(r"[^:\n]+:[ \t]*(?P<name>.*?)[ \t]*\((?P<username>[^()\n]+)\)[ \t]*(?:\n|$)")
_RECEIPT_FILE = re.compile(r"^[ \t]+[^:\n]+: (?P<original>.+)\n[ \t]+[^:\n]+: (?P<stored>.+)$", re.MULTILINE)


class _User(NamedTuple):
    """A student as a receipt gives them."""

    username: str
    name: str


class _ListedFile(NamedTuple):
    """A file that a receipt lists."""

    receipt: str
    original: str  # The name that the student gave it, maybe with a path.
    stored: str  # Its name in the download.


def _read_receipt(entry: FileEntry) -> str:
    """The text, or "" if it is too long or cannot be read."""
    if entry.size > _LONGEST_RECEIPT:
        return ""
    try:
        return decode(entry.read()).text.replace("\r\n", "\n")
    except Unusable:
        return ""


def _users_by_head(parsed: ParsedNames, receipts: Mapping[str, str]) -> dict[str, _User]:
    users = {}
    for name, text in receipts.items():
        head = parsed[name].student
        found = _RECEIPT_USER.match(text)
        if found and head.endswith(f"_{found['username']}"):
            users[head] = _User(found["username"], found["name"])
    return users


def _title(heads: set[str], users: Mapping[str, _User], on_roster: Container[str]) -> str:
    """What stands before the username in every head, with its last underscore."""
    starts = sorted(head[:-1] for head in heads) or [""]
    common = starts[0][: common_start_length(starts[0], starts[-1])]
    titles = [common[: underscore.end()] for underscore in re.finditer("_", common)]
    if not titles:
        return ""
    receipt_votes = Counter(head.removesuffix(user.username) for head, user in users.items())
    roster_votes = Counter(title for title in titles for head in heads if head.removeprefix(title) in on_roster)
    if not receipt_votes and not roster_votes:
        return titles[-1]
    return max(titles, key=lambda title: (receipt_votes[title], roster_votes[title]))


def _files_in_receipts(parsed: ParsedNames, receipts: Mapping[str, str], children: EntriesByName) -> ParsedNames:
    """The files that the receipts list, with their owners and their original names."""
    files = []
    for receipt, text in receipts.items():
        for found in _RECEIPT_FILE.finditer(text):
            files.append(_ListedFile(receipt, found["original"], found["stored"]))
    times_listed = Counter(file.stored for file in files)
    owned = {}
    for file in files:
        # A student's comment is in the receipt too, so it cannot claim a file that has another owner.
        is_same_attempt = file.stored.startswith(file.receipt.removesuffix(".txt") + "_")
        has_no_other_owner = file.stored not in parsed and times_listed[file.stored] == 1
        if file.stored in children and (is_same_attempt or has_no_other_owner):
            original = re.split(r"[\\/]", file.original)[-1]
            owned[file.stored] = replace(parsed[file.receipt], file=original or file.stored, is_work=True)
    return owned


def _user(head: str, title: str, users: Mapping[str, _User]) -> _User:
    if head in users:
        return users[head]
    if title:
        return _User(head.removeprefix(title), name="")
    return _User(head.partition("_")[2], name="")


class Blackboard(Lms):
    """Blackboard, whose names give the time of each attempt."""

    name = "Blackboard"
    has_folders = False

    def parse_name(self, name: str, on_roster: Container[str] = ()) -> ParsedName | None:
        """One name cannot tell the title from the username, so `student` is the whole head until `refine`."""
        found = _NAME.fullmatch(name)
        if not found:
            return None
        day = found["time"][: len("2026-03-02")]
        clock = found["time"].removeprefix(f"{day}-").replace("-", ":")
        try:
            time = datetime.fromisoformat(f"{day} {clock}")
        except ValueError:
            return None
        file = found["file"] or ""
        return ParsedName(found["head"], file=file, attempt=found["time"], time=time, is_work=bool(file))

    def refine(self, parsed: ParsedNames, children: EntriesByName, on_roster: Container[str]) -> ParsedNames:
        """Put in the true usernames and names, and add the files whose names only a receipt explains."""
        receipts = {name: _read_receipt(children[name][0]) for name in parsed if not parsed[name].is_work}
        users = _users_by_head(parsed, receipts)
        heads = {one.student for one in parsed.values()}
        title = _title(heads, users, on_roster)
        refined = dict(parsed)
        refined.update(_files_in_receipts(parsed, receipts, children))
        for name, one in refined.items():
            user = _user(one.student, title, users)
            refined[name] = replace(one, student=user.username, name=user.name)
        return refined

    def possible_groups(self, parsed: ParsedName) -> tuple[str, ...]:
        """A group's name stands in place of the username."""
        return (parsed.student,)
