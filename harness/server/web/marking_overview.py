"""The page that lists an assignment's marking, and its forms."""

from django.http import HttpResponse
from msgspec.structs import replace

from harness.marking import edits, shares
from harness.results.mark_book import ReusableComment
from harness.results.store import Store
from harness.server import history, reusable_comments
from harness.server.errors import Refusal
from harness.server.marking_fields import read_deduction
from harness.server.marking_list import MarkingList
from harness.server.models import Person
from harness.server.roles import Role
from harness.server.web.pages import done, page
from harness.server.web.visit import Visit


def _staff() -> list[Person]:
    return list(Person.objects.filter(is_active=True).exclude(role=Role.STUDENT.value))


def overview(visit: Visit, assignment_id: int) -> HttpResponse:
    marking = MarkingList(visit.assignment(assignment_id))
    marking.record_open(visit.person, None, visit.now)
    teams = [piece.team for piece in marking.pieces]
    return page(
        visit,
        "marking.html",
        ["search.js", "table.js"],
        listed=marking.assignment,
        rubric=marking.store.rubric,
        shared=marking.shared,
        pieces=marking.pieces,
        my_share=marking.share_of(visit.person),
        progress=shares.progress(teams, marking.shared),
        open_by=marking.open_by_others(visit.person, visit.now),
        uses=reusable_comments.uses(result for team in teams for result in team),
        stamp=reusable_comments.stamp,
        staff=_staff(),
    )


def organise(visit: Visit, assignment_id: int) -> HttpResponse:
    assignment = visit.assignment(assignment_id)
    markers = [person.key for person in _staff() if person.key in visit.request.POST.getlist("markers")]
    hides_names = bool(visit.field("hides_names"))
    with assignment.store.marks.lock():
        marking = MarkingList(assignment)
        shared = shares.divided(marking.shared, [piece.team for piece in marking.pieces], markers)
        marking.store.marks.save_shared(replace(shared, hides_names=hides_names))
    division = f"is divided among {', '.join(markers)}" if markers else "is not divided"
    text = f"The marking {division}, with the names {'hidden' if hides_names else 'shown'}."
    history.record(visit.person, text, assignment)
    return done(visit, text, "marking", assignment_id)


def _typed_comment(visit: Visit, store: Store) -> ReusableComment:
    text = edits.comment_text(visit.request.POST.get("text", ""))
    if not text:
        raise Refusal("Give the comment's text.")
    part, cost = read_deduction(visit.field("part"), visit.field("cost"), store.rubric)
    return ReusableComment(text=text, part=part, cost=cost, changed_by=visit.person.key)


def add_reusable(visit: Visit, assignment_id: int) -> HttpResponse:
    store = visit.assignment(assignment_id).store
    with store.marks.lock():
        added = reusable_comments.add(store.marks, _typed_comment(visit, store))
    return done(visit, f"Every marker can now give {reusable_comments.describe(added)}.", "marking", assignment_id)


def change_reusable(visit: Visit, assignment_id: int, number: int) -> HttpResponse:
    assignment = visit.assignment(assignment_id)
    store = assignment.store
    typed = replace(_typed_comment(visit, store), number=number)
    with store.marks.lock():
        old = reusable_comments.describe(reusable_comments.as_it_was_seen(store.marks, number, visit.field("seen")))
        if visit.field("remove"):
            reusable_comments.remove(store.marks, number)
            text = f"Removed the comment {old}."
        else:
            reusable_comments.change(store.marks, typed)
            text = f"Changed the comment {old} to {reusable_comments.describe(typed)}, for all who have it."
    assignment.mark_changed()
    history.record(visit.person, text, assignment)
    return done(visit, text, "marking", assignment_id)
