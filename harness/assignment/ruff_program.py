"""Runs the ruff that is installed with the harness."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ruff import find_ruff_bin  # type: ignore[import-untyped]

from harness.errors import GraderFault
from harness.text import shorten

_TIMEOUT_SECONDS = 120


def run_ruff(arguments: Sequence[str], folder: Path | None = None) -> bytes:
    """What ruff prints, as JSON. No configuration file or environment variable has a say in it."""
    environment = {"RAYON_NUM_THREADS": "1", "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
    try:
        done = subprocess.run(
            [find_ruff_bin(), *arguments, "--isolated", "--output-format=json"],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GraderFault(f"ruff could not check the style: {error}") from None
    if done.returncode:
        cause = shorten(done.stderr.decode("utf-8", "replace").strip(), 300)
        raise GraderFault(f"ruff could not check the style (exit status {done.returncode}): {cause}")
    return done.stdout
