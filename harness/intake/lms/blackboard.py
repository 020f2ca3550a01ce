"""Tells whose a Blackboard file is. Its name runs the title and the username together; the receipts set them apart."""

import contextlib
import os
import re
from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import replace

from harness.decoding import decode
from harness.intake.files.listing import FileEntry, Unusable
from harness.intake.lms.file_names import Label

_LONGEST_RECEIPT = 2**20
# A receipt's labels are in the course's language, so only their shape is relied on.
_PERSON = re.compile(r"[^:\n]+:[ \t]*(.*?)[ \t]*\(([^()\n]+)\)[ \t]*(?:\n|$)")
_FILES = re.compile(r"^[ \t]+[^:\n]+: (.+)\n[ \t]+[^:\n]+: (.+)$", re.MULTILINE)


def _receipt(entry: FileEntry) -> str:
    with contextlib.suppress(Unusable):
        if entry.size <= _LONGEST_RECEIPT:
            return decode(entry.read()).text.replace("\r\n", "\n")
    return ""


def _title(heads: set[str], users: Mapping[str, str], known: Container[str]) -> str:
    """What stands before the username in every name, with its last underscore."""
    common = os.path.commonprefix([head[:-1] for head in heads])
    choices = [common[: found.end()] for found in re.finditer("_", common)]
    votes = Counter(head.removesuffix(user) for head, user in users.items())
    on_roster = {title: sum(head.removeprefix(title) in known for head in heads) for title in choices}
    if any(on_roster.values()) or votes:
        return max(choices, key=lambda title: (votes[title], on_roster[title]), default="")
    return choices[-1] if choices else ""


def settle(
    labels: Mapping[str, Label], children: Mapping[str, list[FileEntry]], known: Container[str]
) -> dict[str, Label]:
    """The labels with true usernames and names, and labels for the files whose names only a receipt explains."""
    receipts = {name: _receipt(children[name][0]) for name, label in labels.items() if not label.is_work}
    users, names = {}, {}
    for name, text in receipts.items():
        head = labels[name].student
        if (found := _PERSON.match(text)) and head.endswith(f"_{found[2]}"):
            names[head], users[head] = found[1], found[2]
    title = _title({label.student for label in labels.values()}, users, known)
    settled = dict(labels)
    listed = [(name, *pair) for name, text in receipts.items() for pair in _FILES.findall(text)]
    times_listed = Counter(stored for _, _, stored in listed)
    for name, original, stored in listed:
        # A student's comment is in the receipt too, so it cannot claim a file that has another owner.
        same_attempt = stored.startswith(f"{name.removesuffix('.txt')}_")
        if stored in children and (same_attempt or (stored not in labels and times_listed[stored] == 1)):
            settled[stored] = replace(labels[name], file=re.split(r"[\\/]", original)[-1] or stored, is_work=True)
    for name, label in settled.items():
        head = label.student
        user = users.get(head) or (head.removeprefix(title) if title else head.partition("_")[2])
        settled[name] = replace(label, student=user, name=names.get(head, ""))
    return settled
