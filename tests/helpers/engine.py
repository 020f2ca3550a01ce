"""Helpers for tests of the engine: small assignments, graded in this process."""

import json
import os
import shutil
import subprocess
import sys
import textwrap

import msgspec
from msgspec.structs import replace

from harness.assignment.bundled import assignment_files
from harness.assignment.find import load_assignment
from harness.grading.job import Job
from harness.parts.student_tests.bug_set import load_bug_set, with_checksum
from harness.records import Verdict
from helpers.support import write_tree


def make_assignment(folder, files, submitted, *, provided=(), parts="public: {points: 10}", more=""):
    rubric = (
        f"format: 1\nname: Small\nfiles:\n  provided: [{', '.join(provided)}]\n  submitted: [{', '.join(submitted)}]\n"
        f"parts: {{{parts}}}\n{more}\n"
    )
    return load_assignment(write_tree(folder, {**files, "rubric.yaml": rubric}))


def with_some_bugs(assignment, keeps):
    """The assignment's files, with a bug set of those bugs that `keeps(number, bug)` chooses. Each bug costs a run."""
    whole = load_bug_set(assignment, assignment.rubric.student_tests)
    bugs = tuple(bug for number, bug in enumerate(whole.bugs) if keeps(number, bug))
    return assignment_files(assignment.root) | {
        "bug_set.json": msgspec.json.encode(with_checksum(replace(whole, bugs=bugs)))
    }


def as_files(sources):
    return {name: text if isinstance(text, bytes) else textwrap.dedent(text).encode() for name, text in sources.items()}


def details_of(grader, sources, part="public"):
    outcome = grader.grade(Job("student", as_files(sources), (part,)))
    assert not outcome.held, outcome.held
    return outcome.details[part]


def failures(grader, sources, part="public"):
    """The tests that did not pass, by name."""
    return {test.name: test for test in details_of(grader, sources, part).tests if test.verdict is not Verdict.PASSED}


def plain_verdicts(assignment, files, suite, folder):
    """Whether each test function passes under plain pytest, with these files in place of the reference's."""
    for name in ("reference", "public_tests", suite):
        shutil.copytree(assignment.root / name, folder / name, dirs_exist_ok=True)
    write_tree(folder / "reference", files)
    report = folder / "report.json"
    subprocess.run(
        [sys.executable, "-m", "pytest", suite, "-q", "--tb=no", "--json-report", f"--json-report-file={report}"]
        + ["-p", "pytest_jsonreport.plugin", "-o", "pythonpath=reference public_tests", "--json-report-omit=keywords"],
        cwd=folder,
        env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        check=False,
    )
    verdicts = {}
    for test in json.loads(report.read_text())["tests"]:
        name = test["nodeid"].removeprefix(f"{suite}/").partition("[")[0]
        verdicts.setdefault(name, []).append(test["outcome"])
    return {name: all(outcome in ("passed", "subtests passed") for outcome in all_) for name, all_ in verdicts.items()}
