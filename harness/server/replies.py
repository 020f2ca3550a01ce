"""What a student is told about a check or a token. Nothing in it comes from a hidden part, but a token's answer."""

from harness.checking.report import Summary
from harness.records import Record
from harness.results import json_files
from harness.results.details import Details
from harness.results.model import FORMAT
from harness.server.models import Request


class Reply(Record, frozen=True, kw_only=True):
    """The content of `Request.reply`."""

    format: int = FORMAT
    text: str  # All of it, as a terminal would show it.
    is_declined: bool = False  # Of a token.
    # The rest is a check's, for its page.
    trouble: str = ""  # Why nothing was run.
    notes: tuple[str, ...] = ()
    summaries: dict[str, Summary] = {}
    details: dict[str, Details] = {}
    check_fingerprint: str = ""


def reply_to(request: Request) -> Reply | None:
    if not request.is_done or request.reply is None:
        return None
    return json_files.decode(bytes(request.reply), Reply)
