"""The handout's pytest.ini, with which plain pytest runs the public suite and the student's own tests."""

import ast

from harness.assignment.model import HANDOUT_GRADER_FOLDER, Rubric
from harness.assignment.syntax import parse_valid_sources
from harness.authoring.plugin_copy import HANDOUT_PLUGIN_FOLDER, PLUGIN
from harness.files import Files

_KNOWN_MARKS = {"parametrize", "skip", "skipif", "xfail", "usefixtures", "filterwarnings", "weight", "time_limit"}

_PYTEST_INI = """\
[pytest]
testpaths = {paths}
python_files = {patterns}
pythonpath = . public_tests {plugin_folder}
norecursedirs = {grader} .* __pycache__
markers =
    weight(n): how much a test counts, against 1 for an unmarked test
"""


def student_pytest_ini(rubric: Rubric, public_suite: Files) -> str:
    paths = []
    patterns = ["test_*.py", "*_test.py"]
    if rubric.suite("public"):
        paths.append("public_tests")
    if rubric.student_tests:
        paths.append(rubric.student_tests.file)
        patterns.append(rubric.student_tests.file)
    text = _PYTEST_INI.format(
        paths=" ".join(paths) or ".",
        patterns=" ".join(patterns),
        grader=HANDOUT_GRADER_FOLDER,
        plugin_folder=HANDOUT_PLUGIN_FOLDER,
    )
    # pytest warns of any mark that is not declared.
    for mark in sorted(_marks_used(public_suite) - _KNOWN_MARKS):
        text += f"    {mark}\n"
    if "conftest.py" in public_suite:  # It is the instructor's, and so does not load the plugin.
        text += f"addopts = -p {PLUGIN}\n"
    return text


def _marks_used(files: Files) -> set[str]:
    marks = set()
    for tree in parse_valid_sources(files).values():
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) in ("pytest.mark", "mark"):
                marks.add(node.attr)
    return marks
