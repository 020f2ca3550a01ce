"""The benchmark on real faults reads a zip, and finds each program's wrong calls. The programs here are invented."""

import random
import sys
import zipfile

import pytest

from benchmarks.real_faults.__main__ import main
from benchmarks.real_faults.calls import Call, pytest_source
from benchmarks.real_faults.dataset import Exercise, read_exercise
from benchmarks.real_faults.ground_truth import find_ground_truth
from benchmarks.real_faults.sample import INPUTS

RIGHT = "def total(items):\n    return sum(items)\n"
FILES = {
    "code/reference/reference.py": RIGHT,
    "code/global.py": "PRIMES = (2, 3)",
    "code/correct/ada.py": RIGHT,
    "code/wrong/ben.py": "def total(items):\r\n    return 0\r\n",
    "code/fail/cy.py": "def total(",
    "ans/input_001.txt": "total([1,2])\n",
    "ans/output_001.txt": "3\n",
    "ans/input_002.txt": "total(PRIMES)\n",
    "ans/output_002.txt": "5\n",
}


def write_zip(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(f"data/question_1/{name}", text)
    return path


def test_programs_get_the_given_code_and_tests_get_its_values(tmp_path):
    exercise = read_exercise(write_zip(tmp_path / "data.zip", FILES), 1)
    assert exercise.reference == RIGHT
    assert exercise.programs == {
        "ada": "PRIMES = (2, 3)\n" + RIGHT,
        "ben": "PRIMES = (2, 3)\ndef total(items):\n    return 0\n",
    }
    assert pytest_source(exercise.course_checks) == (
        "import answer\n\n\n"
        "def test_001():\n    assert answer.total([1, 2]) == 3\n\n\n"
        "def test_002():\n    assert answer.total((2, 3)) == 5\n"
    )


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (None, "cannot read"),
        ("plain text", "is not a zip file"),
        ({"notes.txt": ""}, "has no data/question_1/code/reference/reference.py"),
        (FILES | {"ans/input_003.txt": "total([])"}, "has no data/question_1/ans/output_003.txt"),
        (FILES | {"ans/input_001.txt": "1 + 2"}, "'1 + 2' is not a call"),
    ],
)
def test_a_missing_or_wrong_zip_is_explained(tmp_path, capsys, contents, message):
    path = tmp_path / "data.zip"
    if isinstance(contents, str):
        path.write_text(contents, encoding="utf-8")
    elif contents:
        write_zip(path, contents)
    assert main([str(path), "--exercises", "1"]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="the programs' limits need Linux")
def test_a_wrong_answer_an_exception_and_a_timeout_are_wrong_on_those_calls_only(tmp_path):
    programs = {
        "right": "print('noise')\n" + RIGHT,
        "empties_its_argument": "def total(items):\n    return sum(items.pop() for _ in list(items))\n",
        "wrong": "def total(items):\n    return sum(set(items))\n",
        "raises": "def total(items):\n    return items[0] + sum(items[1:])\n",
        "slow": "def total(items):\n    for _ in range(0 if items else 10**8):\n        pass\n    return sum(items)\n",
        "unreadable": "def total(",
    }
    calls = [Call("total", (items,)) for items in ([1, 2], [], [2, 2])]
    truth = find_ground_truth(Exercise(1, RIGHT, (), programs), calls, tmp_path)
    assert [check.expected for check in truth.pool] == ["3", "0", "4"]
    assert truth.wrong_calls == {
        "right": set(),
        "empties_its_argument": set(),
        "wrong": {2},
        "raises": {1},
        "slow": {1},
        "unreadable": {0, 1, 2},
    }


@pytest.mark.parametrize("number", INPUTS)
def test_inputs_py_has_a_valid_strategy_for_each_function_in_the_pool(number):
    strategies = {}
    exec(INPUTS[number].strategies, strategies)
    chance = random.Random(0)
    functions = {INPUTS[number].draw_call(chance).function for _ in range(50)}
    assert functions <= strategies.keys()
    for function in functions:
        strategies[function].validate()
