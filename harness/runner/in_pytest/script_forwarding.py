"""Sends the scripts and programs that an instructor's test runs to the student's sandbox.

The test process is trusted, so it never starts a program itself: that program could be the student's.
"""

import os
import runpy
import subprocess
from collections.abc import Callable
from typing import Any

from harness.bridge.protocol.messages import Op
from harness.bridge.test_side.client import Client
from harness.runner.events import RunConfig
from harness.runner.in_pytest.subprocess_run import ANOTHER_PROGRAM, ProgramRunner, module_file


def forward_scripts(config: RunConfig, client: Client) -> None:
    """Replace the functions of `runpy`, `subprocess` and `os` that run code. What cannot be forwarded is refused."""
    submitted = config.interface.names

    def find_module(name: str) -> str | None:
        return name if name in submitted else None

    def find_file(path: Any) -> str | None:
        return module_file(os.fspath(path), submitted)

    runpy.run_module = _runpy_replacement(find_module, client)
    runpy.run_path = _runpy_replacement(find_file, client)

    run = ProgramRunner(config, client).run
    subprocess.run = run  # type: ignore[assignment]
    subprocess.call = lambda args, **options: run(args, **options).returncode
    subprocess.Popen.__init__ = lambda *_, **__: client.refuse(ANOTHER_PROGRAM)  # type: ignore[method-assign]
    os.system = lambda command: client.refuse(ANOTHER_PROGRAM)


def _runpy_replacement(find: Callable[[Any], str | None], client: Client) -> Any:
    """`find` gives the name of the submitted module or file that the test means, if it means one."""

    def run(target: Any, init_globals: Any = None, run_name: str | None = None, **options: Any) -> Any:
        found = find(target)
        if found is None or init_globals:
            client.refuse(f"running {os.path.basename(target)} in this way")
        return client.request(Op.SCRIPT, None, found, (run_name,))

    return run
