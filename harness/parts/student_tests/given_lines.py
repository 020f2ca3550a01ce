"""Leaves given code out of the lines that a student's tests never run, since testing it earns nothing."""

from harness.assignment.given import members_of
from harness.assignment.syntax import parse_valid_sources
from harness.files import Files
from harness.parts.student_tests.targets import Targets

LinesByFile = dict[str, tuple[int, ...]]


def without_given_lines(targets: Targets, files: Files, unrun: LinesByFile) -> LinesByFile:
    """`files` are the student's, and have been run."""
    with_given = {name: files[name] for name in unrun if name in targets.trees and targets.given_functions(name)}
    kept = dict(unrun)
    for file, tree in parse_valid_sources(with_given).items():
        members = members_of(tree)
        given: set[int] = set()
        for function in targets.given_functions(file):
            for node in members.get(function, ()):
                given.update(range(node.lineno, (node.end_lineno or node.lineno) + 1))
        kept[file] = tuple(line for line in unrun[file] if line not in given)
        if not kept[file]:
            del kept[file]
    return kept
