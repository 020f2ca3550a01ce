"""Marks the style of one submission. The files are read as text and never run."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from harness.assignment.model import Assignment, StyleRule
from harness.files import Files, covers, module_name
from harness.parts.style.banned import banned_findings
from harness.parts.style.baseline import Baseline, baseline
from harness.parts.style.duplicates import duplicate_findings
from harness.parts.style.indentation import indentation_findings
from harness.parts.style.lint import lint_findings
from harness.parts.style.names import name_findings, private_findings
from harness.parts.style.rules import UNMARKED, percent_lost
from harness.parts.style.scopes import Scopes
from harness.parts.style.source import Source, TooBig, Unreadable, is_unwritten, read_source, same_code
from harness.results.details import Finding, StyleDetails

_MAX_SHOWN = 20  # For each file and rule.


def check_style(assignment: Assignment, files: Files) -> StyleDetails:
    """The findings in a submission's files, and the share of the style points that they leave."""
    rule = assignment.rubric.style or StyleRule(Fraction(0))
    given = baseline(assignment)
    readable, unreadable = _read(assignment, files, given)
    unmarked = {name: found for name in given.marked if (found := _why_unmarked(name, readable, unreadable, given))}
    marked = [readable[name] for name in given.marked if name not in unmarked]
    findings = list(_marks(marked, rule, given))
    if rule.banned or rule.banned_modules:
        local = {scopes.module: scopes for scopes in [*readable.values(), *given.provided.values()]}
        findings += [found for scopes in readable.values() for found in banned_findings(scopes, rule, local)]
        for name, error in unreadable.items():
            if isinstance(error, TooBig) and name not in unmarked:
                unmarked[name] = Finding(file=name, line=1, rule=UNMARKED, message=str(error))
    findings = [*unmarked.values(), *_not_given(findings, readable, given)]
    findings = sorted(set(findings), key=lambda found: (found.file, found.line, found.rule, found.message))
    share, notes = _score(given.marked, findings)
    shown = list(_first_few(findings))
    if len(shown) < len(findings):
        notes.append(f"{len(findings) - len(shown)} more findings of the same kinds are not listed.")
    return StyleDetails(share=str(share), findings=tuple(shown), notes=tuple(notes))


def _read(assignment: Assignment, files: Files, given: Baseline) -> tuple[dict[str, Scopes], dict[str, Unreadable]]:
    """The submitted sources, and the student's own modules that these import."""
    rubric = assignment.rubric
    tests = rubric.student_tests.file if rubric.student_tests else ""
    own = [name for name in sorted(files) if name.endswith(".py") and name != tests and name not in given.provided]
    pending = [name for name in own if any(covers(entry, name) for entry in rubric.submitted)]
    helpers = {module_name(name): name for name in set(own) - set(pending)}
    readable, unreadable = {}, {}
    for name in pending:
        try:
            readable[name] = Scopes(read_source(name, files[name]))
        except Unreadable as error:
            unreadable[name] = error
            continue
        for _, dotted in readable[name].imports() if helpers else ():
            parts = dotted.split(".")[:20]
            modules = (".".join(parts[: count + 1]) for count in range(len(parts)))
            pending += [helpers.pop(module) for module in modules if module in helpers]
    return readable, unreadable


def _why_unmarked(
    name: str, readable: dict[str, Scopes], unreadable: dict[str, Unreadable], given: Baseline
) -> Finding | None:
    line = 1
    if name in unreadable:
        line, reason = unreadable[name].line, str(unreadable[name])
    elif name not in readable:
        reason = "This file is missing."
    else:
        reason = _why_unfit(readable[name].source, given.starters.get(name))
    return Finding(file=name, line=line, rule=UNMARKED, message=reason) if reason else None


def _why_unfit(source: Source, starter: Source | None) -> str:
    if starter and len(source.nodes) < 2 * len(starter.nodes) + 20 and same_code(source, starter):
        return "This is still the starter file."
    return "Nothing has been written in this file yet." if is_unwritten(source) else ""


def _marks(files: Sequence[Scopes], rule: StyleRule, given: Baseline) -> Iterator[Finding]:
    about_names = [
        *(pair for scopes in files for pair in name_findings(scopes)),
        *lint_findings([scopes.source for scopes in files]),
        *(pair for scopes in files for pair in private_findings(scopes, rule.private_state)),
    ]
    seen = set()
    for name, found in about_names:
        # A name is one mistake however often it is used.
        if not name or not ((found.file, found.rule, name) in seen or given.dictates(name, found.rule)):
            seen.add((found.file, found.rule, name))
            yield found
    for scopes in files:
        yield from indentation_findings(scopes.source)
    yield from duplicate_findings(files)


def _not_given(findings: Iterable[Finding], readable: dict[str, Scopes], given: Baseline) -> Iterator[Finding]:
    """Leave out findings on lines that the starter file has."""
    lines = {name: set(source.lines) for name, source in given.starters.items()}
    for found in findings:
        text = readable[found.file].source.lines[found.line - 1 : found.line]
        if not lines.get(found.file, set()).intersection(text):
            yield found


def _score(marked: Sequence[str], findings: Sequence[Finding]) -> tuple[Fraction, list[str]]:
    if any(found.banned for found in findings):
        return Fraction(0), ["A banned construct costs all the style points."]
    for found in findings:
        if found.rule == UNMARKED and found.file not in marked:
            return Fraction(0), [f"{found.file} could not be checked for bans, which costs all the style points."]
    share, notes = Fraction(0), []
    for name in marked:
        rules = [found.rule for found in findings if found.file == name]
        lost = percent_lost(rules)
        kept = 0 if UNMARKED in rules else max(0, 100 - sum(lost.values()))
        share += Fraction(kept, 100 * len(marked))
        if kept < 100:
            causes = ", ".join(f"-{percent}% for {rule}" for rule, percent in lost.items()) or "it could not be marked"
            notes.append(f"{name} earns {kept}% of its share: {causes}.")
    return share, notes


def _first_few(findings: Iterable[Finding]) -> Iterator[Finding]:
    counts: Counter[tuple[str, str]] = Counter()
    for found in findings:
        counts[found.file, found.rule] += 1
        if counts[found.file, found.rule] <= _MAX_SHOWN:
            yield found
