"""Writes the chosen statements of a recipe as the Python that a failure lists."""

import builtins
import keyword
import re
import textwrap
from collections import Counter
from collections.abc import Collection, Iterable

from msgspec.structs import replace

from harness.records import Failure
from harness.runner.explain.loop_folding import fold_into_loops
from harness.runner.recipe import PLACEHOLDER, LastLine, Recipe, Role, Statement, placeholders_in
from harness.text import encodable, printable, shorten, shorten_middle

_UNFOLDED_LINES = 10
_MOST_LINES = 40
_MOST_CHARACTERS = 3600
_LONGEST_STATEMENT = 3000
_LONGEST_NESTING = 300
_LONGEST_COMMENT = 160
_MOST_TYPED_LINES = 30
_WORD = re.compile(r"[^\W\d]\w*")
_STRING = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_EARLIER_TEST = "# An earlier test made these calls, and their effect is still there:"
_INCOMPLETE = "# These calls cannot be pasted: a value is too large to write out, or exists only in the test."
_THIS_TEST = "# This test:"


def with_listing(failure: Failure, recipe: Recipe, last_line: LastLine, chosen: Collection[int]) -> Failure:
    """The failure with these calls, and with the message that goes with them."""
    message = f"{recipe.message} {last_line.remark}".strip()
    return replace(failure, message=message, call=Listing(recipe, last_line, chosen).text())


class Listing:
    """Some of a recipe's statements and one last line, as a short program."""

    def __init__(self, recipe: Recipe, last_line: LastLine, chosen: Collection[int]) -> None:
        """`chosen` has the positions of the statements. The definitions that they need come with them."""
        statements = []
        for position, statement in enumerate(recipe.statements):
            if position in last_line.comments:
                statement = replace(statement, comment=last_line.comments[position])
            if position in chosen or statement.role is Role.DEFINITION:
                statements.append(statement)
        statements = _with_objects_in_place(_without_needless_variables([*statements, last_line.statement]))
        if len(statements) > _UNFOLDED_LINES:
            statements = [*fold_into_loops(statements[:-1]), statements[-1]]
        self._imports = _merged_imports(statements)
        self._statements = _with_final_names(statements, self._imports)

    @property
    def is_complete(self) -> bool:
        """Whether it is all Python, with every value written out."""
        return all(statement.can_be_run for statement in self._statements)

    @property
    def seeds_random(self) -> bool:
        return any(statement.role is Role.SEED for statement in self._statements)

    def typed(self) -> list[str]:
        return [text for statement in self._statements for text in statement.typed]

    def program(self) -> str:
        """The text to run. It has no comments, since they may hold words that student code chose."""
        return "\n".join([*self._imports, *map(_code, self._statements)])

    def text(self) -> str:
        """The text to show. If anything has to be cut, a comment says so."""
        blocks = []
        is_in_earlier_test = False
        for statement in self._statements:
            if statement.is_from_earlier_test != is_in_earlier_test:
                is_in_earlier_test = statement.is_from_earlier_test
                blocks.append(_EARLIER_TEST if is_in_earlier_test else _THIS_TEST)
            blocks.append(_shown(statement))
        warning = [] if all(statement.is_complete for statement in self._statements) else [_INCOMPLETE]
        return encodable("\n".join([*warning, *self._imports, *_within_limits(blocks)]).rstrip("\n"))


def _without_needless_variables(statements: list[Statement]) -> list[Statement]:
    """Drop the definitions and assignments that nothing uses, and write a value that is used once in its place."""
    kept: list[Statement] = []  # The last first.
    uses: Counter[str] = Counter()
    first_user: dict[str, int] = {}
    for statement in reversed(statements):
        target = statement.target
        if statement.role is Role.DEFINITION and not uses[target]:
            continue
        names = placeholders_in(statement.code)
        uses.update(names)
        is_literal = statement.role is Role.DEFINITION and not PLACEHOLDER.match(statement.code)
        if is_literal and uses[target] == 1 and not kept[first_user[target]].code.startswith(target):
            user = first_user[target]
            kept[user] = _inlined(statement, kept[user])
            first_user |= dict.fromkeys(names, user)
            continue
        if not uses[target]:
            statement = replace(statement, target="")
        first_user |= dict.fromkeys(names, len(kept))
        kept.append(statement)
    return kept[::-1]


def _with_objects_in_place(statements: list[Statement]) -> list[Statement]:
    """Write `area(Box(2))` for `box = Box(2)` and `area(box)`, wherever the calls then happen in the same order."""
    uses = Counter(name for statement in statements for name in placeholders_in(statement.code))
    kept: list[Statement] = []  # The last first.
    first_moved = 0  # In the code of the latest kept statement: where the calls that were moved into it begin.
    for statement in reversed(statements):
        target = statement.target
        if kept and statement.builds_object and uses[target] == 1 and not (statement.typed or statement.comment):
            position = kept[-1].code.find(target)
            is_its_subject = position == 0 and not kept[-1].code.startswith(f"{target} ")
            is_short = len(kept[-1].code + statement.code) < _LONGEST_NESTING
            if 0 <= position < first_moved and is_short and not is_its_subject and " for " not in kept[-1].code:
                kept[-1] = _inlined(statement, kept[-1])
                first_moved = position + len(statement.code)
                continue
        kept.append(statement)
        first_moved = len(statement.code)
    return kept[::-1]


def _inlined(definition: Statement, user: Statement) -> Statement:
    return replace(
        user,
        code=user.code.replace(definition.target, definition.code),
        imports=(*definition.imports, *user.imports),
        comment="; ".join(filter(None, [definition.comment, user.comment])),
        is_complete=definition.is_complete and user.is_complete,
    )


def _merged_imports(statements: Iterable[Statement]) -> list[str]:
    """The statements' imports, sorted, with one line for all the names from a module."""
    plain = set()
    names_by_module: dict[str, set[str]] = {}
    for line in {line for statement in statements for line in statement.imports}:
        if line.startswith("from "):
            start, _, name = line.partition(" import ")
            names_by_module.setdefault(start, set()).add(name)
        else:
            plain.add(line)
    merged = [f"{start} import {', '.join(sorted(names))}" for start, names in names_by_module.items()]
    return sorted(plain) + sorted(merged)


def _with_final_names(statements: list[Statement], imports: list[str]) -> list[Statement]:
    """The first Deck is `deck`, the next one `deck2`, and so on. No variable hides a name that the code needs."""
    taken = {*vars(builtins), *keyword.kwlist}
    for line in imports:
        taken.update(_WORD.findall(line.partition("import ")[2]))
    for statement in statements:
        bare_code = _STRING.sub("", PLACEHOLDER.sub("", statement.code))
        if statement.role is Role.SOURCE:
            taken.update(_WORD.findall(bare_code))
        taken.update(re.findall(r"\bfor (\w+) in\b", bare_code))
    names: dict[str, str] = {}

    def final_name(found: re.Match[str]) -> str:
        if found[0] not in names:
            stem = name = found[1]
            number = 1
            while name in taken:
                number += 1
                name = f"{stem}{number}"
            taken.add(name)
            names[found[0]] = name
        return names[found[0]]

    return [
        replace(step, code=PLACEHOLDER.sub(final_name, step.code), target=PLACEHOLDER.sub(final_name, step.target))
        for step in statements
    ]


def _code(statement: Statement) -> str:
    code = statement.code
    if statement.target:
        code = f"{statement.target} = {code}"
    if statement.raises:
        code = f"try:\n{textwrap.indent(code, '    ')}\nexcept Exception:\n    pass"
    return code


def _shown(statement: Statement) -> str:
    code = _code(statement)
    remarks = [_typed_remark(statement.typed), shorten(printable(statement.comment), _LONGEST_COMMENT)]
    if len(code) > _LONGEST_STATEMENT:
        code = shorten_middle(code, _LONGEST_STATEMENT // 6)
        remarks.append("too long to show in full")
    if remark := "; ".join(filter(None, remarks)):
        code += f"  # {remark}"
    if "\n" in code:
        code += "\n"  # At Python's prompt, an empty line ends a block.
    return code


def _typed_remark(typed: Iterable[str]) -> str:
    lines = [line for text in typed for line in text.splitlines()]
    if not lines:
        return ""
    shown = [shorten(repr(line), _LONGEST_COMMENT) for line in lines[:_MOST_TYPED_LINES]]
    if len(lines) > _MOST_TYPED_LINES:
        shown.append(f"and {len(lines) - _MOST_TYPED_LINES} more lines")
    return shorten(f"typed: {', '.join(shown)}", _LONGEST_STATEMENT // 6)


def _within_limits(blocks: list[str]) -> list[str]:
    def fits(some: list[str]) -> bool:
        text = "\n".join(some)
        return len(text) <= _MOST_CHARACTERS and text.count("\n") < _MOST_LINES

    if fits(blocks):
        return blocks
    for each_end in range(_MOST_LINES // 4, 0, -1):
        left_out = len(blocks) - 2 * each_end
        shorter = [*blocks[:each_end], f"# ... {left_out} more steps, too many to list ...", *blocks[-each_end:]]
        if left_out > 0 and fits(shorter):
            return shorter
    return ["# ... too many steps to list ...", blocks[-1]]
