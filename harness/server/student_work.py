"""One person's position in one assignment: their deadline, partners, attempts and tokens, and what they may see."""

from datetime import datetime
from fractions import Fraction
from functools import cached_property

from django.db.models import F, Q

from harness.results import deadlines, tokens
from harness.results.model import Adjustment, Lateness, Result
from harness.results.store import Store
from harness.results.token_ledger import TokenLedger
from harness.server import clocks, counting
from harness.server.counting import Candidate, Content
from harness.server.editions import rubric_of
from harness.server.extensions import grants_in_force
from harness.server.granted_time import Grant, days_of, is_still_working
from harness.server.models import Attempt, Course, CourseAssignment, Extension, Person, Standing


def is_open_to(person: Person, assignment: CourseAssignment, course: Course, now: datetime) -> bool:
    """Whether the person may know of the assignment. Staff can try one before it opens."""
    if not assignment.is_listed or assignment.edition_id is None:
        return False
    opens = clocks.opening_time(assignment, course)
    return person.is_staff or opens is None or deadlines.in_utc(opens) <= now


class StudentWork:
    """Worked out as it is needed, for one moment. Staff have one too, for trial uploads that earn no grade."""

    def __init__(self, person: Person, assignment: CourseAssignment, course: Course, now: datetime) -> None:
        self.person = person
        self.assignment = assignment
        self.course = course
        self.now = now
        self.rubric = rubric_of(assignment)
        self.store = Store(assignment.results)

    @cached_property
    def standing(self) -> Standing | None:
        return self.assignment.standings.filter(person=self.person).defer("outside_work").first()

    @cached_property
    def result(self) -> Result | None:
        """All of it, hidden parts included."""
        if self.standing is None:
            return None
        found = self.store.result_in(self.store.folder(self.standing.result_id))
        return self.store.as_it_stands(found) if found else None

    @cached_property
    def adjustments(self) -> list[Adjustment]:
        """Withdrawn ones too."""
        if self.standing is None:
            return []
        return [made for made in self.store.adjustments() if made.student == self.standing.result_id]

    # The deadline

    @cached_property
    def extensions(self) -> list[Extension]:
        theirs = Q(person=self.person) | Q(person=None)
        return list(self.assignment.extensions.filter(theirs, is_withdrawn=False))

    @cached_property
    def grants(self) -> list[Grant]:
        return grants_in_force(self.extensions, self.adjustments)

    @property
    def extension_days(self) -> Fraction:
        return days_of(self.grants)

    def due(self, more_days: int = 0) -> datetime | None:
        if self.rubric.deadline is None:
            return None
        return deadlines.due_date(self.rubric.deadline, self.extension_days + more_days)

    def lateness(self, arrived_at: datetime, more_days: int = 0) -> Lateness | None:
        if self.rubric.deadline is None:
            return None
        return deadlines.lateness(self.rubric.deadline, arrived_at, self.extension_days + more_days)

    @cached_property
    def sees_grade(self) -> bool:
        """Feedback may show hidden tests, so a student with more time than the class waits until that is up."""
        published_at = self.assignment.published_at
        if published_at is None or self.person.is_staff:
            return False
        deadline = self.rubric.deadline
        return deadline is None or not is_still_working(deadline, self.grants, published_at, self.now)

    @property
    def why_closed(self) -> str:
        """Why the person can neither upload nor spend anything, or nothing if they can."""
        if not self.assignment.takes_uploads:
            return "This assignment is not handed in here. Your instructor will tell you where."
        if self.sees_grade:
            return "The grades are published, so this assignment is closed."
        return ""

    # Partners and attempts

    @cached_property
    def team(self) -> list[Person]:
        """The person, and the partners who share their next upload or token."""
        if not (self.assignment.has_groups and self.person.group_key):
            return [self.person]
        others = Person.objects.filter(group_key=self.person.group_key, is_active=True).exclude(pk=self.person.pk)
        works = [StudentWork(other, self.assignment, self.course, self.now) for other in others]
        return [self.person, *(work.person for work in works if not work.sees_grade)]

    @property
    def lane(self) -> str:
        """What the queue knows them by."""
        return str(min(member.pk for member in self.team))

    @cached_property
    def attempts(self) -> list[Attempt]:
        """From the oldest."""
        attempts = self.person.attempts.filter(assignment=self.assignment).select_related("sender")
        return list(attempts.annotate(content=F("reading__content")))

    def content_of(self, attempt: Attempt) -> Content | None:
        """For one of `attempts`. It is None until that has been read."""
        content = vars(attempt)["content"]
        return Content(content) if content else None

    @cached_property
    def contenders(self) -> list[int]:
        """The attempts that could count."""
        candidates = []
        for attempt in self.attempts:
            content = self.content_of(attempt)
            if not attempt.is_set_aside and content is not Content.NOTHING:
                candidates.append(
                    Candidate.of(attempt.pk, content, attempt.arrived_at, self.rubric.deadline, self.grants)
                )
        return [candidate.attempt for candidate in counting.contenders(candidates)]

    # Tokens

    @property
    def has_tokens(self) -> bool:
        return bool(self.rubric.suite("release") and self.rubric.tokens.count)

    def describe_tokens_left(self) -> str:
        ledgers = [TokenLedger(self.assignment.results, member.key) for member in self.team]
        spends = tokens.shared_spends(ledger.spends() for ledger in ledgers)
        now = deadlines.course_time(clocks.local_time(self.now, self.course, self.assignment), self.rubric)
        return tokens.describe_tokens_left(spends, now, self.rubric.tokens)
