"""`lint: standard`: the mistakes that it looks for, in words for a beginner, and the code that it lets pass."""

import ast
from collections.abc import Callable
from dataclasses import dataclass

from harness.assignment.lint_rules import UNREACHABLE
from harness.assignment.syntax import FUNCTIONS
from harness.parts.style.diagnostics import Diagnostic
from harness.parts.style.scopes import Scopes

# Hiding any other built-in does a beginner no harm, and `id`, `next`, `type` or `round` is often the natural word.
_EVERYDAY_BUILT_INS = {
    "abs", "all", "any", "bool", "dict", "enumerate", "float", "input", "int", "len", "list", "max", "min", "open",
    "print", "range", "reversed", "set", "sorted", "str", "sum", "tuple", "zip",
}  # fmt: skip
_TAUGHT_WITH_STAR = {"turtle", "tkinter", "tkinter.ttk", "pygame.locals"}
_COMPARING_EACH_ITEM = {"numpy", "pandas"}  # `==` on one of their arrays has no other spelling.


class FileFacts:
    """What the excuses need to know about one file."""

    def __init__(self, scopes: Scopes) -> None:
        source = scopes.source
        self.is_package = source.name.endswith("/__init__.py")  # It imports names to pass them on.
        self.libraries = {dotted.partition(".")[0] for _, dotted in scopes.imports()}
        self.except_lines: set[int] = set()
        self.tried_lines: set[int] = set()  # Of the statements directly under a `try`.
        self.taught_star_lines: set[int] = set()
        self.defined_twice: set[str] = set()  # Functions and classes, within one scope.
        for (_, name), bindings in scopes.bindings.items():
            if sum(isinstance(binding.node, (*FUNCTIONS, ast.ClassDef)) for binding in bindings) > 1:
                self.defined_twice.add(name)
        for node in source.nodes:
            if isinstance(node, ast.ExceptHandler) and node.name:
                self.except_lines.update(range(node.lineno, node.body[0].lineno), [node.lineno])
            elif isinstance(node, ast.Try):
                self.tried_lines.update(statement.lineno for statement in node.body)
            elif isinstance(node, ast.ImportFrom) and node.module in _TAUGHT_WITH_STAR:
                self.taught_star_lines.add(node.lineno)


def _compares_arrays(item: Diagnostic, file: FileFacts) -> bool:
    return not _COMPARING_EACH_ITEM.isdisjoint(file.libraries)


@dataclass(frozen=True)
class Mistake:
    """One kind of mistake, which costs once in a file however often it is made."""

    codes: tuple[str, ...]
    summary: str  # For the handout.
    message: str  # With `{name}` if the rule points at a name.
    is_excused: Callable[[Diagnostic, FileFacts], bool] = lambda item, file: False

    @property
    def is_about_a_name(self) -> bool:
        return "{name}" in self.message


UNUSED_IMPORT = Mistake(
    ("F401",),
    "an import that is never used",
    "You import `{name}` and never use it. Remove it from the import.",
    lambda item, file: file.is_package,
)
HIDDEN_BUILT_IN = Mistake(
    ("A001", "A002"),
    "a name that hides an everyday built-in, such as `list` or `max`",
    "`{name}` is built into Python, and your `{name}` hides it. Choose another name.",
    lambda item, file: item.quoted not in _EVERYDAY_BUILT_INS,
)

# Where two of these point at the same code, the earlier one is reported.
MISTAKES = (
    Mistake(
        ("S307", "S102"),
        "`eval` or `exec`",
        "`eval` and `exec` run any text as Python, whatever it does. "
        "Write the steps yourself, and use `int(text)` or `float(text)` to read a number.",
    ),
    Mistake(
        ("E722",),
        "`except:` without the name of an error",
        "`except:` catches every error, so it hides your own bugs too. "
        "Name the error that you expect, as in `except ValueError:`.",
    ),
    Mistake(
        ("F403",),
        "`from ... import *`",
        "After `import *`, a reader cannot tell where a name comes from. "
        "List the names that you need, as in `from math import sqrt`.",
        lambda item, file: file.is_package or item.line in file.taught_star_lines,
    ),
    UNUSED_IMPORT,
    Mistake(
        ("F841",),
        "a variable that is never used",
        "`{name}` gets a value that is never used. Use it, or remove the variable and keep any call that you need.",
        lambda item, file: item.line in file.except_lines,
    ),
    Mistake(
        ("F811",),
        "defining a function or class twice",
        "`{name}` is defined a second time here, so the first one is never used. Remove or rename one of the two.",
        lambda item, file: item.text not in file.defined_twice,  # Such as a variable named like a starter's import.
    ),
    Mistake(
        (UNREACHABLE,),
        "code that can never run, as after `return`",
        "This code can never run, because a `return`, `raise`, `break` or `continue` always comes first. "
        "Remove it, or move it to where it should run.",
    ),
    Mistake(
        ("B015", "B018"),
        "a line whose value is thrown away",
        "This line works out a value and throws it away. "
        "Did you mean to assign it with `=`, to `return` it, or to call it with `()`? If not, remove the line.",
        lambda item, file: item.line in file.tried_lines,  # It may be there to see whether it raises.
    ),
    Mistake(
        ("E711",),
        "`== None`",
        "Test for `None` with `is None` or `is not None`, in place of `==` or `!=`.",
        _compares_arrays,
    ),
    Mistake(
        ("E712",),
        "`== True` or `== False`",
        "A value that is `True` or `False` needs no comparison: write `if found:` or `if not found:`. "
        "If it can be something else too, write `is True` or `is False`.",
        _compares_arrays,
    ),
    Mistake(
        ("F632",),
        "`is` with a number, a string or a list",
        "`is` asks whether two things are the very same object, and equal values need not be. Use `==` or `!=` here.",
    ),
    HIDDEN_BUILT_IN,
    Mistake(
        ("B006",),
        "a list, dict or set as a parameter's default",
        "This default is made only once, so every call shares it, with any changes. "
        "Make the default `None`, and create the value inside the function.",
    ),
)
MISTAKE_OF_CODE = {code: mistake for mistake in MISTAKES for code in mistake.codes}
