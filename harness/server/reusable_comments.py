"""Making, changing and removing an assignment's reusable comments. The caller holds the mark book's lock."""

from collections import Counter
from collections.abc import Iterable
from http import HTTPStatus

from msgspec.structs import replace

from harness.fingerprint import fingerprint
from harness.marking import edits
from harness.results import json_files
from harness.results.mark_book import MarkBook, ReusableComment
from harness.results.marks import Marking
from harness.results.model import Result
from harness.results.wording import count
from harness.server.errors import Refusal


def stamp(comment: ReusableComment) -> str:
    """It changes with the comment."""
    return fingerprint(json_files.encode(comment, exact=True))


def describe(comment: ReusableComment) -> str:
    if not comment.cost:
        return f"“{comment.text}”"
    return f"“{comment.text}” ({count(comment.cost, 'point')} off {comment.part})"


def uses(results: Iterable[Result]) -> Counter[int | None]:
    """How many students have each, by its number."""
    return Counter(number for result in results for number in {one.reusable for one in result.marking.comments})


def add(book: MarkBook, wanted: ReusableComment) -> ReusableComment:
    """The comment with its number. One that says the same already is not added again."""
    shared = book.shared()
    for comment in shared.reusable:
        if (comment.text, comment.part, comment.cost) == (wanted.text, wanted.part, wanted.cost):
            return comment
    added = replace(wanted, number=shared.last_number + 1)
    book.save_shared(replace(shared, reusable=(*shared.reusable, added), last_number=added.number))
    return added


def made_reusable(book: MarkBook, marking: Marking, comment_id: str, marker: str) -> Marking:
    """The marking in which one of its comments has become a reusable one."""
    comment = marking.comment(comment_id)
    if comment is None:
        raise Refusal("That comment is not saved, so it cannot be kept for reuse.")
    source = add(book, ReusableComment(text=comment.text, part=comment.part, cost=comment.cost, changed_by=marker))
    return edits.with_comment(marking, source.given_as(comment))


def as_it_was_seen(book: MarkBook, number: int, seen: str) -> ReusableComment:
    comment = book.shared().reusable_comment(number)
    if comment is None:
        raise Refusal("That comment has been removed in the meantime.", HTTPStatus.CONFLICT)
    if stamp(comment) != seen:
        message = f"{comment.changed_by} has meanwhile made that comment {describe(comment)}. Yours was not saved."
        raise Refusal(message, HTTPStatus.CONFLICT)
    return comment


def change(book: MarkBook, changed: ReusableComment) -> None:
    shared = book.shared()
    comments = [changed if comment.number == changed.number else comment for comment in shared.reusable]
    book.save_shared(replace(shared, reusable=tuple(comments)))


def remove(book: MarkBook, number: int) -> None:
    if book.is_in_use(number):
        raise Refusal("Some students have that comment. To make it cost nothing, empty its points.")
    shared = book.shared()
    book.save_shared(replace(shared, reusable=tuple(one for one in shared.reusable if one.number != number)))
