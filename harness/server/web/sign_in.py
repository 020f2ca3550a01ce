"""The pages for signing in with a personal link, and for signing out."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse

from harness.server.django_setup import current_site
from harness.server.models import Course
from harness.server.web import sessions
from harness.server.web.pages import plain_page


def how_to_sign_in(request: HttpRequest) -> HttpResponse:
    has_provider = current_site().provider is not None
    return plain_page(request, "sign_in.html", Course.objects.get().name, owner=None, has_provider=has_provider)


def personal_link(request: HttpRequest, secret: str) -> HttpResponse:
    """Mail scanners open links, so opening one only shows a button."""
    owner = sessions.person_with_link(request, secret)
    if request.method != "POST":
        return plain_page(request, "sign_in.html", Course.objects.get().name, owner=owner)
    sessions.sign_in(request, owner)
    return HttpResponseRedirect(reverse("home"), status=HTTPStatus.SEE_OTHER)


def sign_out(request: HttpRequest) -> HttpResponse:
    request.session.flush()
    return HttpResponseRedirect(reverse("sign_in"), status=HTTPStatus.SEE_OTHER)
