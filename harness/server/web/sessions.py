"""Who is signed in, and the limits on trying to."""

from http import HTTPStatus

from django.core.cache import cache
from django.http import HttpRequest
from django.middleware.csrf import rotate_token
from django.utils.crypto import constant_time_compare

from harness.fingerprint import fingerprint
from harness.server import links
from harness.server.errors import Refusal
from harness.server.models import Person

_WRONG_LINKS_A_MINUTE = 20  # From one address.
_SIGN_INS_A_MINUTE = 20  # Of one person.
_BAD_LINK = (
    "This link does not work. Check that you copied all of it. "
    "If it was replaced, or you have left the course, ask your instructor."
)


def limit_rate(kind: str, whose: str, most_a_minute: int) -> None:
    key = fingerprint(kind, whose)
    cache.add(key, 0, timeout=60)
    try:
        times = cache.incr(key)
    except ValueError:  # The minute has just ended.
        return
    if times > most_a_minute:
        raise Refusal("There have been too many tries to sign in. Wait a minute.", HTTPStatus.TOO_MANY_REQUESTS)


def address_of(request: HttpRequest) -> str:
    return str(request.META.get("REMOTE_ADDR", ""))


def person_with_link(request: HttpRequest, secret: str) -> Person:
    """Only wrong links are limited. A whole campus may share one address, and none may lock the others out."""
    if person := links.owner_of(secret):
        return person
    limit_rate("wrong links", address_of(request), _WRONG_LINKS_A_MINUTE)
    raise Refusal(_BAD_LINK, HTTPStatus.FORBIDDEN)


def sign_in(request: HttpRequest, person: Person) -> None:
    limit_rate("sign-ins", person.key, _SIGN_INS_A_MINUTE)
    remember(request, person)


def remember(request: HttpRequest, person: Person) -> None:
    request.session.flush()
    request.session["person"] = person.pk
    request.session["secret"] = person.session_secret
    rotate_token(request)


def signed_in_person(request: HttpRequest) -> Person | None:
    if "person" not in request.session:
        return None
    person = Person.objects.filter(pk=request.session["person"], is_active=True).first()
    if person and constant_time_compare(person.session_secret, request.session.get("secret", "")):
        return person
    return None


def person_of_api_call(request: HttpRequest) -> Person:
    """Only by the link in its header, never by a cookie, so that no other site can make the call."""
    return person_with_link(request, request.headers.get("Authorization", "").removeprefix("Bearer "))
