"""The code and the names of an assignment that must not appear in its handout."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from harness.assignment.given import given_code, names_in_module
from harness.assignment.model import BUG_SET_FILE, LEARNED_FILE, RECORDINGS_FOLDER, Assignment, StudentTestsRule
from harness.assignment.syntax import FUNCTIONS, parse_valid_sources
from harness.files import module_name, read_files

PUBLIC_FOLDER = "public_tests/"

# Code with fewer words and signs than this, such as `return len(self._items)`, may occur
# by chance.
_FEWEST_WORDS = 12
_FEWEST_WORDS_OF_HELPER_FILE = 3 * _FEWEST_WORDS
_SCRIPT_STATEMENTS = (ast.Expr, ast.For, ast.While, ast.With)
_Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class HiddenText:
    """A piece of code or a name that students must not receive."""

    description: str  # As in "the body of deal (reference/deck.py)".
    words: str  # As `words_of` gives them.
    is_name: bool = False
    may_be_public: bool = False  # It is not hidden at all if the public suite has it too.


def words_of(text: str) -> str:
    """The text's words and signs, each between spaces, less what layout, quoting or commenting out would change."""
    words = re.findall(r"""\w+|[^\s\w'"(),;#\\]""", text)
    return f" {' '.join(words)} "


def hidden_texts(assignment: Assignment) -> Iterator[HiddenText]:
    yield from _hidden_tests(assignment)
    for name, data in read_files(assignment.root, [RECORDINGS_FOLDER]).items():
        if name.endswith(".xz") and data:
            yield _whole_file(f"the recording {name}", data)
    for name, tree in parse_valid_sources(assignment.solution_files()).items():
        given = given_code(tree, names_in_module(assignment.rubric.given, name)).statements
        given_texts = [words_of(ast.unparse(statement)) for statement in given]
        for hidden in _solution(name, tree, given):
            if not any(hidden.words in text for text in given_texts):
                yield hidden
    if rule := assignment.rubric.student_tests:
        yield from _written_bugs(assignment, rule)
        yield from _model_tests(assignment, rule)
        for data in read_files(assignment.root, [BUG_SET_FILE]).values():
            yield _whole_file(f"the bug set ({BUG_SET_FILE})", data)
    for data in read_files(assignment.root, [LEARNED_FILE]).values():
        yield _whole_file(f"the learned bugs ({LEARNED_FILE})", data)


def _hidden_tests(assignment: Assignment) -> Iterator[HiddenText]:
    rubric = assignment.rubric
    public_names = _public_names(assignment)
    own_files = rubric.provided + rubric.submitted
    own_modules = {module_name(name).partition(".")[0] for name in own_files}
    folders = [suite.folder for suite in rubric.suites if suite.name != "public"]
    for name, tree in _read_trees(assignment.root, folders).items():
        tests = _test_functions(tree)
        words = words_of(ast.unparse(tree))
        stem = PurePosixPath(name).stem
        if tests:
            yield HiddenText(f"the hidden file {name}", words)
            if stem not in public_names:
                yield HiddenText(f"the name of the hidden file {name}", words_of(stem), is_name=True)
        elif len(words.split()) >= _FEWEST_WORDS_OF_HELPER_FILE:
            # Suites may share a file of helpers.
            yield HiddenText(f"the hidden file {name}", words, may_be_public=True)
        for test in tests:
            description = f"the hidden test {test.name} ({name})"
            if test.name not in public_names:
                yield HiddenText(f"the name of {description}", words_of(test.name), is_name=True)
            is_self_contained = _is_self_contained(test, tree, own_modules)
            yield from _body(description, test.body, may_be_public=not is_self_contained)


def _public_names(assignment: Assignment) -> set[str]:
    """The names that give nothing away: those of the public suite's files and tests, and two common ones."""
    files = read_files(assignment.root, [PUBLIC_FOLDER])
    names = {"test", "tests"}
    names.update(PurePosixPath(name).stem for name in files)
    for tree in parse_valid_sources(files).values():
        names.update(test.name for test in _test_functions(tree))
    return names


def _is_self_contained(test: _Function, tree: ast.Module, own_modules: set[str]) -> bool:
    """Whether a test uses nothing from outside its body but the assignment's modules and pytest.

    Otherwise the same code may run on other data in another suite, and be another test.
    """
    outside = {"self"}
    for node in tree.body:
        if isinstance(node, ast.Import):
            others = [alias for alias in node.names if alias.name not in {*own_modules, "pytest"}]
            outside |= {alias.asname or alias.name for alias in others}
        elif isinstance(node, ast.ImportFrom):
            package = (node.module or "").partition(".")[0]
            if package not in own_modules:
                outside |= {alias.asname or alias.name for alias in node.names}
        elif isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            outside.add(node.name)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            outside |= _names_in(node)
    return not test.args.args and outside.isdisjoint(_names_in(test))


def _solution(name: str, tree: ast.Module, given: set[ast.stmt]) -> Iterator[HiddenText]:
    in_given = {node for statement in given for node in ast.walk(statement)}
    functions = [node for node in ast.walk(tree) if isinstance(node, FUNCTIONS) and node not in in_given]
    for function in functions:
        yield from _body(f"the body of {function.name} (reference/{name})", function.body)
    description = f"the solution (reference/{name})"
    top_level = [node for node in tree.body if node not in given]
    is_script = any(isinstance(node, _SCRIPT_STATEMENTS) for node in _real_code(top_level))
    if is_script or any(_real_code(function.body) for function in functions):
        yield HiddenText(description, words_of(ast.unparse(tree)))
    if is_script:
        yield from _body(description, top_level)


def _written_bugs(assignment: Assignment, rule: StudentTestsRule) -> Iterator[HiddenText]:
    for name, tree in _read_trees(assignment.sources_folder, [rule.bugs]).items():
        for node in tree.body:
            if isinstance(node, FUNCTIONS) and "__" in node.name:
                description = f"the written bug {node.name} (reference/{name})"
                yield HiddenText(description, words_of(node.name), is_name=True)
                yield from _body(description, node.body)


def _model_tests(assignment: Assignment, rule: StudentTestsRule) -> Iterator[HiddenText]:
    """A model test that the public suite has too, under whatever name, is no secret."""
    public_trees = _read_trees(assignment.root, [PUBLIC_FOLDER]).values()
    public_tests = {_code_of(test) for tree in public_trees for test in _test_functions(tree)}
    for name, tree in _read_trees(assignment.sources_folder, [rule.file]).items():
        tests = _test_functions(tree)
        if not {_code_of(test) for test in tests} <= public_tests:
            yield HiddenText(f"the model tests (reference/{name})", words_of(ast.unparse(tree)))
        for test in tests:
            description = f"the model test {test.name} (reference/{name})"
            yield from _body(description, test.body, may_be_public=True)


def _code_of(test: _Function) -> str:
    return "\n".join(map(ast.unparse, [*test.decorator_list, *_real_code(test.body)]))


def _whole_file(description: str, data: bytes) -> HiddenText:
    return HiddenText(description, words_of(data.decode("utf-8", "replace")))


def _body(description: str, body: Sequence[ast.stmt], *, may_be_public: bool = False) -> Iterator[HiddenText]:
    """The body as a hidden text, unless anyone might write it: it is short, or only stores some values."""
    code = _real_code(body)
    words = words_of("\n".join(map(ast.unparse, code)))
    if len(words.split()) >= _FEWEST_WORDS and not all(map(_only_stores, code)):
        yield HiddenText(description, words, may_be_public=may_be_public)


def _only_stores(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Name)


def _real_code(body: Sequence[ast.stmt]) -> list[ast.stmt]:
    """The statements that a stub would not have."""
    return [statement for statement in body if not _belongs_in_a_stub(statement)]


def _belongs_in_a_stub(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Constant)  # A docstring, or `...`.
    if isinstance(statement, ast.Raise):
        return "NotImplementedError" in ast.unparse(statement)
    return isinstance(statement, (ast.Pass, ast.Import, ast.ImportFrom))


def _test_functions(tree: ast.Module) -> list[_Function]:
    statements: list[ast.stmt] = []
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            statements += node.body
        else:
            statements.append(node)
    return [node for node in statements if isinstance(node, FUNCTIONS) and node.name.startswith("test")]


def _names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _read_trees(folder: Path, names: Sequence[str]) -> dict[str, ast.Module]:
    return parse_valid_sources(read_files(folder, names))
