"""Makes an edition from an assignment's folder, and puts it into use."""

import dataclasses

from django.db import transaction

from harness.assignment.find import load_assignment
from harness.assignment.model import Assignment, Rubric
from harness.authoring.handout import TEXT_FILE, handout_files
from harness.authoring.handout_folder import with_record
from harness.checking.public_copy import public_copy
from harness.errors import InputError
from harness.files import zipped
from harness.fingerprint import fingerprint
from harness.grading.assignment_grader import AssignmentGrader
from harness.results import json_files
from harness.results.store import CACHE_FOLDER, Store
from harness.server import history, task_queue
from harness.server.editions import StoredRubrics, StoredSnapshots, edition_of, folder_fingerprint
from harness.server.models import CourseAssignment, Edition, Request


def make_edition(listed: CourseAssignment) -> Edition:
    """An unsaved edition. Raises HarnessError if nobody could be graded with the folder as it is."""
    before = folder_fingerprint(listed)
    assignment = load_assignment(listed.root)
    with AssignmentGrader(assignment, listed.results / CACHE_FOLDER, listed.private_folders) as grader:
        grader.require_ready()  # Before the assignment claims the results folder.
        results_store(listed, assignment)
        grader.try_reference()
        whole = grader.assignment
    with public_copy(assignment) as copy:
        public = copy.with_snapshot()
    assert whole.snapshot is not None and public.snapshot is not None
    handout_problem = ""
    try:
        handout = with_record(handout_files(assignment), served_as=listed.folder)
    except InputError as error:
        handout = {}
        handout_problem = str(error)
    if folder_fingerprint(listed) != before:
        raise InputError("its files changed while they were being read. Try again.")
    return Edition(
        made_for=listed,
        folder_fingerprint=before,
        intake_fingerprint=_intake_fingerprint(whole),
        check_fingerprint=fingerprint(public.snapshot, _rules_of_a_check(public.rubric)),
        handout_problem=handout_problem,
        rubric=json_files.encode(StoredRubrics(whole=whole.rubric, public=public.rubric), exact=True),
        text=handout.get(TEXT_FILE, b"").decode(),
        handout=zipped({f"{listed.root.name}/{name}": data for name, data in handout.items()}),
        snapshots=json_files.encode(StoredSnapshots(whole=dict(whole.snapshot), public=dict(public.snapshot))),
    )


def results_store(listed: CourseAssignment, assignment: Assignment) -> Store:
    """Once the server has used a results folder it is this assignment's, whatever the rubric's name becomes."""
    if listed.edition_id and Store.exists(listed.results):
        return Store(listed.results)
    return Store.create(listed.results, assignment)


def _intake_fingerprint(assignment: Assignment) -> str:
    rubric = assignment.rubric
    tests_file = rubric.student_tests.file if rubric.student_tests else ""
    limits = (rubric.limits.file_mb, rubric.limits.unpacked_mb, rubric.limits.archive_depth)
    names = (sorted(assignment.saved_solution_files()), rubric.provided, tests_file, rubric.libraries)
    return fingerprint(repr(names), repr(limits))


def _rules_of_a_check(rubric: Rubric) -> bytes:
    suites = tuple(suite for suite in rubric.suites if suite.name == "public")
    return json_files.encode(dataclasses.replace(rubric, deadline=None, suites=suites))


@transaction.atomic
def use_edition(listed: CourseAssignment, edition: Edition, by: str) -> None:
    """Everything is graded again, as far as the changes call for it, and so is all that was held."""
    earlier = edition_of(listed) if listed.edition_id else None
    edition.save()
    listed.update(edition=edition, edition_problem="", is_regrading=earlier is not None)
    listed.mark_changed()
    if earlier is None:
        history.record(by, "Read the assignment's files for the first time.", listed)
        return
    task_queue.run_again(listed.gradings.all())
    checks = Request.objects.filter(attempt__assignment=listed, is_token=False)
    if earlier.intake_fingerprint == edition.intake_fingerprint:
        checks = checks.filter(is_done=True).exclude(problem="")
    task_queue.check_again(checks)
    is_changed = earlier.folder_fingerprint != edition.folder_fingerprint
    history.record(by, "Put the changed files into use." if is_changed else "Regraded with the same files.", listed)
    # The one before stays, for a page or a worker that is reading it just now.
    listed.editions.exclude(pk__in=[earlier.pk, edition.pk]).delete()
