"""What students receive, as files in memory, checked for leaks."""

import ast
import re

from harness.assignment.model import HANDOUT_GRADER_FOLDER, RUBRIC_FILE, STARTER_FOLDER, Assignment, Rubric
from harness.assignment.starter import starter_files
from harness.assignment.syntax import parse_valid_sources
from harness.authoring.leaks import find_leaks
from harness.authoring.student_rubric import student_rubric
from harness.authoring.student_wheel import student_wheel
from harness.errors import InputError
from harness.files import Files, read_files
from harness.parts.style.baseline import baseline
from harness.parts.style.handout_text import describe_rules
from harness.text import backquoted, suggestion

TEXT_FILE = "ASSIGNMENT.md"
_STYLE_MARK = re.compile(r"^[ \t]*<!--\s*style rules\s*-->[ \t]*$", re.MULTILINE)
_PYTEST_MARKS = {"parametrize", "skip", "skipif", "xfail", "usefixtures", "filterwarnings", "weight"}
_RESERVED = ("README.md", "pytest.ini", "conftest.py", RUBRIC_FILE, "public_tests", HANDOUT_GRADER_FOLDER)
_MAX_LEAKS_SHOWN = 12

_README = """\
# {name}

{read_first}You write {written}.{provided}

## Run the tests

You need Python 3.10 or later. In a terminal, go to this folder and run:

```
python -m pip install {needs}
python -m pytest
```

The tests fail until you have written your code. If your computer has no `python`, type `python3` or `py` instead.

## Check your work as the grader will

Install the checker once:

```
python -m pip install {wheel}
```

Then, from this folder:

| Command | What it does |
|---|---|
| `python -m harness check` | Runs the checks that you may see, and explains each failure |
| `python -m harness check --zip submission.zip` | Also packs the files to hand in |

Leave the folder `{grader}` as it is. It has untouched copies of the files, in case you need to start again.
{style}"""

_PYTEST_INI = """\
[pytest]
testpaths = {paths}
python_files = test_*.py *_test.py {own}
pythonpath = . public_tests
norecursedirs = {grader} .* __pycache__
markers =
    weight(n): how much a test counts, against 1 for an unmarked test
"""


def handout_files(assignment: Assignment) -> dict[str, bytes]:
    """Every file of the handout, by its path. A leak is an InputError."""
    rubric = assignment.rubric
    assignment.refuse_handout("Give the instructor's folder as --assignment.")
    starters = starter_files(assignment)
    given = assignment.provided_files() | starters
    _check_names(assignment, given)
    public = read_files(assignment.root, ["conftest.py", *(["public_tests"] if rubric.suite("public") else [])])
    wheel_name, wheel = student_wheel()
    wheel_path = f"{HANDOUT_GRADER_FOLDER}/{wheel_name}"
    text = _assignment_text(assignment)
    texts = {
        "README.md": _readme(rubric, wheel_path, text),
        "pytest.ini": _pytest_ini(rubric, public),
        RUBRIC_FILE: student_rubric(rubric, starters, baseline(assignment).marked),
    }
    if text is not None:
        texts[TEXT_FILE] = _STYLE_MARK.sub(lambda _: describe_rules(rubric).rstrip("\n"), text)
    files = given | public | {name: content.encode() for name, content in texts.items()} | {wheel_path: wheel}
    _refuse_leaks(find_leaks(assignment, files, generated=["README.md", "pytest.ini", wheel_path]))
    return files | {f"{HANDOUT_GRADER_FOLDER}/{name}": data for name, data in given.items()}


def _check_names(assignment: Assignment, given: Files) -> None:
    for name in given:
        top = name.partition("/")[0]
        if top.lower() in map(str.lower, _RESERVED):
            raise InputError(f"reference/{top} has a name that the handout needs for itself. Rename it.")
    tests = assignment.rubric.student_tests
    expected = [*assignment.solution_files(), *([tests.file] if tests else [])]
    for name in read_files(assignment.root / STARTER_FOLDER):
        if name not in expected:
            raise InputError(f"{STARTER_FOLDER}/{name} is not a file that students submit.{suggestion(name, expected)}")


def _refuse_leaks(leaks: list[str]) -> None:
    if leaks:
        shown = leaks[:_MAX_LEAKS_SHOWN]
        shown += [f"and {len(leaks) - len(shown)} more"] if len(leaks) > len(shown) else []
        raise InputError(
            "the handout would give away secrets, so nothing was written:\n"
            + "".join(f"  {leak}\n" for leak in shown)
            + "Remove or rename each. Code that students are meant to have belongs in a provided file only."
        )


def _assignment_text(assignment: Assignment) -> str | None:
    path = assignment.reference / TEXT_FILE
    try:
        return path.read_text(encoding="utf-8-sig") if path.is_file() else None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _readme(rubric: Rubric, wheel_path: str, text: str | None) -> str:
    written = [*rubric.submitted, *([rubric.student_tests.file] if rubric.student_tests else [])]
    given = backquoted(rubric.provided, before_last=" and ")
    provided = f" Do not change {given}: the grader has its own copy of each provided file."
    libraries = [name if re.fullmatch(r"[\w.-]+", name) else f'"{name}"' for name in rubric.libraries]
    rules = "" if _STYLE_MARK.search(text or "") else describe_rules(rubric)
    return _README.format(
        name=rubric.name,
        read_first="" if text is None else f"Read [{TEXT_FILE}]({TEXT_FILE}) first. ",
        written=backquoted(written, before_last=" and "),
        provided=provided if rubric.provided else "",
        needs=" ".join(["pytest", *libraries]),
        wheel=wheel_path,
        grader=HANDOUT_GRADER_FOLDER,
        style=rules and f"\n## Style\n\n{rules}",
    )


def _pytest_ini(rubric: Rubric, public: Files) -> str:
    own = rubric.student_tests.file if rubric.student_tests else ""
    paths = " ".join(filter(None, ["public_tests" if rubric.suite("public") else "", own])) or "."
    marks = {
        node.attr
        for tree in parse_valid_sources(public).values()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) in ("pytest.mark", "mark")
    }
    text = _PYTEST_INI.format(paths=paths, own=own, grader=HANDOUT_GRADER_FOLDER).replace(" \n", "\n")
    return text + "".join(f"    {mark}\n" for mark in sorted(marks - _PYTEST_MARKS))  # An unknown mark is a warning.
