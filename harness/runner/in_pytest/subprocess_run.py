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

ANOTHER_PROGRAM = "another program"  # What a test is refused if it runs anything but Python on the assignment's code.

_OPTIONS_WITH_A_VALUE = ("-X", "-W")
_PRIVATE_VARIABLES = ("PYTHONPATH", "PYTEST_CURRENT_TEST")  # They would give away the suite's folder and tests.
_SHELL_SYNTAX = set("|&;<>()$`*?")
_TEXT_MODE_OPTIONS = ("text", "universal_newlines", "encoding", "errors")
_DESCRIPTORS = {"stdout": 1, "stderr": 2}


def module_file(path: str, modules: Container[str]) -> str | None:
    """The file of one of these modules that a path means, wherever the test supposes that file to be."""
    parts = path.replace(os.sep, "/").split("/")
    for start in range(len(parts)):
        tail = "/".join(parts[start:])
        if tail.endswith(".py") and module_name(tail) in modules:
            return tail
    return None


class ProgramRunner:
    """A replacement for `subprocess.run` that has the module process start the program."""

    def __init__(self, config: RunConfig, client: Client) -> None:
        self._root = config.root
        self._client = client
        self._modules = {*config.interface.names, *config.interface.provided}

    def run(self, args: Any, **options: Any) -> "subprocess.CompletedProcess[Any]":
        """Takes the arguments of `subprocess.run`. Any program but Python on the assignment's code is refused."""
        script, words = self._python_command(args, options)
        folder = self._working_folder(options)
        variables = _changed_variables(options)
        merges_errors = options.get("stderr") == subprocess.STDOUT
        arguments = (words, self._input(options), folder, variables, merges_errors)
        keywords = {}
        if options.get("timeout"):
            keywords["timeout"] = float(options["timeout"])
        match self._client.request(Op.PROGRAM, None, script, arguments, keywords):
            case (int(status), bytes(out), bytes(err)):
                self._client.note_printed((out + err).decode("utf-8", "replace"))
            case _:
                self._client.interrupt(UNREADABLE_ANSWER)
        stdout = _deliver(out, "stdout", options)
        stderr = _deliver(err, "stderr", options)
        completed = subprocess.CompletedProcess(args, status, stdout, stderr)
        if options.get("check"):
            completed.check_returncode()
        return completed

    def _python_command(self, args: Any, options: dict[str, Any]) -> tuple[str, list[str]]:
        """The file to run, if there is one, and the words after `python`."""
        if not isinstance(args, str):
            program, *words = map(os.fspath, args)
        elif options.get("shell") and _SHELL_SYNTAX.isdisjoint(args):
            program, *words = shlex.split(args)
        else:
            self._client.refuse(ANOTHER_PROGRAM)
        position = _end_of_interpreter_options(words)
        if os.path.basename(program).startswith("python"):
            match words[position:]:
                case ["-c", _, *_]:
                    return "", words
                case ["-m", module, *_] if module in self._modules:
                    return "", words
                case [path, *_]:
                    script = module_file(path, self._modules)
                    if script:
                        words[position] = script
                        return script, words
        self._client.refuse(ANOTHER_PROGRAM)

    def _working_folder(self, options: dict[str, Any]) -> str:
        """The test's `cwd`, or "" for the usual one. That also stands in for any folder of the suite's."""
        if not options.get("cwd"):
            return ""
        folder: str = os.path.abspath(options["cwd"])
        if folder.startswith(self._root):
            return ""
        return folder

    def _input(self, options: dict[str, Any]) -> bytes:
        """All that the program will find on its standard input."""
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


def _end_of_interpreter_options(words: list[str]) -> int:
    """The position of the word that says what Python is to run: a file, `-m` or `-c`."""
    position = 0
    while position < len(words):
        word = words[position]
        if not word.startswith("-") or word in ("-m", "-c"):
            break
        position += 1
        if word in _OPTIONS_WITH_A_VALUE:
            position += 1
    return position


def _changed_variables(options: dict[str, Any]) -> dict[str, Any]:
    """The entries of the test's `env` that differ from this process's environment."""
    changed = {}
    for name, value in (options.get("env") or {}).items():
        if name not in _PRIVATE_VARIABLES and value != os.environ.get(name):
            changed[name] = value
    return changed


def _deliver(printed: bytes, stream: str, options: dict[str, Any]) -> str | bytes | None:
    """Send one of the program's streams where the test asked. Returns it if the test asked for a pipe."""
    target = options.get(stream)
    if options.get("capture_output") or target == subprocess.PIPE:
        return _as_text_if_asked(printed, options)
    if target is None:
        descriptor = _DESCRIPTORS[stream]
    elif isinstance(target, int):
        descriptor = target
    else:
        descriptor = target.fileno()
    if descriptor >= 0:  # DEVNULL and STDOUT are negative.
        with open(descriptor, "wb", closefd=False) as file:
            file.write(printed)
    return None


def _as_text_if_asked(printed: bytes, options: dict[str, Any]) -> str | bytes:
    if not any(options.get(name) for name in _TEXT_MODE_OPTIONS):
        return printed
    encoding = options.get("encoding") or "utf-8"
    return io.TextIOWrapper(io.BytesIO(printed), encoding, options.get("errors")).read()
