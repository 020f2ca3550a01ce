"""Reads an exercise from Refactory's data.zip, without running any of it."""

import ast
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from benchmarks.processes import BenchmarkError
from benchmarks.real_faults.calls import Call, Check

_ADVICE = "Name your copy of data.zip from github.com/githubhuyang/refactory."
# A third folder, code/fail, is not among the 4,225 programs that the data's authors count.
_PROGRAM_FOLDERS = ("code/correct", "code/wrong")


@dataclass(frozen=True)
class Exercise:
    number: int
    reference: str
    course_checks: tuple[Check, ...]
    programs: Mapping[str, str]  # Each source by its name, with the code that the course gave everyone on top.
    given: str = ""  # That code.


def read_exercise(data_zip: Path, number: int) -> Exercise:
    folder = f"data/question_{number}/"
    try:
        return _exercise(number, _read_folder(data_zip, folder))
    except OSError as error:
        raise BenchmarkError(f"cannot read {data_zip}: {error.strerror}. {_ADVICE}") from error
    except (zipfile.BadZipFile, zlib.error) as error:
        raise BenchmarkError(f"{data_zip} is not a zip file, or is damaged. {_ADVICE}") from error
    except KeyError as error:
        raise BenchmarkError(f"{data_zip} has no {folder}{error.args[0]}. {_ADVICE}") from error
    except (SyntaxError, ValueError) as error:
        raise BenchmarkError(f"cannot understand {folder} in {data_zip}: {error}. {_ADVICE}") from error


def _read_folder(data_zip: Path, folder: str) -> dict[str, str]:
    """The sources and texts below a folder, by their paths within it."""
    files = {}
    with zipfile.ZipFile(data_zip) as archive:
        for name in sorted(archive.namelist()):
            if name.startswith(folder) and name.endswith((".py", ".txt")):
                files[name.removeprefix(folder)] = archive.read(name).decode("utf-8").replace("\r\n", "\n")
    return files


def _exercise(number: int, files: Mapping[str, str]) -> Exercise:
    reference = files["code/reference/reference.py"]
    given = files.get("code/global.py", "")
    constants = _constants(given)
    checks = []
    programs = {}
    for name, text in files.items():
        path = PurePosixPath(name)
        if name.startswith("ans/input_"):
            expected = files[name.replace("input_", "output_")]
            checks.append(Check(_parse_call(text, constants), expected.strip()))
        elif str(path.parent) in _PROGRAM_FOLDERS and path.suffix == ".py":
            programs[path.stem] = f"{given}\n{text}"
    if not checks or not programs:
        raise ValueError("it needs both tests and students' programs")
    return Exercise(number, reference.rstrip() + "\n", tuple(checks), programs, given)


def _constants(source: str) -> dict[str, ast.expr]:
    """What the given code assigns to each name. The course's tests use such names as arguments."""
    constants = {}
    for statement in ast.parse(source).body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                constants[name] = value
    return constants


def _parse_call(text: str, constants: Mapping[str, ast.expr]) -> Call:
    match ast.parse(text.strip(), mode="eval").body:
        case ast.Call(func=ast.Name(id=function), args=nodes, keywords=[]):
            literals = [constants.get(ast.unparse(node), node) for node in nodes]
            return Call(function, tuple(map(ast.literal_eval, literals)))
    raise ValueError(f"{text.strip()!r} is not a call")
