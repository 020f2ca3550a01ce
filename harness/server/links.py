"""Personal links for signing in."""

from collections.abc import Iterable

from django.db import transaction

from harness.errors import InputError
from harness.reports.gradebooks.grades_csv import csv_file, spreadsheet_text
from harness.server import history
from harness.server.address import PublicUrl
from harness.server.models import Person, new_secret
from harness.text import suggestion

_COLUMNS = ("id", "name", "email", "role", "link")


def everyone() -> list[Person]:
    return list(Person.objects.filter(is_active=True))


def find_person(key: str) -> Person:
    people = {person.key: person for person in everyone()}
    if key not in people:
        raise InputError(f"nobody in this course has the id {key!r}.{suggestion(key, people, or_list_all=False)}")
    return people[key]


def owner_of(secret: str) -> Person | None:
    return Person.objects.filter(link=secret, is_active=True).first()


def link_of(person: Person, url: PublicUrl) -> str:
    """Empty if it is revoked."""
    return f"{url}/link/{person.link}/" if person.link else ""


def links_csv(people: Iterable[Person], url: PublicUrl) -> bytes:
    rows = [(person.key, person.name, person.email, person.role, link_of(person, url)) for person in people]
    return csv_file([_COLUMNS, *([spreadsheet_text(cell) for cell in row] for row in rows)])


@transaction.atomic
def revoke(person: Person, by: Person | str) -> None:
    _replace_link(person, None)
    history.record(by, f"Revoked the link of {person.key}.")


@transaction.atomic
def reissue(person: Person, by: Person | str) -> None:
    _replace_link(person, new_secret())
    history.record(by, f"Gave {person.key} a new link.")


def _replace_link(person: Person, link: str | None) -> None:
    """Whoever signed in with the old one is signed out."""
    person.link = link
    person.session_secret = new_secret()
    person.save(update_fields=["link", "session_secret"])
