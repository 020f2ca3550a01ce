"""Counts the synthetic copies that are found, and the other students who stand out."""

import random
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from benchmarks.processes import say
from benchmarks.real_faults.dataset import Exercise
from benchmarks.similarity import detectors
from benchmarks.similarity.classes import Cohort, independent_class, with_copies
from benchmarks.similarity.disguises import DISGUISES

_LARGEST_CLASS = 300
_SMALL_CLASS = 30
_TINY_CLASS = 3


@dataclass(frozen=True)
class Setting:
    """One kind of class, and some classes of that kind without copies."""

    name: str
    cohorts: list[Cohort]
    disguises: Sequence[str] = ("basic",)


def draw_settings(exercises: Sequence[Exercise], half: str, rounds: int, chance: random.Random) -> list[Setting]:
    def draw(length: int, size: int, number: int) -> list[Cohort]:
        doubled = [*exercises, *exercises]
        starts = [index % len(exercises) for index in range(number)]
        return [independent_class(doubled[start : start + length], half, size, chance) for start in starts]

    return [
        Setting("5 exercises", draw(5, _LARGEST_CLASS, rounds), list(DISGUISES)),
        Setting("3 exercises", draw(3, _LARGEST_CLASS, rounds)),
        Setting("1 exercise", draw(1, _LARGEST_CLASS, rounds)),
        Setting("5 exercises, small class", draw(5, _SMALL_CLASS, 5 * rounds)),
        Setting("5 exercises, tiny class", draw(5, _TINY_CLASS, 20 * rounds), disguises=()),
        Setting("1 exercise, tiny class", draw(1, _TINY_CLASS, 20 * rounds), disguises=()),
    ]


def nearest_is_source(cohort: Cohort, scores: detectors.Scores) -> int:
    """How many copies score more with their source than with anyone else. A tie is a miss."""
    found = 0
    for copier, source in cohort.sources.items():
        rivals = [score for other, score in scores[copier].items() if other != source]
        if scores[copier].get(source, 0) > max(rivals, default=0):
            found += 1
    return found


def copies_table(settings: Sequence[Setting], chance: random.Random) -> Iterator[str]:
    yield "| Submission | Disguise | Synthetic copies | Harness | copydetect | copydetect at its best | Stand out |"
    yield "|---|---|--:|--:|--:|--:|--:|"
    for setting in settings:
        for disguise in setting.disguises:
            say(f"{setting.name}: {disguise}")
            cohorts = [with_copies(cohort, disguise, chance) for cohort in setting.cohorts]
            yield table_row([setting.name, disguise, *_copies_cells(cohorts)])


def _copies_cells(cohorts: Sequence[Cohort]) -> list[str]:
    ours = 0
    outstanding = 0
    theirs: Counter[str] = Counter()
    for cohort in cohorts:
        found = detectors.run_harness(cohort)
        ours += nearest_is_source(cohort, detectors.harness_scores(cohort, found))
        pairs = [{pair.first.student, pair.second.student} for pair in found.outstanding]
        outstanding += sum({copier, source} in pairs for copier, source in cohort.sources.items())
        for name, scores in detectors.copydetect_scores(cohort):
            theirs[name] += nearest_is_source(cohort, scores)
    copies = sum(len(cohort.sources) for cohort in cohorts)
    counts = (ours, theirs[detectors.COPYDETECT_DEFAULT], max(theirs.values()), outstanding)
    return [str(copies), *(f"{number / copies:.1%}" for number in counts)]


def false_alarms_table(settings: Sequence[Setting]) -> Iterator[str]:
    yield "| Submission | Students | Lines | Too short | Best score: median | 99th percentile | Highest | Stand out |"
    yield "|---|--:|--:|--:|--:|--:|--:|--:|"
    for setting in settings:
        say(f"{setting.name}: no copies")
        yield table_row([setting.name, *_false_alarms_cells(setting.cohorts)])


def _false_alarms_cells(cohorts: Sequence[Cohort]) -> list[str]:
    best: list[float] = []
    outstanding = 0
    too_short = 0
    for cohort in cohorts:
        found = detectors.run_harness(cohort)
        best += [max(row.values(), default=0) for row in detectors.harness_scores(cohort, found).values()]
        outstanding += len({author for pair in found.outstanding for author in (pair.first, pair.second)})
        if found.threshold is None:
            too_short += 1
    lines = [_lines(text) - _lines(cohort.given) for cohort in cohorts for text in cohort.programs.values()]
    scores = (statistics.median(best), statistics.quantiles(best, n=100)[-1], max(best))
    return [
        f"{len(best) / len(cohorts):.0f}",
        f"{statistics.median(lines):.0f}",
        f"{too_short} of {len(cohorts)} classes",
        *(f"{score:.2f}" for score in scores),
        f"{outstanding} of {len(best)} ({outstanding / len(best):.1%})",
    ]


def _lines(text: str) -> int:
    return sum(bool(line.strip()) for line in text.split("\n"))


def table_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
