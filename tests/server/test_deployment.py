"""The set-up of docs/deploying.md, with a real nginx and an OpenID Connect provider that is not ours, on loopback."""

import contextlib
import re
import shlex
import socket
import subprocess
import sys

import pytest
import requests
from helpers.server_course import ServedCourse, Visitor, free_port, words
from helpers.support import ROOT, harness, need_program, write_tree
from helpers.tiny_course import ABSOLUTE, RIGHT
from helpers.waiting import wait_until

pytestmark = pytest.mark.slow

NGINX = """
daemon off;
master_process off;
pid {folder}/nginx.pid;
error_log {folder}/error.log;
events {{}}
http {{
    access_log {folder}/access.log;
    client_body_temp_path {folder}/body;
    proxy_temp_path {folder}/proxy;
    fastcgi_temp_path {folder}/fastcgi;
    uwsgi_temp_path {folder}/uwsgi;
    scgi_temp_path {folder}/scgi;
    {site}
}}
"""


@pytest.fixture
def course(tmp_path):
    with ServedCourse(tmp_path / "course").create() as course:
        yield course


def documented(language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / "docs" / "deploying.md").read_text("utf-8"), re.DOTALL)[1]


@contextlib.contextmanager
def listening(command, port):
    def answers():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(list(map(str, command))) as process:
        try:
            wait_until(answers)
            yield
        finally:
            process.kill()


@contextlib.contextmanager
def nginx(folder, course, path):
    """Yields the public address, the plain one, and the certificate."""
    folder.mkdir()
    certificate = folder / "fullchain.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    files = ["-keyout", folder / "privkey.pem", "-out", certificate]
    subprocess.run([need_program("openssl"), *request.split(), *files], check=True, capture_output=True)
    secure, plain = free_port(), free_port()
    site = documented("nginx")
    for old, new in {
        "listen 80": f"listen 127.0.0.1:{plain}",
        "listen 443": f"listen 127.0.0.1:{secure}",
        "https://cs1.example.edu": f"https://127.0.0.1:{secure}",
        "/etc/ssl/cs1": str(folder),
        "127.0.0.1:8000": f"127.0.0.1:{course.port}",
        "location /": f"location {path}/",
    }.items():
        assert old in site
        site = site.replace(old, new)
    write_tree(folder, {"nginx.conf": NGINX.format(folder=folder, site=site)})
    with listening([need_program("nginx"), "-e", folder / "error.log", "-c", folder / "nginx.conf"], secure):
        yield f"https://127.0.0.1:{secure}{path}", f"http://127.0.0.1:{plain}{path}", str(certificate)


@pytest.mark.parametrize("path", ["", "/cs1"])
def test_behind_nginx_with_tls(course, tmp_path, path):
    with nginx(tmp_path / "nginx", course, path) as (url, plain_url, certificate):
        course.url = url
        course.start("--url", url)
        link = course.link("ada")
        ada = Visitor(url, verify=certificate).sign_in(link)
        assert all(cookie.secure for cookie in ada.session.cookies)
        home = ada.get(f"{plain_url}/")
        assert (home.url, "Ada Quill" in words(home)) == (f"{url}/", True)
        assert "max-age=31536000" in home.headers["Strict-Transport-Security"]
        assert ada.find("/", "Doubling") == f"{path}/assignments/1/"
        ada.wait_for(ada.upload(ABSOLUTE + "#" * 2**19), "1 of 1 test passed")
        too_large = ada.post("/assignments/1/upload/", 413, {"files": ("twice.py", "#" * 11 * 2**20)})
        assert "may be up to 10 MB" in words(too_large)

        work = write_tree(tmp_path / "work", {"twice.py": RIGHT})
        command = ("submit", work, "--link", link, "--assignment", course.week1.folder)
        assert "CERTIFICATE_VERIFY_FAILED" in harness(*command, status=2).stderr
        assert f"{url}/attempts/" in harness(*command, env={"SSL_CERT_FILE": certificate}).stdout
        course.wait_for_grades(ada="100")
    access_log = (tmp_path / "nginx" / "access.log").read_text("utf-8")
    assert "/upload/" in access_log and link.split("/")[-2] not in access_log + course.log


def test_djangos_deployment_check_is_clean_for_the_documented_service(course):
    command = re.search("ExecStart=.*/harness (.*)", documented("ini"))[1]
    arguments = [course.folder if word == "/srv/cs1" else word for word in shlex.split(command)]
    assert "found no issues" in harness(*arguments, "--check").stdout
    assert "security.W016" in harness("serve", course.folder, "--check", status=1).stdout


def test_signing_in_through_a_provider(course):
    port = free_port()
    issuer = f"http://127.0.0.1:{port}"
    course.edit("course.yaml", "late_days: 3", f"oidc: {{issuer: '{issuer}', client_id: cs1}}")
    assert "needs a client_secret" in harness("serve", course.folder, "--port", 0, status=2, timeout=60).stderr
    course.start(env={"HARNESS_OIDC_SECRET": "secret"})

    def provider_page(visitor):
        return visitor.get(visitor.find("/sign-in/", "Sign in through your university"))

    def sign_in(**claims):
        requests.put(f"{issuer}/users/someone", json=claims, timeout=60).raise_for_status()
        visitor = Visitor(course.url)
        return visitor.session.post(provider_page(visitor).url, {"sub": "someone"})

    assert "did not work" in words(Visitor(course.url).get("/oidc/start/", 403))  # The provider is down.
    with listening([sys.executable, "-m", "oidc_provider_mock", "--port", port, "--require-nonce", "true"], port):
        assert "Ada Quill Sign out Assignments" in words(sign_in(email="Ada@Example.edu"))
        assert "History" in words(sign_in(email="prof@example.edu", email_verified=True))
        refusals = {
            "is not on this course's roster": sign_in(email="nobody@example.edu"),
            "knows you as prof, which is not on": sign_in(email="prof"),
            "has not verified": sign_in(email="ada@example.edu", email_verified=False),
            "did not tell us your 'email'": sign_in(name="Ada Quill"),
        }
        for reason, response in refusals.items():
            assert (response.status_code, reason in words(response)) == (403, True)

        requests.put(f"{issuer}/users/ada", json={"email": "ada@example.edu"}, timeout=60)
        ada = Visitor(course.url)
        start = provider_page(ada).url
        assert "code_challenge=" in start
        way_back = ada.session.post(start, {"sub": "ada"}, allow_redirects=False).headers["Location"]
        stranger = Visitor(course.url)
        stranger.get(way_back, 403)  # It was not this browser that began.
        assert stranger.get("/").url.endswith("/sign-in/")
        assert "Ada Quill" in ada.read(way_back)
        declined = stranger.session.post(provider_page(stranger).url, {"action": "deny"})
        assert declined.status_code == 403
