"""What students receive, as files in memory, checked for leaks."""

import re

from harness.assignment.model import HANDOUT_GRADER_FOLDER, RUBRIC_FILE, STARTER_FOLDER, Assignment
from harness.assignment.starter import starter_files
from harness.authoring.leaks import find_leaks
from harness.authoring.plugin_copy import HANDOUT_PLUGIN_FOLDER, LOADING_CONFTEST, plugin_files
from harness.authoring.student_pytest_ini import student_pytest_ini
from harness.authoring.student_readme import student_readme
from harness.authoring.student_rubric import student_rubric
from harness.authoring.student_wheel import student_wheel
from harness.errors import InputError
from harness.files import Files, read_files
from harness.parts.style.baseline import baseline
from harness.parts.style.handout_text import describe_rules
from harness.text import first_few, suggestion

TEXT_FILE = "ASSIGNMENT.md"
# A line of that file, which the style rules replace. Without it, they go into the README.
_STYLE_PLACEHOLDER = re.compile(r"^[ \t]*<!--\s*style rules\s*-->[ \t]*$", re.MULTILINE)
_RESERVED = ("README.md", "pytest.ini", "conftest.py", RUBRIC_FILE, "public_tests", HANDOUT_GRADER_FOLDER)
_MAX_LEAKS_SHOWN = 12


def handout_files(assignment: Assignment) -> dict[str, bytes]:
    """Every file of the handout, by its path. A leak is an InputError."""
    assignment.refuse_handout("Give the instructor's folder as --assignment.")
    starters = starter_files(assignment)
    given = assignment.provided_files() | starters
    _check_reserved_names(given)
    _check_starter_folder(assignment)
    public_suite = _public_suite(assignment)
    wheel_name, wheel = student_wheel()
    wheel_path = f"{HANDOUT_GRADER_FOLDER}/{wheel_name}"

    files = given | public_suite
    for name, text in _texts(assignment, starters, public_suite, wheel_path).items():
        files[name] = text.encode()
    files[wheel_path] = wheel
    generated = ["README.md", "pytest.ini", wheel_path]
    _refuse_leaks(find_leaks(assignment, files, generated))

    files |= plugin_files(HANDOUT_PLUGIN_FOLDER)  # The wheel has these too, so they have been searched.
    files.setdefault("conftest.py", LOADING_CONFTEST)
    for name, data in given.items():  # The untouched copies.
        files[f"{HANDOUT_GRADER_FOLDER}/{name}"] = data
    return files


def _public_suite(assignment: Assignment) -> dict[str, bytes]:
    names = ["conftest.py"]
    if assignment.rubric.suite("public"):
        names.append("public_tests")
    return read_files(assignment.root, names)


def _texts(assignment: Assignment, starters: Files, public_suite: Files, wheel_path: str) -> dict[str, str]:
    """The files that are written for the handout, rather than copied into it."""
    rubric = assignment.rubric
    own_text = _assignment_text(assignment)
    style_rules = describe_rules(rubric)
    has_placeholder = _STYLE_PLACEHOLDER.search(own_text or "")
    readme = student_readme(
        rubric,
        wheel_path=wheel_path,
        text_file=None if own_text is None else TEXT_FILE,
        style_rules="" if has_placeholder else style_rules,
    )
    texts = {
        "README.md": readme,
        "pytest.ini": student_pytest_ini(rubric, public_suite),
        RUBRIC_FILE: student_rubric(rubric, starters, baseline(assignment).marked),
    }
    if own_text is not None:
        texts[TEXT_FILE] = _STYLE_PLACEHOLDER.sub(lambda _: style_rules.rstrip("\n"), own_text)
    return texts


def _assignment_text(assignment: Assignment) -> str | None:
    path = assignment.sources_folder / TEXT_FILE
    if not path.is_file():
        return None
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _check_reserved_names(given: Files) -> None:
    reserved = {name.lower() for name in _RESERVED}
    for name in given:
        top = name.partition("/")[0]
        if top.lower() in reserved:
            raise InputError(f"reference/{top} has a name that the handout needs for itself. Rename it.")


def _check_starter_folder(assignment: Assignment) -> None:
    expected = list(assignment.solution_files())
    if tests := assignment.rubric.student_tests:
        expected.append(tests.file)
    for name in read_files(assignment.root / STARTER_FOLDER):
        if name not in expected:
            raise InputError(f"{STARTER_FOLDER}/{name} is not a file that students submit.{suggestion(name, expected)}")


def _refuse_leaks(leaks: list[str]) -> None:
    if not leaks:
        return
    shown = "".join(f"  {leak}\n" for leak in first_few(leaks, _MAX_LEAKS_SHOWN))
    raise InputError(
        f"the handout would give away secrets, so nothing was written:\n{shown}"
        "Remove or rename each. Code that students are meant to have belongs in a provided file only."
    )
