"""The errors that end a command, and the exit status of each."""

import enum


class Exit(enum.IntEnum):
    """The exit status of a command."""

    DONE = 0
    FAILED = 1  # `check` or `verify` found a failure, or a token was declined.
    BAD_INPUT = 2
    FAULT = 3
    INTERRUPTED = 130


class HarnessError(Exception):
    """The root of our errors. The message says where, what, and what to do next."""

    status = Exit.FAULT


class InputError(HarnessError):
    """Bad usage, or a file from the user that cannot be used."""

    status = Exit.BAD_INPUT


class NoVerdict(HarnessError):
    """We cannot tell what plain pytest would make of a submission, so it is held. The message may name hidden tests."""


class GraderFault(HarnessError):
    """A fault of the harness, the assignment or the machine. It must never become a student's zero."""
