"""A script that runs programs on calls, and compares their answers with a reference's. It uses nothing of the harness.

It reads JSON from its input: `reference`, `calls` and `programs`, all as source. It writes JSON: `answers`, which are
the reference's, and `wrong`, which has for each program the indexes of the calls that it got wrong.

A program runs in a forked process with limits, and is loaded afresh for each call. The limits stop accidents, and are
no sandbox.
"""

import json
import os
import resource
import signal
import sys
from collections.abc import Sequence
from types import CodeType
from typing import NoReturn

_CALL_SECONDS = 0.2
# A right answer takes microseconds. Once a program is known to loop, waiting the whole time again would only be slow.
_CALL_SECONDS_AFTER_A_TIMEOUT = 0.005
_CALL_WALL_SECONDS = 10
_PROCESS_SECONDS = 120
_MEMORY_BYTES = 512 * 2**20
_RIGHT = b"+"
_WRONG = b"-"

Case = tuple[CodeType, object]  # A call and its right answer.


def _answer(program: CodeType, call: CodeType) -> object:
    names = {"__name__": "answer"}
    exec(program, names)
    return eval(call, names)


def _confine() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (_PROCESS_SECONDS, _PROCESS_SECONDS))
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)


def _set_timers(cpu_seconds: float, wall_seconds: float) -> None:
    """Either signal ends the process, so a bare `except` in a loop cannot swallow the timeout."""
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    signal.setitimer(signal.ITIMER_REAL, wall_seconds)


def _judge_in_child(program: CodeType, cases: Sequence[Case], seconds: float, pipe: int) -> NoReturn:
    try:
        _confine()
        for call, expected in cases:
            _set_timers(seconds, _CALL_WALL_SECONDS)
            try:
                is_right = bool(_answer(program, call) == expected)
            except BaseException:
                is_right = False
            _set_timers(0, 0)
            os.write(pipe, _RIGHT if is_right else _WRONG)
    finally:
        os._exit(0)


def _verdicts(program: CodeType, cases: Sequence[Case], seconds: float) -> bytes:
    """One byte for each case, up to the first that ended the process."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        _judge_in_child(program, cases, seconds, writing)
    os.close(writing)
    with open(reading, "rb") as pipe:
        verdicts = pipe.read()
    os.waitpid(child, 0)
    return verdicts


def _wrong_calls(source: str, cases: Sequence[Case]) -> list[int]:
    try:
        program = compile(source, "answer.py", "exec")
    except (SyntaxError, ValueError):
        return list(range(len(cases)))
    verdicts = _verdicts(program, cases, _CALL_SECONDS)
    while len(verdicts) < len(cases):
        verdicts += _WRONG
        verdicts += _verdicts(program, cases[len(verdicts) :], _CALL_SECONDS_AFTER_A_TIMEOUT)
    return [index for index, verdict in enumerate(verdicts) if verdict != ord(_RIGHT)]


def main() -> None:
    job = json.load(sys.stdin)
    reference = compile(job["reference"], "reference.py", "exec")
    calls = [compile(text, "call", "eval") for text in job["calls"]]
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    _set_timers(_PROCESS_SECONDS, _PROCESS_SECONDS)
    answers = [_answer(reference, call) for call in calls]
    _set_timers(0, 0)
    cases = list(zip(calls, answers, strict=True))
    wrong = {name: _wrong_calls(source, cases) for name, source in job["programs"].items()}
    json.dump({"answers": list(map(repr, answers)), "wrong": wrong}, sys.stdout)


if __name__ == "__main__":
    main()
