import ast
import subprocess
import sys
import textwrap

import pytest
from helpers.support import write_tree

from harness.assignment.find import load_assignment
from harness.assignment.starter import starter_files
from harness.errors import InputError


def starters(folder, files, submitted="work.py"):
    rubric = f"format: 1\nname: Work\nfiles: {{submitted: [{submitted}]}}\n"
    rubric += "parts: {public: {points: 1}, student_tests: {points: 1}}\n"
    write_tree(folder, {"rubric.yaml": rubric, "public_tests/test_it.py": "", **files})
    return {name: data.decode() for name, data in starter_files(load_assignment(folder)).items()}


def starter(folder, source, tests=""):
    return starters(folder, {"reference/work.py": source, "public_tests/test_it.py": tests})["work.py"]


def run(folder, files, code):
    write_tree(folder, files)
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True, timeout=60)
    assert done.stderr == ""
    return done.stdout.strip()


def test_signatures_and_docstrings_stay_and_the_rest_goes(tmp_path):
    source = '''
        """Sizes."""
        # The trick is to square it.
        from __future__ import annotations
        import functools, math
        from fractions import Fraction, gcd
        _LIMIT = 3
        TABLE = [1, 4, 9]

        def _square(side):
            return side * side

        @functools.cache
        def area(
            side: "Fraction",  # Square this.
            limit=_LIMIT,
        ) -> float:
            """The área, # and more."""
            return math.floor(_square(side))

        async def größe(a): return a; print(a)
    '''
    assert starter(tmp_path, source) == textwrap.dedent('''\
        """Sizes."""

        from __future__ import annotations
        import math
        from fractions import Fraction

        _LIMIT = 3


        def area(
            side: "Fraction",
            limit=_LIMIT,
        ) -> float:
            """The área, # and more."""
            raise NotImplementedError


        async def größe(a):
            raise NotImplementedError
    ''')


def test_classes_keep_their_interface_and_still_import(tmp_path):
    source = """
        import enum
        from collections import namedtuple
        from dataclasses import dataclass, field

        Point = namedtuple("Point", "x y")

        class Empty(ValueError):
            pass

        class Size(enum.Enum):
            SMALL = 1
            LARGE = enum.auto()
            def __init__(self, value):
                self._secret = value

        class _Base:
            def inherited(self):
                return "secret"

        @dataclass(order=True)
        class Box(_Base):
            width: int
            tags: list = field(default_factory=list)
            _secret: int = 0
            SECRET_STEPS = (1, 2)

            @property
            def size(self):
                return self._secret_size()
            @size.setter
            def size(self, value):
                self._secret = value
            def _secret_size(self):
                return Size.SMALL
            @staticmethod
            def unit():
                return Box(1)
            def __len__(self):
                return self._secret

        class Stack:
            __slots__ = ("_secret",)
    """
    text = starter(tmp_path, source)
    assert "secret" not in text.lower()
    code = "from work import *; print(Box(2), Size.LARGE.value, Point(1, 2), issubclass(Empty, ValueError), "
    code += "bool(Box.size.fset), [hasattr(Box, name) for name in ('inherited', 'unit', '__len__')])"
    printed = "Box(width=2, tags=[]) 2 Point(x=1, y=2) True True [True, True, True]"
    assert run(tmp_path / "out", {"work.py": text}, code) == printed


def test_a_constant_keeps_its_value_only_if_it_is_plain_and_untested(tmp_path):
    source = "SIZE = 5\nANSWER = 42\nPRIMES = [2, 3]\nSTEPS = [1]\ntotal = 0\ndef f(): return 1\nMADE = f()\n"
    tree = ast.parse(starter(tmp_path, source, "import work\nfrom work import PRIMES\nwork.ANSWER, work.MADE\n"))
    values = [ast.unparse(node) for node in tree.body if isinstance(node, ast.Assign)]
    assert values == ["SIZE = 5", "ANSWER = None", "PRIMES = None", "MADE = None"]


@pytest.mark.parametrize(
    ("source", "ending"),
    [
        ("def main(): print(7)\nif __name__ == '__main__':\n    main()\n", '"__main__":\n    main()\n'),
        ("import sys\nif '__main__' == __name__:\n    sys.exit(7)\n", '"__main__":\n    raise NotImplementedError\n'),
        ('"""Adds."""\nnumber = int(input())\nprint(number + 7)\n', '"""Adds."""\n\nraise NotImplementedError\n'),
    ],
)
def test_a_script_loses_its_work(tmp_path, source, ending):
    text = starter(tmp_path, source)
    assert text.endswith(ending)
    assert "7" not in text and ("import sys" in text) == ("import sys" in source)


def test_a_package_keeps_its_exports_and_loses_its_private_modules(tmp_path):
    package = {
        "reference/shapes/__init__.py": "import math\nfrom .square import area, SIDES\nfrom ._core import scale\n",
        "reference/shapes/square.py": "from ._tricks import trick\nSIDES = [1, 1]\ndef area(n): return trick(n)\n",
        "reference/shapes/_core.py": "def scale(): return 2\n",
        "reference/shapes/_tricks.py": "def trick(side): return side ** 2\n",
        "reference/shapes/answers.txt": "42\n",
    }
    files = starters(tmp_path, package, "shapes")
    assert "trick" not in str(files) and files["shapes/answers.txt"] == ""
    code = "import shapes, student_tests; print(shapes.area.__name__, shapes.scale.__name__, shapes.SIDES)"
    assert run(tmp_path / "out", files, code) == "area scale None"


def test_the_instructors_own_starter_replaces_the_derived_one(tmp_path):
    files = {"reference/work.py": "def f(): return 1\n", "starter/work.py": "# Begin here.\n"}
    assert starters(tmp_path, files)["work.py"] == "# Begin here.\n"


def test_a_reference_that_does_not_parse_is_named(tmp_path):
    with pytest.raises(InputError, match="reference/work.py:2: this is not valid Python"):
        starter(tmp_path, "SIZE = 1\ndef f(:\n")
