"""Where the `harness` command and `python -m harness` start. It imports only what Python has loaded already."""

import os
import sys

_INTERRUPTED = 130  # `Exit.INTERRUPTED`, which may not have been imported yet.


def main() -> int:
    try:
        _use_utf8_for_file_names()
        from harness.cli.main import main as run_command

        return run_command()
    except KeyboardInterrupt:
        print("harness: interrupted.", file=sys.stderr)
        return _INTERRUPTED


def _use_utf8_for_file_names() -> None:
    """Start again in Python's UTF-8 mode if the locale has another encoding. Sandboxes name their files in UTF-8."""
    if sys.platform == "win32" or sys.getfilesystemencoding() == "utf-8":
        return
    terminal = {"PYTHONIOENCODING": sys.getfilesystemencoding()}  # What is printed stays in the locale's encoding.
    environment = {**terminal, **os.environ, "PYTHONUTF8": "1"}
    os.execve(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]], environment)


if __name__ == "__main__":
    # `python -m` searches the working directory first, where a student's random.py would replace Python's own.
    if sys.path and os.path.abspath(sys.path[0]) == os.getcwd():
        sys.path.append(sys.path.pop(0))

    raise SystemExit(main())
