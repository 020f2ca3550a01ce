"""Reads course.yaml. Any mistake is an InputError that gives its line."""

import os
import urllib.parse
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath

from harness.assignment.model import RUBRIC_FILE
from harness.assignment.rubric.deadline import read_time, read_timezone
from harness.assignment.rubric.yaml_values import YamlValue, at_most, read_yaml, refuse_newer_format
from harness.server.address import is_loopback
from harness.server.course_folder import PRIVATE_FOLDER, RESULTS_FOLDER, CourseFolder
from harness.server.roles import Role
from harness.text import suggestion

FORMAT = 1
SECRET_SETTING = "HARNESS_OIDC_SECRET"
_REQUIRED_KEYS = ("format", "name", "roster", "staff", "assignments")
_KEYS = (*_REQUIRED_KEYS, "timezone", "late_days", "upload_mb", "oidc")
_STAFF_ROLES = {role.value: role for role in (Role.INSTRUCTOR, Role.MARKER)}
_DEFAULT_UPLOAD_MB = 10
_MOST_UPLOAD_MB = 100
_MOST_LATE_DAYS = 365


@dataclass(frozen=True)
class StaffEntry:
    """One item of `staff`."""

    id: str
    role: Role
    name: str = ""
    email: str = ""


@dataclass(frozen=True)
class AssignmentEntry:
    """One item of `assignments`."""

    folder: str
    opens: datetime | None = None  # On the course's clocks, with no zone.
    groups: bool = True
    uploads: bool = True


@dataclass(frozen=True)
class Provider:
    """The university's OpenID Connect provider."""

    issuer: str
    client_id: str
    client_secret: str = field(default="", repr=False)
    claim: str = "email"  # The claim that holds one of a person's ids.

    @property
    def secret(self) -> str:
        return self.client_secret or os.environ.get(SECRET_SETTING, "")


@dataclass(frozen=True)
class CourseFile:
    """The content of course.yaml. docs/course.md describes each key."""

    name: str
    roster: Path
    staff: tuple[StaffEntry, ...]
    assignments: tuple[AssignmentEntry, ...]
    timezone: str
    late_days: int
    upload_mb: int
    oidc: Provider | None


def read_course_file(folder: CourseFolder) -> CourseFile:
    whole = read_yaml(folder.course_file)
    refuse_newer_format(whole, FORMAT)
    given = whole.mapping(_KEYS, required=_REQUIRED_KEYS)
    top = {key: entry for key, entry in given.items() if key in _REQUIRED_KEYS or not entry.is_empty}
    timezone = ""
    if "timezone" in top:
        timezone = read_timezone(top["timezone"])
    late_days = 0
    if "late_days" in top:
        late_days = int(at_most(_MOST_LATE_DAYS, YamlValue.whole)(top["late_days"]))
    upload_mb = _DEFAULT_UPLOAD_MB
    if "upload_mb" in top:
        upload_mb = int(at_most(_MOST_UPLOAD_MB, YamlValue.positive_whole)(top["upload_mb"]))
    return CourseFile(
        name=" ".join(top["name"].text().split()),
        roster=_roster(top["roster"], folder.root),
        staff=_staff(top["staff"]),
        assignments=_assignments(top["assignments"], folder.root, timezone),
        timezone=timezone,
        late_days=late_days,
        upload_mb=upload_mb,
        oidc=_provider(top.get("oidc")),
    )


def _inner_path(entry: YamlValue) -> str:
    """A path inside the course's folder, so that a backup of that folder is whole."""
    path = PurePosixPath(entry.text().replace("\\", "/"))
    if path.is_absolute() or Path(path).drive or not path.parts or ".." in path.parts:
        raise entry.error(f"{entry.text()!r} is not inside the course's folder. Move it there, or make a link to it.")
    if path.parts[0].lower() in (PRIVATE_FOLDER, RESULTS_FOLDER):
        raise entry.error(f"the server needs the name {path.parts[0]!r} for itself. Rename it.")
    return str(path)


def _roster(entry: YamlValue, root: Path) -> Path:
    path = root / _inner_path(entry)
    if not path.is_file():
        near = suggestion(path.name, [found.name for found in root.iterdir()], or_list_all=False)
        raise entry.error(f"there is no file {path}.{near}")
    return path


def _staff(entry: YamlValue) -> tuple[StaffEntry, ...]:
    readers = {"id": YamlValue.text, "role": _role, "name": YamlValue.text, "email": YamlValue.text}
    staff: dict[str, StaffEntry] = {}
    for item in entry.elements():
        member = StaffEntry(**item.fields(readers, required=["id", "role"]))
        if member.id.casefold() in staff:
            raise item.error(f"{member.id!r} is listed twice under 'staff'.")
        staff[member.id.casefold()] = member
    if not any(member.role is Role.INSTRUCTOR for member in staff.values()):
        raise entry.error("'staff' needs an instructor, as in [{id: prof, role: instructor}].")
    return tuple(staff.values())


def _role(entry: YamlValue) -> Role:
    if entry.word() not in _STAFF_ROLES:
        raise entry.expected("instructor or marker")
    return _STAFF_ROLES[entry.word()]


def _assignments(entry: YamlValue, root: Path, timezone: str) -> tuple[AssignmentEntry, ...]:
    readers = {
        "folder": _inner_path,
        "opens": lambda opens: read_time(opens, timezone or "UTC").replace(tzinfo=None),
        "groups": YamlValue.flag,
        "uploads": YamlValue.flag,
    }
    assignments: dict[str, AssignmentEntry] = {}
    for item in entry.elements():
        if item.is_mapping:
            assignment = AssignmentEntry(**item.fields(readers, required=["folder"]))
        else:
            assignment = AssignmentEntry(_inner_path(item))
        if assignment.folder.casefold() in assignments:
            raise item.error(f"{assignment.folder!r} is listed twice under 'assignments'.")
        if not (root / assignment.folder / RUBRIC_FILE).is_file():
            choices = [path.parent.name for path in sorted(root.glob(f"*/{RUBRIC_FILE}"))]
            advice = suggestion(assignment.folder, choices)
            raise item.error(f"there is no {RUBRIC_FILE} in {root / assignment.folder}.{advice}")
        assignments[assignment.folder.casefold()] = assignment
    return tuple(assignments.values())


def _provider(entry: YamlValue | None) -> Provider | None:
    if entry is None:
        return None
    readers = {"issuer": _issuer, "client_id": YamlValue.text, "client_secret": YamlValue.text, "claim": YamlValue.text}
    return Provider(**entry.fields(readers, required=["issuer", "client_id"]))


def _issuer(entry: YamlValue) -> str:
    error = entry.expected("an address that starts with https://")
    try:
        parts = urllib.parse.urlsplit(entry.text())
    except ValueError:
        raise error from None
    is_on_this_machine = parts.scheme == "http" and is_loopback(parts.hostname or "")
    if not (is_on_this_machine or (parts.scheme == "https" and parts.hostname)):
        raise error
    return entry.text().rstrip("/")
