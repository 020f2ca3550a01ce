"""`--scheduler`, against a real scheduler and real workers."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys

import psutil
import pytest
from helpers.loopback_cluster import LoopbackCluster, descendants
from helpers.made_once import verified_template
from helpers.support import ROOT, harness, write_tree
from helpers.tiny_course import ABSOLUTE, RIGHT, TYPO, TinyCourse
from helpers.waiting import Gate, gated, wait_until

from harness.assignment.find import load_assignment
from harness.assignment.model import Assignment
from harness.errors import GraderFault, InputError
from harness.files import PACKAGE
from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.executors import dask_client as cluster_module
from harness.grading.executors.dask_client import connect
from harness.grading.executors.dask_payload import why_unfit
from harness.grading.job import Job
from harness.grading.versions import versions_for

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's isolation or signals")
# A Dask preload: the worker dies whenever it starts the job with this key.
DIES_ON_POISON = """
    import os
    from distributed import WorkerPlugin

    class Fragile(WorkerPlugin):
        def transition(self, key, start, finish, **_):
            if finish == "executing" and "poison" in key:
                os._exit(1)

    async def dask_setup(worker):
        await worker.plugin_add(Fragile(), name="fragile")
    """


@pytest.fixture
def cluster(tmp_path):
    with contextlib.closing(LoopbackCluster(tmp_path / "cluster")) as started:
        yield started


@pytest.fixture
def course(tmp_path):
    return TinyCourse(tmp_path / "course").start(ada=RIGHT, ben=ABSOLUTE)


@pytest.fixture
def gate(course):
    return Gate(course)


def wait_until_worker_is_at(gate, worker):
    while worker.pid not in [process.pid for process in gate.wait_for().parents()]:
        pass


def gated_class(course, size):
    """Adds students whose tests wait at the gate, and returns the right grades of the whole class."""
    course.submit("class", **{f"s{n}": gated(f"s{n}", (RIGHT, ABSOLUTE)[n % 2]) for n in range(size)})
    return {"ada": 100, "ben": 70} | {f"s{n}": (100, 70)[n % 2] for n in range(size)}


def totals(course):
    return {student: float(total) for student, total in course.grades().items()}


@contextlib.contextmanager
def grading(course, cluster):
    command = [sys.executable, "-m", "harness", "grade", "class", "--scheduler", cluster.address]
    with subprocess.Popen(
        command,
        cwd=course.folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as run:
        try:
            yield run
        finally:
            run.kill()


def ending(run):
    output = run.communicate(timeout=180)[0]
    assert "Traceback" not in output, output
    return run.returncode, output


def jobs_of(**sources):
    return [Job(key, {"twice.py": source.encode()}, ("public", "release")) for key, source in sources.items()]


@pytest.mark.parametrize(
    "address",
    ["8786", "127.0.0.1", "tcp://", ":8786", "127.0.0.1:port", "127.0.0.1:99999", "127.0.0.1:0", "tcp://[::1"]
    + ["http://127.0.0.1:8787", "tcp://127.0.0.1:8786/status", "tcp:/127.0.0.1:8786", "dask worker 127.0.0.1:8786"],
)
def test_a_malformed_address_is_refused(address):
    with pytest.raises(InputError, match="tcp://HOST:PORT"), connect(address):
        pass


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"grading-harness\[cluster\]"), connect("127.0.0.1:1"):
        pass


@pytest.mark.parametrize("folder", [".", "examples/video_poker"])
def test_workers_get_all_that_grading_reads_and_no_more(tmp_path, folder):
    assignment = load_assignment(ROOT / folder)
    files = assignment.with_snapshot().snapshot
    folders = {"reference", "public_tests", "release_tests", "secret_tests"}
    assert {name.partition("/")[0] for name in files} == folders | {"bug_set.json"}
    assert AssignmentGrader(Assignment(tmp_path, assignment.rubric, files)).keys == AssignmentGrader(assignment).keys


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"harness": "0.0.1 (code 0)"}, "not 0.0.1"),
        ({"Python": "3.2"}, "it has Python 3."),
        ({"pytest": "1.0"}, "it has pytest"),
        ({"abacus-for-tests": "2.0"}, "it lacks abacus-for-tests 2.0"),
    ],
)
def test_a_machine_that_differs_objects(course, change, complaint):
    assert complaint in why_unfit(versions_for(load_assignment(course.folder).rubric) | change, False)


@linux_only
def test_a_machine_without_a_display_objects_only_if_one_is_needed(course, monkeypatch):
    versions = versions_for(load_assignment(course.folder).rubric)
    monkeypatch.setenv("PATH", str(course.folder))
    assert why_unfit(versions, False) == ""
    assert "open a window" in why_unfit(versions, True)


@pytest.mark.slow
@pytest.mark.parametrize("listens", [False, True], ids=["refusing", "silent"])
def test_an_unreachable_scheduler_is_a_clear_error(course, listens):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listens:
            ours.listen()
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert f"no Dask scheduler answers at {address}" in course.run(
            "grade", "class", "--scheduler", address, status=2
        )


@pytest.mark.slow
def test_tls_without_certificates_is_a_clear_error(course, cluster):
    address = cluster.address.replace("tcp://", "tls://")
    assert "no Dask scheduler answers" in course.run("grade", "class", "--scheduler", address, status=2)


@pytest.mark.slow
@pytest.mark.parametrize(("machine", "complaint"), [("worker", "the worker tcp://"), ("scheduler", "the scheduler at")])
def test_a_machine_without_the_harness_is_named(course, tmp_path, machine, complaint):
    lacking = {machine: {"PYTHONPATH": str(write_tree(tmp_path / "site", {"harness/__init__.py": ""}))}}
    with contextlib.closing(LoopbackCluster(tmp_path / "cluster", **lacking.get("scheduler", {}))) as cluster:
        cluster.add_worker("one", **lacking.get("worker", {}))
        cluster.wait_for_workers()
        with AssignmentGrader(load_assignment(course.folder)) as grader, pytest.raises(GraderFault) as refusal:
            list(grader.grade_all(jobs_of(ada=RIGHT), scheduler=cluster.address))
    assert str(refusal.value).startswith(complaint)
    assert "cannot load this harness" in str(refusal.value)


@pytest.mark.slow
def test_no_workers_or_an_unfit_one_is_a_clear_error(course, cluster, tmp_path):
    assert "has no workers" in course.run("grade", "class", "--scheduler", cluster.address, status=2)
    cluster.add_worker("bare")
    cluster.wait_for_workers()
    course.extend_rubric("libraries: [abacus]")
    write_tree(tmp_path / "site", {"abacus-2.0.dist-info/METADATA": "Name: abacus\nVersion: 2.0\n"})
    words = ("grade", "class", "--scheduler", cluster.address)
    done = harness(*words, cwd=course.folder, env={"PYTHONPATH": str(tmp_path / "site")}, status=3)
    assert "the worker tcp://127.0.0.1:" in done.stderr
    assert "cannot grade: it lacks abacus 2.0" in done.stderr
    assert not list(course.results.glob("students/*/result.json"))


@pytest.mark.slow
def test_all_five_parts_equal_a_local_run_and_nothing_is_left(cluster, tmp_path, tmp_path_factory):
    cluster.add_worker("one", threads=2)
    cluster.add_worker("two", HARNESS_ISOLATION="macos")
    folder = verified_template(tmp_path_factory, tmp_path / "bank")
    for number in range(4):
        copy = shutil.copytree(folder / "examples/submissions/ada", folder / f"examples/submissions/copy{number}")
        write_tree(copy, {"piggy_bank.py": (copy / "piggy_bank.py").read_bytes() + b"# %d\n" % number})
    harness("grade", "examples/submissions", "--results", "local", "--jobs", 1, cwd=folder)
    cluster.wait_for_workers()
    done = harness("grade", "examples/submissions", "--results", "remote", "--scheduler", cluster.address, cwd=folder)
    local, remote = (
        {path.parent.name: path.read_bytes() for path in (folder / name).glob("students/*/result.json")}
        for name in ("local", "remote")
    )
    assert len(local) == 6
    assert remote == local
    assert "Worker two: Student code is not isolated" in done.stdout
    assert cluster.leftovers() == []


@pytest.mark.slow
@linux_only
def test_a_killed_worker_changes_no_grade_and_its_copy_of_the_tests_is_hidden(course, cluster, gate):
    for name in ("one", "two"):
        cluster.add_worker(name)
    # This one is right only if it can see the worker's copy of a suite.
    seen = f"import glob\nSEEN = glob.glob({str(cluster.scratch / '*/*/*_tests/*.py')!r})\n"
    course.submit("class", cyd=f"{seen}def double(number):\n    return number * 2 if SEEN else None\n", dee=TYPO)
    expected = gated_class(course, 8) | {"cyd": 0, "dee": 0}
    cluster.wait_for_workers()
    with grading(course, cluster) as run:
        wait_until_worker_is_at(gate, cluster.workers["one"])
        assert any(cluster.scratch.glob("*/*/public_tests/*.py"))  # So cyd's pattern looks in the right place.
        orphans = descendants(cluster.workers["one"])
        cluster.workers["one"].kill()
        gate.open()
        status, output = ending(run)
    assert status == 0, output
    assert totals(course) == expected
    wait_until(lambda: not cluster.leftovers())
    wait_until(lambda: not any(map(is_alive, orphans)))


def is_alive(process):
    with contextlib.suppress(psutil.Error):
        return process.is_running() and process.status() != "zombie"
    return False


@pytest.mark.slow
@linux_only
def test_a_run_that_is_cut_short_leaves_nothing_and_can_be_finished(course, cluster, gate):
    cluster.add_worker("one")
    expected = gated_class(course, 5)
    cluster.wait_for_workers()
    for stop, status in ((signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)):
        with grading(course, cluster) as run:
            wait_until_worker_is_at(gate, cluster.workers["one"])
            os.kill(run.pid, stop)
            assert ending(run)[0] == status
        wait_until(lambda: not cluster.leftovers())
    with grading(course, cluster) as run:
        wait_until_worker_is_at(gate, cluster.workers["one"])
        cluster.scheduler.kill()
        status, output = ending(run)
    assert (status, f"the scheduler at {cluster.address} was lost" in output) == (3, True), output
    wait_until(lambda: not cluster.leftovers())
    gate.open()
    course.run("grade", "class")
    assert totals(course) == expected


@pytest.mark.slow
def test_a_job_that_keeps_killing_workers_is_held_alone(course, tmp_path):
    impatient = {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
    with contextlib.closing(LoopbackCluster(tmp_path / "cluster", **impatient)) as cluster:
        write_tree(cluster.folder, {"fragile.py": DIES_ON_POISON})
        cluster.add_worker("one", "--nanny", "--preload", "fragile.py")
        cluster.wait_for_workers()
        jobs = jobs_of(ada=RIGHT, poison=RIGHT, ben=ABSOLUTE)
        with AssignmentGrader(load_assignment(course.folder)) as grader:
            outcomes = sorted(grader.grade_all(jobs, scheduler=cluster.address), key=lambda outcome: outcome.key)
            assert [outcome.details for outcome in outcomes[:2]] == [grader.grade(job).details for job in jobs[::2]]
    assert [(outcome.key, outcome.fault) for outcome in outcomes] == [("ada", False), ("ben", False), ("poison", True)]
    assert "not of the submission: every worker that tried to grade it died" in outcomes[2].held


@pytest.mark.slow
def test_a_run_ends_when_its_last_worker_stays_away(course, cluster, monkeypatch):
    monkeypatch.setattr(cluster_module, "_RESTART_SECONDS", 1)
    write_tree(cluster.folder, {"fragile.py": DIES_ON_POISON})
    cluster.add_worker("one", "--no-nanny", "--preload", "fragile.py")
    cluster.wait_for_workers()
    with (
        AssignmentGrader(load_assignment(course.folder)) as grader,
        pytest.raises(GraderFault, match="no workers left"),
    ):
        list(grader.grade_all(jobs_of(poison=RIGHT), scheduler=cluster.address))


@pytest.mark.slow
@linux_only
def test_a_worker_that_is_told_to_stop_changes_no_grade(course, cluster, gate):
    for name in ("one", "two"):
        cluster.add_worker(name)
    expected = gated_class(course, 6)
    cluster.wait_for_workers()
    with grading(course, cluster) as run:
        wait_until_worker_is_at(gate, cluster.workers["one"])
        cluster.workers["one"].terminate()
        gate.open()
        status, output = ending(run)
    assert status == 0, output
    assert totals(course) == expected


@pytest.mark.slow
@linux_only
def test_a_late_worker_with_another_harness_grades_nobody(course, cluster, gate, tmp_path):
    other = shutil.copytree(PACKAGE, tmp_path / "other" / "harness", ignore=shutil.ignore_patterns("bundled"))
    write_tree(other, {"new_feature.py": "READY = True\n"})
    cluster.add_worker("one")
    expected = gated_class(course, 6)
    cluster.wait_for_workers()
    with grading(course, cluster) as run:
        gate.wait_for()
        cluster.workers["one"].kill()
        cluster.add_worker("late", PYTHONPATH=str(other.parent))
        status, output = ending(run)
    assert (status, "the worker late cannot grade: it has harness" in output) == (3, True), output
    stored = {path.parent.name for path in course.results.glob("students/*/result.json")}
    assert stored <= {"ada", "ben"} < expected.keys()


@pytest.mark.slow
@linux_only
def test_a_scheduler_that_goes_silent_does_not_hang_the_run(course, cluster, monkeypatch):
    cluster.add_worker("one")
    cluster.wait_for_workers()
    with AssignmentGrader(load_assignment(course.folder)) as grader:
        outcomes = grader.grade_all(jobs_of(**{f"s{n}": RIGHT for n in range(8)}), scheduler=cluster.address)
        next(outcomes)
        monkeypatch.setattr(cluster_module, "_ANSWER_SECONDS", 1)
        cluster.scheduler.send_signal(signal.SIGSTOP)
        with pytest.raises(GraderFault, match="was lost"):
            list(outcomes)
