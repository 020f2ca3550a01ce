"""Prints the figures for each exercise and overall, as Markdown that also reads well in a terminal."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from benchmarks.processes import hardware
from benchmarks.real_faults.audit import AuditOutcome, AuditRun
from benchmarks.real_faults.measures import Tally, tally
from benchmarks.real_faults.sample import LEARNED_PROGRAMS, Sample
from benchmarks.real_faults.scoring import ScoringOutcome
from benchmarks.report import markdown_table

_ENOUGH_UNSEEN = 100
_NAMES_SHOWN = 5
_NO_FIGURE = "-"

Figure = TypeVar("Figure")
Row = list[str]


@dataclass
class Measured:
    """One exercise's outcomes. Each is None if it was not asked for, or could not be measured."""

    sample: Sample
    scoring: ScoringOutcome | None = None
    learning: ScoringOutcome | None = None
    audit: AuditOutcome | None = None


def report(exercises: Sequence[Measured], seed: int) -> Iterator[str]:
    samples = [each.sample for each in exercises]
    rows = [["Measure", *(f"Exercise {sample.exercise.number}" for sample in samples), "Overall", "Target"]]
    rows += _sample_rows(samples)
    rows += _scoring_rows("No written bugs", [each.scoring for each in exercises], "0.85", "90%")
    rows += _scoring_rows("After learning", [each.learning for each in exercises], "0.93", "97%")
    rows += _audit_rows([each.audit for each in exercises])
    yield f"- Hardware: {hardware()}"
    yield f"- Seed {seed}, with {len(samples[0].suites)} random suites for each exercise"
    yield f"- Unseen: not among the {LEARNED_PROGRAMS} programs set aside for learning. Only these judge the suites"
    yield ""
    yield from markdown_table(rows)
    if cautions := [caution for each in exercises for caution in _cautions(each)]:
        yield ""
        yield from (f"Caution: {caution}" for caution in cautions)


def _row(
    title: str,
    figures: Sequence[Figure | None],
    show: Callable[[Figure], str],
    overall: Callable[[list[Figure]], str] | None = None,
    target: str = "",
) -> Row:
    """There is an overall figure only if every exercise has one, since a gap could hide the worst."""
    cells = [_NO_FIGURE if figure is None else show(figure) for figure in figures]
    known = [figure for figure in figures if figure is not None]
    summary = ""
    if overall:
        summary = overall(known) if len(known) == len(figures) else _NO_FIGURE
    return [title, *cells, summary, target]


def _sample_rows(samples: Sequence[Sample]) -> Iterator[Row]:
    counts = {
        "Programs": [len(sample.exercise.programs) for sample in samples],
        "Different calls in the pool": [len({str(check.call) for check in sample.truth.pool}) for sample in samples],
        "Unseen faulty programs": [len(sample.unseen_faults()) for sample in samples],
        "Unseen kinds of fault": [len(set(sample.unseen_faults())) for sample in samples],
    }
    for title, figures in counts.items():
        yield _row(title, figures, str, lambda known: str(sum(known)))


def _scoring_rows(
    stage: str, outcomes: Sequence[ScoringOutcome | None], least_r: str, least_exposed: str
) -> Iterator[Row]:
    if not any(outcomes):
        return
    predictions = [outcome.prediction if outcome else None for outcome in outcomes]
    yield _row(
        f"{stage}: Pearson r of score and kinds exposed",
        [each.correlation if each else None for each in predictions],
        "{:.3f}".format,
        lambda known: f"mean {statistics.mean(known):.3f}",
        f"at least {least_r}",
    )
    yield _row(
        f"{stage}: faulty programs exposed by the smallest top scorers",
        [each.exposed_by_smallest if each else None for each in predictions],
        "{:.1%}".format,
        lambda known: f"worst {min(known):.1%}",
        f"at least {least_exposed}",
    )
    yield _row(f"{stage}: top scorers", predictions, lambda each: str(each.top_scorers))
    yield _row(f"{stage}: checks in the smallest", predictions, lambda each: " ".join(map(str, each.smallest_sizes)))
    yield _row(f"{stage}: exit status of verify", outcomes, lambda each: str(each.verify_status))


def _audit_rows(audits: Sequence[AuditOutcome | None]) -> Iterator[Row]:
    def tallies(title: str, count: Callable[[AuditOutcome], Tally], target: str = "") -> Row:
        return _row(title, [count(each) if each else None for each in audits], _show_tally, _show_total, target)

    def times(title: str, run: Callable[[AuditOutcome], AuditRun]) -> Row:
        ratios = [run(each).seconds / each.grading_seconds if each else None for each in audits]
        return _row(title, ratios, "{:.2f}".format, lambda known: f"worst {max(known):.2f}", "at most 5")

    if not any(audits):
        return
    yield _row("Audit: first grading", audits, lambda each: f"{each.class_size} in {each.grading_seconds:.1f} s")

    stage = "Audit, no inputs.py"
    caught = "wrong programs with full marks caught"
    accused = "right programs failed"
    yield tallies(f"{stage}: {caught}", lambda each: tally(each.without_inputs.failed, each.wrong), "at least 80%")
    yield tallies(f"{stage}: {accused}", lambda each: tally(each.without_inputs.failed, each.right), "at most 0.5%")
    yield tallies(
        f"{stage}: wrong, stricter reading", lambda each: tally(each.without_inputs.failed, each.strictly_wrong)
    )
    yield tallies(
        f"{stage}: right, stricter reading", lambda each: tally(each.without_inputs.failed, each.strictly_right)
    )
    yield times(f"{stage}: time over that of grading", lambda each: each.without_inputs)

    # inputs.py declares the wider reading, so it is meant to fail programs that are right only on the stricter one.
    stage = "Audit with inputs.py"
    yield tallies(f"{stage}: {caught}", lambda each: tally(each.with_inputs.failed, each.wrong), "at least 95%")
    yield tallies(f"{stage}: {accused}", lambda each: tally(each.with_inputs.failed, each.right), "at most 0.5%")
    yield tallies(f"{stage}: wrong, stricter reading", lambda each: tally(each.with_inputs.failed, each.strictly_wrong))
    yield times(f"{stage}: time over that of grading", lambda each: each.with_inputs)


def _show_tally(figure: Tally) -> str:
    return f"{figure.count} of {figure.out_of}"


def _show_total(figures: Sequence[Tally]) -> str:
    total = Tally(sum(each.count for each in figures), sum(each.out_of for each in figures))
    if not total.out_of:
        return _show_tally(total)
    return f"{_show_tally(total)} ({total.count / total.out_of:.1%})"


def _cautions(measured: Measured) -> Iterator[str]:
    exercise = f"exercise {measured.sample.exercise.number}"
    unseen = len(measured.sample.unseen_faults())
    if (measured.scoring or measured.learning) and unseen < _ENOUGH_UNSEEN:
        yield f"{exercise} has only {unseen} unseen faulty programs, fewer than {_ENOUGH_UNSEEN}."
    if audit := measured.audit:
        accused = sorted((audit.without_inputs.failed | audit.with_inputs.failed) & audit.right)
        if accused:
            yield (
                f"in {exercise} the audit's tests fail programs that are right on the whole pool, such as "
                f"{', '.join(accused[:_NAMES_SHOWN])}. Either a test's input is invalid, or the pool misses a fault."
            )
