"""`subprocess.run` for an instructor's tests: the Python program runs as a real process, in the student's sandbox."""

import io
import os
import shlex
import subprocess
from collections.abc import Container
from typing import Any

from harness.bridge.protocol.messages import UNREADABLE_ANSWER, Op
from harness.bridge.test_side.client import Client
from harness.files import module_name
from harness.runner.events import RunConfig

_OPTIONS_WITH_A_VALUE = ("-X", "-W")
_OWN_VARIABLES = ("PYTHONPATH", "PYTEST_CURRENT_TEST")  # They tell of the suite's folder and tests.
_SHELL_SIGNS = set("|&;<>()$`*?")


def module_file(path: str, modules: Container[str]) -> str | None:
    """The file of one of these modules that a path means, wherever the test supposes that file to be."""
    parts = path.replace(os.sep, "/").split("/")
    tails = ("/".join(parts[start:]) for start in range(len(parts)))
    return next((tail for tail in tails if tail.endswith(".py") and module_name(tail) in modules), None)


class Programs:
    def __init__(self, config: RunConfig, client: Client) -> None:
        self._root, self._client = config.root, client
        self._modules = {*config.interface.names, *config.interface.provided}

    def run(self, args: Any, **options: Any) -> "subprocess.CompletedProcess[Any]":
        script, words = self._command(args, options)
        cwd = os.path.abspath(options["cwd"]) if options.get("cwd") else ""
        if cwd.startswith(self._root):
            cwd = ""
        variables = {
            name: value
            for name, value in (options.get("env") or {}).items()
            if name not in _OWN_VARIABLES and value != os.environ.get(name)
        }
        merges_errors = options.get("stderr") == subprocess.STDOUT
        request = (words, self._typed(options), cwd, variables, merges_errors)
        timeout = {"timeout": float(options["timeout"])} if options.get("timeout") else {}
        match self._client.request(Op.PROGRAM, None, script, request, timeout):
            case (int(status), bytes(out), bytes(err)):
                self._client.note_printed((out + err).decode("utf-8", "replace"))
            case _:
                self._client.interrupt(UNREADABLE_ANSWER)
        streams = _deliver(out, "stdout", 1, options), _deliver(err, "stderr", 2, options)
        done = subprocess.CompletedProcess(args, status, *streams)
        if options.get("check"):
            done.check_returncode()
        return done

    def _command(self, args: Any, options: dict[str, Any]) -> tuple[str, list[str]]:
        """The file to run, if there is one, and the words after `python`."""
        if not isinstance(args, str):
            program, *words = map(os.fspath, args)
        elif options.get("shell") and _SHELL_SIGNS.isdisjoint(args):
            program, *words = shlex.split(args)
        else:
            self._client.refuse("another program")
        position = 0
        while position < len(words) and words[position].startswith("-") and words[position] not in ("-m", "-c"):
            position += 2 if words[position] in _OPTIONS_WITH_A_VALUE else 1
        if os.path.basename(program).startswith("python"):
            match words[position:]:
                case ["-c", _, *_]:
                    return "", words
                case ["-m", module, *_] if module in self._modules:
                    return "", words
                case [path, *_] if script := module_file(path, self._modules):
                    words[position] = script
                    return script, words
        self._client.refuse("another program")

    def _typed(self, options: dict[str, Any]) -> bytes:
        stdin: Any = options.get("stdin")
        typed = options.get("input") or b""
        if hasattr(stdin, "fileno"):
            with open(stdin.fileno(), "rb", closefd=False) as file:
                return bytes(file.read())
        if stdin not in (None, subprocess.DEVNULL, subprocess.PIPE):
            self._client.refuse("a file descriptor as a program's input")
        if isinstance(typed, str):
            return typed.encode(options.get("encoding") or "utf-8", options.get("errors") or "strict")
        return bytes(typed)


def _deliver(printed: bytes, stream: str, descriptor: int, options: dict[str, Any]) -> str | bytes | None:
    """Send one of the program's streams where the test asked. Returns it if the test asked for a pipe."""
    target = subprocess.PIPE if options.get("capture_output") else options.get(stream)
    if target == subprocess.PIPE:
        if not any(options.get(name) for name in ("text", "universal_newlines", "encoding", "errors")):
            return printed
        return io.TextIOWrapper(io.BytesIO(printed), options.get("encoding") or "utf-8", options.get("errors")).read()
    if target is not None:
        descriptor = target if isinstance(target, int) else target.fileno()
    if descriptor >= 0:  # DEVNULL and STDOUT are not.
        with open(descriptor, "wb", closefd=False) as file:
            file.write(printed)
    return None
