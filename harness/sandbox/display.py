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
    if sys.platform == "linux" and not shutil.which("Xvfb") and not (allow_desktop and os.environ.get("DISPLAY")):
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
        yield _describe(os.environ["DISPLAY"], authority)


def _describe(name: str, authority: str) -> Display:
    socket = f"/tmp/.X11-unix/X{name.partition(':')[2].partition('.')[0]}"
    return Display({"DISPLAY": name, "XAUTHORITY": authority}, socket if os.path.exists(socket) else "", (authority,))


@contextlib.contextmanager
def _virtual_display(folder: Path) -> Iterator[Display]:
    authority = folder / ".Xauthority"
    fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16))
    authority.write_bytes(struct.pack("!H", _ANY_HOST) + b"".join(struct.pack("!H", len(f)) + f for f in fields))
    authority.chmod(0o644)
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
        number = server.stdout.readline().strip() if select.select([server.stdout], [], [], _START_SECONDS)[0] else b""
        if not number.isdigit():
            raise GraderFault(f"Xvfb did not start. {_ADVICE}")
        yield _describe(f":{number.decode()}", str(authority))
