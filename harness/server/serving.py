"""The use case of `harness serve`: run a course's pages and its background processes until it is stopped."""

import contextlib
import signal
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

from django.core import checks
from django.db import DatabaseError

from harness.errors import GraderFault, InputError
from harness.grading.executors.machine import core_count
from harness.reports.terminal.printer import Terminal
from harness.results.file_lock import StillLocked, file_lock
from harness.sandbox import isolation
from harness.server.address import PublicUrl, is_loopback, listen, require_isolation_for_others
from harness.server.background.duties import divide_duties
from harness.server.background.supervisor import background_processes
from harness.server.course_file import SECRET_SETTING, read_course_file
from harness.server.course_folder import CourseFolder
from harness.server.django_setup import Site, open_course
from harness.server.http_server import make_server
from harness.server.members import read_members

_LOCK_SECONDS = 2  # A server that was just killed may need a moment to let go.
_FIRST_READING_SECONDS = 60


@dataclass(frozen=True)
class ServeOptions:
    """The options of `harness serve`."""

    host: str = "127.0.0.1"
    port: int = 8000
    url: str | None = None
    jobs: int | None = None
    scheduler: str | None = None


def _site(folder: CourseFolder, options: ServeOptions, port: int) -> Site:
    course = read_course_file(folder)
    read_members(course)  # For its errors.
    if course.oidc and not course.oidc.secret:
        raise InputError(f"{folder.course_file}: 'oidc' needs a client_secret, there or in {SECRET_SETTING}.")
    url = _given_url(options) or PublicUrl.of_listener(options.host, port)
    return Site(url, course.upload_mb, course.oidc)


def _given_url(options: ServeOptions) -> PublicUrl | None:
    return None if options.url is None else PublicUrl.parse(options.url)


def check_deployment(folder: CourseFolder, options: ServeOptions) -> bool:
    """Print what Django's deployment check finds, and say whether that is nothing."""
    require_isolation_for_others(options.host, _given_url(options))
    open_course(folder, _site(folder, options, options.port))
    findings = [f"{found.id}: {found.msg}" for found in checks.run_checks(include_deployment_checks=True)]
    terminal = Terminal()
    terminal.section("Django's deployment check found", findings)
    if findings:
        terminal.say("Put a proxy with TLS in front, and give its https address as --url.")
    else:
        terminal.say("Django's deployment check found no issues.")
    return not findings


def serve(folder: CourseFolder, options: ServeOptions, when_ready: Callable[[Site], None] | None = None) -> None:
    """Returns after Ctrl-C or SIGTERM. `when_ready` takes the place of the hint on how to sign in."""
    require_isolation_for_others(options.host, _given_url(options))
    if options.scheduler:
        from harness.grading.executors.dask_client import require_usable  # Slow to import.

        require_usable(options.scheduler)
    read_course_file(folder)  # A mistake there comes before any about the port.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        _be_the_only_server(folder, stack)
        listener = stack.enter_context(listen(options.host, options.port))
        site = _site(folder, options, listener.getsockname()[1])
        open_course(folder, site)
        _resume()
        workers = divide_duties(options.jobs or core_count(), options.scheduler)
        stack.enter_context(background_processes(folder, workers))
        server = make_server(listener, site, is_behind_proxy=options.url is not None and is_loopback(options.host))
        _announce(site)
        (when_ready or _say_how_to_sign_in)(site)
        sys.stdout.flush()
        server.run()
    Terminal().say("Stopped. All that has a receipt is stored.")


def _be_the_only_server(folder: CourseFolder, stack: contextlib.ExitStack) -> None:
    folder.make_private_folder()
    try:
        stack.enter_context(file_lock(folder.private / ".serve.lock", seconds=_LOCK_SECONDS))
    except StillLocked:
        raise InputError(f"another `harness serve` is running on {folder.root}. Stop it first.") from None


def _resume() -> None:
    from harness.server import task_queue
    from harness.server.course_sync import sync_course
    from harness.server.models import CourseAssignment

    try:
        sync_course()
        task_queue.restart()
        CourseAssignment.objects.filter(edition=None).update(edition_problem="", tried_fingerprint="")
    except DatabaseError as error:
        raise GraderFault(f"the database cannot be written ({error}). Check that the disk has room.") from None


def _announce(site: Site) -> None:
    """Wait until each new assignment has been read, so that the first visitor finds it."""
    from harness.server.models import Course, CourseAssignment
    from harness.server.notices import course_notices, describe_people

    terminal = Terminal()
    unread = CourseAssignment.objects.filter(is_listed=True, edition=None, edition_problem="")
    if unread.exists():
        terminal.say("Reading the assignments, and trying each one's reference solution ...")
    give_up_at = time.monotonic() + _FIRST_READING_SECONDS
    while unread.exists() and time.monotonic() < give_up_at:
        time.sleep(0.1)
    course = Course.objects.get()
    terminal.say(f"{course.name}: {describe_people()}.")
    terminal.section("Needs attention", course_notices(course), "bold yellow")
    terminal.section("Not isolated, so for trying out only", isolation.unprotected(), "bold yellow")
    if not (site.url.is_encrypted or is_loopback(site.url.host)):
        terminal.say("Without https, anyone on the network can read links and sign in with them.", "bold yellow")
    terminal.say(f"Serving at {site.url}/ (Ctrl-C stops it)", "bold")


def _say_how_to_sign_in(site: Site) -> None:
    Terminal().say(f"For everyone's link to sign in, run: harness links COURSE --url {site.url} --out links.csv")
