"""Where the server listens, and the address by which people reach it."""

import ipaddress
import socket
import urllib.parse
from dataclasses import dataclass

from harness.errors import InputError
from harness.sandbox import isolation

_EVERY_INTERFACE = ("0.0.0.0", "::")
_DEFAULT_PORTS = {"http": 80, "https": 443}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class PublicUrl:
    """The address of the course's home page, as browsers see it."""

    origin: str  # The scheme, the host and any port.
    host: str
    path: str  # Empty, or with a slash at its start and none at its end.

    @classmethod
    def parse(cls, text: str) -> "PublicUrl":
        error = InputError(
            f"--url takes the address that students open, such as https://cs1.example.edu, not {text!r}."
        )
        try:
            parts = urllib.parse.urlsplit(text.strip())
            port = parts.port
        except ValueError:
            raise error from None
        has_more = parts.query or parts.fragment or parts.username or len(text.split()) != 1
        if parts.scheme not in ("http", "https") or not parts.hostname or has_more:
            raise error
        origin = f"{parts.scheme}://{_bracketed(parts.hostname)}"
        if port not in (None, _DEFAULT_PORTS[parts.scheme]):
            origin += f":{port}"
        return cls(origin, parts.hostname, parts.path.rstrip("/"))

    @classmethod
    def of_listener(cls, host: str, port: int) -> "PublicUrl":
        if host in _EVERY_INTERFACE:
            raise InputError(f"--host {host} needs --url, the address that students will open.")
        return cls.parse(f"http://{_bracketed(host)}:{port}")

    @property
    def is_encrypted(self) -> bool:
        return self.origin.startswith("https:")

    @property
    def host_header(self) -> str:
        return _bracketed(self.host)

    def __str__(self) -> str:
        return self.origin + self.path


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def require_isolation_for_others(host: str, url: PublicUrl | None) -> None:
    """Refuse to serve other machines unless this one isolates student code."""
    is_for_this_machine = is_loopback(host) and (url is None or is_loopback(url.host))
    gaps = isolation.unprotected()
    if gaps and not is_for_this_machine:
        raise InputError(
            f"the server will not serve other machines from this one. {' '.join(gaps)} "
            "To try it here, leave out --host and --url."
        )


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise InputError(f"cannot listen on {host}, port {port}: {cause}. Choose another --port or --host.") from None
