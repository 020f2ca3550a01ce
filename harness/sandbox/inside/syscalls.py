"""The seccomp filter: what Landlock does not cover, and what it cannot on an older kernel."""

import contextlib
import errno
import fcntl
import functools
import os
import socket
from typing import Any

from harness.sandbox.isolation import TRUNCATE_ABI, landlock_abi, seccomp

_REFUSED = (
    *("ptrace", "process_vm_readv", "process_vm_writev", "process_madvise", "kcmp", "perf_event_open"),
    *("pidfd_open", "pidfd_getfd", "pidfd_send_signal", "migrate_pages", "move_pages"),
    *("setpriority", "ioprio_set", "sched_setaffinity", "sched_setattr", "sched_setparam", "sched_setscheduler"),
    *("unshare", "setns", "mount", "chroot", "pivot_root", "open_by_handle_at", "bpf", "userfaultfd", "syslog"),
    *("io_uring_setup", "socketcall", "inotify_init", "inotify_init1", "fanotify_init"),
    # These would carry state from one run to the next.
    *("shmget", "shmat", "msgget", "msgsnd", "msgrcv", "semget", "semop", "semtimedop", "shmctl", "msgctl", "semctl"),
    *("mq_open", "add_key", "keyctl", "request_key"),
    *("symlink", "symlinkat", "link", "linkat", "mknod", "mknodat"),
    *("chown", "fchown", "lchown", "fchownat", "setxattr", "lsetxattr", "fsetxattr", "setxattrat"),
    *("removexattr", "lremovexattr", "fremovexattr", "removexattrat"),
)
# These report success and do nothing, so that shutil.copy and Popen(start_new_session=True) still work.
# As no process can leave its group, one signal to the group ends all that student code started.
_IGNORED = (
    *("setsid", "setpgid"),
    *("chmod", "fchmod", "fchmodat", "fchmodat2", "utime", "utimes", "utimensat", "futimesat"),
)
_SIGNALS = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")
_F_SETOWN_EX = 15
_FIOSETOWN = 0x8901
_SIOCSPGRP = 0x8902
_INT = 0xFFFFFFFF  # The kernel reads only the low half of an int argument.
_SOCKET_TYPE = 0xF
_ACCESS_MODE = 0b11
_NEITHER_READ_NOR_WRITE = 0b11  # An access mode of Linux's own, for which Landlock asks for no right.
# By their numbers, which are the same on every architecture.
_NEWER_THAN_LIBSECCOMP = {"openat2": 437, "fchmodat2": 452, "setxattrat": 463, "removexattrat": 466}


def restrict(*, display: bool, signals: bool) -> None:
    """With `display`, Unix sockets stay open to the process. With `signals`, it may signal only itself."""
    if seccomp() is None:
        return
    shared_filter(display=display).load()
    if signals:
        _signal_filter().load()


@functools.cache
def shared_filter(*, display: bool) -> Any:
    library = seccomp()
    if library is None:
        return None
    rules = library.SyscallFilter(library.ALLOW)
    refuse = library.ERRNO(errno.EPERM)
    for names, action in ((_REFUSED, refuse), (_IGNORED, library.ERRNO(0))):
        for name in names:
            _add_rule(rules, action, name)
    rules.add_rule(refuse, "prlimit64", library.Arg(0, library.NE, 0))
    if display:
        rules.add_rule(refuse, "socket", library.Arg(0, library.NE, socket.AF_UNIX))
    else:
        rules.add_rule(refuse, "socket")
    # One of a pair of datagram sockets could still write to any named socket.
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        rules.add_rule(refuse, "socketpair", library.Arg(1, library.MASKED_EQ, _SOCKET_TYPE, kind))
    if landlock_abi() < TRUNCATE_ABI:
        _refuse_truncation(rules)
    return rules


def _refuse_truncation(rules: Any) -> None:
    """Leave only the ways to cut a file that open it for writing, which every version of Landlock restricts."""
    library = seccomp()
    refuse = library.ERRNO(errno.EPERM)
    _add_rule(rules, refuse, "truncate")
    _add_rule(rules, refuse, "truncate64")
    for name, flags_argument in (("open", 1), ("openat", 2)):
        for access in (os.O_RDONLY, _NEITHER_READ_NOR_WRITE):
            truncates = library.Arg(flags_argument, library.MASKED_EQ, _ACCESS_MODE | os.O_TRUNC, access | os.O_TRUNC)
            _add_rule(rules, refuse, name, truncates)
    # A filter cannot see this call's flags. Told that the kernel lacks it, a program uses `openat`.
    _add_rule(rules, library.ERRNO(errno.ENOSYS), "openat2")


def _add_rule(rules: Any, action: int, name: str, *conditions: Any) -> None:
    with contextlib.suppress(OSError):  # This architecture has no such call.
        rules.add_rule(action, _NEWER_THAN_LIBSECCOMP.get(name, name), *conditions)


def _signal_filter() -> Any:
    """Let a process signal only itself, on kernels whose Landlock cannot scope signals."""
    library = seccomp()
    rules = library.SyscallFilter(library.ALLOW)
    refuse = library.ERRNO(errno.EPERM)
    for name in _SIGNALS:
        rules.add_rule(refuse, name, library.Arg(0, library.NE, os.getpid()))
    for name, commands in (("fcntl", (fcntl.F_SETOWN, _F_SETOWN_EX)), ("ioctl", (_FIOSETOWN, _SIOCSPGRP))):
        for command in commands:
            rules.add_rule(refuse, name, library.Arg(1, library.MASKED_EQ, _INT, command))
    return rules
