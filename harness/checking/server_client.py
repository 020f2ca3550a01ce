"""Talks to a course's server for `harness submit`."""

import http.client
import re
import urllib.error
import urllib.parse
import urllib.request
from typing import TypeVar

import msgspec

from harness.checking.server_messages import AttemptState, CourseOffer, OfferedAssignment, Refused
from harness.errors import InputError
from harness.text import listed

_LINK = re.compile(r"(?P<server>https?://[!-~]+)/link/(?P<secret>[0-9A-Za-z]+)/?")
_TIMEOUT_SECONDS = 60

T = TypeVar("T")


class NoAnswer(InputError):
    """The server could not be reached, or what answered was not the server."""


class ServerClient:
    """One student's connection, by their personal link."""

    def __init__(self, link: str) -> None:
        found = _LINK.fullmatch(link.strip().strip("<>\"'"))
        if found is None:
            raise InputError(
                "--link takes your personal link, whole, as in https://cs1.example.edu/link/3f09.../. "
                "It is in your instructor's message, and on the assignment's page."
            )
        self.server = found["server"]
        self._secret = found["secret"]

    def offer(self) -> CourseOffer:
        return self._ask("assignments/", CourseOffer)

    def upload(self, assignment: OfferedAssignment, archive: bytes, token: bool) -> AttemptState:
        query = "?token=1" if token else ""
        return self._ask(f"assignments/{assignment.id}/attempts/{query}", AttemptState, archive)

    def state(self, receipt: str) -> AttemptState:
        return self._ask(f"attempts/{urllib.parse.quote(receipt)}/", AttemptState)

    def _ask(self, path: str, kind: type[T], archive: bytes | None = None) -> T:
        try:
            request = urllib.request.Request(f"{self.server}/api/{path}", archive, {"Content-Type": "application/zip"})
            request.add_unredirected_header("Authorization", f"Bearer {self._secret}")
            try:
                with urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
                    return msgspec.json.decode(response.read(), type=kind)
            except urllib.error.HTTPError as refusal:
                raise self._error_for(refusal) from None
        except msgspec.DecodeError:
            raise NoAnswer(f"what answers at {self.server} is not a course's server.") from None
        except (OSError, http.client.HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            raise NoAnswer(f"{self.server} does not answer ({cause}).") from None

    def _error_for(self, refusal: urllib.error.HTTPError) -> InputError:
        try:
            return InputError(msgspec.json.decode(refusal.read(), type=Refused).error)
        except msgspec.DecodeError:  # As from a proxy.
            return NoAnswer(f"{self.server} answered with the error {refusal.code} ({refusal.reason}).")


def choose_assignment(offer: CourseOffer, name: str, folder: str) -> OfferedAssignment:
    """The one with the handout's `name`. Its `folder` in the course, if that is known, must match too."""
    named = [offered for offered in offer.assignments if offered.name == name]
    found = [offered for offered in named if folder in ("", offered.folder)]
    if len(found) == 1:
        return found[0]
    if named:
        choices = " or ".join(f"--to {offered.folder}" for offered in named)
        raise InputError(f"it is not clear which '{name}' of {offer.course} this is. Add {choices}.")
    choices = listed(offered.name for offered in offer.assignments) or "none"
    raise InputError(f"{offer.course} has no open assignment named '{name}'. Those that are open: {choices}.")
