"""What happens around every request."""

import contextlib
from collections.abc import Callable
from http import HTTPStatus

from django.core.exceptions import DisallowedHost
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse

from harness.sandbox import isolation
from harness.server.attempts import too_large
from harness.server.course_sync import CourseWatcher
from harness.server.django_setup import current_site
from harness.server.errors import Refusal
from harness.server.web.refusals import refusal_for, refuse

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-Ip", "Via")


class CourseMiddleware:
    """Keeps the roster current, refuses what is not worth reading, and turns errors into refusals."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response
        self._watcher = CourseWatcher()
        self._is_isolated = not isolation.unprotected()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with contextlib.suppress(DatabaseError):  # On a full disk, the last roster holds.
            self._watcher.sync_if_changed()
        if refusal := self._refusal_at_sight(request):
            response = refuse(request, refusal)
        else:
            response = self._get_response(request)
        response["Cache-Control"] = "no-store"  # Lab computers are shared.
        return response

    def _refusal_at_sight(self, request: HttpRequest) -> Refusal | None:
        try:
            request.get_host()
        except DisallowedHost:
            return Refusal("This server does not answer to that name. Its instructor must give the name as --url.")
        if not self._is_isolated and any(name in request.headers for name in _PROXY_HEADERS):
            return Refusal("This server does not isolate student code, so it serves no proxy.", HTTPStatus.FORBIDDEN)
        if int(request.META.get("CONTENT_LENGTH") or 0) > current_site().request_bytes:
            return too_large()
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse:
        return refuse(request, refusal_for(request, exception))
