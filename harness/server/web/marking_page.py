"""The page on which one piece of work is marked, and the saving of what is typed there."""

import functools
import json
import re
import secrets

from django.http import HttpResponse, JsonResponse

from harness.marking.marked_files import MarkedFiles
from harness.marking.sheet_cells import mark_columns, rubric_digest
from harness.pytest_support.notebooks.script import is_source
from harness.reports.pages.listing import Listing, list_file
from harness.reports.pages.student_page import submitted_first
from harness.results.costs import part_costs
from harness.results.marks import Marking, Signature
from harness.server import clocks, history, reusable_comments
from harness.server import marking_fields as fields
from harness.server.errors import Refusal
from harness.server.marking_list import MarkingList, Piece
from harness.server.web import highlighting
from harness.server.web.marking_state import Data, marking_state
from harness.server.web.pages import done, page
from harness.server.web.visit import Visit, not_found

_SCRIPTS = ["marking_saves.js", "marking_notes.js", "marking_editor.js", "marking_keys.js"]
_REUSE = "reuse:"  # Before a comment's id, this is the field that makes it reusable.
_LONGEST_TEXT = 200_000  # Of a line or a text cell. A marker must be able to read all of an essay.
_PAGE_ID_BYTES = 6
_ID = re.compile(r"[0-9a-f]{12}")  # Of a page, or of a version of the files.


def next_piece(visit: Visit, assignment_id: int) -> HttpResponse:
    marking = MarkingList(visit.assignment(assignment_id))
    after = visit.request.GET.get("after", "")
    if piece := marking.take_next(visit.person, after, visit.now):
        return done(visit, "", "mark", assignment_id, piece.key)
    message = "Nothing more is left for you to mark."
    if marking.share_of(visit.person):
        message = "What is left for you is the work that you have just skipped, is in the queue, or is open elsewhere."
    return done(visit, message, "marking", assignment_id)


def mark(visit: Visit, assignment_id: int, key: str) -> HttpResponse:
    marking = MarkingList(visit.assignment(assignment_id))
    piece = marking.find(key)
    if piece is None:
        raise not_found()
    marking.record_open(visit.person, piece, visit.now)
    rubric = marking.store.rubric
    files = MarkedFiles.of(marking.store, piece.result.student)
    names = highlighting.names_pattern(piece.team) if marking.shared.hides_names else None
    sent_with_each_save = {
        "page": secrets.token_hex(_PAGE_ID_BYTES),
        "version": files.version,
        "rubric": rubric_digest(rubric),
        "partners": " ".join(piece.keys),
    }
    return page(
        visit,
        "mark.html",
        _SCRIPTS,
        listed=marking.assignment,
        rubric=rubric,
        piece=piece,
        hides_names=marking.shared.hides_names,
        left=len(marking.share_of(visit.person)),
        listings=_listings(files, submitted_first(files.files, rubric), names),
        without_names=functools.partial(highlighting.without_names, names=names),
        columns=mark_columns(rubric),
        mark_field=fields.mark_field,
        costs={name: part_costs(part, rubric) for name, part in piece.result.parts.items()},
        constants=json.dumps(sent_with_each_save),
        state=json.dumps(_state(visit, marking, piece, files, files.version)),
    )


def _listings(files: MarkedFiles, order: list[str], names: re.Pattern[str] | None) -> list[Listing]:
    listings = []
    for number, name in enumerate(order):
        to_html = highlighting.python_html if is_source(name) else highlighting.plain_html
        with_names = functools.partial(to_html, names=names)
        listings.append(list_file(f"file{number}", name, files.files[name], to_html=with_names, longest=_LONGEST_TEXT))
    return listings


def _state(visit: Visit, marking: MarkingList, piece: Piece, files: MarkedFiles, shown_version: str) -> Data:
    store = marking.store
    result = store.with_latest_marking(piece.result)
    warnings = []
    if files.version != shown_version:
        warnings.append("Other files have come to count since this page was opened. Reload it to see them.")
    if result.student in store.queued:
        warnings.append("A newer upload is in the queue, and may take the place of these files.")
    if other := marking.open_by_others(visit.person, visit.now).get(piece.key):
        warnings.append(f"{other} also has this open.")
    if result.held:
        warnings.append("The automatic grading is held, so these files may yet be replaced.")
    if result.has_total_by_hand:
        warnings.append("The total was set by an adjustment, so marks do not change it.")
    return marking_state(result, files, store.rubric, store.marks.shared()) | {"warnings": warnings}


def save(visit: Visit, assignment_id: int, key: str) -> HttpResponse:
    """Store one field. The answer has the page's new state, and after a conflict its cause."""
    assignment = visit.assignment(assignment_id)
    version = visit.field("version")
    conflict = None
    with assignment.store.marks.lock():
        marking = MarkingList(assignment)
        piece = marking.find_among(key, visit.field("partners").split())
        if piece is None:
            raise not_found()
        has_ids = _ID.fullmatch(version) and _ID.fullmatch(visit.field("page"))
        if not has_ids or visit.field("rubric") != rubric_digest(marking.store.rubric):
            raise Refusal(fields.RELOAD)
        files = MarkedFiles.of(marking.store, piece.result.student)
        try:
            _store_field(visit, marking, piece, files, version)
        except fields.Conflict as error:
            conflict = error
    assignment.mark_changed()
    marking.record_open(visit.person, piece, visit.now)
    state = _state(visit, marking, piece, files, version)
    if conflict is None:
        return JsonResponse({"state": state})
    answer = {"state": state, "error": str(conflict), "mayInsist": not isinstance(conflict, fields.RivalMark)}
    return JsonResponse(answer, status=conflict.http_status)


def _store_field(visit: Visit, marking: MarkingList, piece: Piece, files: MarkedFiles, version: str) -> None:
    book = marking.store.marks
    field = visit.request.POST.get("field", "")
    before = book.marking(piece.result.student)
    if field.startswith(_REUSE):
        after = reusable_comments.made_reusable(book, before, field.removeprefix(_REUSE), visit.person.key)
    else:
        now = clocks.local_time(visit.now, visit.course, marking.assignment).replace(microsecond=0)
        signature = Signature(marker=visit.person.key, at=now, files=version, source=visit.field("page"))
        editor = fields.FieldEditor(piece.result, files, marking.store.rubric, marking.shared, signature)
        after = editor.edited(before, field, visit.request.POST.get("value", ""), visit.field("seen"))
    if after != before:
        for result in piece.team:
            book.save(result.student, after)
        _record_if_overruled(visit, marking, piece, field, before)


def _record_if_overruled(visit: Visit, marking: MarkingList, piece: Piece, field: str, before: Marking) -> None:
    """The mark book keeps only the last word, so the history keeps what one marker took from another."""
    old = fields.entries(before).get(field)
    if old and old.signature.marker != visit.person.key:
        text = f"Changed what {old.signature.marker} had given {piece.label}: {fields.describe_entry(old)}."
        history.record(visit.person, text, marking.assignment)
