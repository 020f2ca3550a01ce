"""From style findings to a share of the points. Pure."""

from collections.abc import Sequence
from fractions import Fraction

from harness.parts.style.rules.table import UNMARKED, percent_lost
from harness.results.details import Finding


def style_share(marked: Sequence[str], findings: Sequence[Finding]) -> tuple[Fraction, list[str]]:
    """The share that the findings leave, and notes on how it was reached. The `marked` files count equally."""
    if any(found.banned for found in findings):
        return Fraction(0), ["A banned construct costs all the style points."]
    for found in findings:
        if found.rule == UNMARKED and found.file not in marked:
            return Fraction(0), [f"{found.file} could not be checked for bans, which costs all the style points."]
    share = Fraction(0)
    notes = []
    for name in marked:
        rules = [found.rule for found in findings if found.file == name]
        lost = percent_lost(rules)
        kept = max(0, 100 - sum(lost.values()))
        if UNMARKED in rules:
            kept = 0
        share += Fraction(kept, 100 * len(marked))
        if kept < 100:
            losses = [f"-{percent}% for {rule}" for rule, percent in lost.items()]
            causes = ", ".join(losses) or "it could not be marked"
            notes.append(f"{name} earns {kept}% of its share: {causes}.")
    return share, notes
