"""Given code: the parts of a submitted module that students receive whole. The rubric's `given` names them."""

import ast
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from harness.assignment.names import is_main_guard, is_public
from harness.assignment.syntax import FUNCTIONS
from harness.files import module_name

_DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
_OWN_SCOPES = (*_DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

Members = dict[str, list[ast.stmt]]  # The statements that make each name: `deal`, `Deck`, `Deck.cut` or `RANKS`.


@dataclass(frozen=True)
class GivenCode:
    """What is given of one module: what the rubric names, and the private helpers and the variables that this uses."""

    members: Members

    @property
    def statements(self) -> set[ast.stmt]:
        return {statement for statements in self.members.values() for statement in statements}

    @property
    def outside_names(self) -> set[str]:
        """The names that it reads from its module, among them those of imports."""
        return {name for statement in self.statements for name in _outside_variables(statement)}

    @property
    def functions(self) -> list[str]:
        """The names of the functions and methods."""
        return [name for name, statements in self.members.items() if isinstance(statements[0], FUNCTIONS)]


def names_in_module(given: Iterable[str], path: str) -> frozenset[str]:
    """Those of the rubric's names that start with this file's module, without that start."""
    prefix = f"{module_name(path)}."
    return frozenset(name.removeprefix(prefix) for name in given if name.startswith(prefix))


def given_code(tree: ast.Module, names: Collection[str]) -> GivenCode:
    """The code that these names give. A public function or class that it uses is still the students' to write."""
    if not names:
        return GivenCode({})
    members = members_of(tree)
    found: set[str] = set()
    waiting = [name for name in names if name in members]
    while waiting:
        name = waiting.pop()
        if name in found:
            continue
        found.add(name)
        waiting += [other for other in members if other.startswith(f"{name}.")]
        waiting += [other for other in _members_used(name, members) if _comes_along(other, members, names)]
    return GivenCode({name: statements for name, statements in members.items() if name in found})


def members_of(tree: ast.Module) -> Members:
    """All that `given` can name in a module, in the order of the text."""
    members: Members = {}
    for name, statement in _named_statements(tree.body, ""):
        members.setdefault(name, []).append(statement)
    return members


def _named_statements(body: Sequence[ast.stmt], prefix: str) -> Iterator[tuple[str, ast.stmt]]:
    """A constant may be built up in several statements. Later changes to any other variable may be the solution."""
    variables: set[str] = set()
    for statement in body:
        if isinstance(statement, _DEFINITIONS):
            yield prefix + statement.name, statement
            if isinstance(statement, ast.ClassDef):
                yield from _named_statements(statement.body, f"{prefix}{statement.name}.")
        elif not is_main_guard(statement):
            assigned = set(_assigned(statement))
            changed = assigned | variables.intersection(_changed_in_place(statement))
            names = {name for name in changed if name.isupper() or not is_public(name)}
            if not isinstance(statement, (ast.For, ast.While, ast.If)):
                names |= assigned - variables
            variables |= assigned
            for name in sorted(names):
                yield prefix + name, statement


def _in_same_scope(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, _OWN_SCOPES):
            yield from _in_same_scope(child)


def _assigned(statement: ast.stmt) -> Iterator[str]:
    for node in _in_same_scope(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _changed_in_place(statement: ast.stmt) -> Iterator[str]:
    """As `TABLE` is by `TABLE[key] = value` and by `TABLE.update(more)`."""
    for node in _in_same_scope(statement):
        match node:
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name)))):
                yield name
            case ast.Subscript(ctx=ast.Store(), value=owner) | ast.Attribute(ctx=ast.Store(), value=owner):
                while isinstance(owner, (ast.Subscript, ast.Attribute)):
                    owner = owner.value
                if isinstance(owner, ast.Name):
                    yield owner.id


def _members_used(name: str, members: Members) -> Iterator[str]:
    own_class = name.rpartition(".")[0]
    classes = _with_bases(own_class, members)
    for statement in members[name]:
        variables = _outside_variables(statement)
        yield from variables - {own_class}
        if own_class and not isinstance(statement, FUNCTIONS):
            yield from (f"{own_class}.{variable}" for variable in variables)
        for node in ast.walk(statement):
            if isinstance(node, ast.Attribute):
                owners = [ast.unparse(node.value)] if isinstance(node.value, ast.Name) else []
                yield from (f"{owner}.{node.attr}" for owner in (*owners, *classes))


def _outside_variables(statement: ast.stmt) -> set[str]:
    """The names that a statement reads from around it. A parameter may have the name of a variable of the module."""
    if isinstance(statement, ast.ClassDef):  # Each of its members is looked at in turn.
        header = [*statement.decorator_list, *statement.bases, *statement.keywords]
        return {name for node in header for name in _free_names(node)}
    if isinstance(statement, (ast.For, ast.With)):
        return _free_names(statement) - set(_assigned(statement))
    return _free_names(statement)


def _free_names(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        return {node.id}
    if isinstance(node, ast.Global):
        return set(node.names)
    free: set[str] = set()
    for child in ast.iter_child_nodes(node):
        is_header = isinstance(node, _DEFINITIONS) and not isinstance(child, ast.stmt)
        if isinstance(node, _OWN_SCOPES) and not (is_header or isinstance(child, ast.arguments)):
            free |= _free_names(child) - _local_names(node)
        else:
            free |= _free_names(child)
    return free


def _local_names(scope: ast.AST) -> set[str]:
    local: set[str] = set()
    declared_global: set[str] = set()
    for node in _in_same_scope(scope):
        if isinstance(node, ast.arg):
            local.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            local.add(node.id)
        elif isinstance(node, ast.Global):
            declared_global.update(node.names)
    return local - declared_global


def _with_bases(class_name: str, members: Members) -> list[str]:
    """A class and those of its ancestors that the module defines."""
    classes = [class_name] if class_name else []
    for name in classes:  # It grows.
        for statement in members.get(name, ()):
            if isinstance(statement, ast.ClassDef):
                classes += [base for base in map(ast.unparse, statement.bases) if base not in classes]
    return classes


def _comes_along(name: str, members: Members, named: Collection[str]) -> bool:
    """Whether given code takes this member with it: a private helper, or a variable that needs no student's code."""
    if name not in members:
        return False
    if isinstance(members[name][0], _DEFINITIONS):
        own_name = name.rpartition(".")[2]
        return not is_public(own_name) and not own_name.endswith("__")
    return not any(_is_to_write(called, members, named) for called in _names_called(members[name]))


def _names_called(statements: list[ast.stmt]) -> Iterator[str]:
    for statement in statements:
        for node in _in_same_scope(statement):
            if isinstance(node, ast.Call):
                yield from _free_names(node.func)


def _is_to_write(name: str, members: Members, named: Collection[str]) -> bool:
    """Whether this is a function, or a class with methods, that the students have yet to write."""
    if name in named or not is_public(name):
        return False
    parts = [part for part in members if name in (part, part.rpartition(".")[0]) and part not in named]
    return any(isinstance(members[part][0], FUNCTIONS) for part in parts)
