import ast
import base64
import csv
import hashlib
import importlib.metadata
import io
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest
from hatchling.metadata.core import ProjectMetadata
from helpers.support import ROOT, need_program, write_tree
from ruff import find_ruff_bin

from harness.assignment.bundled import BUNDLED, EXAMPLE_CLASS, TEMPLATE, assignment_files
from harness.assignment.model import PARTS, library_name
from harness.authoring.student_wheel import student_wheel
from harness.files import PACKAGE, read_files

SCRIPTS = "Scripts" if os.name == "nt" else "bin"
GRADE = """
import sys
from harness.assignment.find import load_assignment
from harness.assignment.model import PARTS
from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.job import Job

assignment = load_assignment(sys.argv[1])
tests = b"import card, poker_hand_evaluator as hands\\ndef test_it(): assert hands.has_pair([card.Card(1, 0)] * 5)"
with AssignmentGrader(assignment, cache=None, hidden=[]) as grader:
    print(*sorted(grader.grade(Job("ada", assignment.solution_files() | {"student_tests.py": tests}, PARTS)).details))
"""


def run(*command, cwd, status=0):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    words = list(map(str, command))
    done = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def contents(wheel):
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def grades(results):
    with (results / "grades.csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def install(folder, source):
    """Install only the harness in a new environment, which borrows its libraries from ours. Return the command."""
    run(sys.executable, "-m", "venv", "--without-pip", folder, cwd=ROOT)
    python = folder / SCRIPTS / "python"
    site = run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))", cwd=folder).strip()
    write_tree(site, {"borrowed.pth": sysconfig.get_path("purelib")})  # The .pth files in there are not read.
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    run(python, "-m", "pip", "install", *options, source, cwd=folder)
    assert {name for name in os.listdir(site) if not name.endswith((".pth", ".dist-info"))} == {"harness"}
    (folder / SCRIPTS / "ruff").symlink_to(find_ruff_bin())
    return folder / SCRIPTS / "harness"


@pytest.fixture
def project(tmp_path):
    """A copy of the working tree, as a git repository. To save time, each example class keeps one student."""
    git = need_program("git")
    names = ["harness", "examples", "hatch_build.py", "pyproject.toml", "README.md", "LICENSE", ".gitignore"]
    folder = write_tree(tmp_path / "project", read_files(ROOT, names) | assignment_files(ROOT))
    for place in BUNDLED.values():
        for student in sorted((folder / place / EXAMPLE_CLASS).iterdir())[1:]:
            shutil.rmtree(student) if student.is_dir() else student.unlink()
    run(git, "init", "-q", cwd=folder)
    run(git, "add", ".", cwd=folder)
    run(git, "-c", "user.name=Ada", "-c", "user.email=ada@example.org", "commit", "-qm", "Copy", cwd=folder)
    return folder


def declared_libraries(extra):
    """The dependencies in pyproject.toml, and those of one extra."""
    # Python 3.10 has no tomllib, so the build tool reads the file.
    table = ProjectMetadata(str(ROOT), None).config["project"]
    requirements = table["dependencies"] + table["optional-dependencies"][extra]
    return [library_name(requirement) for requirement in requirements]


def packages_of(library):
    """The top-level names that a library installs, as PyYAML does `yaml`."""
    try:
        paths = importlib.metadata.files(library)
    except importlib.metadata.PackageNotFoundError:  # It is for another system.
        return {library}
    return {path.parts[0].removesuffix(".py") for path in paths}


def allowed_packages(extra):
    allowed = {"harness", *sys.stdlib_module_names}
    for library in declared_libraries(extra):
        allowed |= packages_of(library)
    return allowed


def imported_packages(path):
    """The top-level packages that a file imports anywhere, also inside a function."""
    modules = []
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules.append(node.module)
    return {module.partition(".")[0] for module in modules}


# These are imported only once a value of that library is met. tests/bridge/test_library_values.py checks that.
LOADED_FOR_A_LIBRARYS_VALUES = {
    "array_views.py": {"numpy"},
    "numpy_generators.py": {"numpy"},
    "numpy_values.py": {"numpy"},
    "pandas_values.py": {"numpy", "pandas"},
}


def test_every_library_that_the_harness_imports_is_declared():
    for_the_core = allowed_packages("cluster")
    for_the_server = allowed_packages("server")
    undeclared = []
    for path in sorted(PACKAGE.rglob("*.py")):
        if not path.is_relative_to(TEMPLATE):
            allowed = for_the_server if path.is_relative_to(PACKAGE / "server") else for_the_core
            packages = imported_packages(path) - allowed - LOADED_FOR_A_LIBRARYS_VALUES.get(path.name, set())
            undeclared += [f"{path} imports {package}" for package in packages]
    assert undeclared == []


@pytest.mark.parametrize(
    "command",
    [
        "serve cs1",
        "demo --serve",
        "links cs1 --url http://localhost --out links.csv",
        "backup cs1 --out cs1.zip",
    ],
)
def test_without_the_server_extra_its_commands_say_what_to_install(tmp_path, command):
    without_django = "import runpy, sys; sys.modules['django'] = None; runpy.run_module('harness', run_name='__main__')"
    said = run(sys.executable, "-c", without_django, *command.split(), cwd=tmp_path, status=2)
    assert "pip install '.[server]'" in " ".join(said.split())


def test_the_students_wheel_is_valid_and_holds_no_assignment():
    name, wheel = student_wheel()
    files = contents(wheel)
    info = name.removesuffix("-py3-none-any.whl") + ".dist-info"
    assert {path.partition("/")[0] for path in files} == {"harness", info}
    assert [path for path in files if path.endswith(("rubric.yaml", ".pyc"))] == []
    assert [path for path in files if path.startswith("harness/server/")] == []
    rows = list(csv.reader(files[f"{info}/RECORD"].decode().splitlines()))
    assert {row[0] for row in rows} == set(files)
    for path, digest, size in rows[:-1]:
        assert base64.urlsafe_b64decode(digest.removeprefix("sha256=") + "=") == hashlib.sha256(files[path]).digest()
        assert int(size) == len(files[path])
    metadata = files[f"{info}/METADATA"].decode()
    assert "Requires-Dist: pytest" in metadata and "mutmut" not in metadata and "extra" not in metadata
    assert student_wheel() == (name, wheel)


def test_an_editable_install_gets_no_copy_of_the_assignments(tmp_path):
    run(sys.executable, "-c", f"import hatchling.build as b; b.build_editable({str(tmp_path)!r})", cwd=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    assert [name for name in contents(wheel.read_bytes()) if name.startswith("harness/")] == []


@pytest.mark.slow
@pytest.mark.parametrize(("route", "assignment"), [("wheel", "video-poker"), ("git", "wacky-poker")])
def test_an_installed_harness_works_anywhere(project, tmp_path, route, assignment):
    source = f"git+{project.as_uri()}"
    if route == "wheel":  # `build` makes an sdist, and the wheel from that.
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", cwd=project)
        (source,) = tmp_path.glob("dist/*.whl")
    command = install(tmp_path / "venv", source)
    moved = project.rename(tmp_path / "moved")
    work = write_tree(tmp_path / "work", {"ada/deck.py": (ROOT / "reference/deck.py").read_bytes()})
    for name, place in BUNDLED.items():
        run(command, "new", f"my-{name}", "--from", name, cwd=work)
        assert assignment_files(moved / place).items() <= assignment_files(work / f"my-{name}").items()
    assert "bundled as wacky-poker" in run(command, "grade", "ada", cwd=work)
    assert [(row["status"], row["style"]) for row in grades(work / "results")] == [("graded", "2.5")]
    assert f"bundled as {assignment}" in run(command, "demo", "--assignment", assignment, "--results", "demo", cwd=work)
    assert [float(row["total"]) > 50 for row in grades(work / "demo")] == [True]
    run(command, "handout", "--out", "handout", cwd=work)
    (theirs,) = work.glob("handout/grader/*.whl")
    assert [name for name in contents(theirs.read_bytes()) if "bundled/" in name or "template/" in name] == []


@pytest.mark.slow
def test_the_students_wheel_grades_without_the_libraries_it_leaves_out(tmp_path):
    name, wheel = student_wheel()
    command = install(tmp_path / "venv", write_tree(tmp_path, {name: wheel}) / name)
    assert "Go to the handout's folder" in run(command, "handout", "--out", "out", cwd=tmp_path, status=2)
    assert "students' copy" in run(command, "new", "week1", cwd=tmp_path, status=2)
    assert "for instructors" in run(command, "serve", "cs1", cwd=tmp_path, status=2)
    left_out = ("jinja2", "markupsafe", "mutmut", "libcst", "django", "requests")
    blockers = {f"{name}.py": "raise ImportError" for name in left_out}
    write_tree(next(tmp_path.glob("venv/**/site-packages")), blockers)
    assert "--link takes" in run(command, "submit", "--link", "nonsense", cwd=tmp_path, status=2)
    assert run(command.with_name("python"), "-c", GRADE, ROOT, cwd=tmp_path).split() == sorted(PARTS)
