"""Django's settings that are the same for every course. mypy and `django-admin makemigrations` need no others."""

from typing import Any

# Our own, which django_setup.py fills in.
COURSE_FOLDER: Any = None
SITE: Any = None

INSTALLED_APPS = ["harness.server"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
ROOT_URLCONF = "harness.server.web.urls"
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "harness.server.web.middleware.CourseMiddleware",  # Before anything reads a request's body.
    "django.middleware.csrf.CsrfViewMiddleware",
]
USE_I18N = False
USE_TZ = True
TIME_ZONE = None  # Django would otherwise change the process's own zone.

# Sessions and messages live in cookies, so that people can sign in and read while the disk is full.
SESSION_ENGINE = "django.contrib.sessions.backends.signed_cookies"
SESSION_COOKIE_AGE = 14 * 24 * 60 * 60
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "harness.server.web.refusals.stale_form"
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]

CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 20_000}}}
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "loggers": {
        "harness": {"handlers": ["stderr"], "level": "INFO"},
        "django": {"handlers": ["stderr"], "level": "CRITICAL"},  # It would log paths, and so sign-in links.
        "waitress.queue": {"level": "ERROR"},  # It warns of every request that waits for a thread.
    },
}
