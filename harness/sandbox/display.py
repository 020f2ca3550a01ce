"""A display for tests that open a window."""

import contextlib
import os
import secrets
import select
import shutil
import struct
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from harness.errors import GraderFault

_START_SECONDS = 120
_ANY_HOST = 0xFFFF
_ADVICE = "These tests open a window, so they need Xvfb. On Debian or Ubuntu: apt install xvfb python3-tk"


@dataclass(frozen=True)
class Display:
    """An X display: the environment variables that name it, its socket, and the files that a client must read."""

    variables: dict[str, str] = field(default_factory=dict)
    socket: str = ""
    files: tuple[str, ...] = ()


def require_display(*, allow_desktop: bool) -> None:
    """Raise GraderFault, with what to install, unless a window can be opened here."""
    import importlib.util

    if importlib.util.find_spec("_tkinter") is None:
        raise GraderFault(
            "These tests open a window, but this Python has no tkinter. On Debian or Ubuntu: apt install python3-tk"
        )
    has_desktop = allow_desktop and os.environ.get("DISPLAY")
    if sys.platform == "linux" and not shutil.which("Xvfb") and not has_desktop:
        raise GraderFault(_ADVICE)


@contextlib.contextmanager
def open_display(folder: Path, *, allow_desktop: bool) -> Iterator[Display]:
    """A virtual display for one run, so that no other run sees its windows. Only students use their own desktop."""
    require_display(allow_desktop=allow_desktop)
    if sys.platform != "linux":
        yield Display()
    elif shutil.which("Xvfb"):
        with _virtual_display(folder) as display:
            yield display
    else:
        authority = os.environ.get("XAUTHORITY", str(Path.home() / ".Xauthority"))
        yield _display_named(os.environ["DISPLAY"], authority)


def _display_named(name: str, authority: str) -> Display:
    number = name.partition(":")[2].partition(".")[0]
    socket = f"/tmp/.X11-unix/X{number}"
    if not os.path.exists(socket):
        socket = ""
    return Display({"DISPLAY": name, "XAUTHORITY": authority}, socket, (authority,))


def _write_authority(path: Path) -> None:
    """An Xauthority file with one new cookie, for any host and any display."""
    record = struct.pack("!H", _ANY_HOST)
    for value in (b"", b"", b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16)):
        record += struct.pack("!H", len(value)) + value
    path.write_bytes(record)
    path.chmod(0o644)


@contextlib.contextmanager
def _virtual_display(folder: Path) -> Iterator[Display]:
    authority = folder / ".Xauthority"
    _write_authority(authority)
    # The shell ends Xvfb when its standard input closes, which happens however the grader ends.
    script = 'Xvfb "$@" 3>&1 >/dev/null </dev/null & exec >&-; read _; kill $!; wait'
    options = ["-displayfd", "3", "-auth", str(authority), "-nolisten", "tcp", "-noreset", "-extension", "GLX"]
    with subprocess.Popen(
        ["sh", "-c", script, "sh", *options, "-screen", "0", "1280x1024x24"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as server:
        assert server.stdout is not None
        has_answered, _, _ = select.select([server.stdout], [], [], _START_SECONDS)
        number = server.stdout.readline().strip() if has_answered else b""
        if not number.isdigit():
            raise GraderFault(f"Xvfb did not start. {_ADVICE}")
        yield _display_named(f":{number.decode()}", str(authority))
