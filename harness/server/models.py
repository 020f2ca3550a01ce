"""The database's tables. Grades, marks and tokens are not here: they live in the results folders.

Each BinaryField but an upload and a handout holds a Record as JSON, with a format version.
"""

import secrets
from fractions import Fraction
from pathlib import Path

from django.db import models
from django.utils import timezone

from harness.results.store import Store
from harness.server.django_setup import course_folder
from harness.server.roles import Role


def new_secret() -> str:
    return secrets.token_hex(20)


class Course(models.Model):
    """The one row that holds course.yaml's settings, as they were when it could last be read."""

    name = models.TextField()
    timezone = models.TextField()
    late_days = models.IntegerField()
    problem = models.TextField(default="")  # Why course.yaml or the roster cannot be read now.
    rows_without_id = models.JSONField(default=list)


class Person(models.Model):
    """Someone who is or was on the roster or the staff."""

    key = models.TextField(unique=True)  # Their id in the roster or in course.yaml.
    role = models.TextField()
    name = models.TextField()
    email = models.TextField()
    aliases = models.JSONField(default=list)
    group = models.TextField()
    group_key = models.TextField(db_index=True)  # The same without letter case.
    is_active = models.BooleanField(default=True)
    link = models.TextField(unique=True, null=True, default=new_secret)  # The secret in their link. Null if revoked.
    session_secret = models.TextField(default=new_secret)  # A new one signs them out everywhere.
    standing_days = models.TextField(default="")  # Their accommodation, as an exact fraction.

    class Meta:
        ordering = ["key"]

    def __str__(self) -> str:
        return self.name or self.key

    @property
    def is_staff(self) -> bool:
        return Role(self.role).includes(Role.MARKER)

    @property
    def is_instructor(self) -> bool:
        return Role(self.role).includes(Role.INSTRUCTOR)


class Edition(models.Model):
    """An assignment's files as they were at one moment. The server works from these, never from the folder."""

    made_for = models.ForeignKey("CourseAssignment", models.PROTECT, related_name="editions")
    made_at = models.DateTimeField(default=timezone.now)
    folder_fingerprint = models.TextField()
    intake_fingerprint = models.TextField()  # Of all that decides which of an upload's files are graded.
    check_fingerprint = models.TextField()  # Of all that decides what a check says.
    handout_problem = models.TextField()  # For staff: why there is no handout, and no text.
    rubric = models.BinaryField()
    text = models.TextField()  # Markdown.
    handout = models.BinaryField()  # A zip.
    snapshots = models.BinaryField()


class CourseAssignment(models.Model):
    """An assignment that is or was listed in course.yaml."""

    folder = models.TextField(unique=True)
    position = models.IntegerField()
    is_listed = models.BooleanField(default=True)
    opens = models.TextField(default="")  # In ISO format, with no zone.
    has_groups = models.BooleanField(default=True)
    takes_uploads = models.BooleanField(default=True)
    published_view = models.TextField(default="")  # Empty until the grades are published.
    published_at = models.DateTimeField(null=True)
    appeals_until = models.DateField(null=True)  # Their last day. Null if none are taken.

    edition = models.ForeignKey(Edition, models.PROTECT, null=True, related_name="+")
    regrade_asked_by = models.TextField(default="")  # Set until the keeper has tried to make a new edition.
    tried_fingerprint = models.TextField(default="")  # Of the folder, at the last try.
    edition_problem = models.TextField(default="")  # Why that try failed.

    revision = models.IntegerField(default=1)  # Raised by all that could change a grade.
    filed_revision = models.IntegerField(default=0)  # The last that the results folder has taken in.
    filed_stamp = models.TextField(default="")  # Of that folder's files at the time.
    filed_version = models.TextField(default="")  # The version of the assignment that it had then.
    is_regrading = models.BooleanField(default=False)
    filing_problem = models.TextField(default="")

    class Meta:
        ordering = ["position"]

    @property
    def root(self) -> Path:
        return course_folder().root / self.folder

    @property
    def results(self) -> Path:
        return course_folder().results(self.folder)

    @property
    def store(self) -> Store:
        return Store(self.results)

    @property
    def private_folders(self) -> list[Path]:
        """All that student code must not read. Any of them may be a link that leaves the course's folder."""
        folder = course_folder()
        return [path.resolve() for path in (folder.root, folder.private, self.root, self.results)]

    def update(self, **values: object) -> None:
        """Write these fields alone, since other processes write the others."""
        CourseAssignment.objects.filter(pk=self.pk).update(**values)
        for name, value in values.items():
            setattr(self, name, value)

    def mark_changed(self) -> None:
        """Have the keeper bring the results folder up to date."""
        CourseAssignment.objects.filter(pk=self.pk).update(revision=models.F("revision") + 1)


class Attempt(models.Model):
    """One upload. It is never deleted."""

    receipt = models.TextField(unique=True)
    assignment = models.ForeignKey(CourseAssignment, models.PROTECT, related_name="attempts")
    sender = models.ForeignKey(Person, models.PROTECT, related_name="+")
    owners = models.ManyToManyField(Person, related_name="attempts")  # The sender, and their partners at the time.
    number = models.IntegerField()
    arrived_at = models.DateTimeField()
    size = models.IntegerField()  # In bytes.
    is_set_aside = models.BooleanField(default=False)  # By an instructor, so that it does not count.

    class Meta:
        ordering = ["arrived_at", "pk"]


class UploadedFile(models.Model):
    """One file of an attempt, just as it was sent."""

    attempt = models.ForeignKey(Attempt, models.PROTECT, related_name="files")
    name = models.TextField()
    sha256 = models.TextField()
    content = models.BinaryField()


class Reading(models.Model):
    """What intake made of an attempt."""

    attempt = models.OneToOneField(Attempt, models.PROTECT, related_name="reading")
    content = models.TextField()  # A value of `counting.Content`.
    files_fingerprint = models.TextField()  # Empty if there is nothing to run.
    work = models.BinaryField()


class Task(models.Model):
    """Work for a worker. It is pending until its result is stored, so no crash can drop it."""

    is_done = models.BooleanField(default=False, db_index=True)
    worker = models.IntegerField(null=True)  # The number of the worker that has taken it.
    failures = models.IntegerField(default=0)
    not_before = models.DateTimeField(default=timezone.now)
    problem = models.TextField(default="")  # The cause of the last failure, for staff.

    class Meta:
        abstract = True


class Request(Task):
    """A task that a student waits for: an attempt's check, or a token's answer."""

    attempt = models.ForeignKey(Attempt, models.PROTECT, related_name="requests")
    is_token = models.BooleanField()
    asker = models.ForeignKey(Person, models.PROTECT, related_name="+")
    partners = models.JSONField(default=list)  # The ids of those who pay for a token, and may read its answer.
    asked_at = models.DateTimeField()
    lane = models.TextField()  # A student or a group. One request of each lane runs at a time.
    turn = models.DateTimeField()  # The earliest goes first.
    reply = models.BinaryField(null=True)

    class Meta:
        ordering = ["turn", "pk"]


class Grading(Task):
    """A task that nobody waits for: every part of the grade, for one set of files."""

    assignment = models.ForeignKey(CourseAssignment, models.PROTECT, related_name="gradings")
    files_fingerprint = models.TextField()
    version = models.TextField()  # Of the assignment.
    parts = models.JSONField()
    rank = models.IntegerField()  # The lowest goes first.
    work = models.BinaryField()
    findings = models.BinaryField(null=True)  # They stay during a regrade, which keeps those that still hold.

    class Meta:
        ordering = ["rank", "pk"]
        constraints = [models.UniqueConstraint(fields=["assignment", "files_fingerprint"], name="one_grading")]


class Standing(models.Model):
    """Ties a student to their result for one assignment."""

    assignment = models.ForeignKey(CourseAssignment, models.PROTECT, related_name="standings")
    person = models.ForeignKey(Person, models.PROTECT, related_name="+")
    result_id = models.TextField()  # It is not the person's key if an LMS's download came first.
    # Outside work is what `harness grade` was given for them. It vies with their uploads.
    outside_fingerprint = models.TextField(default="")
    outside_since = models.DateTimeField(null=True)
    outside_work = models.BinaryField(null=True)  # Only once there is an upload that could displace it.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "person"], name="one_standing")]


class Extension(models.Model):
    """More time for an assignment. The keeper copies it into the results folder, as adjustments."""

    class Kind(models.TextChoices):
        GRANTED = "granted"
        LATE_DAYS = "late days"
        STANDING = "standing"

    assignment = models.ForeignKey(CourseAssignment, models.PROTECT, related_name="extensions")
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="extensions")  # Null for everyone.
    kind = models.TextField()
    exact_days = models.TextField()
    reason = models.TextField()
    made_by = models.TextField()
    made_at = models.DateTimeField(default=timezone.now)
    reopens = models.BooleanField(default=False)  # It lets the student upload although the grades are published.
    is_withdrawn = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    @property
    def days(self) -> Fraction:
        return Fraction(self.exact_days)


class OpenWork(models.Model):
    """The piece of work that a marker has open, so that no other is sent to it."""

    assignment = models.ForeignKey(CourseAssignment, models.PROTECT, related_name="open_works")
    marker = models.ForeignKey(Person, models.PROTECT, related_name="+")
    key = models.TextField()  # As in the marking page's address. Empty if they have none open.
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "marker"], name="one_open_work")]


class Appeal(models.Model):
    """A student's request for a second look at one part, and its answer."""

    assignment = models.ForeignKey(CourseAssignment, models.PROTECT, related_name="appeals")
    person = models.ForeignKey(Person, models.PROTECT, related_name="+")
    part = models.TextField()
    reason = models.TextField()
    asked_at = models.DateTimeField()
    points_before = models.TextField()  # As in "7 / 10".
    answer = models.TextField(default="")
    answered_by = models.TextField(default="")
    answered_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["assignment", "person", "part"], name="one_appeal")]


class Event(models.Model):
    """One change, and who made it."""

    at = models.DateTimeField(default=timezone.now)
    who = models.TextField()
    assignment = models.ForeignKey(CourseAssignment, models.PROTECT, null=True, related_name="events")
    text = models.TextField()

    class Meta:
        ordering = ["-pk"]
