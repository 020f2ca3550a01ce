"""The three kinds of route. Each checks the method and the role before its view runs."""

from collections.abc import Callable, Collection
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import URLPattern, path, reverse
from django.views.decorators.csrf import csrf_exempt

from harness.server.errors import Refusal
from harness.server.http_server import arrival_time
from harness.server.models import Course, Person
from harness.server.roles import Role
from harness.server.web import sessions
from harness.server.web.visit import PREVIEW_PARAMETER, Visit, find_person, not_found

GET = ("GET", "HEAD")
POST = ("POST",)

View = Callable[..., HttpResponse]


def public(methods: Collection[str], route: str, view: View, name: str) -> URLPattern:
    """For anyone. The view takes the request."""

    def checked(request: HttpRequest, **arguments: object) -> HttpResponse:
        _require_method(request, methods)
        return view(request, **arguments)

    return path(route, checked, name=name)


def signed_in(role: Role, methods: Collection[str], route: str, view: View, name: str) -> URLPattern:
    """For this role and those above it. The view takes a Visit."""

    def checked(request: HttpRequest, **arguments: object) -> HttpResponse:
        person = sessions.signed_in_person(request)
        if person is None and request.method in GET:
            return HttpResponseRedirect(reverse("sign_in"))
        if person is None:
            raise Refusal("You are signed out, so nothing was stored. Sign in, and try again.", HTTPStatus.FORBIDDEN)
        if not Role(person.role).includes(role):
            whom = "instructors" if person.is_staff else "staff"
            raise Refusal(f"This is for the course's {whom} only.", HTTPStatus.FORBIDDEN)
        _require_method(request, methods)
        subject = _subject(request, person) if role is Role.STUDENT else person
        return view(Visit(request, Course.objects.get(), arrival_time(request), person, subject), **arguments)

    return path(route, checked, name=name)


def by_link(methods: Collection[str], route: str, view: View, name: str) -> URLPattern:
    """For anyone with a link, as themselves. The view takes a Visit."""

    def checked(request: HttpRequest, **arguments: object) -> HttpResponse:
        person = sessions.person_of_api_call(request)
        _require_method(request, methods)
        return view(Visit(request, Course.objects.get(), arrival_time(request), person, person), **arguments)

    return path(f"api/{route}", csrf_exempt(checked), name=name)


def _require_method(request: HttpRequest, methods: Collection[str]) -> None:
    if request.method not in methods:
        raise Refusal("This address cannot be used in that way. Nothing was changed.", HTTPStatus.METHOD_NOT_ALLOWED)


def _subject(request: HttpRequest, person: Person) -> Person:
    wanted = request.GET.get(PREVIEW_PARAMETER)
    if wanted is None:
        return person
    if not person.is_staff:
        raise Refusal("Only staff can preview another's pages.", HTTPStatus.FORBIDDEN)
    if request.method not in GET:
        raise Refusal("A preview changes nothing.", HTTPStatus.FORBIDDEN)
    if not (wanted.isascii() and wanted.isdecimal() and len(wanted) < 20):
        raise not_found()
    subject = find_person(int(wanted))
    if subject.is_staff:
        raise not_found()
    return subject
