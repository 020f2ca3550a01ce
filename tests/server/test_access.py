"""Nobody gets in: every route as every role, signing in, and the limits."""

import json
import re
import subprocess
import sys
from datetime import date, timedelta

import pytest
from helpers.server_course import ServedCourse, Visitor, words, zip_names
from helpers.tiny_course import ABSOLUTE, RIGHT

pytestmark = pytest.mark.slow

EVERYONE = {"nobody", "owner", "other", "marker", "instructor"}
SIGNED_IN = EVERYONE - {"nobody"}
OWNER_OR_STAFF = {"owner", "marker", "instructor"}
STAFF = {"marker", "instructor"}
INSTRUCTOR = {"instructor"}
# By each route's name. Those that are not here may be used by instructors alone.
ALLOWED = {
    **dict.fromkeys(["sign_in", "link", "link_without_slash", "sign_out"], EVERYONE),
    **dict.fromkeys(["oidc_start", "oidc_return"], set()),  # This course has no provider.
    **dict.fromkeys(["home", "assignment", "handout", "upload", "api_assignments", "api_upload"], SIGNED_IN),
    **dict.fromkeys(["attempt", "download"], OWNER_OR_STAFF),
    **dict.fromkeys(["token", "api_attempt"], {"owner"}),
    **dict.fromkeys(["queue", "overview", "class_report", "report", "student", "preview_feedback"], STAFF),
    **dict.fromkeys(["marking", "next_to_mark", "mark", "save_mark", "add_reusable", "change_reusable"], STAFF),
    **dict.fromkeys(["appeals", "answer_appeal"], STAFF),
    "appeal": set(),  # It is not published.
    "late_days": {"owner", "other"},
    "feedback": set(),  # It is not published.
}
LIST_ROUTES = """
import django, json
django.setup()
from harness.server.web.urls import urlpatterns
print(json.dumps({route.name: str(route.pattern) for route in urlpatterns}))
"""


@pytest.fixture
def course(tmp_path):
    with ServedCourse(tmp_path / "course").create(hours_to_deadline=24) as course:
        yield course


def all_routes(monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "harness.server.base_settings")
    return json.loads(subprocess.run([sys.executable, "-c", LIST_ROUTES], capture_output=True, check=True).stdout)


def is_let_in(course, visitor, link, name, path):
    """Whether either method gets past the checks of role and owner. An empty form may still be refused, with 400."""
    if name.startswith("api_"):
        header = {"Authorization": f"Bearer {link.split('/')[-2]}"}
        responses = [visitor.session.request(method, course.url + path, headers=header) for method in ("GET", "POST")]
    else:
        responses = [visitor.get(path, None, allow_redirects=False), visitor.post(path, None, follow=False)]
    statuses = {response.status_code for response in responses}
    assert statuses <= {200, 302, 303, 400, 403, 404, 405}, (name, statuses)
    assert all(response.headers["Location"] == "/sign-in/" for response in responses if response.status_code == 302)
    return bool(statuses & {200, 303, 400})


def test_every_route_checks_role_and_owner(course, monkeypatch):
    course.start()
    people = {"owner": "ada", "other": "ben", "marker": "ta1", "instructor": "prof"}
    visitors = {role: course.sign_in(person) for role, person in people.items()}
    visitors["nobody"] = Visitor(course.url)
    visitors["nobody"].get(course.link("eve"))  # For a CSRF cookie, so that it is the role that is refused.
    links = {role: course.link(person) for role, person in people.items()} | {"nobody": "/wrong/"}
    receipt = visitors["owner"].upload(RIGHT).split("/")[-2]
    course.wait_for_grades(ada="100")
    page = visitors["instructor"].student_page("Ada Quill")
    visitors["instructor"].post(f"{page}adjust/", action="add", points="1", reason="Neat")
    visitors["instructor"].post(
        "/staff/assignments/1/publish/", view="public", appeals_until=date.today() + timedelta(days=2)
    )
    visitors["owner"].post("/assignments/1/appeal/", part="public", reason="Please")
    visitors["instructor"].post("/staff/assignments/1/unpublish/")
    visitors["instructor"].post(f"{page}extend/", days="1", reason="Ill")
    key = visitors["marker"].find("/staff/assignments/1/marking/", "Ada Quill").split("/")[-2]
    values = {
        "key": key,
        "appeal_id": "1",
        "assignment_id": "1",
        "extension_id": "1",
        "number": "1",
        "person_id": page.split("/")[-2],
    }
    values |= {"receipt": receipt, "folder": "ada", "view": "all", "secret": course.link("eve").split("/")[-2]}

    routes = all_routes(monkeypatch)
    assert ALLOWED.keys() <= routes.keys()
    changes_who_is_in = ["revoke", "reissue", "link", "link_without_slash", "sign_out"]
    found = {}
    for name in [*sorted(routes.keys() - changes_who_is_in), *changes_who_is_in]:
        path = "/" + re.sub(r"<\w+:(\w+)>", lambda part: values[part[1]], routes[name])
        found[name] = {role for role, one in visitors.items() if is_let_in(course, one, links[role], name, path)}
    assert found == {name: ALLOWED.get(name, INSTRUCTOR) for name in routes}


def test_signing_in_previews_and_limits(course):
    course.edit("course.yaml", "late_days: 3", "upload_mb: 1")
    course.start()
    link = course.link("ada")

    scanner = Visitor(course.url)
    assert "Sign in as Ada Quill" in scanner.read(link)
    assert scanner.get("/").url.endswith("/sign-in/")
    assert scanner.session.post(link).status_code == 403  # With no CSRF token, as from another site.

    ada = course.sign_in("ada")
    marker = course.sign_in("ta1")
    prof = course.sign_in("prof")
    attempt = ada.upload(ABSOLUTE)
    assert ada.session.get(f"{course.url}/api{attempt}").status_code == 403  # A cookie is no key to the API.
    ada_id = prof.student_page("Ada Quill").split("/")[-2]
    preview = marker.get(f"/assignments/1/?as={ada_id}")
    assert "Attempt 1" in words(preview)
    assert link in ada.read("/assignments/1/") and link.split("/")[-2] not in preview.text
    marker.post(f"{attempt}token/?as={ada_id}", 403)
    marker.get(f"/?as={prof.find('/staff/people/', 'prof').split('/')[-2]}", 404)
    course.sign_in("ben").get(f"{attempt}?as={ada_id}", 403)
    ada.get("/", 400, headers={"Host": "elsewhere.example"})

    for megabytes in (1.01, 2):
        too_large = ada.post("/assignments/1/upload/", 413, {"files": ("twice.py", b"#" * int(megabytes * 2**20))})
        assert "may be up to 1 MB" in words(too_large)
    assert "Choose the files" in words(ada.post("/assignments/1/upload/", 400))
    twins = [("files", ("twice.py", RIGHT)), ("files", ("twice.py", ABSOLUTE))]
    assert "Two of the files are named twice.py" in words(ada.post("/assignments/1/upload/", 400, twins))
    many = [("files", (f"{number}.py", "")) for number in range(101)]
    assert "upload a zip" in words(ada.post("/assignments/1/upload/", 400, many))
    hostile = ada.post("/assignments/1/upload/", files=[twins[0], ("files", ("../../<script>.py", "1"))])
    assert "<script>.py" not in hostile.text
    assert zip_names(ada.get(f"{hostile.url}download/").content) == ["twice.py", "<script>.py"]
    answers = [ada.post("/assignments/1/upload/", None, [twins[0]]) for _ in range(20)]
    refusal = next(answer for answer in answers if answer.status_code != 200)
    assert (refusal.status_code, "Wait a minute" in words(refusal)) == (429, True)

    assert {scanner.get(f"/link/{number}/", None).status_code for number in range(45)} == {403, 429}
    course.sign_in("eve").get("/assignments/1/")  # From the same address.

    prof.post(f"/staff/people/{ada_id}/revoke/")
    assert ada.get("/").url.endswith("/sign-in/")
    assert ada.get(link, None).status_code in (403, 429)
    assert course.links()["ada"] == ""
    prof.post(f"/staff/people/{ada_id}/reissue/")
    assert course.links()["ada"] not in ("", link)
    assert "Attempt 1" in course.sign_in("ada").read("/assignments/1/")
    assert "prof Revoked the link of ada." in prof.read("/staff/history/")


SNOOP = """
def double(number):
    found = []
    for path in {paths!r}:
        try:
            open(path, "rb").close()
            found.append("read")
        except PermissionError:
            found.append("refused")
    return " ".join(found)
"""


def test_student_code_cannot_read_the_course(course):
    course.start()
    ada = course.sign_in("ada")
    course.sign_in("ben").upload(RIGHT)
    course.wait_for_grades(ben="100")
    names = ["server/database.sqlite3", "server/database.sqlite3-wal", "server/key.json", "course.yaml", "roster.csv"]
    names += ["results/week1/students/ben/files/twice.py", "week1/release_tests/test_depth.py"]
    paths = [str(course.folder / name) for name in names]
    attempt = ada.upload(SNOOP.format(paths=paths))
    refusals = " ".join(["refused"] * len(paths))
    assert refusals in ada.wait_for(attempt, "FAILED")
    course.wait_for_grades(ada="0")
    assert course.week1.result("ada")["parts"]["release"]["details"]["tests"][0]["failure"]["actual"] == repr(refusals)


def test_without_isolation_no_proxy_is_served(course):
    course.start(env={"HARNESS_ISOLATION": "macos"})
    assert "Not isolated" in course.log
    visitor = Visitor(course.url)
    visitor.get("/sign-in/")
    assert "serves no proxy" in words(visitor.get("/sign-in/", 403, headers={"X-Forwarded-For": "192.0.2.1"}))
