"""Reads Gradescope's export of submissions: a folder for each, and submission_metadata.yml."""

import base64
import contextlib
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from harness.errors import InputError
from harness.intake.files.listing import FileEntry, inside
from harness.intake.model import Submission
from harness.intake.raw_submissions import Claim, Reading
from harness.intake.times import parse_time

METADATA = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_\d+")


def _load(entry: FileEntry) -> Mapping[str, Any]:
    import yaml

    # The base loader leaves every value a string: the safe one reads an unquoted sid of 00123 as 83.
    loader: Any = type("Loader", (getattr(yaml, "CBaseLoader", yaml.BaseLoader),), {})
    loader.add_constructor("!binary", lambda _, node: base64.b64decode(node.value).decode("utf-8", "replace"))
    try:
        records = yaml.load(entry.read(), loader)
    except (yaml.YAMLError, ValueError, TypeError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{entry.origin} cannot be read ({cause}). Export the submissions again.") from None
    if not isinstance(records, dict):
        raise InputError(f"{entry.origin} lists no submissions. Export them again.")
    return records


def _field(record: object, key: str) -> Any:
    """Keys are Ruby symbols, written with a leading colon."""
    return record.get(f":{key}", record.get(key)) if isinstance(record, dict) else None


def _text(record: object, key: str) -> str:
    value = _field(record, key)
    return value.strip() if isinstance(value, str) and value not in ("~", "null") else ""


def _people(record: object) -> list[Submission]:
    """The record itself is the active submission. Its history, which may hold a newer one, does not count."""
    time = None
    with contextlib.suppress(ValueError):
        time = parse_time(_text(record, "created_at"))
    people = []
    for submitter in _field(record, "submitters") or ():
        if ids := [text for key in ("sid", "email") if (text := _text(submitter, key))]:
            people.append(Submission(ids[0], _text(submitter, "name"), submitted_at=time, aliases=tuple(ids[1:])))
    if len(people) > 1:
        note = f"This is the work of a group of {len(people)}."
        people = [replace(person, notes=(note,)) for person in people]
    return people


def read_export(children: Mapping[str, list[FileEntry]]) -> Reading | None:
    if METADATA not in children or not any(map(_FOLDER.match, set(children) - {METADATA})):
        return None
    reading = Reading("a Gradescope export")
    records = _load(children[METADATA][0])
    owned = {METADATA}
    for name, record in records.items():
        entries = children.get(name, [])
        for person in _people(record):
            owned.add(name)
            if not entries:
                person = replace(person, held=f"The export lists {name} but does not hold its files.")
            reading.claims.append(Claim(person, inside(entries) or entries, name))
    for name in sorted(set(children) - owned):
        reason = "gives it no submitter with an id" if name in records else "does not list it as an active submission"
        reading.disown(children[name], f"{METADATA} {reason}.")
    return reading
