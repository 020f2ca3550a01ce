"""Marks the style of one submission. The files are read as text and never run."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from msgspec.structs import replace

from harness.assignment.lint_rules import UNREACHABLE
from harness.assignment.model import Assignment, StyleRule
from harness.assignment.style_rules import DUPLICATED, INDENTATION, NAMES, UNMARKED, costs_in_force
from harness.files import Files, covers, module_name
from harness.parts.style.baseline import Baseline, baseline
from harness.parts.style.diagnostics import ruff_diagnostics
from harness.parts.style.given_code import GivenFunctions
from harness.parts.style.lint import LintSearch, lint_codes
from harness.parts.style.rules.banned import banned_findings
from harness.parts.style.rules.capitals import RULE_OF_CODE, capital_findings
from harness.parts.style.rules.duplicates import duplicate_findings
from harness.parts.style.rules.indentation import indentation_findings
from harness.parts.style.rules.names import NameFinding, name_findings
from harness.parts.style.rules.private_state import private_findings
from harness.parts.style.rules.unfinished import why_unfinished
from harness.parts.style.scopes import Scopes
from harness.parts.style.source import Source, TooBig, Unreadable, read_source
from harness.results.details import Finding, StyleDetails, UnlistedFindings
from harness.results.style_score import style_score

_MAX_SHOWN = 20  # For each file and rule.
_MAX_IMPORT_DEPTH = 20  # Dots in an import beyond these are not followed.


@dataclass
class _ParsedFiles:
    """A submission's source files, by name."""

    readable: dict[str, Scopes] = field(default_factory=dict)
    unreadable: dict[str, Unreadable] = field(default_factory=dict)


def check_style(assignment: Assignment, files: Files) -> StyleDetails:
    """The findings in a submission's files, and the share of the style points that they leave."""
    rule = assignment.rubric.style or StyleRule(Fraction(0))
    given = baseline(assignment)
    parsed = _parse(assignment, files, given)
    findings = sorted(
        _findings(parsed, rule, given),
        key=lambda found: (found.file, found.line, found.rule, found.message),
    )
    listed = tuple(_in_its_cell(found, parsed) for found in _first_of_each_kind(findings))
    unlisted = tuple(_unlisted(findings))
    score = style_score(given.marked, listed, unlisted, costs_in_force(rule))
    return StyleDetails(
        share=str(score.share),
        findings=listed,
        losses=tuple(score.losses),
        notes=tuple(score.notes),
        marked_files=tuple(given.marked),
        unlisted=unlisted,
    )


def _parse(assignment: Assignment, files: Files, given: Baseline) -> _ParsedFiles:
    """The submitted sources, and the student's own modules that these import."""
    rubric = assignment.rubric
    left_out = set(given.provided)
    if rubric.student_tests:
        left_out.add(rubric.student_tests.file)
    own = [name for name in sorted(files) if _is_module(name, given) and name not in left_out]
    pending = [name for name in own if any(covers(entry, name) for entry in rubric.submitted)]
    helpers = {module_name(name): name for name in set(own) - set(pending)}
    parsed = _ParsedFiles()
    for name in pending:  # It grows as helpers turn out to be imported.
        try:
            scopes = Scopes(read_source(name, files[name]))
        except Unreadable as error:
            parsed.unreadable[name] = error
            continue
        parsed.readable[name] = scopes
        if helpers:
            for module in _imported_modules(scopes):
                if module in helpers:
                    pending.append(helpers.pop(module))
    return parsed


def _is_module(name: str, given: Baseline) -> bool:
    """A notebook that the assignment does not ask for is only data."""
    return name.endswith(".py") or name in given.starters


def _in_its_cell(found: Finding, parsed: _ParsedFiles) -> Finding:
    if found.file not in parsed.readable:
        return found
    source = parsed.readable[found.file].source
    if found.rule == UNMARKED and source.has_cells:  # It is about the whole notebook.
        return replace(found, line=0)
    place = source.place(found.line)
    return replace(found, line=place.line, cell=place.cell)


def _imported_modules(scopes: Scopes) -> Iterator[str]:
    """`import a.b` imports both `a` and `a.b`."""
    for _, dotted in scopes.imports():
        parts = dotted.split(".")[:_MAX_IMPORT_DEPTH]
        for length in range(1, len(parts) + 1):
            yield ".".join(parts[:length])


def _findings(parsed: _ParsedFiles, rule: StyleRule, given: Baseline) -> set[Finding]:
    unmarked = {}
    marked = []
    for name in given.marked:
        if found := _why_unmarked(name, parsed, given):
            unmarked[name] = found
        else:
            marked.append(_own_code(parsed.readable[name], given))
    faults = _off_given_lines(_apply_rules(marked, rule, given), parsed, given, GivenFunctions.lines_in)
    if rule.banned or rule.banned_modules:
        faults += _off_given_lines(_apply_bans(parsed, rule, given), parsed, given, GivenFunctions.unchanged_lines_in)
        for name, error in parsed.unreadable.items():
            # Python can run such a file, so it could hide a banned construct.
            if isinstance(error, TooBig) and name not in unmarked:
                unmarked[name] = Finding(file=name, line=1, rule=UNMARKED, message=str(error))
    return {*unmarked.values(), *_off_starter_lines(faults, parsed, given)}


def _why_unmarked(name: str, parsed: _ParsedFiles, given: Baseline) -> Finding | None:
    line = 1
    if name in parsed.unreadable:
        line = parsed.unreadable[name].line
        reason = str(parsed.unreadable[name])
    elif name not in parsed.readable:
        reason = "This file is missing."
    else:
        reason = _why_unfinished(parsed.readable[name].source, given)
    if not reason:
        return None
    return Finding(file=name, line=line, rule=UNMARKED, message=reason)


def _why_unfinished(source: Source, given: Baseline) -> str:
    functions = given.given_functions.get(source.name)
    if functions is None:
        return why_unfinished(source, given.starters.get(source.name))
    if functions.are_all_functions_of(source):  # The student's part is a script, so the stubs would tell nothing.
        return why_unfinished(source, functions.starter)
    return why_unfinished(functions.with_stubs(source), given.starters[source.name])


def _own_code(scopes: Scopes, given: Baseline) -> Scopes:
    """A file without the code of its given functions."""
    if functions := given.given_functions.get(scopes.source.name):
        return Scopes(functions.with_stubs(scopes.source))
    return scopes


def _off_given_lines(
    findings: Iterable[Finding],
    parsed: _ParsedFiles,
    given: Baseline,
    lines_of: Callable[[GivenFunctions, Source], set[int]],
) -> list[Finding]:
    excused = {}
    for name in given.given_functions.keys() & parsed.readable.keys():
        excused[name] = lines_of(given.given_functions[name], parsed.readable[name].source)
    return [found for found in findings if found.line not in excused.get(found.file, ())]


def _apply_rules(files: Sequence[Scopes], rule: StyleRule, given: Baseline) -> list[Finding]:
    """The findings of every rule that has a cost in the table, unless the rubric turns it off."""
    in_force = costs_in_force(rule)
    codes = {*RULE_OF_CODE, *lint_codes(rule)} - {UNREACHABLE}
    diagnostics = ruff_diagnostics([scopes.source for scopes in files], codes, given.modules)

    about_names: list[NameFinding] = []
    for scopes in files:
        about_names += name_findings(scopes)
    about_names += capital_findings(diagnostics)
    for scopes in files:
        about_names += private_findings(scopes, rule.private_state)
    about_names = [item for item in _once_for_each_name(about_names, rule, given) if item.finding.rule in in_force]

    findings = [item.finding for item in about_names]
    if INDENTATION in in_force:
        for scopes in files:
            findings += indentation_findings(scopes.source)
    if DUPLICATED in in_force:
        findings += duplicate_findings(files)
    for scopes in files:
        file = scopes.source.name
        others = [found for found in findings if found.file == file]
        names = {name for name, found in about_names if found.file == file and found.rule == NAMES}
        findings += LintSearch(scopes, rule, given, others, names).findings(diagnostics)
    return findings


def _once_for_each_name(findings: Iterable[NameFinding], rule: StyleRule, given: Baseline) -> Iterator[NameFinding]:
    """A name is one mistake however often it is used, and none if the instructor chose or allows it."""
    seen = set()
    for name, found in findings:
        key = (found.file, found.rule, name)
        is_allowed = found.rule == NAMES and name in rule.allowed_names
        if name and (key in seen or is_allowed or given.dictates(name, found.rule)):
            continue
        seen.add(key)
        yield NameFinding(name, found)


def _apply_bans(parsed: _ParsedFiles, rule: StyleRule, given: Baseline) -> Iterator[Finding]:
    modules = [*parsed.readable.values(), *given.provided.values()]
    local = {scopes.module: scopes for scopes in modules}
    for scopes in parsed.readable.values():
        yield from banned_findings(scopes, rule, local)


def _off_starter_lines(findings: Iterable[Finding], parsed: _ParsedFiles, given: Baseline) -> Iterator[Finding]:
    """The findings, but for those on lines that the starter file has."""
    starter_lines = {name: set(source.lines) for name, source in given.starters.items()}
    for found in findings:
        lines = parsed.readable[found.file].source.lines
        line_if_any = lines[found.line - 1 : found.line]
        if starter_lines.get(found.file, set()).isdisjoint(line_if_any):
            yield found


def _first_of_each_kind(findings: Iterable[Finding]) -> Iterator[Finding]:
    counts: Counter[tuple[str, str]] = Counter()
    for found in findings:
        counts[found.file, found.rule] += 1
        if counts[found.file, found.rule] <= _MAX_SHOWN:
            yield found


def _unlisted(findings: Iterable[Finding]) -> Iterator[UnlistedFindings]:
    for (file, rule), count in Counter((found.file, found.rule) for found in findings).items():
        if count > _MAX_SHOWN:
            yield UnlistedFindings(file=file, rule=rule, count=count - _MAX_SHOWN)
