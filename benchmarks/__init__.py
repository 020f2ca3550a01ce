"""Measures the harness against its speed targets. Run `python -m benchmarks --help` from the repository's root."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent  # The repository's root is the Wacky Poker assignment.
