"""The WSGI server, Waitress. It reads each request whole before Django sees it, so a slow client blocks nobody."""

import socket
import time
from datetime import datetime, timezone
from http import HTTPStatus
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.http import HttpRequest
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.utilities import Error, RequestEntityTooLarge

from harness.intake.files.archives import MB
from harness.server.django_setup import Site, current_site

_ARRIVAL_HEADER = "X_HARNESS_ARRIVAL"
THREADS = 16
_CONNECTIONS = 900  # Below the usual limit of 1,024 open files.
_IDLE_SECONDS = 60
_OVERSIZE_FACTOR = 3  # An upload up to this many times the limit is read, so that the browser shows our own refusal.


class _DiskFull(Error):
    code = HTTPStatus.INSUFFICIENT_STORAGE.value
    reason = HTTPStatus.INSUFFICIENT_STORAGE.phrase


class _Parser(HTTPRequestParser):
    """Notes when a request's last byte arrived. The wait for a thread must not make an upload late."""

    def received(self, data: bytes) -> int:
        try:
            consumed = super().received(data)
        except OSError:  # A large body is kept in a temporary file.
            self.error = _DiskFull("The server's disk is full. Nothing was stored. Tell your instructor.")
            self.completed = True
            return len(data)
        if isinstance(self.error, RequestEntityTooLarge):
            self.error = RequestEntityTooLarge(
                f"An upload may be up to {current_site().upload_mb} MB. Nothing was stored."
            )
        if self.completed:
            self.headers = {**self.headers, _ARRIVAL_HEADER: repr(time.time())}  # It replaces any that the client sent.
        return consumed


class _Channel(HTTPChannel):
    parser_class = _Parser


def arrival_time(request: HttpRequest) -> datetime:
    return datetime.fromtimestamp(float(request.META[f"HTTP_{_ARRIVAL_HEADER}"]), timezone.utc)


def make_server(listener: socket.socket, site: Site, *, is_behind_proxy: bool) -> Any:
    proxy: dict[str, Any] = {"clear_untrusted_proxy_headers": False}
    if is_behind_proxy:
        proxy = {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for"}
    server: Any = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREADS,
        connection_limit=_CONNECTIONS,
        channel_timeout=_IDLE_SECONDS,
        asyncore_use_poll=True,
        max_request_body_size=_OVERSIZE_FACTOR * site.request_bytes,
        inbuf_overflow=MB,
        url_scheme="https" if site.url.is_encrypted else "http",  # The proxy has ended the TLS.
        url_prefix=site.url.path,
        ident="harness",
        **proxy,
    )
    server.channel_class = _Channel
    return server
