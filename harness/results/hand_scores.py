"""From a student's marking to the points of the parts that it bears on. Pure and exact."""

from fractions import Fraction

from harness.assignment.model import HandPart
from harness.results.marks import WHOLE_PART, Comment, Marking
from harness.results.model import MarkedItem


def marked_items(part: HandPart, marking: Marking) -> tuple[MarkedItem, ...]:
    """The part's items with their marks. A mark for the whole part stands in their place."""
    items = tuple(_marked_item(part.name, name, possible, marking) for name, possible in part.items.items())
    whole = _marked_item(part.name, WHOLE_PART, part.points, marking)
    if not items or whole.earned is not None:
        return (whole,)
    return items


def _marked_item(part: str, item: str, possible: Fraction, marking: Marking) -> MarkedItem:
    mark = marking.mark(part, item)
    if mark is None:
        return MarkedItem(name=item, possible=possible)
    return MarkedItem(name=item, possible=possible, earned=mark.scaled_to(possible))


def points_given(items: tuple[MarkedItem, ...]) -> Fraction | None:
    """None until every item has its mark."""
    marks = [item.earned for item in items if item.earned is not None]
    if len(marks) < len(items):
        return None
    return sum(marks, Fraction(0))


def deductions(part: str, marking: Marking) -> tuple[Comment, ...]:
    """The comments that take points off this part."""
    return tuple(comment for comment in marking.comments if comment.part == part and comment.cost)


def charges(before: Fraction, comments: tuple[Comment, ...]) -> list[Fraction]:
    """What each comment takes off a part that has `before` points without them. A part never goes below 0."""
    taken: list[Fraction] = []
    for comment in comments:
        taken.append(min(comment.cost, before - sum(taken)))
    return taken
