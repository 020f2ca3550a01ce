"""`harness demo --serve`: a course with one assignment and its example class, in a temporary folder."""

import functools
import tempfile
from datetime import datetime, timedelta, timezone
from pathlib import Path

import yaml

from harness.assignment.bundled import assignment_files
from harness.assignment.find import example_class
from harness.assignment.model import RUBRIC_FILE, Assignment
from harness.assignment.rubric.yaml_values import read_yaml
from harness.files import read_files, write_files, zipped
from harness.reports.gradebooks.grades_csv import csv_file
from harness.reports.terminal.printer import Terminal
from harness.server.course_file import FORMAT
from harness.server.course_folder import COURSE_FILE, CourseFolder
from harness.server.django_setup import Site
from harness.server.serving import ServeOptions, serve

_FOLDER = "demo"
_STUDENT = "demo-student"
_INSTRUCTOR = "demo-instructor"
_DEADLINE = "\ndeadline: {{due: '{day:%Y-%m-%d} 23:59', timezone: UTC, percent_per_day: 10, max_days: 3}}\n"


def serve_demo(assignment: Assignment, options: ServeOptions) -> None:
    examples = sorted(path for path in example_class(assignment).iterdir() if path.is_dir())
    with tempfile.TemporaryDirectory(prefix="harness-demo-", ignore_cleanup_errors=True) as scratch:
        root = Path(scratch).resolve()
        write_files(root, _course_files(assignment, examples))
        serve(CourseFolder(root), options, functools.partial(_begin, examples))


def _course_files(assignment: Assignment, examples: list[Path]) -> dict[str, bytes]:
    files = assignment_files(assignment.root)
    if "deadline" not in read_yaml(assignment.root / RUBRIC_FILE).mapping():
        files[RUBRIC_FILE] += _DEADLINE.format(day=datetime.now(timezone.utc) + timedelta(days=7)).encode()
    course = {
        "format": FORMAT,
        "name": "Demo Course",
        "roster": "roster.csv",
        "staff": [{"id": _INSTRUCTOR, "role": "instructor", "name": "Demo Instructor"}],
        "assignments": [_FOLDER],
        "late_days": 3,
    }
    rows = [(_STUDENT, "Demo Student"), *((path.name, path.name.replace("_", " ").title()) for path in examples)]
    return {
        COURSE_FILE: yaml.safe_dump(course).encode(),
        "roster.csv": csv_file([("ID", "Name"), *rows]),
        **{f"{_FOLDER}/{name}": data for name, data in files.items()},
    }


def _begin(examples: list[Path], site: Site) -> None:
    """Upload the example class's work, and print the two links."""
    from harness.server import links
    from harness.server.attempts import store_attempt
    from harness.server.models import Course, CourseAssignment
    from harness.server.student_work import StudentWork

    for assignment in CourseAssignment.objects.exclude(edition=None):
        for example in examples:
            now = datetime.now(timezone.utc)
            work = StudentWork(links.find_person(example.name), assignment, Course.objects.get(), now)
            store_attempt(work, [("submission.zip", zipped(read_files(example)))])
    terminal = Terminal()
    terminal.say()
    terminal.verbatim(links.link_of(links.find_person(_STUDENT), site.url), label="As a student:      ")
    terminal.verbatim(links.link_of(links.find_person(_INSTRUCTOR), site.url), label="As the instructor: ")
    terminal.say()
    terminal.say("The example class is being graded. All of the demo is removed when you stop it.")
    if examples:
        terminal.say(f"For work to upload, take the files in {examples[0]}.")
