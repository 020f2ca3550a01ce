"""Reads submission_metadata.json: when the upload was made and was due, and which tokens earlier ones spent.

Gradescope keeps nothing between runs but results.json, and hands back only the latest. So every run copies the whole
ledger into its `extra_data`.
"""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import msgspec

from harness.errors import InputError
from harness.intake.times import parse_time
from harness.records import Record
from harness.results.model import FORMAT, Status
from harness.results.tokens import Spend


class ExtraData(Record, frozen=True, kw_only=True):
    """A run's `extra_data`. It holds nothing that the student has not been told."""

    format: int = FORMAT
    status: Status
    spends: tuple[Spend, ...] | None = None  # None if the run could not read the history. It spent nothing itself.


@dataclass(frozen=True)
class History:
    """When this upload was made, and the tokens that were spent before it."""

    created_at: datetime  # Never the clock: a regrade runs old uploads again.
    spends: tuple[Spend, ...]


@dataclass(frozen=True)
class DueDates:
    """The due dates that were set on Gradescope."""

    common: datetime | None  # The class's.
    own: tuple[datetime, ...]  # Those of the upload's students, with their extensions.
    is_group: bool


@dataclass(frozen=True)
class _Upload:
    """An earlier upload."""

    at: datetime
    extra_data: ExtraData | None
    failed: bool


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[Any]:
    """The file's content. Whatever is missing from it, or has the wrong form, becomes an InputError."""
    try:
        yield json.loads(path.read_bytes())
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} cannot be read ({type(error).__name__}: {error}).") from None


def read_history(path: Path) -> History:
    with _reading(path) as metadata:
        now = _time(metadata["created_at"])
        uploads = sorted(map(_upload, metadata.get("previous_submissions") or ()), key=lambda upload: upload.at)
    return History(now, _spends(uploads, now))


def read_due_dates(path: Path) -> DueDates:
    with _reading(path) as metadata:
        users = metadata.get("users") or ()
        own = tuple(filter(None, map(_due_date, users)))
        return DueDates(_due_date(metadata), own, is_group=len(users) > 1)


def _due_date(holder: Any) -> datetime | None:
    text = (holder.get("assignment") or {}).get("due_date")
    if not text:
        return None
    try:
        return _time(text).replace(microsecond=0)
    except ValueError as error:
        raise ValueError(f"the due_date '{text}' {error}") from None


def _time(text: str) -> datetime:
    when = parse_time(text)
    return when if when.tzinfo else when.replace(tzinfo=timezone.utc)


def _upload(entry: Any) -> _Upload:
    return _Upload(
        _time(entry["submission_time"]), _read_extra_data(entry.get("results")), bool(entry.get("autograder_error"))
    )


def _read_extra_data(results: Any) -> ExtraData | None:
    with contextlib.suppress(KeyError, TypeError, msgspec.ValidationError):
        extra_data = msgspec.convert(results["extra_data"], ExtraData)
        if extra_data.format <= FORMAT:
            return extra_data
        print(f"An earlier upload's tokens have format {extra_data.format}, from a newer harness, and were not read.")
    return None


def _spends(uploads: list[_Upload], now: datetime) -> tuple[Spend, ...]:
    """The latest ledger. An upload after it whose result is lost, or still to come, may have spent a token."""
    spends: list[Spend] = []
    for upload in uploads:
        if upload.extra_data and upload.extra_data.spends is not None:
            spends = list(upload.extra_data.spends)
        elif not upload.extra_data and not upload.failed and upload.at < now:
            spends.append(Spend(at=upload.at.replace(microsecond=0)))
    return tuple(spend for spend in spends if spend.at <= now)  # A regrade may be shown what came later.
