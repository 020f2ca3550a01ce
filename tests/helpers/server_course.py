"""A tiny course on a real `harness serve`, on loopback, and people who use it as a browser would."""

import contextlib
import csv
import io
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import zipfile
from datetime import datetime, timedelta, timezone

import psutil
import requests
from bs4 import BeautifulSoup

from helpers.support import RELEASED, harness, write_tree
from helpers.tiny_course import ASSIGNMENT, TinyCourse
from helpers.waiting import is_alive, wait_until

ROSTER = """
    ID,Name,Email,Group
    ada,Ada Quill,ada@example.edu,
    ben,Ben Marsh,ben@example.edu,
    cy,Cy Okoro,cy@example.edu,Red
    di,Di Varga,di@example.edu,red
    eve,Eve Lund,eve@example.edu,
    """
COURSE = """
    format: 1
    name: Intro to Programming
    roster: roster.csv
    staff: [{id: prof, role: instructor, email: prof@example.edu}, {id: ta1, role: marker}]
    assignments: [week1]
    timezone: UTC
    late_days: 3
    """


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def deadline(hours_from_now):
    due = datetime.now(timezone.utc) + timedelta(hours=hours_from_now)
    return f"deadline: {{due: '{due:%Y-%m-%d %H:%M:%S}', timezone: UTC, percent_per_day: 10, max_days: 3}}"


def words(response):
    """A page's text, with single spaces."""
    page = BeautifulSoup(response.text, "html.parser")
    for unseen in page(["style", "script"]):
        unseen.decompose()
    return " ".join(page.get_text().split())


class ServedCourse:
    """Its assignment is TinyCourse's: RIGHT earns 100, ABSOLUTE 70 and TYPO 0."""

    def __init__(self, folder, port=None):
        self.folder = folder
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = None
        self.week1 = TinyCourse(folder / "week1")
        self.week1.results = folder / "results" / "week1"
        self._links = {}

    def create(self, hours_to_deadline=None):
        write_tree(self.folder, {"course.yaml": COURSE, "roster.csv": ROSTER})
        write_tree(self.week1.folder, ASSIGNMENT)
        if hours_to_deadline is not None:
            self.week1.extend_rubric(deadline(hours_to_deadline))
        return self

    def create_with_all_parts(self, hours_to_deadline):
        """With an assignment that needs no `verify`, since it has its bug set."""
        write_tree(self.folder, {"course.yaml": COURSE, "roster.csv": ROSTER})
        shutil.copytree(RELEASED / "assignment", self.week1.folder)
        self.move_deadline(hours_to_deadline)
        return self

    def edit(self, name, old, new):
        TinyCourse(self.folder).edit(name, old, new)

    def move_deadline(self, hours_from_now):
        rubric = (self.week1.folder / "rubric.yaml").read_text("utf-8")
        self.week1.edit("rubric.yaml", re.search("deadline:.*(\n  .*)*", rubric)[0], deadline(hours_from_now))

    @property
    def log(self):
        return self.folder.with_suffix(".log").read_text("utf-8")

    def start(self, *options, env=None):
        command = [sys.executable, "-m", "harness", "serve", self.folder, "--port", self.port, "--jobs", 1, *options]
        with self.folder.with_suffix(".log").open("wb") as log:
            self.process = subprocess.Popen(
                list(map(str, command)),
                env={**os.environ, **(env or {})},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        wait_until(lambda: "Serving at" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        return self

    def family(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def kill(self):
        """As `kill -9` on the server alone. All that it started must end by itself."""
        family = self.family()
        self.process.kill()
        self.process.wait()
        wait_until(lambda: not any(map(is_alive, family)))

    def stop(self):
        self.process.terminate()
        assert self.process.wait(60) == 0, self.log
        assert "Traceback" not in self.log, self.log

    def __enter__(self):
        return self

    def __exit__(self, error, *_):
        if self.process is None or self.process.poll() is not None:
            return
        if error:
            print(self.log)
            self.kill()
        else:
            self.stop()

    def links(self, *options):
        out = self.folder.with_suffix(".csv")
        harness("links", self.folder, "--url", self.url, "--out", out, *options)
        with out.open(encoding="utf-8", newline="") as stream:
            self._links = {row["id"]: row["link"] for row in csv.DictReader(stream)}
        return self._links

    def link(self, person):
        return self._links.get(person) or self.links()[person]

    def sign_in(self, person):
        return Visitor(self.url).sign_in(self.link(person))

    def run(self, *command, status=0):
        """Another command, on the results of week1."""
        return self.week1.run(*command, "--results", self.week1.results, status=status)

    def wait_for_grades(self, **expected):
        """None expects that a student is not in the results."""

        def found():
            with contextlib.suppress(FileNotFoundError):
                grades = self.week1.grades()
                return {student: grades.get(student) for student in expected}

        with contextlib.suppress(AssertionError):
            wait_until(lambda: found() == expected, seconds=90)
        assert found() == expected, found()

    def spends(self, student):
        ledger = self.week1.results / "tokens" / f"{student}.json"
        return json.loads(ledger.read_bytes())["spends"] if ledger.exists() else []


class Visitor:
    """One person's browser."""

    def __init__(self, url, verify=True):
        self.url = url
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.verify = verify

    def sign_in(self, link):
        self.get(link)
        self.post(link)
        return self

    def _address(self, path):
        return path if "://" in path else self.url + path

    def get(self, path, status=200, **options):
        response = self.session.get(self._address(path), timeout=60, **options)
        assert status in (None, response.status_code), f"{path}: {response.status_code}: {words(response)}"
        return response

    def post(self, path, status=200, files=None, follow=True, **fields):
        fields["csrfmiddlewaretoken"] = self.session.cookies.get("csrftoken")
        origin = {"Origin": re.match(r"\w+://[^/]+", self.url)[0]}
        response = self.session.post(
            self._address(path), fields, files=files, headers=origin, timeout=60, allow_redirects=follow
        )
        assert status in (None, response.status_code), f"{path}: {response.status_code}: {words(response)}"
        return response

    def read(self, path):
        return words(self.get(path))

    def wait_for(self, path, text):
        with contextlib.suppress(AssertionError):
            wait_until(lambda: text in self.read(path), seconds=90)
        assert text in (page := self.read(path))
        return page

    def upload(self, code, name="twice.py", assignment=1):
        """The path of the attempt's page."""
        response = self.post(f"/assignments/{assignment}/upload/", files={"files": (name, code)})
        assert "is stored" in words(response)
        return response.url.removeprefix(self.url)

    def find(self, path, text):
        """The address of the link with this text."""
        page = BeautifulSoup(self.get(path).text, "html.parser")
        return next(link["href"] for link in page("a") if link.get_text().strip() == text)

    def action(self, path, button):
        """The address of the last form with this button."""
        page = BeautifulSoup(self.get(path).text, "html.parser")
        return [one.find_parent("form")["action"] for one in page("button") if one.get_text() == button][-1]

    def student_page(self, name):
        """For staff: the path of a student's page in the first assignment."""
        return self.find("/staff/assignments/1/", name)


def zip_names(content):
    return zipfile.ZipFile(io.BytesIO(content)).namelist()
