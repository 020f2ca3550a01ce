"""Readies Django for one course. Only after that can the models be imported."""

from dataclasses import dataclass
from typing import Any

import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader

from harness.errors import GraderFault, InputError
from harness.fingerprint import fingerprint
from harness.intake.files.archives import MB
from harness.results.file_lock import file_lock
from harness.server import base_settings
from harness.server.address import PublicUrl
from harness.server.course_file import Provider
from harness.server.course_folder import CourseFolder

_ROOM_FOR_FORM_FIELDS = 64 * 1024
_YEAR_SECONDS = 365 * 24 * 60 * 60


@dataclass(frozen=True)
class Site:
    """What the pages need to know that is fixed when the server starts."""

    url: PublicUrl
    upload_mb: int
    provider: Provider | None

    @property
    def upload_bytes(self) -> int:
        return self.upload_mb * MB

    @property
    def request_bytes(self) -> int:
        return self.upload_bytes + _ROOM_FOR_FORM_FIELDS


def course_folder() -> CourseFolder:
    folder: CourseFolder = settings.COURSE_FOLDER
    return folder


def current_site() -> Site:
    site: Site = settings.SITE
    return site


def open_course(folder: CourseFolder, site: Site | None = None) -> None:
    """Ready Django, and make or upgrade the database. Without a `site`, no page can be served."""
    folder.make_private_folder()
    configure(folder, site)
    try:
        with file_lock(folder.private / ".migrate.lock"):
            _refuse_newer_database(folder)
            call_command("migrate", verbosity=0, skip_checks=True)
    except DatabaseError as error:
        advice = "Check that the disk has room. If the file is damaged, restore a backup."
        raise GraderFault(f"{folder.database} cannot be used ({error}). {advice}") from None


def configure(folder: CourseFolder, site: Site | None = None) -> None:
    """Ready Django for a course whose database is up to date."""
    values = {name: value for name, value in vars(base_settings).items() if name.isupper()}
    values |= {"COURSE_FOLDER": folder, "DATABASES": {"default": _database(folder)}}
    if site:
        values |= _site_settings(site, folder.secret_key())
    settings.configure(**values)
    django.setup()


def _database(folder: CourseFolder) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder.database,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # With FULL, a commit is on the disk before it returns. A receipt rests on that.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }


def _site_settings(site: Site, key: str) -> dict[str, Any]:
    url = site.url
    return {
        "SITE": site,
        "SECRET_KEY": key,
        "ALLOWED_HOSTS": [url.host_header, "localhost", "127.0.0.1", "[::1]"],
        "CSRF_TRUSTED_ORIGINS": [url.origin],
        # Cookies ignore ports, so two courses on one host need two names.
        "SESSION_COOKIE_NAME": f"harness-{fingerprint(key)[:8]}",
        "SESSION_COOKIE_PATH": f"{url.path}/",
        "SESSION_COOKIE_SECURE": url.is_encrypted,
        "CSRF_COOKIE_SECURE": url.is_encrypted,
        "SECURE_SSL_REDIRECT": url.is_encrypted,
        "SECURE_HSTS_SECONDS": _YEAR_SECONDS if url.is_encrypted else 0,
        "SECURE_HSTS_INCLUDE_SUBDOMAINS": True,
        "SECURE_HSTS_PRELOAD": True,
        "DATA_UPLOAD_MAX_MEMORY_SIZE": site.request_bytes,
        "FILE_UPLOAD_MAX_MEMORY_SIZE": site.request_bytes,
    }


def _refuse_newer_database(folder: CourseFolder) -> None:
    loader = MigrationLoader(connection)
    if loader.applied_migrations.keys() - loader.disk_migrations.keys():
        raise InputError(f"{folder.database} was written by a newer harness. Upgrade grading-harness.")
