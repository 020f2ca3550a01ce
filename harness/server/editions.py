"""Reads an edition: an assignment's files as the server holds them."""

import functools

from harness.assignment.bundled import EXAMPLE_CLASS, assignment_files
from harness.assignment.model import Assignment, Handout, Rubric
from harness.files import covers
from harness.fingerprint import fingerprint, with_exact_data
from harness.records import Record
from harness.results import json_files
from harness.results.model import FORMAT
from harness.server.models import CourseAssignment, Edition


class StoredRubrics(Record, frozen=True, kw_only=True):
    """The content of `Edition.rubric`."""

    format: int = FORMAT
    whole: Rubric
    public: Rubric  # As `harness check` has it.


class StoredSnapshots(Record, frozen=True, kw_only=True):
    """The content of `Edition.snapshots`."""

    format: int = FORMAT
    whole: dict[str, bytes]
    public: dict[str, bytes]  # With no solution, hidden test or bug.


@functools.lru_cache(maxsize=256)  # An edition never changes.
def _rubrics(edition: int) -> StoredRubrics:
    data = Edition.objects.values_list("rubric", flat=True).get(pk=edition)
    return json_files.decode(bytes(data), StoredRubrics)


def _snapshots(edition: int) -> StoredSnapshots:
    data = Edition.objects.values_list("snapshots", flat=True).get(pk=edition)
    return json_files.decode(bytes(data), StoredSnapshots)


def _edition_id(assignment: CourseAssignment) -> int:
    assert assignment.edition_id is not None
    return assignment.edition_id


def edition_of(assignment: CourseAssignment) -> Edition:
    """Its large fields are read only when they are used."""
    return Edition.objects.defer("rubric", "text", "handout", "snapshots").get(pk=_edition_id(assignment))


def rubric_of(assignment: CourseAssignment) -> Rubric:
    return _rubrics(_edition_id(assignment)).whole


def name_of(assignment: CourseAssignment) -> str:
    """The rubric's name, or the folder's if there is no edition yet."""
    if assignment.edition_id is None:
        return assignment.folder
    return rubric_of(assignment).name


def whole_assignment(assignment: CourseAssignment) -> Assignment:
    edition = _edition_id(assignment)
    return Assignment(assignment.root.resolve(), _rubrics(edition).whole, _snapshots(edition).whole)


def public_part(assignment: CourseAssignment) -> Handout:
    edition = _edition_id(assignment)
    return Handout(assignment.root.resolve(), _rubrics(edition).public, _snapshots(edition).public)


def folder_fingerprint(assignment: CourseAssignment) -> str:
    """Of the assignment's files as they are on disk now."""
    files = assignment_files(assignment.root)
    return fingerprint(with_exact_data({name: files[name] for name in files if not covers(EXAMPLE_CLASS, name)}))
