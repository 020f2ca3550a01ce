"""What this machine can isolate."""

import enum
import functools
import os
import sys
import threading
from typing import Any

from harness.errors import InputError

SETTING = "HARNESS_ISOLATION"
# The first versions of Landlock that allow moves between folders, restrict truncation, and restrict signals.
MOVE_ABI = 2
TRUNCATE_ABI = 3
SIGNAL_SCOPE_ABI = 6
_SPARE_USERS = range(61184, 65184)  # Ids that Linux distributions leave to short-lived users.
_CAPABILITIES_TO_CHANGE_USER = 0b11000011  # CHOWN, DAC_OVERRIDE, SETGID and SETUID.


class Mode(enum.Enum):
    """How student code is isolated. The setting can force a weaker mode, to see what another system would do."""

    FULL = "full"
    LANDLOCK_2 = "landlock-2"  # As on Linux 5.19 to 6.1.
    LANDLOCK_1 = "landlock-1"  # As on Linux 5.13 to 5.18.
    NO_LANDLOCK = "no-landlock"  # As on a Linux kernel before 5.13.
    MACOS = "macos"  # Forked processes with time limits.
    WINDOWS = "windows"  # The same, without fork.

    @property
    def confines(self) -> bool:
        return self not in (Mode.MACOS, Mode.WINDOWS)


_HIGHEST_ABI = {Mode.FULL: sys.maxsize, Mode.LANDLOCK_2: 2, Mode.LANDLOCK_1: 1}


def mode() -> Mode:
    if sys.platform == "win32":
        return Mode.WINDOWS
    chosen = os.environ.get(SETTING) or Mode.FULL.value
    try:
        wanted = Mode(chosen)
    except ValueError:
        raise InputError(f"{SETTING} is {chosen!r}. Choose one of: {', '.join(m.value for m in Mode)}.") from None
    if wanted.confines and sys.platform != "linux":
        return Mode.MACOS
    return wanted


@functools.cache
def landlock_abi() -> int:
    """The version of Landlock in use, or 0 without Landlock."""
    if mode() not in _HIGHEST_ABI:
        return 0
    from landlockpy import Ruleset

    try:
        with Ruleset() as rules:
            return min(rules.abi_version, _HIGHEST_ABI[mode()])
    except OSError:
        return 0


@functools.cache
def seccomp() -> Any:
    """The bindings of libseccomp, or None where that library or the kernel's filters are missing."""
    if not mode().confines:
        return None
    try:
        import pyseccomp
    except (ImportError, RuntimeError, OSError):
        return None
    with open("/proc/self/status", encoding="utf-8", errors="replace") as status:
        return pyseccomp if "Seccomp:" in status.read() else None


def spare_user() -> int | None:
    """An unused user for student code to run as, if the grader is root and may change to one."""
    if not mode().confines or os.geteuid() != 0:
        return None
    user = _SPARE_USERS[threading.get_native_id() % len(_SPARE_USERS)]
    with open("/proc/self/status", encoding="utf-8", errors="replace") as status:
        capabilities = int(status.read().partition("CapEff:")[2].split()[0], 16)
    may_change_user = capabilities & _CAPABILITIES_TO_CHANGE_USER == _CAPABILITIES_TO_CHANGE_USER
    if may_change_user and _is_mapped(user):
        return user
    return None


def _is_mapped(user: int) -> bool:
    """Whether this user exists in the current user namespace."""
    try:
        with open("/proc/self/uid_map", encoding="ascii") as lines:
            ranges = [map(int, line.split()) for line in lines]
    except FileNotFoundError:
        return True
    return any(first <= user < first + count for first, _, count in ranges)


def unprotected() -> tuple[str, ...]:
    """What student code is not kept from on this machine, as sentences."""
    if not mode().confines:
        return (
            "Student code is not isolated on this system. It runs in separate processes with time limits, but it can "
            "read and change your files (the hidden tests and the grades too) and use the network. "
            "Grade on Linux to prevent that.",
        )
    gaps = []
    if not landlock_abi():
        gaps.append(
            "This kernel has no Landlock, so only file permissions keep student code from your files, "
            "the hidden tests among them. `harness doctor` shows what holds."
        )
    if seccomp() is None:
        gaps.append(
            "libseccomp is missing, so student code can use the network and leave processes behind. "
            "Install it (on Debian or Ubuntu: apt install libseccomp2)."
        )
        if 0 < landlock_abi() < TRUNCATE_ABI:
            gaps.append("Without it, on this kernel, student code can also empty the files that you may write.")
    return tuple(gaps)
