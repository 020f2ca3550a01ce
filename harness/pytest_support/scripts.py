"""Runs a script with typed input, and checks what it printed. This is the fixture `run_script`."""

import builtins
import contextlib
import io
import os
import runpy
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from .tokens import Token, common_start, end_of_match, tokens_of

_QUOTED_CHARACTERS = 60


@dataclass(frozen=True)
class ScriptRun:
    """What one run of a script printed. The checks compare it as tokens.py describes."""

    output: str  # Exactly as printed, with a line break after each prompt. What was typed is not in it.
    status: int  # The exit status.

    def expect(self, *pieces: object) -> None:
        """Fail unless the output has these pieces in this order. Anything may come before, between and after them."""
        __tracebackhide__ = True
        printed = tokens_of(self.output)
        start = 0
        previous = None
        for piece in _texts(pieces):
            end = end_of_match(printed, tokens_of(piece), start)
            if end is None:
                after = "" if previous is None else f" after {previous!r}"
                raise self._failure(f"The program should print {piece!r}{after}.")
            start = end
            previous = piece

    def expect_no(self, *pieces: object) -> None:
        """Fail if the output has any of these pieces."""
        __tracebackhide__ = True
        printed = tokens_of(self.output)
        for piece in _texts(pieces):
            if end_of_match(printed, tokens_of(piece), 0) is not None:
                raise self._failure(f"The program should not print {piece!r}.")

    def expect_only(self, text: object) -> None:
        """Fail unless the output is this text and nothing more."""
        __tracebackhide__ = True
        printed = tokens_of(self.output)
        wanted = tokens_of(str(text))
        same = common_start(printed, wanted)
        if same < len(printed) or same < len(wanted):
            should = _rest_of_line(str(text), wanted[same:])
            does = _rest_of_line(self.output, printed[same:])
            raise self._failure(f"The program prints {does} where it should print {should}.")

    def _failure(self, message: str) -> AssertionError:
        print(self.output, end="")  # pytest and the grader show what a failing test has printed.
        return AssertionError(message)


def _texts(pieces: tuple[object, ...]) -> list[str]:
    """The pieces as text. A check that any output would pass is a mistake in the test."""
    texts = list(map(str, pieces))
    if not texts or not all(map(tokens_of, texts)):
        raise ValueError("give one or more pieces of text, each with more in it than spaces and punctuation")
    return texts


def _rest_of_line(text: str, rest: list[Token]) -> str:
    if not rest:
        return "nothing more"
    line = text[rest[0].position :].splitlines()[0]
    return repr(line[:_QUOTED_CHARACTERS].rstrip())


class _Screen(io.BytesIO):
    """The bytes that a script prints. They can be read even if it closes its standard output."""

    def close(self) -> None:
        pass


def run_script(
    folder: str,
    script: str | Callable[..., object],
    typed: str | Iterable[object] = (),
    *,
    args: Iterable[object] = (),
    prompts: bool = True,
) -> ScriptRun:
    """Run a file in `folder` as the main program, or call a function. An exception that it lets out fails the test.

    `typed` is the lines to type. `args` are the function's, or follow the file's name in `sys.argv`. With
    `prompts=False`, the prompts that are given to `input` are left out of the output.
    """
    __tracebackhide__ = True
    if isinstance(typed, str):
        typed = typed.splitlines()
    keyboard = "".join(f"{line}\n" for line in typed)
    screen = _Screen()
    stdout = io.TextIOWrapper(screen, "utf-8", "backslashreplace", newline="\n", write_through=True)
    status = 0
    try:
        with _typing(keyboard, prompts), contextlib.redirect_stdout(stdout):
            if callable(script):
                script(*args)
            else:
                sys.argv = [os.fspath(script), *map(str, args)]
                runpy.run_path(os.path.join(folder, script), run_name="__main__")
    except SystemExit as leaving:
        status = _exit_status(leaving)
    except BaseException:
        print(screen.getvalue().decode("utf-8", "replace"), end="")
        raise
    return ScriptRun(screen.getvalue().decode("utf-8", "replace"), status)


def _exit_status(leaving: SystemExit) -> int:
    if leaving.code is None:
        return 0
    if isinstance(leaving.code, int):
        return leaving.code
    return 1  # A message.


@contextlib.contextmanager
def _typing(keyboard: str, prompts: bool) -> Iterator[None]:
    """Put this text on standard input. Afterwards `sys.argv` is put back too."""

    def read_line(prompt: object = "", /) -> str:
        if prompts and prompt != "":
            print(prompt)  # With the line break that Enter makes, so that it does not run into the next word.
        line = sys.stdin.readline()
        if not line:
            raise EOFError("the program asks for more input than this test types")
        return line.removesuffix("\n")

    before = (sys.stdin, sys.argv, builtins.input)
    sys.stdin = io.TextIOWrapper(io.BytesIO(keyboard.encode()), "utf-8")
    builtins.input = read_line
    try:
        yield
    finally:
        sys.stdin, sys.argv, builtins.input = before
