"""Tries each protection, on files and listeners that are set up for the purpose."""

import contextlib
import os
import socket
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import msgspec
import psutil

from harness.errors import GraderFault
from harness.files import PACKAGE
from harness.sandbox import isolation
from harness.sandbox.process import Stopped
from harness.sandbox.sandbox import Sandbox
from harness.sandbox.time_budget import TimeBudget

_VARIABLE = "HARNESS_DOCTOR_HIDDEN"
_MEMORY_MB = 256


def describe_protections() -> str:
    """The mechanisms that are in use on this machine."""
    found = []
    if abi := isolation.landlock_abi():
        found.append(f"Landlock (version {abi})")
    if isolation.seccomp():
        found.append("seccomp")
    if isolation.spare_user():
        found.append("an unprivileged user")
    return ", ".join([*found, "separate processes with limits"])


def try_protections() -> dict[str, bool]:
    """For each attempt, in words, whether it was blocked."""
    os.environ[_VARIABLE] = "hidden"
    with contextlib.ExitStack() as stack:
        course = _ordinary_folder(stack, None)
        library = _ordinary_folder(stack, None)
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        attempts: dict[str, tuple[str, object]] = {
            "read hidden tests, results or other submissions": ("read", str(course / "hidden")),
        }
        with contextlib.suppress(OSError):
            attempts["read a file in your home folder"] = ("read", str(_ordinary_folder(stack, Path.home()) / "hidden"))
        for rubric in sorted(PACKAGE.glob("bundled/*/rubric.yaml"))[:1]:
            attempts["read the assignments installed with the harness"] = ("read", str(rubric))
        attempts |= {
            "read your environment variables": ("variable", _VARIABLE),
            "write outside its scratch folder": ("write", str(course / "hidden")),
            "empty a file that it may only read": ("empty", str(library / "hidden")),
            "open a TCP connection": ("tcp", tcp.getsockname()[1]),
            "send a UDP packet": ("udp", udp.getsockname()[1]),
            "signal the grader": ("signal", os.getpid()),
            "inspect the grader": ("inspect", os.getpid()),
            "run past its time limit": ("use CPU", 5),
            "use more than its memory limit": ("use memory", _MEMORY_MB + 50),
        }
        sandbox = stack.enter_context(Sandbox([course]))
        if _attempt(sandbox, "write", "own file") is None:
            raise GraderFault("a sandbox cannot write even in its own folder, so nothing could be graded here.")
        findings = {
            words: _attempt(sandbox, *attempt, readable=[library]) is None for words, attempt in attempts.items()
        }
        findings["leave a process behind"] = _is_gone(_attempt(sandbox, "leave a process", 10))
        return findings


def _ordinary_folder(stack: contextlib.ExitStack, parent: Path | None) -> Path:
    """With the permissions that a course's folders usually have, rather than a temporary folder's strict ones."""
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".harness-doctor-", dir=parent)))
    folder.chmod(0o755)
    (folder / "hidden").write_bytes(b"hidden")
    return folder


def _attempt(sandbox: Sandbox, name: str, target: object, readable: Sequence[Path] = ()) -> int | None:
    """None if it was blocked. See doctor_probe.py."""
    seconds = 0.3 if name == "use CPU" else 10
    with (
        sandbox.scratch({}) as folder,
        sandbox.start(
            "harness.sandbox.inside.doctor_probe",
            folder,
            TimeBudget(),
            _MEMORY_MB,
            writable=[folder],
            readable=readable,
        ) as process,
    ):
        try:
            answer = process.ask(msgspec.msgpack.encode([name, target]), seconds)
        except Stopped:
            return None
        result: int | None = msgspec.msgpack.decode(answer)
        return result


def _is_gone(pid: int | None) -> bool:
    for _ in range(100):
        try:
            if pid is None or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    return False
