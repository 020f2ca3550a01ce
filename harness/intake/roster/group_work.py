"""Decides whether a submission is a group's, and which students of the roster it then belongs to."""

import re
from typing import NamedTuple

from harness.intake.raw_submissions import RawSubmission
from harness.intake.roster.groups import Group, Groups
from harness.intake.roster.matching import Matcher
from harness.intake.roster.names import is_same_name
from harness.intake.roster.student import Student


class Owners(NamedTuple):
    """The students to whom a group's work goes."""

    members: tuple[Student, ...]
    group: str = ""  # Its name, if they are one group.
    doubt: str = ""  # Why the work cannot be credited to them all.


def find_owners(raw: RawSubmission, sender: Student | None, groups: Groups, matcher: Matcher) -> Owners | None:
    """The group that the download names. A roster's group alone shares nothing: it may be a tutorial group."""
    if raw.is_of_default_group:
        return _default_group(raw, groups)
    found = _groups_named(raw, sender, groups, matcher) or _groups_before_name(raw.person.name, sender, groups)
    if not found:
        return None
    members = [member for group in found for member in group.members]
    if sender:
        members.append(sender)
    distinct = tuple(dict.fromkeys(members))
    if len(found) == 1:
        return Owners(distinct, found[0].name)
    choices = " or ".join(f"'{group.name}'" for group in found)
    return Owners(distinct, doubt=f"{raw.origin} may be the work of the group {choices}. Its name does not say which.")


def _default_group(raw: RawSubmission, groups: Groups) -> Owners | None:
    """Moodle keeps one submission for all who are in no group, and any of them may have replaced another's."""
    members = tuple(groups.with_cell(raw.person.name))
    if len(members) > 1:
        doubt = f"Moodle keeps one submission for all {len(members)} students in no group, and does not say whose it is"
        return Owners(members, doubt=f"{doubt}: {raw.origin}.")
    return Owners(members) if members else None


def _groups_named(raw: RawSubmission, sender: Student | None, groups: Groups, matcher: Matcher) -> list[Group]:
    for name in raw.possible_groups:
        is_an_id = name != raw.person.name and name in matcher
        if not is_an_id and (found := groups.named(name, sender)):
            return found
    return []


def _groups_before_name(name: str, sender: Student | None, groups: Groups) -> list[Group]:
    """Older Moodle writes `Team Red-Ada Quill`, but a group's name or a person's may hold a hyphen too."""
    senders = [sender] if sender else []
    for dash in reversed(list(re.finditer("-", name))):
        found = groups.named(name[: dash.start()])
        members = [member for group in found for member in group.members]
        if any(is_same_name(name, row.name) for row in members + senders):
            return []
        names_a_member = any(is_same_name(name[dash.end() :], row.name) for row in members + senders)
        if found and (names_a_member or sender in members):
            return found
    return []
