"""Serves the module's reads from the test's own standard input, whatever the test has put there."""

import builtins
import inspect
import sys
from typing import Any

from harness.bridge.protocol.messages import TYPES_NOTHING, Encoded, Op, Request
from harness.sandbox.frames import MalformedMessage
from harness.text import encodable


def read_for_module(wanted: Encoded) -> Request:
    """The request that gives the module what it asked for, or the name of an exception for it to raise."""
    try:
        found = _read(wanted)
    except MalformedMessage:
        raise
    except OSError:  # pytest's own standard input refuses to be read.
        return Request(Op.TYPED, name="OSError", args=[TYPES_NOTHING])
    except (EOFError, KeyboardInterrupt, AttributeError) as error:
        return Request(Op.TYPED, name=type(error).__name__, args=[encodable(str(error))])
    except Exception:
        return Request(Op.TYPED, name="OSError", args=["the code asked for more input than this test types"])
    if wanted[0] in ("require", "reconfigure"):
        return Request(Op.TYPED, args=[None])
    if type(found) is bytes:
        return Request(Op.TYPED, args=[["bytes", found]])
    return Request(Op.TYPED, args=[encodable(str(found))])


def _read(wanted: Encoded) -> Any:
    stdin: Any = sys.stdin
    match wanted:
        case ["input", str(prompt)]:
            return _call_input(prompt)
        case ["read" | "readline" as how, int() | None as size]:
            return getattr(stdin, how)(size)
        case ["buffer.read" | "buffer.readline" as how, int() | None as size]:
            return getattr(stdin.buffer, how.removeprefix("buffer."))(size)
        case ["require", "buffer" | "reconfigure" as name]:
            getattr(stdin, name)
            return None
        case ["reconfigure", dict(options)]:
            stdin.reconfigure(**options)
            return None
    raise MalformedMessage("an unknown kind of input")


def _call_input(prompt: str) -> Any:
    """Call `input`, without the prompt if the test has replaced it by a function that takes none.

    Such a replacement often fits only the way that the reference calls it.
    """
    if inspect.isfunction(builtins.input) and not inspect.signature(builtins.input).parameters:
        return builtins.input()
    return builtins.input(prompt)
