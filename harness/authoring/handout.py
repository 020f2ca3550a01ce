"""What students receive, as files in memory, checked for leaks."""

import ast
import re
from collections.abc import Iterator

from harness.assignment.given import given_code, members_of, names_in_module
from harness.assignment.model import HANDOUT_GRADER_FOLDER, RUBRIC_FILE, STARTER_FOLDER, Assignment
from harness.assignment.starter import starter_files
from harness.assignment.syntax import FUNCTIONS, parse_valid_sources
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
from harness.text import first_few, listed, suggestion

TEXT_FILE = "ASSIGNMENT.md"
# A line of that file, which the style rules replace. Without it, they go into the README.
_STYLE_PLACEHOLDER = re.compile(r"^[ \t]*<!--\s*style rules\s*-->[ \t]*$", re.MULTILINE)
_RESERVED = ("README.md", "pytest.ini", "conftest.py", RUBRIC_FILE, "public_tests", HANDOUT_GRADER_FOLDER)
_MAX_LEAKS_SHOWN = 12


class LeakError(InputError):
    """The refusal of a handout that would give away secrets."""

    advice = "Remove or rename each. Code that students are meant to have belongs in a provided file, or under `given`."

    def __init__(self, leaks: list[str]) -> None:
        shown = "".join(f"  {leak}\n" for leak in first_few(leaks, _MAX_LEAKS_SHOWN))
        super().__init__(f"the handout would give away secrets, so nothing was written:\n{shown}{self.advice}")
        self.leaks = leaks


def handout_files(assignment: Assignment) -> dict[str, bytes]:
    """Every file of the handout, by its path. A leak is an InputError."""
    assignment.refuse_handout("Give the instructor's folder as --assignment.")
    starters = starter_files(assignment)
    given = assignment.provided_files() | starters
    _check_reserved_names(given)
    _check_starter_folder(assignment)
    _check_given_code(assignment)
    public_suite = _public_suite(assignment)
    wheel_name, wheel = student_wheel()
    wheel_path = f"{HANDOUT_GRADER_FOLDER}/{wheel_name}"

    files = given | public_suite
    for name, text in _texts(assignment, starters, public_suite, wheel_path).items():
        files[name] = text.encode()
    files[wheel_path] = wheel
    generated = ["README.md", "pytest.ini", wheel_path]
    if leaks := find_leaks(assignment, files, generated):
        raise LeakError(leaks)

    files |= plugin_files(HANDOUT_PLUGIN_FOLDER)  # The wheel has these too, so they have been searched.
    files.setdefault("conftest.py", LOADING_CONFTEST)
    for name, data in given.items():  # The untouched copies.
        files[f"{HANDOUT_GRADER_FOLDER}/{name}"] = data
    return files


def notes_on_given_code(assignment: Assignment) -> Iterator[str]:
    """A sentence for each file in which students receive more whole code than the rubric names."""
    for path, tree in parse_valid_sources(assignment.solution_files()).items():
        named = names_in_module(assignment.rubric.given, path)
        members = given_code(tree, named).members
        more = [name for name in members if name not in named and name.rpartition(".")[0] not in members]
        if more:
            yield f"Students also receive what the given code of {path} uses: {listed(more, most=len(more))}."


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


def _check_given_code(assignment: Assignment) -> None:
    """An instructor's own starter must have the given code too, or the reference would be another program."""
    references = parse_valid_sources(assignment.solution_files())
    for path, starter in parse_valid_sources(assignment.read(["."], inside=STARTER_FOLDER)).items():
        if path not in references:
            continue
        present = members_of(starter)
        given = given_code(references[path], names_in_module(assignment.rubric.given, path))
        for name, statements in given.members.items():
            if _code_of(present.get(name, [])) != _code_of(statements):
                raise InputError(
                    f"{name} is given code, but {STARTER_FOLDER}/{path} does not have it as reference/{path} does. "
                    "Make the two the same; only comments and docstrings may differ."
                )


def _code_of(statements: list[ast.stmt]) -> str:
    copy = ast.parse("\n".join(map(ast.unparse, statements)))
    for node in ast.walk(copy):
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)) and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.dump(copy)
