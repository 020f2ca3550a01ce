import importlib
import io
import random
import runpy
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
import world

HERE = Path(__file__).parent
GREET = HERE.parent / "reference" / "greet.py"


def test_printed_output(capsys):
    world.announce("Ada")
    assert capsys.readouterr() == ("Hello, Ada\n", "")


def test_input_from_standard_input(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("1\n2\n"))
    assert world.ask_sum() == 3
    assert capsys.readouterr().out == "First: Second: "


def test_input_from_a_replaced_function(monkeypatch):
    answers = iter(["1", "2"])
    monkeypatch.setattr("builtins.input", lambda prompt="": next(answers))
    assert world.ask_sum() == 3


def test_input_from_a_mock():
    with mock.patch("builtins.input", side_effect=["1", "2"]) as typed:
        assert world.ask_sum() == 3
    typed.assert_called_with("Second: ")


def test_input_runs_out(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("1\n"))
    with pytest.raises(EOFError):
        world.ask_sum()


def test_reading_all_of_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("a\nb\n"))
    assert world.count_lines() == 2


def test_script_by_module_name(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("Ada\n"))
    monkeypatch.setattr(sys, "argv", ["greet.py", "--also", "Bo"])
    runpy.run_module("greet", run_name="__main__")
    assert capsys.readouterr().out == "Name? Hi Ada Bo\n"


def test_script_by_path(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("Ada\n"))
    assert runpy.run_path(str(GREET), run_name="__main__")["name"] == "Ada"
    assert capsys.readouterr().out == "Name? Hi Ada\n"


def test_script_by_import(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("Ada\nBo\n"))
    importlib.reload(importlib.import_module("greet"))
    assert capsys.readouterr().out == "Name? Hi Ada\nName? Hi Bo\n"


def test_script_as_a_program():
    done = subprocess.run([sys.executable, GREET, "--also", "Bo"], input="Ada\n", capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "Name? Hi Ada Bo\n", "")


def test_writing_a_file(tmp_path):
    world.save(tmp_path / "out.txt", ["a", "b"])
    assert (tmp_path / "out.txt").read_text() == "a b"


def test_reading_and_overwriting_a_file(tmp_path):
    path = tmp_path / "in.txt"
    path.write_text("1 2")
    assert world.total(str(path)) == 3
    world.save(path, ["5"])
    assert path.read_text() == "5"


def test_relative_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    world.save("here.txt", ["a"])
    assert Path("here.txt").read_text() == "a"


def test_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="No such file") as caught:
        world.total(tmp_path / "absent.txt")
    assert caught.value.errno == 2 and world.total(HERE / "numbers.txt") == 7


def test_data_file_of_the_suite():
    assert world.total(HERE / "numbers.txt") == 7


def test_provided_data_file():
    assert world.first_word() == "apple"


def test_seed():
    random.seed(7)
    rolled, following = world.roll(30), random.random()
    random.seed(7)
    assert rolled == [random.randint(1, 6) for _ in range(30)]
    assert following == random.random()


def test_exit_status():
    with pytest.raises(SystemExit) as caught:
        world.leave()
    assert caught.value.code == 2
