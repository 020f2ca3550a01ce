"""Keeps a worker's graders ready between tasks, since starting a sandbox takes longer than most tasks do."""

from harness.checking.handout_grader import HandoutGrader
from harness.grading.assignment_grader import AssignmentGrader
from harness.results.store import CACHE_FOLDER
from harness.server.editions import public_part, whole_assignment
from harness.server.models import CourseAssignment


def new_assignment_grader(assignment: CourseAssignment) -> AssignmentGrader:
    cache = assignment.results / CACHE_FOLDER
    return AssignmentGrader(whole_assignment(assignment), cache, assignment.private_folders)


class ReadyGraders:
    """At most one grader of each kind, for the edition that was last asked for."""

    def __init__(self) -> None:
        self._whole: tuple[int | None, AssignmentGrader] | None = None
        self._public: tuple[int | None, HandoutGrader] | None = None

    def whole(self, assignment: CourseAssignment) -> AssignmentGrader:
        if self._whole is None or self._whole[0] != assignment.edition_id:
            self._close_whole()
            self._whole = (assignment.edition_id, new_assignment_grader(assignment))
        return self._whole[1]

    def public(self, assignment: CourseAssignment) -> HandoutGrader:
        """It has no hidden test, solution or bug, so it can give none away."""
        if self._public is None or self._public[0] != assignment.edition_id:
            self._close_public()
            self._public = (assignment.edition_id, HandoutGrader(public_part(assignment), assignment.private_folders))
        return self._public[1]

    def close(self) -> None:
        self._close_whole()
        self._close_public()

    def _close_whole(self) -> None:
        if self._whole:
            self._whole[1].close()
        self._whole = None

    def _close_public(self) -> None:
        if self._public:
            self._public[1].close()
        self._public = None
