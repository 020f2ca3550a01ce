"""Notes on a student's tests that change no score."""

import ast
import collections
import contextlib
import warnings
from collections.abc import Iterable, Iterator

from harness.bridge.protocol.messages import Encoded, read_request
from harness.runner.explain.value_text import tidy_text
from harness.runner.transcript import Transcript
from harness.text import listed


def list_tests(cases: Iterable[str]) -> str:
    """Test ids as a student knows them."""
    functions = (case.partition("::")[2].partition("[")[0] or case for case in cases)
    return tidy_text(listed(functions, most=5))


def repeated_names(source: bytes) -> Iterator[str]:
    """Python keeps only the last of two tests with one name."""
    with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(source)
        repeats = []
        for body in (tree.body, *(node.body for node in tree.body if isinstance(node, ast.ClassDef))):
            names = [node.name for node in body if isinstance(node, (ast.FunctionDef, ast.ClassDef))]
            repeats += [
                name for name, n in collections.Counter(names).items() if n > 1 and name.lower().startswith("test")
            ]
        if repeats:
            shown = list_tests(repeats)
            yield f"Two tests have the same name ({shown}), so only the last of them runs. Rename the others."


def tests_that_repeat_an_item(transcript: Transcript) -> list[str]:
    return [
        case
        for case, segment in transcript.items()
        if case and any(_repeats(read_request(frame).args) for frame in segment.requests[:200])
    ]


def _repeats(arguments: list[Encoded]) -> bool:
    lists = [argument for argument in arguments if isinstance(argument, list) and argument[:1] in (["list"], ["tuple"])]
    return any(len(items := [item for item in found if isinstance(item, bytes)]) > len(set(items)) for found in lists)
