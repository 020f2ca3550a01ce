"""What one submission's files become: repairs, holds and limits."""

import codecs
import gzip
import os
import tarfile
import tracemalloc
import zipfile

import pytest
from helpers.intake_samples import CARD, OTHER, STACK, TESTS, WORK, encrypted, make_assignment, tarred, under, zipped
from helpers.support import write_tree
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.intake.collect import read_submission
from harness.intake.files.source_encoding import repair_source

MB = 2**20
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=100)


@pytest.fixture
def read(tmp_path):
    def read(files, **rules):
        assignment = make_assignment(tmp_path / "assignment", **rules)
        return read_submission(write_tree(tmp_path / "ada", files), assignment, "ada")

    return read


def stack_as(name, data=STACK):
    return {name: data, "student_tests.py": TESTS}


def nested(depth):
    files = WORK
    for level in range(depth):
        files = {f"level{level}.zip": zipped(files)}
    return files


HANDOUT = {"rubric.yaml": b"format: 1\n", "grader/stack.py": OTHER, "public_tests/test_stack.py": b"x = 1\n"}
VENV = {"pyvenv.cfg": b"home = /\n", "lib/python3/stack.py": OTHER, "bin/python": bytes(3 * MB)}
MANGLED = [
    *("Stack.py", "STACK.PY", "stack (1).py", "stack(2).py", "stack-1.py", "stack.py.txt", "stack.py.py"),
    *("stack copy.py", "stack - Copy (2).py", "Copy of stack.py", "Stack (1)-2.py", "stack.py-1.txt", "stack-1.py.txt"),
]
REPAIRS = {
    **{name: (stack_as(name), f"{name} was graded as stack.py") for name in MANGLED},
    "words run together": ({"stack.py": STACK, "StudentTests.py": TESTS}, "StudentTests.py was graded as"),
    "wrappers": (under("lab/my work", WORK), "lab/my work"),
    "a wrapper named grader": (under("grader", WORK), "grader"),
    "scattered": ({"src/stack.py": STACK, "tests/student_tests.py": TESTS}, "src"),
    "three zips deep": (nested(3), "level0.zip"),
    **{f"tar.{kind}": ({f"w.tar.{kind}": tarred(WORK, kind)}, "Unpacked") for kind in ("gz", "bz2", "xz")},
    "plain tar": ({"w.tar": tarred(under(".", WORK), "")}, "Unpacked"),
    "renumbered tar": ({"w.tar-1.gz": tarred(WORK)}, "Unpacked"),
    "a tar called zip": ({"w.zip": tarred(WORK)}, "Unpacked"),
    "bzip2 in a zip": ({"w.zip": zipped(WORK, zipfile.ZIP_BZIP2)}, "Unpacked"),
    "backslashes": ({"w.zip": zipped({"lab\\stack.py": STACK, "lab\\student_tests.py": TESTS})}, "w.zip/lab"),
    "paths that climb": ({"w.zip": zipped({"../../stack.py": STACK, "/student_tests.py": TESTS})}, "Unpacked"),
    "__MACOSX": ({"w.zip": zipped({**WORK, "__MACOSX/stack.py": OTHER, "._stack.py": OTHER})}, "__MACOSX"),
    "same twice": ({**WORK, "old/stack.py": STACK.replace(b"\n", b"\r\n")}, "Identical copies"),
    "BOM": (stack_as("stack.py", codecs.BOM_UTF8 + STACK), "BOM"),
    "UTF-16": (stack_as("stack.py", STACK.decode().encode("utf-16")), "UTF-16"),
    "UTF-16 unmarked": (stack_as("stack.py", STACK.decode().encode("utf-16-be")), "UTF-16"),
    "CRLF": (stack_as("stack.py", STACK.replace(b"\n", b"\r\n")), "CRLF"),
    "edited provided file": ({**WORK, "Card.py": b"SUITS = 5\n"}, "Card.py"),
    **{
        name: ({**WORK, name: b"x = 1\n"}, name)
        for name in (
            "conftest.py",
            "pytest.ini",
            "sitecustomize.py",
            "pyproject.toml",
            "stack.pyc",
            "stack.so",
            "a.pth",
        )
    },
    "the whole handout": ({**WORK, **HANDOUT, "card.py": CARD}, "handout"),
    "the handout, zipped": ({"h.zip": zipped(under("handout", {**WORK, **HANDOUT}))}, "handout"),
    "a virtual environment": ({**WORK, **under("env", VENV)}, "virtual environment"),
    "one at the top, zipped": ({"w.zip": zipped({**WORK, **VENV})}, "virtual environment"),
    "editors' copies": ({**WORK, ".history/stack.py": OTHER, ".git/stack.py": bytes(3 * MB)}, ".history"),
    "a scratch file": ({**WORK, "scratch.py": b"#" * MB}, "Not used: scratch.py"),
    "a link inside": ({"w.zip": zipped({**stack_as("v2/mine.py"), "stack.py": "v2/mine.py"})}, "mine.py"),
    "a hard link": (
        {"w.tgz": tarred({"a/x.py": STACK, **under("a", stack_as("stack.py", "a/x.py"))}, link=tarfile.LNKTYPE)},
        "x.py",
    ),
    "a link outside": ({"w.tgz": tarred({**WORK, "notes.txt": "../../assignment/reference/stack.py"})}, "Links"),
    "names that no disk takes": ({"w.zip": zipped({**WORK, "a:b": b"", "nul.txt": b"", "x" * 300: b""})}, "nul.txt"),
    "a folder named as a file": ({"w.zip": zipped({**WORK, "card.py/data": b"", "Stack.py/data": b""})}, "Not used"),
}


@pytest.mark.parametrize(("files", "note"), REPAIRS.values(), ids=REPAIRS)
def test_repair_gives_the_plain_files_and_says_so(read, files, note):
    submission = read(files)
    assert (submission.held, submission.files) == ("", WORK)
    assert note in "\n".join(submission.notes)


def test_a_tidy_submission_has_no_notes(read):
    submission = read({**WORK, "card.py": CARD.replace(b"\n", b"\r\n"), "__pycache__/stack.pyc": b"", ".DS_Store": b""})
    assert (submission.files, submission.notes) == (WORK, ())
    assert submission.origins["stack.py"] == "ada/stack.py"


def damaged(data, position):
    return data[:position] + bytes([data[position] ^ 0xFF]) + data[position + 1 :]


HOLDS = {
    "two names": ({**WORK, "stack (1).py": OTHER}, "stack (1).py"),
    "two folders": ({"old/stack.py": OTHER, "new/stack.py": STACK}, "new/stack.py, old/stack.py"),
    "loose and zipped": ({**WORK, "w.zip": zipped({"stack.py": OTHER})}, "w.zip/stack.py"),
    "one name twice": ({"w.zip": zipped([("stack.py", STACK), ("stack.py", OTHER)])}, "2 files named"),
    "two helpers": ({"stack.py": b"import aid\n", "aid-1.py": STACK, "aid-2.py": OTHER}, "candidate for aid.py"),
    "not an archive": ({"w.zip": b"hello"}, "w.zip cannot be read"),
    "no bytes": ({"w.zip": b""}, "w.zip cannot be read"),
    "cut zip": ({"w.zip": zipped(WORK)[:-30]}, "w.zip cannot be read"),
    "cut tar.gz": ({"w.tgz": tarred(WORK)[:90]}, "w.tgz cannot be read"),
    "tar cut between files": ({"w.tar": tarred(WORK, "")[:1024]}, "w.tar cannot be read"),
    "bad checksum": ({"w.zip": damaged(zipped(WORK, zipfile.ZIP_STORED), 45)}, "w.zip cannot be read"),
    "encrypted": ({"w.zip": encrypted({"stack.py": STACK})}, "encrypted"),
    "RAR": ({"w.rar": b"Rar!\x1a\x07\x00"}, "RAR"),
    "7z": ({"w.7z": b"7z\xbc\xaf\x27\x1c"}, "7-Zip"),
    "four zips deep": (nested(4), "more than 3 deep"),
    "large source": (stack_as("stack.py", b"#" * 104_858), "0.1 MB"),
    "large helper": ({"stack.py": b"import aid\n", "aid.py": b"#" * MB}, "aid.py is too large"),
    "large folder": ({**WORK, "film.mp4": bytes(2 * MB)}, "2 MB"),
    "large zip": ({"w.zip": zipped({**WORK, "zeros": bytes(3 * MB)})}, "2 MB"),
    "large tar": ({"w.tgz": tarred({**WORK, "zeros": bytes(3 * MB)})}, "2 MB"),
    "large in sum": ({f"{n}.zip": zipped({"zeros": bytes(MB)}) for n in range(3)}, "2 MB"),
    "many empty files": ({"w.tgz": tarred({f"f{n}": b"" for n in range(600)})}, "2 MB"),
    "link out of a tar": ({"w.tgz": tarred({"stack.py": "../assignment/reference/stack.py"})}, "is a link"),
    "link to itself": ({"w.zip": zipped({"stack.py": "stack.py"})}, "is a link"),
}


@pytest.mark.parametrize(("files", "cause"), HOLDS.values(), ids=HOLDS)
def test_hold_names_the_cause(read, files, cause):
    submission = read(files)
    assert cause in submission.held
    assert not submission.files


def test_a_source_at_the_limit_is_graded(read):
    assert read({"stack.py": b"#" * 104_857}).files == {"stack.py": b"#" * 104_857}


def understated(method):
    data = bytearray(zipped({"stack.py": bytes(30 * MB)}, method))
    size = data.rindex(b"PK\x01\x02") + 24
    data[size : size + 4] = (10).to_bytes(4, "little")
    return bytes(data)


def long_header():
    member = tarfile.TarInfo("name")
    member.type, member.size = tarfile.GNUTYPE_LONGNAME, 30 * MB
    return gzip.compress(member.tobuf() + bytes(30 * MB), 1)


@pytest.mark.parametrize("make", [lambda: understated(zipfile.ZIP_DEFLATED), long_header], ids=["zip", "tar"])
def test_an_archive_that_hides_its_size_is_not_unpacked(read, make):
    files = {"w.zip": make()}
    tracemalloc.start()
    try:
        assert read(files).held
        assert tracemalloc.get_traced_memory()[1] < 10 * MB
    finally:
        tracemalloc.stop()


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_links_and_pipes_on_disk_are_never_read_through(read, tmp_path):
    write_tree(tmp_path / "ada", WORK)
    (tmp_path / "ada/answers").symlink_to(tmp_path / "assignment/reference")
    (tmp_path / "ada/data.txt").symlink_to("../assignment/reference/stack.py")
    os.mkfifo(tmp_path / "ada/pipe")
    assert read({}).files == WORK
    (tmp_path / "ada/stack.py").unlink()
    (tmp_path / "ada/stack.py").symlink_to(tmp_path / "assignment/reference/stack.py")
    assert "stack.py is a link" in read({}).held


@pytest.mark.parametrize(
    "name",
    [
        *("random.py", "json/__init__.py", "pytest.py", "_pytest/main.py", "pluggy.py", "harness/__init__.py"),
        *("card/__init__.py", "stack/__init__.py", "yaml.py", "markupsafe/__init__.py"),
    ],
)
def test_a_shadowing_module_is_left_out_even_if_imported(read, name):
    code = f"import {name.split('/')[0].removesuffix('.py')}\n".encode()
    submission = read({"stack.py": code, name: OTHER}, libraries=("PyYAML>=6", "Jinja2"))
    assert submission.files == {"stack.py": code}
    assert name in "\n".join(submission.notes)


def test_helpers_and_data_come_along(read):
    files = {
        "stack.py": b"import os, aid as a\ntry: from tools.deep import x\nexcept (:\nopen('words.txt')\n",
        "aid.py": b"def f():\n    import second\n",
        "second.py": b"",
        "tools/__init__.py": b"",
        "tools/deep.py": b"x = 1\n",
        "words.txt": b"\xff\r\n" * 50_000,
        "images/a.gif": b"GIF\r\n",
    }
    submission = read(under("lab", {**files, "report.pdf": bytes(200_000)}))
    assert submission.files == files
    assert "Not used: lab/report.pdf." in submission.notes


def test_renumbered_helpers_and_data_get_the_names_that_the_code_uses(read):
    code = b"import aid\nopen('words.txt')\n"
    files = read({"stack-1.py": code, "aid-2.py": b"x = 1\r\n", "words-1.txt": b"a"}).files
    assert files == {"stack.py": code, "aid.py": b"x = 1\n", "words.txt": b"a"}


def test_a_module_loaded_by_a_call_comes_along(read):
    assert "aid.py" in read({"stack.py": b"aid = __import__('a' + 'id')\n", "aid.py": b""}).files


def test_imports_follow_a_renamed_file(read):
    tests = b"import os, Stack\nimport Stack as s\nfrom Stack import Stack\nimport Stacks\nStack.size\n"
    edited = b"import os, stack as Stack\nimport stack as s\nfrom stack import Stack\nimport Stacks\nStack.size\n"
    assert read({"Stack.py": STACK, "student_tests.py": tests}).files["student_tests.py"] == edited


def test_a_missing_file_is_noted_and_the_starter_does_not_stand_in(read):
    submission = read({"student_tests.py": TESTS, "my_stack.py": STACK, **HANDOUT})
    assert (submission.held, list(submission.files)) == ("", ["student_tests.py"])
    assert {"stack.py is missing from the submission.", "Not used: my_stack.py."} <= set(submission.notes)


PACKAGE = {"shapes/__init__.py": b"", "shapes/circle.py": STACK}


@pytest.mark.parametrize(
    ("files", "extra"),
    [
        (PACKAGE, {}),
        (under("shapes", PACKAGE), {}),
        ({"lab/Shapes/__init__.py": b"", "lab/Shapes/Circle (1).py": STACK}, {}),
        ({"__init__.py": b"", "circle-1.py": STACK}, {}),
        ({"shapes.zip": zipped({**PACKAGE, "shapes/conftest.py": b""})}, {}),
        ({**PACKAGE, "shapes/math.py": OTHER, "shapes/a/b.txt": b""}, {"shapes/math.py": OTHER, "shapes/a/b.txt": b""}),
    ],
)
def test_a_submitted_package(read, files, extra):
    assert read(files, submitted=["shapes"], reference=PACKAGE).files == {**PACKAGE, **extra}


def test_a_submitted_file_may_have_a_standard_modules_name(read):
    assert read({"queue.py": STACK}, submitted=["queue.py"], reference={"queue.py": STACK}).files == {"queue.py": STACK}


def value_of(source):
    names = {}
    exec(compile(source, "stack.py", "exec"), names)
    return names["word"]


@pytest.mark.parametrize(
    ("start", "word", "encoding"),
    [
        ("", "“café” €", "cp1252"),
        ("# coding: utf-8\n", "café", "cp1252"),
        ("# coding: nonsense\n", "café", "utf-8"),
        ("# coding: hex\n", "café", "utf-8"),
        ("# coding: latin-1\r\n", "♠", "utf-16"),
        ("# coding: latin-1\n", "♠", "utf-8-sig"),
        ("", "♠", "utf-32"),
        ("# coding: latin-1\n", "Ã©", "latin-1"),
        ("#!/bin/python\r# vim: fileencoding=koi8-r\r", "да", "koi8-r"),
        ("x = 1\n# coding: koi8-r\n", "да", "utf-8"),
    ],
)
def test_repaired_source_means_what_was_typed(start, word, encoding):
    repaired, _ = repair_source(f"{start}word = '{word}'\n".encode(encoding))
    assert value_of(repaired) == value_of(repaired.decode()) == word


@SEEDED
@given(
    st.text(st.characters(categories=["L"]), max_size=8),
    st.sampled_from(["utf-8", "latin-1", "cp1251", "shift_jis", "gbk", "mac-roman"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_source_that_compiled_compiles_the_same(word, encoding, end):
    source = f"# -*- coding: {encoding} -*-{end}word = '''{word}{end}'''{end}".encode(encoding, "ignore")
    assert value_of(repair_source(source)[0]) == value_of(source)


@SEEDED
@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"#coding:utf-7\n+2A", b"#coding:idna\n"]), st.binary())
def test_any_bytes_become_utf_8_with_lf(start, rest):
    assert "\r" not in repair_source(start + rest)[0].decode()


def test_a_damaged_archive_is_held_or_gives_only_true_files(read):
    for name, data in {"zip": zipped(WORK), "tar": tarred(WORK)}.items():
        for position in range(0, len(data), 3):
            submission = read({"w.zip": damaged(data, position)})
            assert submission.held or submission.files == WORK, (name, position)
