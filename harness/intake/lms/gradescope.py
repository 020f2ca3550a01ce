"""Reads Gradescope's export of submissions: a folder for each, and submission_metadata.yml."""

import base64
import contextlib
import itertools
import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from typing import Any

from harness.decoding import decode
from harness.errors import InputError
from harness.intake.files.listing import EntriesByName, FileEntry, inside
from harness.intake.model import Submission
from harness.intake.raw_submissions import RawSubmission, SourceContents
from harness.intake.roster.names import is_same_name
from harness.intake.times import parse_time
from harness.text import listed, without_invisible

METADATA = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_\d+")
# The records are written one by one, so a mark that ends or starts a document may stand between two.
# YAML allows neither at the start of a line within a value.
_DOCUMENT_MARK = re.compile(r"^(?:\.\.\.|---)[ \t]*(?=\r?$)", re.MULTILINE)
_YAML_NULLS = ("~", "null")


def _binary_as_text(loader: object, node: Any) -> str:
    return base64.b64decode(node.value).decode("utf-8", "replace")


def _load_records(metadata: FileEntry) -> Mapping[str, Any]:
    """Each submission's record, by the name of its folder."""
    import yaml

    # The base loader leaves every value a string: the safe one reads an unquoted sid of 00123 as 83.
    base_loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    loader: Any = type("Loader", (base_loader,), {})
    loader.add_constructor("!binary", _binary_as_text)
    text = _DOCUMENT_MARK.sub("", decode(metadata.read()).text)
    try:
        records = yaml.load(text, loader)
    except (yaml.YAMLError, ValueError, TypeError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{metadata.origin} cannot be read ({cause}). Export the submissions again.") from None
    if not isinstance(records, dict):
        raise InputError(f"{metadata.origin} lists no submissions. Export them again.")
    return records


def _field(record: object, key: str) -> Any:
    """A record's value, or None. Keys are Ruby symbols, written with a leading colon."""
    if not isinstance(record, dict):
        return None
    return record.get(f":{key}", record.get(key))


def _text(record: object, key: str) -> str:
    value = _field(record, key)
    if not isinstance(value, str) or value in _YAML_NULLS:
        return ""
    return without_invisible(value)


def _submitters(record: object, shared_ids: Container[str] = ()) -> list[Submission]:
    """Those who handed in a record's submission, if they have an id.

    The record itself is the active submission. Its history, which may hold a newer one, does not count.
    """
    time = None
    with contextlib.suppress(ValueError):
        time = parse_time(_text(record, "created_at"))
    people = []
    for submitter in _field(record, "submitters") or ():
        ids = tuple(filter(None, [_text(submitter, "sid"), _text(submitter, "email")]))
        if len(ids) > 1 and ids[0] in shared_ids:
            ids = ids[1:]
        if ids:
            name = _text(submitter, "name")
            people.append(Submission(ids[0], name, submitted_at=time, aliases=ids[1:]))
    if len(people) > 1:
        note = f"This is the work of a group of {len(people)}."
        people = [replace(person, notes=(note,), partners=_ids_of_others(people, person)) for person in people]
    return people


def _shared_ids(records: Iterable[object]) -> list[str]:
    """The student ids that different people have. They are typed in, and Gradescope does not check them."""
    by_id: dict[str, list[Submission]] = {}
    for record in records:
        for person in _submitters(record):
            by_id.setdefault(person.student, []).append(person)
    shared = set()
    for student, people in by_id.items():
        for one, other in itertools.combinations(people, 2):
            if one.aliases != other.aliases and not is_same_name(one.name, other.name):
                shared.add(student)
    return sorted(shared)


def _ids_of_others(people: list[Submission], person: Submission) -> tuple[str, ...]:
    return tuple(other.student for other in people if other is not person)


def read_export(children: EntriesByName) -> SourceContents | None:
    """The submissions among these top-level files and folders, or None if they are not Gradescope's export."""
    folders = set(children) - {METADATA}
    if METADATA not in children or not any(map(_FOLDER.match, folders)):
        return None
    found = SourceContents("a Gradescope export")
    records = _load_records(children[METADATA][0])
    shared_ids = _shared_ids(records.values())
    if shared_ids:
        found.warnings.append(
            f"Different students have these ids on Gradescope, and go by their e-mail addresses: {listed(shared_ids)}."
        )
    for name, record in records.items():
        entries = children.get(name, [])
        for person in _submitters(record, shared_ids):
            if not entries:
                person = replace(person, held=f"The export lists {name} but does not hold its files.")
            found.submissions.append(RawSubmission(person, inside(entries) or entries, name))
    owned = {raw.origin for raw in found.submissions}
    for name in sorted(folders - owned):
        if name in records:
            found.add_unmatched(children[name], f"{METADATA} gives it no submitter with an id.")
        else:
            found.add_unmatched(children[name], f"{METADATA} does not list it as an active submission.")
    return found
