"""Turns templates and files into responses, with the reports' look and policy."""

import functools
from collections.abc import Sequence
from datetime import datetime
from http import HTTPStatus
from pathlib import Path

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.urls import reverse
from django.utils.http import content_disposition_header

from harness.reports.pages.rendering import TEMPLATES, Renderer
from harness.server import clocks
from harness.server.models import CourseAssignment, Person
from harness.server.web.visit import Visit

_RENDERER = Renderer(
    folders=(Path(__file__).with_name("templates"), TEMPLATES),
    styles=("page.css", "site.css", "marking.css"),
    requests="form-action 'self'; connect-src 'self'",
)


def _url(route: str, *arguments: object) -> str:
    return reverse(route, args=arguments)


def plain_page(
    request: HttpRequest,
    template: str,
    course_name: str,
    me: Person | None = None,
    scripts: Sequence[str] = (),
    status: HTTPStatus = HTTPStatus.OK,
    **values: object,
) -> HttpResponse:
    """A page that needs nobody to be signed in."""
    values = {"visit": None, "poll_seconds": 0, **values}
    content = _RENDERER.render(
        template,
        scripts,
        assignment=course_name,  # The reports end each title with this.
        me=me,
        messages=[str(message) for message in messages.get_messages(request)],
        csrf_token=functools.partial(get_token, request),
        url=_url,
        **values,
    )
    return HttpResponse(content, status=status)


def page(visit: Visit, template: str, scripts: Sequence[str] = (), **values: object) -> HttpResponse:
    def when(time: datetime, assignment: CourseAssignment | None = None) -> str:
        return clocks.shown_time(time, visit.course, assignment)

    values |= {"visit": visit, "link": visit.link, "when": when}
    return plain_page(visit.request, template, visit.course.name, visit.person, scripts, HTTPStatus.OK, **values)


def done(visit: Visit, message: str, route: str, *arguments: object) -> HttpResponse:
    """After a form, go to a page that says what was done. Reloading that page does nothing twice."""
    if message:
        messages.info(visit.request, message)
    return HttpResponseRedirect(_url(route, *arguments), status=HTTPStatus.SEE_OTHER)


def download(name: str, content: bytes, content_type: str = "application/octet-stream") -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})
