"""Says what to install when a command needs the submit server, and this copy cannot run it."""

import importlib.util

from harness.errors import InputError

_LIBRARIES = ("django", "waitress", "authlib", "requests", "markdown_it")


def require_server_extra() -> None:
    if importlib.util.find_spec("harness.server") is None:
        raise InputError("this command is for instructors. To hand in your work, run `harness submit`.")
    if not all(map(importlib.util.find_spec, _LIBRARIES)):
        raise InputError(
            "the server's libraries are not installed. In the harness's checkout, run: pip install '.[server]'"
        )
