"""Says why a request was not carried out: as a page, or as JSON for `harness submit` and the marking page."""

import contextlib
import errno
import logging
from http import HTTPStatus

import msgspec
from django.core.exceptions import BadRequest, SuspiciousOperation
from django.db import DatabaseError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError

from harness.checking.server_messages import Refused
from harness.errors import InputError
from harness.server.errors import Refusal
from harness.server.models import Course
from harness.server.web import sessions
from harness.server.web.pages import plain_page
from harness.server.web.visit import not_found

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_SQLITE_NO_ROOM = ("database or disk is full", "disk I/O error")
_NOTHING_STORED = "Nothing was stored, and an upload has no receipt."
_FULL = f"The server's disk is full, or cannot be written. {_NOTHING_STORED} Tell your instructor, and try again."
_BUSY = f"The server is too busy. {_NOTHING_STORED} Try again in a moment."
_FAULT = "The server has a fault. An upload counts only if you can see its receipt. Tell your instructor."
_TITLES = {
    HTTPStatus.NOT_FOUND: "Not found",
    HTTPStatus.FORBIDDEN: "Not allowed",
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: "Too large",
    HTTPStatus.TOO_MANY_REQUESTS: "Too often",
    HTTPStatus.INSUFFICIENT_STORAGE: "Not stored",
}

_log = logging.getLogger(__name__)


def refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    status = refusal.http_status
    if request.path_info.startswith("/api/") or request.headers.get("Accept") == "application/json":
        content = msgspec.json.encode(Refused(error=str(refusal)))
        response = HttpResponse(content, content_type="application/json", status=status)
    else:
        course_name = "Course"
        person = None
        with contextlib.suppress(DatabaseError):
            course_name = Course.objects.get().name
            person = sessions.signed_in_person(request)
        title = _TITLES.get(status, "That did not work")
        response = plain_page(
            request, "refusal.html", course_name, person, (), status, title=title, reason=str(refusal)
        )
    if status is HTTPStatus.TOO_MANY_REQUESTS:
        response["Retry-After"] = "60"
    return response


def refusal_for(request: HttpRequest, error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, (SuspiciousOperation, BadRequest, MultiPartParserError)):
        return _malformed()
    if isinstance(error, OperationalError) or (isinstance(error, OSError) and error.errno in _NO_ROOM):
        _log.error("A request was refused, since nothing can be stored: %s", error)
        if isinstance(error, OSError) or str(error) in _SQLITE_NO_ROOM:
            return Refusal(_FULL, HTTPStatus.INSUFFICIENT_STORAGE)
        return Refusal(_BUSY, HTTPStatus.SERVICE_UNAVAILABLE)
    person = sessions.signed_in_person(request)
    if isinstance(error, InputError) and person and person.is_staff:
        return Refusal(str(error))
    route = request.resolver_match.route if request.resolver_match else "?"  # The path itself may hold a link.
    _log.error("A fault in the route %s", route, exc_info=error)
    return Refusal(_FAULT, HTTPStatus.INTERNAL_SERVER_ERROR)


def _malformed() -> Refusal:
    return Refusal("The request could not be read, so nothing was stored. For over 100 files, upload a zip.")


# Django calls the rest.


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "That page was out of date, or cookies are blocked. Nothing was stored. Reload the page, and try again."
    return refuse(request, Refusal(advice, HTTPStatus.FORBIDDEN))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, _malformed())


def no_such_page(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, not_found())


def server_fault(request: HttpRequest) -> HttpResponse:
    _log.exception("A fault outside any route")
    return refuse(request, Refusal(_FAULT, HTTPStatus.INTERNAL_SERVER_ERROR))
