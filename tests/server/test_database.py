"""The database's format."""

import contextlib
import os
import sqlite3
import subprocess
import sys

from helpers.server_course import ServedCourse
from helpers.support import harness


def test_the_migrations_match_the_models():
    command = [sys.executable, "-m", "django", "makemigrations", "--check", "--dry-run", "--skip-checks"]
    settings = {"DJANGO_SETTINGS_MODULE": "harness.server.base_settings"}
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "No changes detected\n"), done.stderr


def test_a_newer_or_a_damaged_database_is_refused(tmp_path):
    course = ServedCourse(tmp_path / "course").create()
    course.links()
    path = course.folder / "server" / "database.sqlite3"
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        database.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('server', '9999', '2030-01-01')")
    command = ("serve", course.folder, "--port", 0)
    assert "was written by a newer harness" in harness(*command, status=2, timeout=60).stderr
    path.write_bytes(b"not a database" * 100)
    assert "restore a backup" in harness(*command, status=3, timeout=60).stderr
