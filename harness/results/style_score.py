"""From style findings to a share of the points. Pure."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from harness.assignment.style_costs import Cost
from harness.assignment.style_rules import BANNED, UNMARKED
from harness.results.details import Finding, StyleLoss, UnlistedFindings


class StyleScore(NamedTuple):
    """What the findings cost, and notes on whatever the costs alone would leave unclear."""

    losses: list[StyleLoss]
    notes: list[str]

    @property
    def share(self) -> Fraction:
        return Fraction(1) - sum(Fraction(loss.share) for loss in self.losses)


def style_score(
    marked: Sequence[str], findings: Sequence[Finding], unlisted: Sequence[UnlistedFindings], costs: Mapping[str, Cost]
) -> StyleScore:
    """The `marked` files count equally. `costs` has those of the rules in force."""
    times_by_file: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for found in findings:
        times_by_file[found.file][found.rule] += 1
    for more in unlisted:
        times_by_file[more.file][more.rule] += more.count
    score = _score(marked, times_by_file, costs)
    if unlisted:
        score.notes.append(f"{sum(more.count for more in unlisted)} more findings of the same kinds are not listed.")
    return score


def _score(marked: Sequence[str], times_by_file: Mapping[str, Counter[str]], costs: Mapping[str, Cost]) -> StyleScore:
    if any(times[BANNED] for times in times_by_file.values()):
        return _all_lost(BANNED, "A banned construct costs all the style points.")
    for name, times in times_by_file.items():
        if times[UNMARKED] and name not in marked:
            return _all_lost(UNMARKED, f"{name} could not be checked for bans, which costs all the style points.")
    if not marked:
        return _all_lost(UNMARKED, "The assignment has no starter file to mark for style. Tell your instructor.")
    score = StyleScore([], [])
    for name in marked:
        times = times_by_file.get(name, Counter())
        percents, notes = _percents_lost(name, times, costs)
        for rule, percent in percents.items():
            share = Fraction(percent, 100 * len(marked))
            score.losses.append(StyleLoss(file=name, rule=rule, share=str(share)))
        score.notes.extend(notes)
    return score


def _all_lost(rule: str, note: str) -> StyleScore:
    return StyleScore([StyleLoss(file="", rule=rule, share="1")], [note])


def _percents_lost(file: str, times: Counter[str], costs: Mapping[str, Cost]) -> tuple[dict[str, int], list[str]]:
    """What a file loses under each rule, given how often it breaks each. A note names every limit that applied."""
    if times[UNMARKED]:
        return {UNMARKED: 100}, []
    lost = {}
    notes = []
    left = 100
    is_floored = False
    for rule, cost in costs.items():
        in_full = cost.percent_each * times[rule]
        capped = min(in_full, cost.max_percent)
        if times[rule] and not capped:
            notes.append(f'The findings under "{rule}" in {file} are advice, and cost nothing.')
        elif capped > left:
            is_floored = True
        elif capped < in_full:
            notes.append(f'{file} has lost the most that "{rule}" can cost, so not every finding was charged.')
        if charged := min(capped, left):
            lost[rule] = charged
            left -= charged
    if is_floored:
        notes.append(f"{file} cannot lose more than its own share, so not every finding was charged.")
    return lost, notes
