"""mutmut's mutants. Its interface changes between minor versions, so only this module touches it."""

import ast
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import libcst as cst
from mutmut.mutation.file_mutation import create_mutations

from harness.assignment.syntax import FUNCTIONS
from harness.authoring.bugs.mutation import Mutation

_HIDDEN = "# Hidden from mutmut: "


def mutmut_mutants(name: str, source: str) -> Iterator[Mutation]:
    """Each mutation that mutmut makes of the file with this name and source."""
    working_folder = os.getcwd()
    with tempfile.TemporaryDirectory() as folder:
        # mutmut reads its configuration from the working directory, and raises without any.
        Path(folder, "setup.cfg").write_text("[mutmut]\nsource_paths=source\n", encoding="utf-8")
        os.chdir(folder)
        try:
            module, mutations, *_ = create_mutations(name, _with_hidden_decorators(source))
        finally:
            os.chdir(working_folder)
    for mutation in mutations:
        mutated = module.deep_replace(mutation.original_node, mutation.mutated_node)
        assert isinstance(mutated, cst.Module)
        yield Mutation(mutated.code.replace(_HIDDEN, ""), _hint(mutation.original_node))


def _with_hidden_decorators(source: str) -> str:
    """The source with each function's decorators made comments, since mutmut skips a function that has one."""
    lines = source.split("\n")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, FUNCTIONS) and node.decorator_list:
            first = node.decorator_list[0].lineno - 1
            while not lines[first].lstrip().startswith("@"):  # The expression may start on a later line.
                first -= 1
            for number in range(first, node.lineno - 1):
                lines[number] = _HIDDEN + lines[number]
    return "\n".join(lines)


def _hint(node: cst.CSTNode) -> str:
    if isinstance(node, (cst.Comparison, cst.ComparisonTarget)):
        return "A comparison is slightly wrong."
    if isinstance(node, (cst.Integer, cst.Float)):
        return "A number is off by one."
    if isinstance(node, (cst.BooleanOperation, cst.UnaryOperation)):
        return "Two conditions are joined wrongly, or one is turned round."
    if isinstance(node, (cst.BinaryOperation, cst.AugAssign)):
        return "A calculation uses the wrong operator."
    if isinstance(node, cst.BaseString):
        return "A piece of text is wrong."
    return "One step uses a wrong value."
