"""Finds the login or team in the names of git clones, such as `ada-q` in `lab-3-ada-q`."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace

from harness.intake.raw_submissions import RawSubmission

_COLLISION_MARK = re.compile(r"-\d$")  # Added when the repository's name was taken.


def _common_prefix(names: Sequence[str], on_roster: Container[str]) -> str:
    """The prefix that most often leaves a login or a team, or "" unless most of the names have it."""
    votes: Counter[str] = Counter()
    for name in names:
        for dash in re.finditer("[-_]", name):
            if name[dash.end() :] in on_roster:
                votes[name[: dash.end()]] += 1
    prefix = max(votes, key=lambda text: (votes[text], -len(text)), default="")
    with_prefix = [name for name in names if name.startswith(prefix)]
    if 2 * len(with_prefix) <= len(names):
        return ""
    return prefix


def with_clone_owners(submissions: Sequence[RawSubmission], on_roster: Container[str]) -> list[RawSubmission]:
    """The submissions, each clone among them with its login or team as an alias."""
    nameless = [raw.person.student for raw in submissions if not raw.person.name]
    unknown = [student for student in nameless if student not in on_roster]
    prefix = _common_prefix(unknown, on_roster)
    if not prefix:
        return list(submissions)
    clones = {name for name in unknown if name.startswith(prefix)}

    def with_owner(raw: RawSubmission) -> RawSubmission:
        if raw.person.student not in clones:
            return raw
        owner = raw.person.student.removeprefix(prefix)
        if owner not in on_roster:
            owner = _COLLISION_MARK.sub("", owner)
        person = replace(raw.person, aliases=(owner,))
        return replace(raw, person=person, possible_groups=(owner,))

    return [with_owner(raw) for raw in submissions]
