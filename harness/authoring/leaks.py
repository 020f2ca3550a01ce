"""Searches what students will receive for hidden tests and their recordings, bugs, model tests and the solution."""

import ast
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from harness.assignment.model import BUG_SET_FILE, RECORDINGS_FOLDER, Assignment
from harness.assignment.syntax import FUNCTIONS, parse_valid_sources
from harness.files import Files, module_name, read_files

_TRIVIAL = 12  # Code with fewer words and signs than this, such as `return len(self._items)`, may occur by chance.
_PUBLIC = "public_tests/"
_Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class _Secret:
    what: str
    words: str
    is_name: bool = False
    may_be_shared: bool = False  # No secret at all if the public suite has it too.


def find_leaks(assignment: Assignment, handout: Files, generated: Sequence[str] = ()) -> list[str]:
    """A sentence for each secret that is in the handout, archives included.

    The `generated` files are the harness's own words, so a test that is named like one of those words is no leak.
    """
    texts = {name: _searchable(name, data) for name, data in _unpacked(handout)}
    public = "".join(text for name, text in texts.items() if name.startswith(_PUBLIC))
    leaks: dict[str, str] = {}
    for secret in _secrets(assignment):
        if secret.may_be_shared and secret.words in public:
            continue
        for name, text in texts.items():
            if secret.words in text and not (secret.is_name and name.startswith(tuple(generated))):
                leaks.setdefault(secret.what, f"{name} holds {secret.what}")
    return list(leaks.values())


def _unpacked(files: Files) -> Iterator[tuple[str, bytes]]:
    for name, data in files.items():
        if data.startswith(b"PK\3\4") and zipfile.is_zipfile(io.BytesIO(data)):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                members = [member for member in archive.infolist() if not member.flag_bits & 1]  # Not encrypted.
                yield from ((f"{name}/{member.filename}", archive.read(member)) for member in members)
        else:
            yield name, data


def _words(text: str) -> str:
    """The text without what layout, quoting or commenting out would change."""
    return " " + " ".join(re.findall(r"""\w+|[^\s\w'"(),;#\\]""", text)) + " "


def _searchable(name: str, data: bytes) -> str:
    text = data.decode("utf-8", "replace")
    forms = [name, text, re.sub(r"#.*", "", text)]
    if ".whl/" not in name:  # Parsing the whole harness would take longer than all the rest.
        forms += map(ast.unparse, parse_valid_sources({name: data}).values())
    return "\n".join(map(_words, forms))


def _secrets(assignment: Assignment) -> Iterator[_Secret]:
    yield from _hidden_tests(assignment)
    for name, data in read_files(assignment.root, [RECORDINGS_FOLDER]).items():
        if name.endswith(".xz") and data:
            yield _Secret(f"the recording {name}", _words(data.decode("utf-8", "replace")))
    for name, tree in parse_valid_sources(assignment.solution_files()).items():
        yield from _solution(name, tree)
    tests = assignment.rubric.student_tests
    if tests is None:
        return
    for name, tree in parse_valid_sources(read_files(assignment.reference, [tests.bugs])).items():
        for function in (node for node in tree.body if isinstance(node, FUNCTIONS) and "__" in node.name):
            what = f"the written bug {function.name} (reference/{name})"
            yield _Secret(what, _words(function.name), is_name=True)
            yield from _body(what, function.body)
    for name, tree in parse_valid_sources(read_files(assignment.reference, [tests.file])).items():
        if _tests(tree):
            yield _Secret(f"the model tests (reference/{name})", _words(ast.unparse(tree)))
        for function in _tests(tree):
            yield from _body(f"the model test {function.name} (reference/{name})", function.body, may_be_shared=True)
    for data in read_files(assignment.root, [BUG_SET_FILE]).values():
        yield _Secret(f"the bug set ({BUG_SET_FILE})", _words(data.decode("utf-8", "replace")))


def _solution(name: str, tree: ast.Module) -> Iterator[_Secret]:
    functions = [node for node in ast.walk(tree) if isinstance(node, FUNCTIONS)]
    for function in functions:
        yield from _body(f"the body of {function.name} (reference/{name})", function.body)
    acts = (ast.Expr, ast.For, ast.While, ast.With)
    is_script = any(isinstance(node, acts) for node in _code(tree.body))
    if is_script or any(_code(function.body) for function in functions):
        yield _Secret(f"the solution (reference/{name})", _words(ast.unparse(tree)))
    if is_script:
        yield from _body(f"the solution (reference/{name})", tree.body)


def _hidden_tests(assignment: Assignment) -> Iterator[_Secret]:
    public = read_files(assignment.root, [_PUBLIC])
    shared = {function.name for tree in parse_valid_sources(public).values() for function in _tests(tree)}
    shared |= {PurePosixPath(name).stem for name in public} | {"test", "tests"}
    modules = {module_name(name).partition(".")[0] for name in assignment.rubric.provided + assignment.rubric.submitted}
    folders = [suite.folder for suite in assignment.rubric.suites if suite.name != "public"]
    for name, tree in parse_valid_sources(read_files(assignment.root, folders)).items():
        tests, stem = _tests(tree), PurePosixPath(name).stem
        whole = _words(ast.unparse(tree))
        if tests or len(whole.split()) >= 3 * _TRIVIAL:  # Suites may share a file of helpers.
            yield _Secret(f"the hidden file {name}", whole, may_be_shared=not tests)
        if tests and stem not in shared:
            yield _Secret(f"the name of the hidden file {name}", _words(stem), is_name=True)
        for test in tests:
            what = f"the hidden test {test.name} ({name})"
            if test.name not in shared:
                yield _Secret(f"the name of {what}", _words(test.name), is_name=True)
            yield from _body(what, test.body, may_be_shared=not _is_self_contained(test, tree, modules))


def _is_self_contained(test: _Function, tree: ast.Module, modules: set[str]) -> bool:
    """Otherwise the same code may run on other data in another suite, and be another test."""
    outside = {"self"}
    for node in tree.body:
        if isinstance(node, ast.Import):
            outside |= {alias.asname or alias.name for alias in node.names if alias.name not in {*modules, "pytest"}}
        elif isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] not in modules:
            outside |= {alias.asname or alias.name for alias in node.names}
        elif isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            outside.add(node.name)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            outside |= {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
    used = {node.id for node in ast.walk(test) if isinstance(node, ast.Name)}
    return not test.args.args and not used & outside


def _tests(tree: ast.Module) -> list[_Function]:
    members = [node for top in tree.body for node in (top.body if isinstance(top, ast.ClassDef) else [top])]
    return [node for node in members if isinstance(node, FUNCTIONS) and node.name.startswith("test")]


def _code(body: Sequence[ast.stmt]) -> list[ast.stmt]:
    """The statements that a stub would not have."""
    return [
        node
        for node in body
        if not isinstance(node, (ast.Pass, ast.Import, ast.ImportFrom))
        and not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        and not (isinstance(node, ast.Raise) and "NotImplementedError" in ast.unparse(node))
    ]


def _body(what: str, body: Sequence[ast.stmt], *, may_be_shared: bool = False) -> Iterator[_Secret]:
    code = _code(body)
    only_stores = all(isinstance(node, ast.Assign) and isinstance(node.value, ast.Name) for node in code)
    words = _words("\n".join(map(ast.unparse, code)))
    if len(words.split()) >= _TRIVIAL and not only_stores:
        yield _Secret(what, words, may_be_shared=may_be_shared)
