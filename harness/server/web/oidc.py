"""Signing in through the university's OpenID Connect provider."""

import contextlib
import functools
import logging
import threading
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse

from harness.server import links
from harness.server.course_file import Provider
from harness.server.django_setup import current_site
from harness.server.errors import Refusal
from harness.server.http_server import THREADS
from harness.server.models import Person
from harness.server.web import sessions
from harness.server.web.visit import not_found
from harness.text import printable

_TIMEOUT_SECONDS = 10
_RETURNS_A_MINUTE = 600  # From one address, which a lecture hall may share. Each makes us call the provider.
_CALLS = threading.BoundedSemaphore(THREADS // 2)

_log = logging.getLogger(__name__)


def _provider() -> Provider:
    provider = current_site().provider
    if provider is None:
        raise not_found()
    return provider


@functools.cache
def _client(provider: Provider) -> Any:
    from authlib.integrations.django_client import OAuth  # Slow to import, and most courses need none.

    options = {"scope": "openid email profile", "code_challenge_method": "S256", "default_timeout": _TIMEOUT_SECONDS}
    return OAuth().register(
        "university",
        client_id=provider.client_id,
        client_secret=provider.secret,
        server_metadata_url=f"{provider.issuer}/.well-known/openid-configuration",
        client_kwargs=options,
    )


@contextlib.contextmanager
def _calling_provider() -> Iterator[None]:
    """A provider that hangs must not take every thread, and so keep students from uploading."""
    if not _CALLS.acquire(blocking=False):
        raise Refusal("Too many people are signing in just now. Try again in a moment.", HTTPStatus.TOO_MANY_REQUESTS)
    try:
        yield
    except Exception as error:  # Authlib, its JOSE library and requests share no root.
        _log.error("Signing in through the provider failed: %s", printable(f"{type(error).__name__}: {error}"))
        advice = "Signing in through your university did not work. Try again, or use your personal link."
        raise Refusal(advice, HTTPStatus.FORBIDDEN) from None
    finally:
        _CALLS.release()


def start(request: HttpRequest) -> HttpResponse:
    provider = _provider()
    sessions.limit_rate("starts", sessions.address_of(request), _RETURNS_A_MINUTE)
    request.session.flush()  # Each try leaves its state in the cookie, which has little room.
    with _calling_provider():
        return_address = current_site().url.origin + reverse("oidc_return")
        response: HttpResponse = _client(provider).authorize_redirect(request, return_address)
        return response


def finish(request: HttpRequest) -> HttpResponse:
    provider = _provider()
    sessions.limit_rate("returns", sessions.address_of(request), _RETURNS_A_MINUTE)
    with _calling_provider():
        claims = _claims(request, provider)
    sessions.sign_in(request, _person_for(claims, provider.claim))
    return HttpResponseRedirect(reverse("home"))


def _claims(request: HttpRequest, provider: Provider) -> Mapping[str, Any]:
    """Those of the ID token, which Authlib has checked. Many providers keep the others at their userinfo address."""
    client = _client(provider)
    token = client.authorize_access_token(request)
    claims = dict(token["userinfo"])
    if provider.claim in claims:
        return claims
    more = dict(client.userinfo(token=token))
    if more["sub"] != claims["sub"]:
        raise ValueError("the userinfo is about someone else than the ID token")
    return more


def _person_for(claims: Mapping[str, Any], claim: str) -> Person:
    value = str(claims.get(claim) or "").strip()
    if not value:
        raise Refusal(f"Your university did not tell us your '{claim}'. Tell your instructor.", HTTPStatus.FORBIDDEN)
    if claim == "email" and str(claims.get("email_verified")).lower() == "false":
        raise Refusal(f"Your university has not verified the address {value}.", HTTPStatus.FORBIDDEN)
    found = [person for person in links.everyone() if _is_known_as(person, value, only_emails=claim == "email")]
    if len(found) != 1:
        problem = "fits several people on" if found else "is not on"
        message = f"Your university knows you as {value}, which {problem} this course's roster. Tell your instructor."
        raise Refusal(message, HTTPStatus.FORBIDDEN)
    return found[0]


def _is_known_as(person: Person, value: str, *, only_emails: bool) -> bool:
    labels = [label for label in (person.key, *person.aliases) if "@" in label or not only_emails]
    # Only ASCII letters are folded: Unicode's rules would take the Kelvin sign for a K.
    return value.encode().lower() in [label.encode().lower() for label in labels]
