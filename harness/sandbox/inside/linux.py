"""Confines the current process with Landlock, seccomp and an unprivileged user. None of them needs a namespace."""

import contextlib
import ctypes
import functools
import os
import resource
import signal
import stat
import sys
from multiprocessing.heap import Arena
from pathlib import Path

from landlockpy import AccessFS, Ruleset, Scope, fs_for_abi, net_for_abi, scope_for_abi

from harness.files import PACKAGE
from harness.sandbox.folders import library_path
from harness.sandbox.inside import syscalls
from harness.sandbox.inside.file_moves import move_by_copying_where_refused
from harness.sandbox.inside.file_times import report_missing_files_in_utime
from harness.sandbox.inside.semaphores import use_anonymous_semaphores
from harness.sandbox.inside.start_method import fork_by_default
from harness.sandbox.inside.truncation import truncate_through_open
from harness.sandbox.isolation import MOVE_ABI, SIGNAL_SCOPE_ABI, TRUNCATE_ABI, landlock_abi
from harness.sandbox.process_config import Confinement

_TASKS = 128  # Threads and processes that student code may have at once.
_PR_SET_PDEATHSIG = 1
_PR_SET_KEEPCAPS = 8
_PR_SET_SECUREBITS = 28
_PR_SET_CHILD_SUBREAPER = 36
_PR_SET_NO_NEW_PRIVS = 38
_PR_CAP_AMBIENT = 47
_AMBIENT_RAISE = 2
_NO_ROOT = 0b0011  # An exec as user 0 grants no capabilities.
_NO_FIXUP = 0b0100  # Capabilities outlast a change of user, and access() honours them.
_CAP_DAC_READ_SEARCH = 2
_CAPABILITY_VERSION = 0x20080522

_READ_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
_READ_FOLDER = _READ_FILE | AccessFS.READ_DIR
_WRITE_FILE = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
# No links, pipes or devices: an instructor's test may open what student code leaves in a shared folder.
_WRITE_FOLDER = (
    (_WRITE_FILE | AccessFS.READ_DIR | AccessFS.REFER)
    | (AccessFS.MAKE_DIR | AccessFS.MAKE_REG)
    | (AccessFS.REMOVE_DIR | AccessFS.REMOVE_FILE)
)

_libc = ctypes.CDLL(None, use_errno=True)


def prepare() -> None:
    """Do once, before forking, what every confined process needs."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)
    landlock_abi()  # Its first use starts a program, to find the C library.
    _python_is_public()
    _own_tasks()
    Arena._dir_candidates = []  # type: ignore[attr-defined]  # Shared values go in the scratch folder, not /dev/shm.
    syscalls.shared_filter(display=False)


def confine(confinement: Confinement) -> None:
    rules = _file_rules(confinement) if landlock_abi() else None
    # Python may lie in root's home. Where Landlock decides what is read, file permissions need not.
    read_anything = rules is not None or not _python_is_public()
    _drop_privileges(confinement.user, read_anything)
    tasks = _TASKS
    if confinement.user is None:  # The limit then counts the instructor's other programs too.
        tasks = _own_tasks() + 8 * _TASKS
    with contextlib.suppress(ValueError):  # The limit is already lower.
        resource.setrlimit(resource.RLIMIT_NPROC, (tasks, tasks))
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    _prctl(_PR_SET_NO_NEW_PRIVS, 1)
    if rules is not None:
        with rules:
            rules.restrict()
    syscalls.restrict(display=bool(confinement.display_socket), signals=landlock_abi() < SIGNAL_SCOPE_ABI)
    use_anonymous_semaphores()
    fork_by_default()
    report_missing_files_in_utime()
    if landlock_abi() < TRUNCATE_ABI:
        truncate_through_open()
    if 0 < landlock_abi() < MOVE_ABI:
        move_by_copying_where_refused()


def create_files_as(user: int) -> None:
    """Stay root, but let this user own every new file."""
    if _prctl(_PR_SET_SECUREBITS, _NO_FIXUP):
        _libc.setfsuid(user)


def _file_rules(confinement: Confinement) -> Ruleset:
    scope = Scope.SIGNAL
    if not confinement.display_socket:  # libxcb tries the display's abstract socket first, and gives up if refused.
        scope |= Scope.ABSTRACT_UNIX_SOCKET
    abi = landlock_abi()
    rules = Ruleset(handled_fs=fs_for_abi(abi), handled_net=net_for_abi(abi), scoped=scope & scope_for_abi(abi))
    for path in confinement.readable:
        access = _READ_FOLDER if os.path.isdir(path) else _READ_FILE
        with contextlib.suppress(FileNotFoundError, PermissionError):
            rules.allow_path(path, access)
    for path in library_path():  # An import lists the folder, even one that is allowed entry by entry.
        if os.path.isdir(path):
            rules.allow_path(path, AccessFS.READ_DIR)
    for path in confinement.writable:
        rules.allow_path(path, _WRITE_FOLDER)
    rules.allow_path(os.devnull, _WRITE_FILE)
    if confinement.display_socket:
        rules.allow_path(confinement.display_socket, AccessFS.RESOLVE_UNIX)
    return rules


def _drop_privileges(user: int | None, read_anything: bool) -> None:
    """Become the user, if there is one, and give up every privilege but perhaps that of reading."""
    is_root = os.geteuid() == 0
    if is_root:
        _prctl(_PR_SET_SECUREBITS, _NO_ROOT | _NO_FIXUP)
        _prctl(_PR_SET_KEEPCAPS, 1)
    if user is not None:
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
    if is_root and read_anything and _set_capabilities(1 << _CAP_DAC_READ_SEARCH):
        _prctl(_PR_CAP_AMBIENT, _AMBIENT_RAISE, _CAP_DAC_READ_SEARCH)
    elif not _set_capabilities(0):
        raise OSError(ctypes.get_errno(), "cannot drop capabilities")


def _set_capabilities(mask: int) -> bool:
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0)
    sets = (ctypes.c_uint32 * 6)(mask, mask, mask, 0, 0, 0)  # Effective, permitted and inheritable, in two halves.
    return bool(_libc.capset(header, sets) == 0)


def _prctl(option: int, first: int, second: int = 0) -> bool:
    return bool(_libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))) == 0)


@functools.cache
def _python_is_public() -> bool:
    """Whether any user may reach Python, its libraries and the harness."""
    paths = [Path(path).resolve() for path in (*library_path(), sys.executable, str(PACKAGE)) if os.path.exists(path)]
    return all(folder.stat().st_mode & stat.S_IXOTH for path in paths for folder in (path, *path.parents))


@functools.cache
def _own_tasks() -> int:
    """The kernel counts all of a user's threads against the limit; the machine's total is an upper bound."""
    with contextlib.suppress(OSError, ValueError, IndexError):
        running_of_total = Path("/proc/loadavg").read_text(encoding="ascii").split()[3]
        return int(running_of_total.partition("/")[2])
    return 4096
