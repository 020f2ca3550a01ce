"""Runs a submitted file from top to bottom inside the module process."""

import contextlib
import io
import os
import runpy
import sys
import traceback
from collections.abc import Iterable, Iterator
from typing import Any

from harness.bridge.loader import forget_modules


def run_here(folder: str, target: str, run_name: str | None) -> dict[str, Any]:
    """As `runpy` does, with the test's own streams. The target is a module's name or a file's path."""
    if target.endswith(".py"):
        return runpy.run_path(os.path.join(folder, target), run_name=run_name)
    return runpy.run_module(target, run_name=run_name)


def run_as_program(
    folder: str, modules: Iterable[str], target: str, arguments: list[str], typed: bytes, cwd: str
) -> int:
    """As `python target` does, without the cost of a new interpreter. Returns the exit status."""
    with _fresh_program(modules, [target, *arguments], typed, cwd):
        try:
            run_here(folder, target, "__main__")
        except SystemExit as leaving:
            if leaving.code is None or isinstance(leaving.code, int):
                return (leaving.code or 0) & 0xFF
            print(leaving.code, file=sys.stderr)
            return 1
        except MemoryError:
            raise
        except BaseException as error:
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.startswith(folder)]
            lines = ["Traceback (most recent call last):\n", *traceback.format_list(frames[-20:])]
            sys.stderr.write("".join(lines + traceback.format_exception_only(error)).replace(folder + os.sep, ""))
            return 1
    return 0


@contextlib.contextmanager
def _fresh_program(modules: Iterable[str], argv: list[str], typed: bytes, cwd: str) -> Iterator[None]:
    loaded, before, here = forget_modules(modules), sys.argv, os.getcwd()
    sys.argv, sys.stdin = argv, io.TextIOWrapper(io.BytesIO(typed), "utf-8")
    try:
        os.chdir(cwd or here)
        yield
    finally:
        sys.argv = before
        os.chdir(here)
        forget_modules(modules)
        sys.modules.update(loaded)
