"""Pastes each failure's listed calls into Python's prompt, as a student would, and compares with the actual value."""

import ast
import code
import contextlib
import io
import json
import os
import re
import subprocess
import sys
from unittest import mock

from harness.runner.explain.value_text import describe_value, tidy_text

TYPED = re.compile(r"  # typed: ((?:'[^']*'(?:, )?)+)")
CLAIM = re.compile(r"  # (?:typed: .*; )?(returns|raises) (.*)$")


def is_pasteable(failure):
    """A timeout has no value to compare, and a command is for a shell."""
    has_no_value = failure["actual"] == "no answer" or "was stopped" in failure["message"]
    return bool(failure["call"]) and not has_no_value and not failure["call"].startswith("python ")


def untrue(failures, folder):
    """Those of the failures (as dicts) whose calls do something else, each with what they did."""
    failures = [failure for failure in failures if is_pasteable(failure)]
    done = subprocess.run(
        [sys.executable, "-B", __file__],
        input=json.dumps([failure["call"] for failure in failures]),
        cwd=folder,
        env={**os.environ, "PYTHONHASHSEED": "0"},
        capture_output=True,
        text=True,
        check=True,
    )
    outcomes = json.loads(done.stdout)
    return [(failure, seen) for failure, seen in zip(failures, outcomes, strict=True) if not agrees(failure, seen)]


def agrees(failure, seen):
    if claim := CLAIM.search(failure["call"].rpartition("\n")[2]):
        return seen[claim[1]].startswith(claim[2].removesuffix("...")) and bool(seen[claim[1]])
    actual = failure["actual"]
    if "what your code prints" in failure["message"]:
        return seen["prints"] == actual
    if actual.startswith("raised RecursionError"):
        return seen["raises"].startswith("RecursionError")
    if actual.startswith("raised "):
        return seen["raises"] == actual.removeprefix("raised ")
    if actual == "no exception" or "The test looks at" in failure["message"] or not actual:
        return bool(seen["returns"])
    return seen["returns"] == actual.removeprefix("returned ")


class Prompt(code.InteractiveConsole):
    def __init__(self):
        super().__init__()
        self.errors = []

    def showtraceback(self, *_, **__):
        error = sys.exc_info()[1]
        self.errors.append(tidy_text(f"{type(error).__name__}: {error}".removesuffix(": ")))

    showsyntaxerror = showtraceback


def paste(calls):
    typed = [line for found in TYPED.findall(calls) for line in ast.literal_eval(f"[{found}]")]
    sys.stdin = io.StringIO("".join(f"{line}\n" for line in typed))
    values = []
    sys.displayhook = lambda value: values.append(describe_value(value))
    prompt = Prompt()
    *earlier, last = calls.split("\n")
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        for line in earlier:
            prompt.push(line)
        if prompt.errors:
            return {"returns": "", "raises": "", "prints": "", "earlier": prompt.errors}
        values[:] = ["None"]
        prompt.push(last)
    returns = "" if prompt.errors else values[-1]
    return {"returns": returns, "raises": "".join(prompt.errors), "prints": describe_value(printed.getvalue())}


def paste_all(listings):
    sys.path[0] = os.getcwd()
    outcomes = []
    for calls in listings:
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__file__", "")).startswith(os.getcwd()):
                del sys.modules[name]
        outcomes.append(paste(calls))
        mock.patch.stopall()
    return outcomes


if __name__ == "__main__":
    print(json.dumps(paste_all(json.load(sys.stdin))))
