"""An instructor's pages about people: their links, and their standing extensions."""

from fractions import Fraction

from django.http import HttpResponse

from harness.results.adjustments import read_days
from harness.server import extensions, history, links
from harness.server.django_setup import current_site
from harness.server.errors import Refusal
from harness.server.models import Person
from harness.server.web import sessions
from harness.server.web.pages import done, download, page
from harness.server.web.visit import Visit, find_person


def people(visit: Visit) -> HttpResponse:
    return page(visit, "people.html", ["search.js", "table.js"], people=Person.objects.all())


def person(visit: Visit, person_id: int) -> HttpResponse:
    found = find_person(person_id)
    return page(
        visit,
        "person.html",
        person=found,
        personal_link=links.link_of(found, current_site().url),
        late_days=extensions.late_days_left(found, visit.course),
        standing_days=Fraction(found.standing_days or 0),
        works=visit.open_works(),
    )


def all_links(visit: Visit) -> HttpResponse:
    history.record(visit.person, "Downloaded everyone's links.")
    return download("links.csv", links.links_csv(links.everyone(), current_site().url), "text/csv")


def revoke_link(visit: Visit, person_id: int) -> HttpResponse:
    found = find_person(person_id)
    if found == visit.person:
        raise Refusal("Revoking your own link would lock you out. Make a new one instead.")
    links.revoke(found, visit.person)
    return done(visit, f"The link of {found} no longer works, and they are signed out.", "person", person_id)


def reissue_link(visit: Visit, person_id: int) -> HttpResponse:
    found = find_person(person_id)
    links.reissue(found, visit.person)
    if found == visit.person:
        sessions.remember(visit.request, found)
    return done(visit, f"{found} has a new link, and the old one no longer works.", "person", person_id)


def set_accommodation(visit: Visit, person_id: int) -> HttpResponse:
    text = visit.field("days")
    days = Fraction(0) if text == "0" else read_days(text, "A standing extension")
    return done(visit, extensions.set_accommodation(find_person(person_id), days, visit.person), "person", person_id)
