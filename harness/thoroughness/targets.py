"""The reference's target files: their public functions, and each bug in a form that a module process can load."""

import ast
import functools
import importlib.util
import marshal
from collections.abc import Iterator

from harness.assignment.model import StudentTestsRule, module_name
from harness.bridge.interface import imported_modules, parse_sources
from harness.bridge.messages import Variant, is_public, pack
from harness.suites.bench import Bench
from harness.suites.purity import is_pure, reachable
from harness.thoroughness.bugset import Bug, Edit, written_source

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_CHANGEABLE = (ast.List, ast.Dict, ast.Set, ast.Call, ast.ListComp, ast.DictComp, ast.SetComp)
_OPPOSITE = "from {module} import {name} as correct\ndef opposite(*args, **kwargs): return not correct(*args, **kwargs)"


class Targets:
    def __init__(self, bench: Bench, rule: StudentTestsRule) -> None:
        self.bench, self.rule = bench, rule
        self.trees = parse_sources(bench.solution)
        inside = tuple(f"{target.rstrip('/')}/" for target in rule.targets)
        self.files = tuple(path for path in self.trees if path in rule.targets or path.startswith(inside))
        self._written = written_source(bench.assignment, rule)
        self._variants: dict[Bug, bytes] = {}

    def text(self, file: str) -> str:
        return importlib.util.decode_source(self.bench.solution[file])

    @functools.cached_property
    def compiled(self) -> dict[str, bytes]:
        return {module_name(path): _compile(self.bench.solution[path], path) for path in self.trees}

    @functools.cached_property
    def _all_trees(self) -> dict[str, ast.Module]:
        return self.trees | parse_sources(self.bench.provided)

    @functools.cached_property
    def pure(self) -> bool:
        """Whether all that the targets do shows in their answers."""
        return is_pure(self.files, self._all_trees)

    @functools.cached_property
    def has_window(self) -> bool:
        return any("tkinter" in imported_modules(tree) for tree in self.trees.values())

    @functools.cache  # noqa: B019
    def is_stateless(self, file: str) -> bool:
        """Whether each function's answer depends on its arguments alone, so a bug can be kept to one of them."""
        used = reachable([file], self._all_trees)
        if not self.pure or any("random" in imported_modules(self._all_trees[path]) for path in used):
            return False
        return not any(_holds_state(self.trees[path]) for path in used if path in self.trees)

    @functools.cache  # noqa: B019
    def definitions(self, file: str) -> dict[str, list[ast.FunctionDef | ast.AsyncFunctionDef]]:
        """Functions and methods by dotted name. A property has several definitions."""
        found: dict[str, list[ast.FunctionDef | ast.AsyncFunctionDef]] = {}
        for node in self.trees[file].body:
            members = [(f"{node.name}.", m) for m in node.body] if isinstance(node, ast.ClassDef) else [("", node)]
            for prefix, member in members:
                if isinstance(member, _FUNCTIONS):
                    found.setdefault(prefix + member.name, []).append(member)
        return found

    def public_functions(self, file: str) -> list[str]:
        return [name for name in self.definitions(file) if _can_be_tested(name)]

    def owners(self, file: str, function: str) -> list[str]:
        """The public functions that a fault in this one belongs to: itself, or those that use a private helper."""
        if _can_be_tested(function):
            return [function]
        users = [name for name in self.public_functions(file) if function in set(self._helpers(file, name, set()))]
        return users if self.is_stateless(file) else users[:1]

    def _helpers(self, file: str, function: str, seen: set[str]) -> Iterator[str]:
        nodes = [part for node in self.definitions(file)[function] for part in ast.walk(node)]
        mentioned = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
        for name in self.definitions(file):
            if name not in seen and not _can_be_tested(name) and not mentioned.isdisjoint(name.split(".")):
                seen.add(name)
                yield name
                yield from self._helpers(file, name, seen)

    def only_rewords(self, file: str, edit: Edit) -> bool:
        """Whether a mutant changes nothing but the arguments of an exception that is raised."""
        trees = [ast.parse(text) for text in (self.text(file), edit.applied_to(self.text(file)))]
        for node in (node for tree in trees for node in ast.walk(tree)):
            if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
                node.exc.args = []
        return ast.dump(trees[0]) == ast.dump(trees[1])

    def label(self, bug: Bug) -> str:
        """The function's name as a student reads it."""
        twins = sum(bug.function in self.definitions(file) for file in self.files) > 1
        return f"{module_name(bug.file)}.{bug.function}" if twins else bug.function

    def variant(self, bug: Bug) -> bytes:
        if bug not in self._variants:
            module = module_name(bug.file)
            if bug.edit:
                code, replacement = _compile(bug.edit.applied_to(self.text(bug.file)), bug.file), ""
            elif bug.id:
                code, replacement = self._written_code, bug.id
            else:
                code, replacement = _compile(_OPPOSITE.format(module=module, name=bug.function), bug.file), "opposite"
            alone, stateless = self.is_stateless(bug.file) or not bug.id, all(map(self.is_stateless, self.files))
            self._variants[bug] = pack(Variant(module, bug.function, code, replacement, alone, stateless))
        return self._variants[bug]

    @functools.cached_property
    def _written_code(self) -> bytes:
        return _compile(self._written, self.rule.bugs)


def opposite(file: str, function: str) -> Bug:
    """Not a bug that scores: it always gives the other answer, so any test that knows a right answer fails."""
    return Bug("", file, function, "")


def _compile(source: str | bytes, name: str) -> bytes:
    return marshal.dumps(compile(source, f"<{name}>", "exec", dont_inherit=True))


def _can_be_tested(function: str) -> bool:
    *classes, name = function.split(".")
    return all(map(is_public, classes)) and (is_public(name) or (bool(classes) and name.endswith("__")))


def _holds_state(tree: ast.Module) -> bool:
    for node in ast.walk(tree):
        if isinstance(node, (ast.ClassDef, ast.Global)):
            return True
        if isinstance(node, _FUNCTIONS) and any(isinstance(default, _CHANGEABLE) for default in node.args.defaults):
            return True
    assignments = [node for node in tree.body if isinstance(node, (ast.Assign, ast.AnnAssign))]
    for assignment in assignments:
        names = [n.id for n in ast.walk(assignment) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        value = assignment.value
        empty = not (getattr(value, "elts", None) or getattr(value, "keys", None))
        if isinstance(value, _CHANGEABLE) and (empty or not all(name.isupper() for name in names)):
            return True
    return False
