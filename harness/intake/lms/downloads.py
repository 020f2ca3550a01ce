"""Recognises an LMS's download by the names in it, and finds each student's latest attempt."""

import functools
import re
from collections.abc import Callable, Container, Mapping, Sequence
from datetime import datetime

from harness.intake.files.archives import is_archive
from harness.intake.files.expected_files import ExpectedFiles
from harness.intake.files.listing import FileEntry, inside, is_folder
from harness.intake.lms import blackboard, file_names, gradescope
from harness.intake.lms.file_names import Label
from harness.intake.model import Submission
from harness.intake.raw_submissions import Claim, Reading
from harness.text import listed

Children = Mapping[str, list[FileEntry]]

_LONGEST_NAME = 1000
_OWN_FILES = {"Brightspace": {"index.html"}}
_STUDENT_NUMBER = re.compile(r"\(?\b([A-Za-z]{0,3}\d{5,})\b\)?")


def _parsers(known: Container[str]) -> dict[str, Callable[[str], Label | None]]:
    """Canvas's pattern is the loosest, so it comes last."""
    return {
        "Moodle": file_names.moodle,
        "Brightspace": file_names.brightspace,
        "Blackboard": file_names.blackboard,
        "Canvas": functools.partial(file_names.canvas, known=known),
    }


def is_lms_name(name: str) -> bool:
    return len(name) < _LONGEST_NAME and any(parse(name) for parse in _parsers(()).values())


def holds_work(entries: Sequence[FileEntry], expected: ExpectedFiles) -> bool:
    return any(is_archive(entry.path[-1]) or expected.locate_student_file(entry.path) for entry in entries)


def _files(label: Label, entries: Sequence[FileEntry]) -> list[FileEntry]:
    if not label.is_work:
        return []
    return [entry.at((label.file, *entry.path[1:])) for entry in entries] if label.file else inside(entries)


def _fits(system: str, labels: Mapping[str, Label], children: Children, expected: ExpectedFiles) -> bool:
    """Whether this is a download, and not a folder in which a few names happen to look like one's."""
    others = sum(holds_work(entries, expected) for name, entries in children.items() if name not in labels)
    if system != "Canvas":
        return len(labels) >= max(1, others)
    if 2 * len({label.student for label in labels.values()}) <= len({label.name for label in labels.values()}):
        return False  # Such as ada_2027_3_1.zip beside bo_2027_3_1.zip.
    work = sum(holds_work(_files(label, children[name]), expected) for name, label in labels.items())
    return work >= others if work else not others and 2 * len(labels) > len(children)


def _person(system: str, label: Label, late: bool, notes: Sequence[str], held: str) -> Submission:
    name, aliases = label.name, ()
    if system == "Brightspace":  # Some sites add the student number, and a group's name comes before a member's.
        aliases = tuple(_STUDENT_NUMBER.findall(name))
        name = _STUDENT_NUMBER.sub("", name).strip(" -_,").rpartition(" - ")[2]
    return Submission(
        label.student, name, notes=tuple(notes), held=held, submitted_at=label.time, marked_late=late, aliases=aliases
    )


def _claim(system: str, labels: Mapping[str, Label], children: Children, expected: ExpectedFiles) -> Claim:
    """One student's latest attempt. Files of different attempts are never mixed."""
    latest = max(labels.values(), key=lambda label: label.time or datetime.min)
    names = [name for name, label in labels.items() if label.attempt == latest.attempt]
    entries = [entry for name in names for entry in _files(labels[name], children[name])]
    attempts = {label.attempt: label.time for label in labels.values()}
    notes, held = [], ""
    if len(attempts) > 1:
        notes.append(f"This is the latest of {len(attempts)} attempts, made {latest.time}.")
        earlier = [entry for name in labels if name not in names for entry in _files(labels[name], children[name])]
        before, now = (
            {p.target for e in some if (p := expected.locate_student_file(e.path))} for some in (earlier, entries)
        )
        if before - now and not any(is_archive(entry.path[-1]) for entry in entries):
            notes.append(f"Only an earlier attempt, which was not graded, has {listed(sorted(before - now))}.")
        if None in attempts.values():
            notes, held = [], f"The dates of the attempts cannot be read, so the latest is unknown: {listed(attempts)}."
    if not any(labels[name].is_work for name in names):
        held = f"No file was handed in, only text, a link or a comment: {listed(names)}."
    person = _person(system, latest, any(labels[name].late for name in names), notes, held)
    serial = max(label.serial for label in labels.values())
    group_names = (latest.student,) if system == "Blackboard" else (latest.name, *latest.name.split(" - "))
    return Claim(person, entries, names[0], serial, group_names, may_be_group_id=system == "Moodle")


def read_download(children: Children, expected: ExpectedFiles, known: Container[str]) -> Reading | None:
    """None if these top-level files and folders are not an LMS's download."""
    if reading := gradescope.read_export(children):
        return reading
    fitting = {}
    for system, parse in _parsers(known).items():
        flat = system in ("Canvas", "Blackboard")
        names = [name for name in children if len(name) < _LONGEST_NAME and not (flat and is_folder(children[name]))]
        labels = {name: label for name in names if (label := parse(name))}
        if labels and _fits(system, labels, children, expected):
            fitting[system] = labels
    if not fitting:
        return None
    # A student can give a file a name in another system's form, so the system that explains the most is taken.
    system, labels = max(fitting.items(), key=lambda item: len(item[1]))
    if system == "Blackboard":
        labels = blackboard.settle(labels, children, known)
    reading = Reading(f"a {system} download")
    by_student: dict[str, dict[str, Label]] = {}
    for name, entries in children.items():
        if name in labels:
            by_student.setdefault(labels[name].student, {})[name] = labels[name]
        elif name not in _OWN_FILES.get(system, ()):
            reading.disown(entries, f"its name is not in {system}'s form, so it does not say whose it is.")
    reading.claims = [_claim(system, theirs, children, expected) for theirs in by_student.values()]
    undated = [claim.origin for claim in reading.claims if claim.person.submitted_at is None]
    if undated and system == "Brightspace" and expected.rubric.deadline:
        reading.warnings.append(f"The date cannot be read, so lateness is unknown, in: {listed(undated)}.")
    return reading
