"""Runs tests that the harness itself has written, on the reference, just as a suite is run."""

import dataclasses
from fractions import Fraction

from harness.assignment.model import SuiteRule
from harness.files import Files
from harness.parts.suites.suite import Suite
from harness.parts.suites.suite_files import SuiteFiles
from harness.runner.run_context import RunContext
from harness.runner.session import Run

_RULE = SuiteRule("public", Fraction(0))


def run_extra_tests(context: RunContext, files: Files) -> Run:
    """`files` are the whole content of a suite's folder."""
    snapshot = {f"{_RULE.folder}/{name}": data for name, data in files.items()}
    assignment = dataclasses.replace(context.assignment, snapshot=snapshot)
    return Suite(context, SuiteFiles(assignment, _RULE)).run_bridged(context.solution)
