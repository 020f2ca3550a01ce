"""A second `harness verify` repeats the first one's result, unless something has changed."""

import io
import json
import shutil
import subprocess
import tarfile
import zipfile

import pytest
from hatchling.builders.sdist import SdistBuilder
from helpers.engine import make_assignment
from helpers.support import ROOT, harness, need_program, write_tree

from harness.assignment.bundled import assignment_files
from harness.assignment.find import load_assignment
from harness.authoring.last_verify import CACHE_FOLDER
from harness.authoring.verify_cache import cached_checks, verify_and_cache
from harness.authoring.verify_report import REPORT_FILE
from harness.files import read_files
from harness.gradescope.bundle import autograder_zip
from harness.grading.assignment_grader import SHORTCUTS_SETTING

UNCHANGED = "unchanged since the last run. --fresh"
CACHE_FILE = f"{CACHE_FOLDER}/verify.json"
WORK = "def double(number):\n    return number * 2\n"
TESTS = "from work import double\ndef test_it(): assert [double(0), double(2), double(3)] == [0, 4, 6]\n"
FILES = {"reference/work.py": WORK, "public_tests/test_a.py": TESTS}


def suite_only(folder, changes=None):
    return make_assignment(folder, FILES | (changes or {}), ["work.py"])


def no_progress(done, total):
    pass


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """A verified assignment, a copy of it, a file elsewhere that its suite reads, and the output."""
    table = tmp_path_factory.mktemp("elsewhere") / "table.txt"
    table.write_text("4")
    reads = f"def test_table(): assert double(2) == int(open({str(table)!r}).read())\n"
    model = "import work\ndef test_model(): assert work.double(7) == 14\n"
    files = FILES | {"public_tests/test_a.py": TESTS + reads, "reference/student_tests.py": model}
    parts = "public: {points: 5}, student_tests: {points: 5}"
    folder = make_assignment(tmp_path_factory.mktemp("verified"), files, ["work.py"], parts=parts).root
    output = harness("verify", cwd=folder).stdout
    backup = shutil.copytree(folder, tmp_path_factory.mktemp("backup") / "copy")
    return folder, backup, table, output


@pytest.fixture
def verified(first_run):
    """That assignment, as the first run left it."""
    folder, backup, table, _ = first_run
    shutil.rmtree(folder)
    shutil.copytree(backup, folder)
    table.write_text("4")
    assert is_cached(folder)
    return folder


def is_cached(folder):
    return cached_checks(load_assignment(folder)) is not None


@pytest.mark.slow
def test_a_second_run_repeats_the_first_and_fresh_runs_again(first_run, verified):
    first = first_run[-1]
    assert UNCHANGED not in first
    second = harness("verify", cwd=verified).stdout
    assert second.startswith(first) and UNCHANGED in second
    fresh = harness("verify", "--fresh", cwd=verified).stdout
    assert UNCHANGED not in fresh and "Kept bug_set.json" in fresh


@pytest.mark.parametrize(
    "name",
    [
        "reference/work.py",
        "reference/student_tests.py",
        "reference/bugs.py",
        "reference/inputs.py",
        "public_tests/test_a.py",
        "public_tests/data.txt",
        "starter/work.py",
        "conftest.py",
        "bug_set.json",
    ],
)
def test_a_changed_file_is_noticed(verified, name):
    assert not is_cached(write_tree(verified, {name: "# Changed.\n"}))


def test_a_changed_rubric_is_noticed(verified):
    rubric = (verified / "rubric.yaml").read_text()
    assert not is_cached(write_tree(verified, {"rubric.yaml": rubric + "limits: {memory_mb: 300}\n"}))


def test_a_deleted_bug_set_is_noticed(verified):
    (verified / "bug_set.json").unlink()
    assert not is_cached(verified)


def test_a_changed_file_outside_the_assignment_is_noticed(first_run, verified):
    table = first_run[2]
    table.write_text("5")
    assert not is_cached(verified)


def test_another_setting_of_the_engine_is_noticed(verified, monkeypatch):
    monkeypatch.setenv(SHORTCUTS_SETTING, "0")
    assert not is_cached(verified)


def test_a_new_library_is_noticed(verified, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(write_tree(tmp_path, {"novel-1.0.dist-info/METADATA": "Name: novel\nVersion: 1.0\n"}))
    assert not is_cached(verified)


def test_other_files_in_the_folder_change_nothing(verified):
    assert is_cached(write_tree(verified, {"notes.txt": "To do", "results/grades.csv": "", REPORT_FILE: "Old"}))


@pytest.mark.parametrize("content", [b"", b"{", b"[]", b'{"key": "\xff"}', b'{"format": 1}'])
def test_a_damaged_cache_is_not_used(verified, content):
    assert not is_cached(write_tree(verified, {CACHE_FILE: content}))


def test_a_cache_of_another_format_is_not_used(verified):
    stored = json.loads((verified / CACHE_FILE).read_text())
    assert not is_cached(write_tree(verified, {CACHE_FILE: json.dumps(stored | {"format": 2})}))


@pytest.mark.slow
def test_a_cache_that_cannot_be_written_is_no_error(tmp_path):
    folder = suite_only(tmp_path, {CACHE_FOLDER: "A file is in the way."}).root
    assert "ready to release" in harness("verify", cwd=folder).stdout
    assert not is_cached(folder)


@pytest.mark.slow
def test_a_failure_is_repeated_with_its_exit_status(tmp_path):
    folder = suite_only(tmp_path, {"public_tests/test_free.py": "def test_free(): pass"}).root
    first = harness("verify", cwd=folder, status=1).stdout
    assert "test_free passes with them" in first
    second = harness("verify", cwd=folder, status=1).stdout
    assert second.startswith(first) and UNCHANGED in second


@pytest.mark.slow
def test_a_suite_that_fails_for_a_cause_outside_the_assignment_is_run_again(tmp_path):
    table = tmp_path / "table.txt"
    reads = f"def test_table(): assert double(2) == int(open({str(table)!r}).read())\n"
    folder = suite_only(tmp_path / "week1", {"public_tests/test_a.py": TESTS + reads}).root
    harness("verify", cwd=folder, status=1)
    table.write_text("4")
    assert UNCHANGED not in harness("verify", cwd=folder).stdout


def test_an_interrupted_run_leaves_no_cache(verified):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(verify_and_cache(load_assignment(verified), interrupt))
    assert not is_cached(verified)


@pytest.mark.slow
def test_a_run_during_which_a_file_was_edited_is_not_cached(tmp_path):
    for _ in verify_and_cache(suite_only(tmp_path), no_progress):
        write_tree(tmp_path, {"reference/work.py": WORK + "# Edited.\n"})
    assert not (tmp_path / CACHE_FILE).exists()


def test_git_ignores_the_cache(verified):
    git = need_program("git")
    subprocess.run([git, "init", "-q"], cwd=verified, check=True)
    status = subprocess.run([git, "status", "--short"], cwd=verified, check=True, capture_output=True, text=True)
    assert "rubric.yaml" in status.stdout and CACHE_FOLDER not in status.stdout


def private_names(names):
    return [str(name) for name in names if CACHE_FOLDER in str(name) or REPORT_FILE in str(name)]


def test_the_cache_and_the_report_are_never_passed_on(verified, tmp_path):
    write_tree(verified, {REPORT_FILE: "Secrets"})
    harness("handout", "--out", tmp_path / "handout", cwd=verified)
    harness("new", tmp_path / "copy", "--from", verified)
    autograder = zipfile.ZipFile(io.BytesIO(autograder_zip(load_assignment(verified), 10)))
    written = [path.relative_to(tmp_path) for path in tmp_path.rglob("*")]
    assert len(private_names(path.name for path in verified.iterdir())) == 2
    assert private_names([*written, *autograder.namelist(), *assignment_files(verified)]) == []


def test_the_projects_source_archive_leaves_them_out(tmp_path):
    project = read_files(ROOT, ["pyproject.toml", "README.md", "LICENSE", ".gitignore", "harness/__init__.py"])
    for place in (".", "examples/video_poker"):
        project |= {f"{place}/{REPORT_FILE}": b"Secrets", f"{place}/{CACHE_FILE}": b"Secrets"}
    builder = SdistBuilder(str(write_tree(tmp_path / "project", project)))
    with tarfile.open(next(builder.build(directory=str(tmp_path)))) as archive:
        names = archive.getnames()
    assert any(name.endswith("README.md") for name in names)
    assert private_names(names) == []
