"""mutmut's mutants. Its interface changes between minor versions, so only this module touches it."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import libcst as cst
from mutmut.mutation.file_mutation import create_mutations


def mutmut_mutants(name: str, source: str) -> Iterator[tuple[str, str]]:
    """Each mutated source, with a hint about the kind of change."""
    here = os.getcwd()
    with tempfile.TemporaryDirectory() as folder:
        # mutmut reads its configuration from the working directory, and raises without any.
        Path(folder, "setup.cfg").write_text("[mutmut]\nsource_paths=source\n", encoding="utf-8")
        os.chdir(folder)
        try:
            module, mutations, *_ = create_mutations(name, source)
        finally:
            os.chdir(here)
    for mutation in mutations:
        mutated = module.deep_replace(mutation.original_node, mutation.mutated_node)
        assert isinstance(mutated, cst.Module)
        yield mutated.code, _hint(mutation.original_node)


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
