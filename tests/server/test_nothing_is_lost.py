"""Crashes, a full disk, a blocked queue, backups and the cluster."""

import contextlib
import random
import resource
import sqlite3
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from helpers.loopback_cluster import LoopbackCluster
from helpers.server_course import ServedCourse, deadline, words
from helpers.support import harness, write_tree
from helpers.tiny_course import ABSOLUTE, RIGHT
from helpers.waiting import Gate, gated, wait_until

from harness.results.store import Store

pytestmark = pytest.mark.slow

STUDENTS = ("ada", "ben", "cy", "eve")


@pytest.fixture
def course(tmp_path):
    with ServedCourse(tmp_path / "course").create() as course:
        yield course


def close_gate_on_release_tests(course):
    """The public tests are confined on the server, so only hidden ones can wait at the gate."""
    gate = Gate(course.week1)
    (course.week1.folder / "conftest.py").rename(course.week1.folder / "release_tests" / "conftest.py")
    return gate


def test_every_receipt_is_graded_and_each_token_spent_once_after_kills(course):
    course.week1.extend_rubric("tokens: {count: 50}")
    course.start()
    visitors = {student: course.sign_in(student) for student in STUDENTS}
    receipts = {student: {} for student in STUDENTS}
    chance = random.Random(16)

    def upload(student, round_number):
        with contextlib.suppress(requests.RequestException):
            code = f"{RIGHT}# {student} {round_number}\n"
            attempt = visitors[student].upload(code)
            receipts[student][attempt] = code
            visitors[student].post(f"{attempt}token/")

    def spent():
        return sum(len(course.spends(student)) for student in STUDENTS)

    # The kills come amid the uploads, just after a token is spent, and at a random moment.
    moments = [
        lambda: wait_until(lambda: any(receipts.values())),
        lambda: wait_until(spent),
        lambda: time.sleep(chance.uniform(1, 4)),
    ]
    for round_number, wait_for_moment in enumerate(moments):
        with ThreadPoolExecutor() as threads:
            uploads = [threads.submit(upload, student, round_number) for student in STUDENTS]
            wait_for_moment()
            course.kill()
        for finished in uploads:
            finished.result()
        course.start()

    for student in STUDENTS:
        upload(student, "last")
    course.sign_in("prof").wait_for("/staff/queue/", "Nobody. Hidden parts and regrades 0")
    course.wait_for_grades(ada="100", ben="100", cy="100", di="100", eve="100")
    for student, attempts in receipts.items():
        pages = [visitors[student].read(attempt) for attempt in attempts]
        assert all("1 of 1 test passed" in page and "same files before" not in page for page in pages)
        assert len(course.spends(student)) == sum("One token was spent" in page for page in pages) > 0
        assert all(visitors[student].get(f"{path}download/").text == code for path, code in attempts.items())
    assert course.spends("cy") == course.spends("di")


def test_a_token_whose_answer_was_lost_is_not_spent_again(course):
    course.start()
    cy = course.sign_in("cy")
    attempt = cy.upload(ABSOLUTE)
    cy.post(f"{attempt}token/")
    cy.wait_for(attempt, "One token was spent")
    spends = course.spends("cy")
    course.kill()
    # As if the kill had come between the two partners' ledgers.
    (course.week1.results / "tokens" / "di.json").unlink()
    with contextlib.closing(sqlite3.connect(course.folder / "server" / "database.sqlite3")) as database, database:
        database.execute("UPDATE server_request SET is_done = 0, worker = 0, reply = NULL WHERE is_token")
    course.start()
    assert "You have 2 of 3 tokens left" in cy.wait_for(attempt, "One token was spent")
    assert course.spends("cy") == course.spends("di") == spends


def test_no_export_gives_zero_to_a_student_with_a_receipt(course, tmp_path):
    course.start()
    ada = course.sign_in("ada")
    course.wait_for_grades(ada="missing")
    with Store(course.week1.results).lock():  # The keeper can do nothing meanwhile.
        ada.upload(RIGHT)
        course.kill()
    book = write_tree(tmp_path, {"book.csv": "ID,Week 1\nada,\nben,\n"}) / "book.csv"
    course.run("export", "--into", book, "--column", "Week 1", "--missing-zero", "--out", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8") == "ID,Week 1\nada,\nben,0\n"


def test_old_grades_stand_during_a_regrade(course):
    gate = close_gate_on_release_tests(course)
    gate.open()
    course.week1.extend_rubric(deadline(-1))
    course.start()
    ada, ben, prof = map(course.sign_in, ["ada", "ben", "prof"])
    ada.upload(RIGHT)
    ada.upload(gated("ada", ABSOLUTE))
    ben.upload(ABSOLUTE)
    prof.wait_for(prof.student_page("Ada Quill"), "63 / 100")
    course.wait_for_grades(ada="90", ben="63")
    gate.close()
    course.week1.edit("release_tests/test_depth.py", "double(-3) == -6", "double(3) == 6")
    prof.post("/staff/assignments/1/regrade/")
    gate.wait_for("ada")
    assert "A regrade is under way" in prof.read("/staff/assignments/1/")
    assert course.week1.grades().items() >= {"ada": "90", "ben": "63"}.items()
    gate.open()
    course.wait_for_grades(ada="90", ben="90")


def test_nobody_waits_for_hidden_parts_or_for_another_student(course):
    gate = close_gate_on_release_tests(course)
    course.start()
    ada, ben, eve, prof = map(course.sign_in, ["ada", "ben", "eve", "prof"])
    slow = ada.upload(gated("ada", RIGHT))
    test_process = gate.wait_for("ada")
    ben.wait_for(ben.upload(ABSOLUTE), "1 of 1 test passed")
    course.wait_for_grades(ada="held", ben="held", eve="missing")
    assert "waiting in the server's queue" in course.run("show", "ben")

    # The worker is replaced. Students go first, so it takes Ada's token, which blocks it again.
    [worker] = [parent for parent in test_process.parents() if parent.ppid() == course.process.pid]
    ada.post(f"{slow}token/")
    gate.wait_for("ada")
    second = ada.upload(gated("ada", ABSOLUTE))
    ada.post(f"{second}token/")
    first_of_eve = eve.upload(RIGHT)
    assert "Your check is number 1 in the queue" in ada.read(second)
    assert "Your check is number 2 in the queue" in eve.read(first_of_eve)
    worker.kill()
    eve.wait_for(first_of_eve, "1 of 1 test passed")
    assert "in the queue" in ada.read(second)
    gate.open()
    course.wait_for_grades(ada="70", ben="70", eve="100")
    prof.wait_for(prof.student_page("Ada Quill"), "100 / 100")
    assert len(wait_until(lambda: course.spends("ada")[1:])) == 1


def test_a_full_disk_gives_a_refusal_and_no_receipt(course):
    course.start()
    ada = course.sign_in("ada")
    ada.upload(ABSOLUTE)
    course.wait_for_grades(ada="70")
    limit = resource.prlimit(course.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(course.process.pid, resource.RLIMIT_FSIZE, (4096, limit[1]))
    refusal = ada.post("/assignments/1/upload/", 507, {"files": ("twice.py", RIGHT)})
    assert "disk is full" in words(refusal) and "Nothing was stored" in words(refusal)
    large = ada.post("/assignments/1/upload/", 507, {"files": ("twice.py", "#" * 2**21)})
    assert "disk is full" in large.text
    assert "Attempt 2" not in course.sign_in("ada").read("/assignments/1/")
    resource.prlimit(course.process.pid, resource.RLIMIT_FSIZE, limit)
    assert "Attempt 2" in ada.read(ada.upload(RIGHT))
    course.wait_for_grades(ada="100")


def test_a_backup_of_a_running_server_is_restored(course, tmp_path):
    gate = close_gate_on_release_tests(course)
    course.start()
    ada, ben, prof = map(course.sign_in, ["ada", "ben", "prof"])
    attempt = ada.upload(ABSOLUTE)
    ada.post(f"{attempt}token/")
    ada.wait_for(attempt, "One token was spent")
    course.wait_for_grades(ada="70")
    prof.post(f"{prof.student_page('Ada Quill')}adjust/", action="add", points="5", reason="Neat")
    ben.upload(gated("ben", RIGHT))
    gate.wait_for("ben")
    assert "another `harness serve` is running" in harness("serve", course.folder, status=2, timeout=60).stderr
    harness("backup", course.folder, "--out", tmp_path / "backup.zip")
    links = dict(course.links())
    course.stop()
    gate.open()
    course.folder.rename(tmp_path / "lost")

    zipfile.ZipFile(tmp_path / "backup.zip").extractall(tmp_path / "restored")
    with ServedCourse(tmp_path / "restored", course.port).start() as restored:
        assert restored.links() == links
        restored.wait_for_grades(ada="75", ben="100")
        assert "You have 2 of 3 tokens left" in ada.read("/assignments/1/")
        assert ada.get(f"{attempt}download/").text == ABSOLUTE
        assert "have changed" not in prof.read("/")
        assert (restored.folder / "server").stat().st_mode & 0o077 == 0


def test_grading_waits_for_the_cluster_and_checks_do_not(course, tmp_path):
    with contextlib.closing(LoopbackCluster(tmp_path / "cluster")) as cluster:
        course.start("--scheduler", cluster.address)
        ada, ben, prof = map(course.sign_in, ["ada", "ben", "prof"])
        ada.wait_for(ada.upload(RIGHT), "1 of 1 test passed")
        ben.upload(ABSOLUTE)
        prof.wait_for("/staff/queue/", "has no workers")
        course.wait_for_grades(ada="held", ben="held")
        cluster.add_worker("first")
        course.wait_for_grades(ada="100", ben="70")
        assert "has no workers" not in prof.read("/staff/queue/")
