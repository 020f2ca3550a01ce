"""Finds the mistakes that the rubric's `lint` asks for. Each kind is one finding in a file, which lists its places."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from harness.assignment.lint_rules import STANDARD, UNREACHABLE, stable_codes
from harness.assignment.model import StyleRule
from harness.assignment.style_rules import INDENTATION, LINT, costs_in_force
from harness.parts.style.baseline import Baseline
from harness.parts.style.diagnostics import Diagnostic, ruff_diagnostics
from harness.parts.style.rules.capitals import RULE_OF_CODE
from harness.parts.style.rules.notebook_habits import without_notebook_habits
from harness.parts.style.rules.standard import HIDDEN_BUILT_IN, MISTAKE_OF_CODE, MISTAKES, UNUSED_IMPORT, FileFacts
from harness.parts.style.rules.unreachable import unreachable_lines
from harness.parts.style.scopes import Scopes
from harness.parts.style.source import LONGEST_NAME, Source
from harness.results.details import Finding
from harness.text import listed, shorten

_LONGEST_MESSAGE = 200  # Of ruff's own, which may quote any amount of code.
_ABOUT_CHOICE_OF_NAME = ("N8", "E74", "A00")  # The starts of the codes.
_ABOUT_INDENTATION = ("E101", "W191")


def lint_codes(style: StyleRule) -> set[str]:
    """The codes of the rules that count as lint. One that another rule in force covers does not."""
    in_force = costs_in_force(style)
    if LINT not in in_force:
        return set()
    covered = {code for code, rule in RULE_OF_CODE.items() if rule in in_force}
    return _codes(style.lint) - _codes(style.lint_ignore) - covered


def _codes(selectors: Iterable[str]) -> set[str]:
    codes: set[str] = set()
    for selector in selectors:
        codes.update(MISTAKE_OF_CODE if selector == STANDARD else stable_codes(selector))
    return codes


@dataclass(frozen=True)
class LintSearch:
    """A search of one file, after the other rules have had their turn."""

    scopes: Scopes
    style: StyleRule
    given: Baseline
    other_findings: Sequence[Finding]  # In this file.
    faulted_names: Collection[str]  # Those that the rule on names has reported in it.

    def findings(self, diagnostics: Iterable[Diagnostic]) -> Iterator[Finding]:
        """`diagnostics` are ruff's, and may be about any file and any rule."""
        source = self.scopes.source
        codes = lint_codes(self.style)
        items = [item for item in diagnostics if item.file == source.name and item.code in codes]
        if UNREACHABLE in codes:
            items = self._with_unreachable_code(items)
        if source.has_cells:
            items = without_notebook_habits(items, source)
        if not items:
            return
        facts = FileFacts(self.scopes)
        items = [item for item in items if not self._is_excused(item, facts) and not self._is_charged(item)]
        by_kind: dict[object, list[Diagnostic]] = {}
        for item in sorted(_one_for_each_fault(self._not_from_starter(items))):
            by_kind.setdefault(MISTAKE_OF_CODE.get(item.code, item.code), []).append(item)
        for items_of_kind in by_kind.values():
            yield _finding(items_of_kind, source)

    def _with_unreachable_code(self, items: list[Diagnostic]) -> list[Diagnostic]:
        """Code that never runs is one fault, whatever else is wrong in it."""
        source = self.scopes.source
        dead: set[int] = set()
        starts = []
        for lines in sorted(unreachable_lines(source), key=lambda lines: lines.start):
            if lines.start not in dead:
                starts.append(Diagnostic(source.name, lines.start, 0, UNREACHABLE, text=""))
                dead.update(lines)
        return starts + [item for item in items if item.line not in dead]

    def _is_excused(self, item: Diagnostic, facts: FileFacts) -> bool:
        mistake = MISTAKE_OF_CODE.get(item.code)
        name = _name(item)
        if mistake and mistake.is_excused(item, facts):
            return True
        if mistake is HIDDEN_BUILT_IN and name in self.style.banned:  # The student may have to write their own.
            return True
        if mistake is UNUSED_IMPORT:  # The tests may need the name, which a helper module now defines.
            return self.given.dictates(name, LINT)
        if item.code.startswith(_ABOUT_CHOICE_OF_NAME):
            return name in self.style.allowed_names or self.given.dictates(name, LINT)
        return False

    def _is_charged(self, item: Diagnostic) -> bool:
        """Whether another rule has reported this fault."""
        if item.code in _ABOUT_INDENTATION:
            return any(found.rule == INDENTATION for found in self.other_findings)
        return _name(item) in self.faulted_names

    def _not_from_starter(self, items: list[Diagnostic]) -> list[Diagnostic]:
        """Without those on a line of the starter, or that the starter has too, on a line that has since been edited."""
        source = self.scopes.source
        starter = self.given.starters.get(source.name)
        if starter is None:
            return items
        starter_lines = set(starter.lines)
        items = [item for item in items if starter_lines.isdisjoint(source.lines[item.line - 1 : item.line])]
        in_starter = ruff_diagnostics([starter], {item.code for item in items} - {UNREACHABLE}, self.given.modules)
        inherited = {(item.code, item.text) for item in in_starter}
        return [item for item in items if (item.code, item.text) not in inherited]


def _name(item: Diagnostic) -> str:
    """The name that the fault is about, or nothing."""
    if item.code.startswith(_ABOUT_CHOICE_OF_NAME):
        return item.quoted
    mistake = MISTAKE_OF_CODE.get(item.code)
    if mistake and mistake.is_about_a_name:
        return item.text
    return ""


def _one_for_each_fault(items: Sequence[Diagnostic]) -> Iterator[Diagnostic]:
    """One name, or one place, counts under only one of the standard kinds, as with an unused variable called `list`."""
    yield from (item for item in items if item.code not in MISTAKE_OF_CODE)
    taken: set[object] = set()
    for mistake in MISTAKES:
        subjects = {item: _name(item) or (item.line, item.column) for item in items if item.code in mistake.codes}
        yield from (item for item, subject in subjects.items() if subject not in taken)
        taken.update(subjects.values())


def _finding(items: Sequence[Diagnostic], source: Source) -> Finding:
    """The one finding for all the places in a file that have the same kind of mistake."""
    first = items[0]
    if mistake := MISTAKE_OF_CODE.get(first.code):
        message = mistake.message.format(name=shorten(_name(first), LONGEST_NAME))
    else:
        message = f"{shorten(first.message, _LONGEST_MESSAGE).rstrip('.')} (ruff's rule {first.code})."
    places = [_place(item, source) for item in items]
    others = [place for place in places if place != places[0]]
    if others:
        message += f" The same kind of mistake, at no further cost: {listed(others)}."
    return Finding(file=first.file, line=first.line, rule=LINT, message=message)


def _place(item: Diagnostic, source: Source) -> str:
    if name := _name(item):
        return f"`{shorten(name, LONGEST_NAME)}` on {source.place(item.line)}"
    return str(source.place(item.line))
