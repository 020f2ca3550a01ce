"""The handout's README.md, which tells students how to run the tests and check their work."""

import re

from harness.assignment.model import HANDOUT_GRADER_FOLDER, Rubric, StudentTestsRule
from harness.pytest_support.notebooks.cells import is_notebook
from harness.text import backquoted

_README = """\
# {name}

{read_first}You write {written}.{provided}

## Set up, once

You need Python 3.10 or later. Open a terminal, go to this folder, and type the two lines for your computer. They make
a folder `.venv`, which holds a Python for this assignment, and install the checker in it.

On macOS or Linux:

```
python3 -m venv .venv
.venv/bin/python -m pip install {needs}
```

On Windows:

```
py -m venv .venv
.venv\\Scripts\\python -m pip install {needs}
```

If Windows has no `py`, type `python` in its place. On Debian or Ubuntu, first run `sudo apt install python3-venv`.

## Test and check your work

Type these in this folder. The tests fail until you have written your code.

| To do this | On macOS or Linux | On Windows |
|---|---|---|
| Run the tests | `.venv/bin/python -m pytest` | `.venv\\Scripts\\python -m pytest` |
| Check your work as the grader will | `.venv/bin/python -m harness check` | `.venv\\Scripts\\python -m harness check` |
| Check it, and pack the files to hand in | `.venv/bin/python {pack}` | `.venv\\Scripts\\python {pack}` |

Wherever else you are told to type `python`, `pytest` or `harness`, start the command as this table does.
{notebooks}
Leave the folder `{grader}` as it is. It has untouched copies of the files, in case you need to start again.
{own_tests}{style}"""

_NOTEBOOKS = """
Save your notebook first. The tests run its code cells from top to bottom, as "Restart and Run All" does, and never
look at its outputs. If a cell fails, the next one still runs. Cells are numbered from 1, text cells included.
"""

_OWN_TESTS = """
## Your own tests

The grader runs `{file}` on solutions that each hold one bug. You earn points for the bugs that it catches.
{rule}
"""
_MUST_PASS = "Your tests earn nothing unless your own code passes every one of them."
_NEED_NOT_PASS = "A test counts even if your own code fails it, so keep every test that you believe is right."


def student_readme(rubric: Rubric, *, wheel_path: str, text_file: str | None, style_rules: str) -> str:
    """The README's text.

    `text_file` is the name of the assignment's own text, if it has one. `style_rules`
    is empty if there are none, or if that text gives them.
    """
    read_first = ""
    if text_file:
        read_first = f"Read [{text_file}]({text_file}) first. "

    provided = ""
    if rubric.provided:
        names = backquoted(rubric.provided, before_last=" and ")
        provided = f" Do not change {names}: the grader has its own copy of each provided file."

    style = ""
    if style_rules:
        style = f"\n## Style\n\n{style_rules}"

    return _README.format(
        name=rubric.name,
        read_first=read_first,
        written=backquoted(rubric.written_by_students, before_last=" and "),
        provided=provided,
        needs=" ".join([wheel_path, *map(_quoted_for_shell, rubric.libraries)]),
        pack="-m harness check --zip submission.zip",
        notebooks=_NOTEBOOKS if any(map(is_notebook, rubric.submitted)) else "",
        grader=HANDOUT_GRADER_FOLDER,
        own_tests=_own_tests_section(rubric.student_tests),
        style=style,
    )


def _own_tests_section(tests: StudentTestsRule | None) -> str:
    if tests is None:
        return ""
    rule = _MUST_PASS if tests.must_pass else _NEED_NOT_PASS
    return _OWN_TESTS.format(file=tests.file, rule=rule)


def _quoted_for_shell(requirement: str) -> str:
    """The requirement, in double quotes unless it is a bare name. Those work on Windows too."""
    if re.fullmatch(r"[\w.-]+", requirement):
        return requirement
    return f'"{requirement}"'
