"""The keeper: the one process that makes editions, and files grades in the results folders."""

import logging
import time

from django.db import DatabaseError

from harness.errors import InputError
from harness.results.file_lock import StillLocked
from harness.results.store import Store
from harness.server import history
from harness.server.background.filing import file_grades, results_stamp
from harness.server.background.graders import new_assignment_grader
from harness.server.background.new_edition import make_edition, results_store, use_edition
from harness.server.background.worker import describe_fault
from harness.server.course_sync import CourseWatcher
from harness.server.editions import folder_fingerprint
from harness.server.models import CourseAssignment
from harness.server.roles import Role

_POLL_SECONDS = 0.25
_FOLDER_POLL_SECONDS = 3
_PAUSE_SECONDS = 5  # After a fault.
_REST_FACTOR = 3  # Filing takes at most a quarter of a core,
_LONGEST_REST_SECONDS = 10  # unless that would make the class report older than this.

_log = logging.getLogger(__name__)


class Keeper:
    def __init__(self) -> None:
        self._watcher = CourseWatcher()
        self._next_filing: dict[int, float] = {}  # By assignment.
        self._next_look_at_folder: dict[int, float] = {}

    def run(self) -> None:
        """Never returns."""
        while True:
            try:
                self._watcher.sync_if_changed()
                for assignment in CourseAssignment.objects.all():
                    self._look_after(assignment)
            except DatabaseError as error:
                _log.error("The database cannot be used, and will be tried again: %s", error)
                time.sleep(_PAUSE_SECONDS)
            time.sleep(_POLL_SECONDS)

    def _look_after(self, assignment: CourseAssignment) -> None:
        if assignment.regrade_asked_by:
            _renew(assignment, assignment.regrade_asked_by)
        elif assignment.is_listed and self._should_follow_folder(assignment):
            _renew(assignment, history.SERVER)
        assignment.refresh_from_db()
        if assignment.edition_id is None or time.monotonic() < self._next_filing.get(assignment.pk, 0):
            return
        is_filed = assignment.revision == assignment.filed_revision and not Store(assignment.results).new_uploads()
        if not is_filed or assignment.filed_stamp != results_stamp(assignment):
            self._next_filing[assignment.pk] = self._file(assignment) + time.monotonic()

    def _should_follow_folder(self, assignment: CourseAssignment) -> bool:
        """Until there is work to grade, an edit takes effect by itself. Afterwards it could move grades."""
        if time.monotonic() < self._next_look_at_folder.get(assignment.pk, 0):
            return False
        self._next_look_at_folder[assignment.pk] = time.monotonic() + _FOLDER_POLL_SECONDS
        if assignment.edition_id and assignment.attempts.filter(sender__role=Role.STUDENT.value).exists():
            return False
        try:
            if assignment.edition_id and Store(assignment.results).has_any_files():
                return False
            return folder_fingerprint(assignment) != assignment.tried_fingerprint
        except OSError:
            return not assignment.edition_problem

    def _file(self, assignment: CourseAssignment) -> float:
        """Returns how many seconds to leave this assignment alone."""
        began = time.monotonic()
        try:
            _file_under_lock(assignment)
        except StillLocked:
            return _POLL_SECONDS
        except DatabaseError:
            raise
        except Exception as error:
            problem = describe_fault(error)
            if problem != assignment.filing_problem:
                _log.error("The grades of %s cannot be filed: %s", assignment.folder, problem)
                assignment.update(filing_problem=problem)
            return _PAUSE_SECONDS
        return min(_REST_FACTOR * (time.monotonic() - began), _LONGEST_REST_SECONDS)


def _renew(assignment: CourseAssignment, by: str) -> bool:
    """Put the folder's files into use, and say whether they could be. If not, the last edition stays in use."""
    tried = ""
    try:
        tried = folder_fingerprint(assignment)
        edition = make_edition(assignment)
    except Exception as error:
        problem = describe_fault(error)
        _log.error("The files of %s cannot be used: %s", assignment.folder, problem)
        assignment.update(edition_problem=problem, tried_fingerprint=tried, regrade_asked_by="")
        return False
    use_edition(assignment, edition, by)
    assignment.update(tried_fingerprint=tried, regrade_asked_by="")
    return True


def _file_under_lock(assignment: CourseAssignment) -> None:
    with new_assignment_grader(assignment) as grader:
        store = results_store(assignment, grader.assignment)
        with store.lock(seconds=0):
            stored_version = store.stored_assignment.version
            is_ours = stored_version in ("", assignment.filed_version, grader.version)
            if is_ours or not assignment.filed_version:
                file_grades(assignment, store, grader)
                return
            # `harness grade` has used other files than the edition's. Filing now would undo that regrade.
            if not _renew(assignment, history.COMMAND_LINE):
                raise InputError(
                    "`harness grade` has used newer files, and the server cannot use them as they are now."
                )
            assignment.update(filed_version=stored_version)
