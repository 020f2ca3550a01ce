import os
import subprocess
import sys

import pytest
from helpers.support import write_tree

from harness.assignment.find import load_assignment
from harness.authoring.handout import handout_files
from harness.authoring.handout_folder import write_handout
from harness.authoring.new import start_assignment

GAME = """
    WORDS = open("words.txt").read().split()

    if __name__ == "__main__":
        print("Right!" if input("Word") in WORDS else "Wrong.")
"""
COURSE = {
    "rubric.yaml": """
        format: 1
        name: Words
        files: {provided: [words.txt], submitted: [game.py]}
        parts: {public: {points: 1}, release: {points: 1}, secret: {points: 1}}
    """,
    "reference/words.txt": "cat dog",
    "reference/game.py": GAME,
    "public_tests/test_open.py": """
        import pytest
        from game import WORDS

        @pytest.mark.time_limit(2)
        def test_typing(run_script):
            run_script("game.py", typed=[WORDS[0]]).expect("right")
    """,
    "release_tests/test_middle.py": "ANIMAL = 'dog'\ndef test_nothing(): assert ANIMAL",
    "secret_tests/test_closed.py": """
        from test_middle import ANIMAL

        def test_file():
            assert ANIMAL in open("words.txt").read()
    """,
}
NO_HARNESS = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


def last_line(folder, *words, env=None):
    command = [sys.executable, "-m", "pytest", "-q", "--strict-markers", *words]
    environment = {**os.environ, **(env or {})}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120)
    return (done.stderr + done.stdout).splitlines()[-1]


def test_an_installed_harness_serves_an_assignment_with_no_settings(tmp_path):
    assert last_line(write_tree(tmp_path, COURSE), "secret_tests", "public_tests").startswith("2 passed in")


def test_a_new_assignment_needs_only_pytest(tmp_path):
    start_assignment(tmp_path, None)
    write_tree(tmp_path, COURSE)
    files = ["secret_tests/test_closed.py", "public_tests/test_open.py"]
    assert last_line(tmp_path, *files, env=NO_HARNESS).startswith("2 passed in")


def test_each_suite_may_have_a_test_file_of_the_same_name(tmp_path):
    same_names = {
        "public_tests/test_game.py": "def test_public(): assert 'public_tests' in __file__",
        "release_tests/test_game.py": "def test_release(): assert 'release_tests' in __file__",
        "secret_tests/test_game.py": "def test_secret(): assert 'secret_tests' in __file__",
    }
    assert last_line(write_tree(tmp_path, COURSE | same_names)).startswith("6 passed in")


@pytest.mark.parametrize("conftest", [{}, {"conftest.py": "import game"}])
def test_a_handout_needs_only_pytest_in_whichever_folder_it_is_run(tmp_path, conftest):
    assignment = load_assignment(write_tree(tmp_path / "course", COURSE | conftest))
    write_handout(assignment, handout_files(assignment), tmp_path / "out")
    write_tree(tmp_path / "out", {"game.py": GAME})
    assert last_line(tmp_path / "out/public_tests", env=NO_HARNESS).startswith("1 passed in")


def test_a_run_on_a_students_modules_is_not_turned_to_the_reference(tmp_path):
    write_tree(tmp_path, COURSE | {"ada/game.py": "WORDS = ['cat']\nprint('Wrong.')"})
    assert last_line(tmp_path / "ada", "../public_tests").startswith("1 failed in")


def test_other_tests_in_an_assignments_folder_are_left_alone(tmp_path):
    other = "import os\ndef test_here(): assert os.path.exists('rubric.yaml')"
    assert last_line(write_tree(tmp_path, COURSE | {"tools/test_tool.py": other}), "tools").startswith("1 passed in")


def test_an_instructors_own_fixture_of_the_same_name_wins(tmp_path):
    conftest = "import pytest\n@pytest.fixture\ndef run_script(): return 7"
    test = "def test_own(run_script): assert run_script == 7"
    write_tree(tmp_path, COURSE | {"conftest.py": conftest, "public_tests/test_open.py": test})
    assert last_line(tmp_path, "public_tests").startswith("1 passed in")
