"""Takes in what students send: uploads, and requests to spend a token."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta
from http import HTTPStatus

from django.db import transaction
from django.db.models import Count, Max, Sum

from harness.intake.files.archives import MB
from harness.intake.files.listing import tidy_name
from harness.server.django_setup import current_site
from harness.server.errors import Refusal
from harness.server.models import Attempt, Request, UploadedFile
from harness.server.student_work import StudentWork
from harness.text import printable

_MOST_A_MINUTE = 10
_MOST_A_DAY = 200
_FULL_UPLOADS_A_DAY = 30  # A day's uploads may together be this many times the largest.
_RECEIPT_LETTERS = "23456789BCDFGHJKMNPQRSTVWXZ"  # None that look alike, and no vowels to spell words with.
_RECEIPT_LENGTH = 10
_NOT_STORED = "Nothing was stored."


def too_large() -> Refusal:
    return Refusal(
        f"An upload may be up to {current_site().upload_mb} MB, and this one is larger. {_NOT_STORED} "
        "Send only your own files: `harness check --zip submission.zip` packs just those.",
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    )


def store_attempt(work: StudentWork, files: Sequence[tuple[str, bytes]], *, spends_token: bool = False) -> Attempt:
    """Store an upload that arrived at `work.now`, and queue its check. Once this returns, it is on the disk."""
    if work.why_closed:
        raise Refusal(f"{work.why_closed} {_NOT_STORED}", HTTPStatus.FORBIDDEN)
    named = _by_name(files)
    size = sum(map(len, named.values()))
    if size > current_site().upload_bytes:
        raise too_large()
    team = work.team
    with transaction.atomic():
        _limit_uploads(work, size)
        earlier = Attempt.objects.filter(assignment=work.assignment, owners__in=team)
        attempt = Attempt.objects.create(
            receipt="".join(secrets.choice(_RECEIPT_LETTERS) for _ in range(_RECEIPT_LENGTH)),
            assignment=work.assignment,
            sender=work.person,
            number=earlier.aggregate(last=Max("number", default=0))["last"] + 1,
            arrived_at=work.now,
            size=size,
        )
        attempt.owners.add(*team)
        UploadedFile.objects.bulk_create(
            UploadedFile(attempt=attempt, name=name, content=data, sha256=hashlib.sha256(data).hexdigest())
            for name, data in named.items()
        )
        _queue(work, attempt, is_token=False)
        if spends_token:
            ask_for_token(work, attempt)
        work.assignment.mark_changed()
        _hold_grades(work, attempt)
    return attempt


def _hold_grades(work: StudentWork, attempt: Attempt) -> None:
    """From the receipt on, no command may report an owner's earlier grade, even if the server stops right now."""
    if work.person.is_staff:
        return
    known = dict(work.assignment.standings.filter(person__in=work.team).values_list("person", "result_id"))
    work.store.save_new_upload(attempt.receipt, [known.get(member.pk, member.key) for member in work.team])


def _by_name(files: Sequence[tuple[str, bytes]]) -> dict[str, bytes]:
    if not files:
        raise Refusal(f"Choose the files to upload first. {_NOT_STORED}")
    named: dict[str, bytes] = {}
    for sent_name, data in files:
        name = printable(tidy_name(sent_name))
        if name in named:
            raise Refusal(f"Two of the files are named {name}. Choose one, or upload a zip. {_NOT_STORED}")
        named[name] = data
    return named


def _limit_uploads(work: StudentWork, size: int) -> None:
    sent = Attempt.objects.filter(sender=work.person)
    if sent.filter(arrived_at__gt=work.now - timedelta(minutes=1)).count() >= _MOST_A_MINUTE:
        message = f"You have uploaded {_MOST_A_MINUTE} times within a minute. Wait a minute, and upload again."
        raise Refusal(f"{message} {_NOT_STORED}", HTTPStatus.TOO_MANY_REQUESTS)
    today = sent.filter(arrived_at__gt=work.now - timedelta(days=1))
    used = today.aggregate(uploads=Count("pk"), size=Sum("size", default=0))
    most_bytes = _FULL_UPLOADS_A_DAY * current_site().upload_bytes
    if used["uploads"] >= _MOST_A_DAY or used["size"] + size > most_bytes:
        message = f"You have reached the limit of {_MOST_A_DAY} uploads or {most_bytes // MB} MB in 24 hours."
        raise Refusal(f"{message} {_NOT_STORED} Your earlier uploads stand.", HTTPStatus.TOO_MANY_REQUESTS)


@transaction.atomic
def ask_for_token(work: StudentWork, attempt: Attempt) -> None:
    """Queue the request, unless it is there already. The worker that answers it spends the token, or declines."""
    if work.why_closed:
        raise Refusal(work.why_closed, HTTPStatus.FORBIDDEN)
    if not work.has_tokens:
        raise Refusal(f"{work.rubric.name} has no release tokens.")
    if attempt.requests.filter(is_token=True, is_done=False, lane=work.lane).exists():
        return
    recent = Request.objects.filter(is_token=True, asker=work.person, asked_at__gt=work.now - timedelta(minutes=1))
    if recent.count() >= _MOST_A_MINUTE:
        message = f"You have asked for a token {_MOST_A_MINUTE} times within a minute. Wait a minute, and ask again."
        raise Refusal(message, HTTPStatus.TOO_MANY_REQUESTS)
    _queue(work, attempt, is_token=True)


def _queue(work: StudentWork, attempt: Attempt, *, is_token: bool) -> None:
    Request.objects.create(
        attempt=attempt,
        is_token=is_token,
        asker=work.person,
        partners=[member.key for member in work.team],
        asked_at=work.now,
        lane=work.lane,
        turn=work.now,
    )
